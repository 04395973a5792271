//! The sentences of a history.

use evalcmp_diff::history::{CheckHistory, History, MeanHistory, Trend};
use evalcmp_diff::summary::SettingChange;
use evalcmp_model::text::{format_count, format_decimal, truncate_text};

use crate::document::{Line, Status};
use crate::number_format::{abbreviate_commit, format_percent};

/// A pass rate that changes by less than this is shown with a decimal.
const MIN_WHOLE_PERCENT_CHANGE: f64 = 0.05;
const MAX_LISTED_SETTINGS: usize = 5;
const MAX_SETTING_VALUE_CHARS: usize = 40;

/// Counts the checks that have each trend now.
pub(crate) fn describe_check_counts(history: &History) -> Line<'static> {
    let mut parts = Vec::new();
    for name in Trend::NAMES {
        let has_trend = |check: &&CheckHistory| {
            check
                .iter_current_trends()
                .any(|trend| trend.name() == name)
        };
        let check_count = history.checks.iter().filter(has_trend).count();
        if check_count > 0 {
            parts.push(format!("{check_count} {name}"));
        }
    }
    if parts.is_empty() {
        let has_mean_trend = history.means.iter().any(|mean| mean.trend.is_some());
        let subject = if has_mean_trend {
            "no single check"
        } else {
            "nothing"
        };
        parts.push(format!("{subject} broke, drifted or flaked"));
    }
    Line::from_text(format!(
        "{} of {}: {}",
        format_count(history.runs.len(), "run"),
        format_count(history.checks.len(), "check"),
        parts.join(", ")
    ))
}

/// Names a mean, as in `topic = warranty` or `Mean recall of topic = warranty`.
pub(crate) fn describe_mean_subject(mean: &MeanHistory) -> Line<'_> {
    let score = mean
        .score_name
        .as_ref()
        .map(|name| Line::from_text("Mean ").with_code(name));
    let slice = mean
        .slice
        .as_ref()
        .map(|id| Line::from_code(id.to_string()));
    if score.is_none() && slice.is_none() {
        return Line::from_text("The pass rate");
    }
    Line::join(" of ", score.into_iter().chain(slice))
}

/// Describes the trend of a mean, as in `fell from 88% to 15% at run 19`.
pub(crate) fn describe_mean_trend(mean: &MeanHistory) -> Option<String> {
    let (Trend::Dropped {
        run_number,
        from,
        to,
    }
    | Trend::Drifting {
        run_number,
        from,
        to,
    }) = mean.trend?
    else {
        return None;
    };
    let [from_text, to_text] = [from, to].map(|value| match mean.score_name {
        Some(_) => format_score(value, from - to),
        None if from - to < MIN_WHOLE_PERCENT_CHANGE => format_percent(value),
        None => format!("{:.0}%", 100.0 * value),
    });
    if matches!(mean.trend?, Trend::Drifting { .. }) {
        return Some(format!(
            "drifted from {from_text} to {to_text} since run {run_number}"
        ));
    }
    let verb = if to < from { "fell" } else { "rose" };
    Some(format!(
        "{verb} from {from_text} to {to_text} at run {run_number}"
    ))
}

/// Describes a mean that got worse, as in `topic = warranty fell from 88% to 15% at run 19 (commit abc123)`.
pub(crate) fn describe_decrease<'a>(
    history: &'a History,
    mean: &'a MeanHistory,
) -> Option<Line<'a>> {
    let mut line =
        describe_mean_subject(mean).with_text(format!(" {}", describe_mean_trend(mean)?));
    if let Some(Trend::Dropped { run_number, .. }) = mean.trend {
        let run = history.runs.iter().find(|run| run.number == run_number)?;
        if let Some(commit) = &run.summary.info.commit {
            line = line
                .with_text(" (commit ")
                .with_code(abbreviate_commit(commit))
                .with_text(")");
        }
    }
    Some(line)
}

/// Lists the settings that changed at a drop of `mean`, if any did.
pub(crate) fn describe_setting_changes(mean: &MeanHistory) -> Option<Line<'_>> {
    let run_number = mean.trend?.get_run_number()?;
    if mean.setting_changes.is_empty() {
        return None;
    }
    let mut parts: Vec<Line> = mean
        .setting_changes
        .iter()
        .take(MAX_LISTED_SETTINGS)
        .map(describe_setting_change)
        .collect();
    if mean.setting_changes.len() > parts.len() {
        let omitted_count = mean.setting_changes.len() - parts.len();
        parts.push(Line::from_text(format!("{omitted_count} more in ")).with_code("--json"));
    }
    let prefix = Line::from_text(format!("Settings that changed at run {run_number}: "));
    Some(prefix.with_line(Line::join("; ", parts)).with_text("."))
}

fn describe_setting_change(change: &SettingChange) -> Line<'_> {
    let values = [&change.baseline, &change.current].map(|value| match value {
        Some(value) => Line::from_code(truncate_text(value, MAX_SETTING_VALUE_CHARS)),
        None => Line::from_text("not set"),
    });
    Line::from_code(&change.name)
        .with_text(" ")
        .with_line(Line::join(" → ", values))
}

/// Counts the cases of a mean, those that it omits, and its errors.
pub(crate) fn describe_mean_coverage(mean: &MeanHistory) -> String {
    let mut text = mean.case_count.to_string();
    if mean.omitted_case_count > 0 {
        text += &format!(" of {}", mean.case_count + mean.omitted_case_count);
    }
    if mean.error_count > 0 {
        text += &format!(", {}", format_count(mean.error_count, "error"));
    }
    text
}

/// Describes every trend of `check`, and its latest edit.
pub(crate) fn describe_check_trends<'a>(check: &CheckHistory) -> Line<'a> {
    let mut parts = Vec::new();
    for trend in &check.trends {
        let text = describe_trend(trend);
        if check.iter_current_trends().any(|current| current == trend) {
            parts.push(Line::from_status(get_trend_status(trend), text));
        } else {
            parts.push(Line::from_text(text));
        }
    }
    if let Some(run_number) = check.edited_at.last() {
        parts.push(Line::from_text(format!(
            "new stretch from run {run_number}"
        )));
    }
    Line::join("; ", parts)
}

pub(crate) fn get_trend_status(trend: &Trend) -> Status {
    match trend {
        Trend::Broke { .. }
        | Trend::Missing { .. }
        | Trend::Dropped { .. }
        | Trend::Drifting { .. } => Status::Failure,
        Trend::Unconfirmed { .. } | Trend::Flaky { .. } => Status::Warning,
        Trend::Fixed { .. } => Status::Success,
    }
}

fn describe_trend(trend: &Trend) -> String {
    let describe_scores = |from: f64, to: f64| {
        format!(
            "from {} to {}",
            format_score(from, from - to),
            format_score(to, from - to)
        )
    };
    match *trend {
        Trend::Broke { run_number } => format!("broke at run {run_number}"),
        Trend::Missing { run_number } => format!("missing since run {run_number}"),
        Trend::Dropped {
            run_number,
            from,
            to,
        } => format!("dropped at run {run_number}, {}", describe_scores(from, to)),
        Trend::Drifting { from, to, .. } => format!("drifting {}", describe_scores(from, to)),
        Trend::Unconfirmed {
            run_number,
            from: Some(from),
            to: Some(to),
        } => {
            format!(
                "{} since run {run_number}, may be noise",
                describe_scores(from, to)
            )
        }
        Trend::Unconfirmed { run_number, .. } => {
            format!("failing since run {run_number}, may be noise")
        }
        Trend::Flaky {
            failed_run_count,
            run_count,
        } => format!("flaky, failed in {failed_run_count} of {run_count} runs"),
        Trend::Fixed { run_number } => format!("fixed at run {run_number}"),
    }
}

/// Formats `score` with enough decimals to show two digits of `difference`, and at least two.
pub(crate) fn format_score(score: f64, difference: f64) -> String {
    const MIN_DECIMALS: f64 = 2.0;
    const MAX_DECIMALS: f64 = 6.0;
    const MIN_LARGE_SCORE: f64 = 1e9;

    let decimals = (1.0 - difference.abs().log10().floor()).max(MIN_DECIMALS);
    if decimals > MAX_DECIMALS || score.abs() >= MIN_LARGE_SCORE {
        return format_decimal(score);
    }
    format!("{score:.*}", decimals as usize)
}
