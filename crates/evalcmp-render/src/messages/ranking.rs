//! The sentences of a ranking.

use evalcmp_diff::ranking::{
    Omission, OmissionCause, RankMetric, RankWarning, RankedSystem, Ranking, Standing,
};
use evalcmp_model::Metric;
use evalcmp_model::text::{format_count, format_decimal};

use crate::document::{Line, Status};
use crate::number_format::{format_percent, format_points, format_signed};

/// Amounts outside this range may be shown with an exponent.
const PLAIN_AMOUNTS: std::ops::Range<f64> = 1e-9..1e12;

/// Returns the name of the metric, in lower case.
pub(crate) fn get_rank_metric_name(metric: RankMetric) -> &'static str {
    match metric {
        RankMetric::PassRate => "pass rate",
        RankMetric::MeanScore => "mean score",
    }
}

pub(crate) fn format_rank_value(metric: RankMetric, value: f64) -> String {
    match metric {
        RankMetric::PassRate => format_percent(value),
        RankMetric::MeanScore => format_decimal(value),
    }
}

/// Formats a difference of pass rates in percentage points, and one of scores as it is.
pub(crate) fn format_rank_difference(metric: RankMetric, difference: f64) -> String {
    match metric {
        RankMetric::PassRate => format_points(difference),
        RankMetric::MeanScore => format_signed(difference),
    }
}

/// Formats a rank interval, as in `1` or `2 to 4`.
pub(crate) fn format_rank_interval(standing: &Standing) -> String {
    if standing.best_rank == standing.worst_rank {
        return standing.best_rank.to_string();
    }
    format!("{} to {}", standing.best_rank, standing.worst_rank)
}

/// Formats a cost, a token count or a duration with three significant digits, or as a whole number.
pub(crate) fn format_usage_amount(amount: f64) -> String {
    let factor = 10_f64.powf(2.0 - amount.log10().floor()).max(1.0);
    let rounded = (amount * factor).round() / factor;
    if PLAIN_AMOUNTS.contains(&rounded) {
        return rounded.to_string();
    }
    format_decimal(amount)
}

pub(crate) fn get_cost_metric_name(metric: Metric) -> &'static str {
    if metric == Metric::Cost {
        "cost"
    } else {
        "tokens"
    }
}

fn iter_names<'a>(
    systems: impl IntoIterator<Item = &'a RankedSystem>,
) -> impl Iterator<Item = &'a str> {
    systems.into_iter().map(|system| system.name.as_str())
}

/// Says who is best or tied.
pub(crate) fn describe_leaders(ranking: &Ranking) -> (Status, Line<'_>) {
    let leaders = Vec::from_iter(ranking.iter_leaders());
    let system_count = ranking.systems.len();
    let line = match leaders[..] {
        [] => {
            let line = Line::from_text("No system leads, because every run is unfinished");
            return (Status::Warning, line);
        }
        [leader] => {
            let has_rival = ranking.systems[1].unfinished.is_none();
            let claim = if has_rival {
                format!(" is the best of {system_count} systems")
            } else {
                " leads as the only finished system".to_owned()
            };
            Line::default().with_quote(&leader.name).with_text(format!(
                "{claim}, with a {} of {}",
                get_rank_metric_name(ranking.metric),
                format_rank_value(ranking.metric, leader.standing.value)
            ))
        }
        _ if leaders.len() == system_count => Line::from_text(format!(
            "The {system_count} systems are tied: no difference is significant on {}",
            format_count(ranking.case_count, "case")
        )),
        _ => Line::from_text(format!(
            "{} of {system_count} systems are tied for best: ",
            leaders.len()
        ))
        .with_quote_list(iter_names(leaders)),
    };
    (Status::Neutral, line)
}

/// Names the cheapest system that is not significantly worse, and the leaders whose cost is unknown.
pub(crate) fn describe_cheapest_leader(ranking: &Ranking) -> Option<Line<'_>> {
    let metric = ranking.cost_metric?;
    let metric_name = get_cost_metric_name(metric);
    let mut line = Line::default();
    if let Some(index) = ranking.cheapest_leader_index {
        let cheapest = &ranking.systems[index];
        let amount = format_usage_amount(cheapest.get_complete_usage(metric)?);
        line = Line::from_text("The cheapest system that is not significantly worse is ")
            .with_quote(&cheapest.name)
            .with_text(match metric {
                Metric::Cost => format!(", at a cost of {amount} per attempt"),
                _ => format!(", at {amount} tokens per attempt"),
            });
        if index != 0
            && let Some(best_amount) = ranking.systems[0].get_complete_usage(metric)
        {
            line = line
                .with_text(format!(
                    " against {} for ",
                    format_usage_amount(best_amount)
                ))
                .with_quote(&ranking.systems[0].name);
        }
        line = line.with_text(".");
    }
    let unknown_leaders: Vec<_> = ranking
        .iter_leaders()
        .filter(|system| system.get_complete_usage(metric).is_none())
        .collect();
    if !unknown_leaders.is_empty() {
        let prefix = format!("Not compared by {metric_name}, which some attempts do not record: ");
        let unknown_line = Line::from_list_sentence(prefix, iter_names(unknown_leaders));
        line = Line::join(" ", [line, unknown_line]);
    }
    (!line.is_empty()).then_some(line)
}

/// Says what is ranked, and how many cases are not.
pub(crate) fn describe_ranking_basis(ranking: &Ranking) -> Line<'_> {
    let mut line = Line::from_text(format!(
        "Ranked by {}",
        get_rank_metric_name(ranking.metric)
    ))
    .with_text_if(ranking.lower_is_better, " (lower is better)")
    .with_text(" of ")
    .with_quote_list(&ranking.checks)
    .with_text(format!(
        " on {}",
        format_count(ranking.case_count, "shared case")
    ));
    if ranking.omitted_case_count > 0 {
        let omitted = format_count(ranking.omitted_case_count, "case");
        line = line.with_text(format!("; {omitted} left out"));
    }
    line.with_text(".")
}

/// Lists what is missing from each system's evidence, where it limits the first line.
pub(crate) fn list_ranking_caveats(ranking: &Ranking) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    for system in &ranking.systems {
        let name = Line::default().with_quote(&system.name);
        if let Some(cause) = &system.unfinished {
            let sentence = format!(" is unfinished and cannot lead: {cause}.");
            lines.push(name.with_line(Line::from_loader_message(sentence)));
        } else if system.lacking_case_count > 0 && system.standing.is_leader() {
            lines.push(name.with_text(format!(
                " lacks {} of another system, so its rank holds only for the shared cases.",
                format_count(system.lacking_case_count, "case")
            )));
        }
    }
    let mut standings = ranking.systems.iter().map(|system| &system.standing);
    if standings.any(|standing| standing.error_count + standing.absent_count > 0) {
        lines.push(Line::from_text(match ranking.metric {
            RankMetric::PassRate => "An errored or absent attempt counts as a failure.",
            RankMetric::MeanScore => {
                "An errored or absent attempt counts as the worst score observed."
            }
        }));
    }
    lines
}

/// Formats the errored and absent attempts, as in `3 errors, 1 absent`. It is empty if there are none.
pub(crate) fn format_missing_attempts(standing: &Standing) -> String {
    let mut parts = Vec::new();
    if standing.error_count > 0 {
        parts.push(format_count(standing.error_count as usize, "error"));
    }
    if standing.absent_count > 0 {
        parts.push(format!("{} absent", standing.absent_count));
    }
    parts.join(", ")
}

pub(crate) fn describe_omission_cause(omission: &Omission, metric: RankMetric) -> Line<'_> {
    let text = match (omission.cause, metric) {
        (OmissionCause::Absent, _) => "absent from ",
        (OmissionCause::Modified, _) if omission.check.is_none() => "different case in ",
        (OmissionCause::Modified, _) => "different scoring in ",
        (OmissionCause::Ungraded, RankMetric::PassRate) => "no verdict in any system",
        (OmissionCause::Ungraded, RankMetric::MeanScore) => "no score in any system",
        (OmissionCause::Advisory, _) => "advisory",
        (OmissionCause::Excluded, _) => "excluded by the policy",
    };
    Line::from_text(text).with_quote_list(&omission.system_names)
}

/// Lists the warnings of the ranking, and then those from loading each run.
pub(crate) fn list_ranking_warnings(ranking: &Ranking) -> Vec<Line<'_>> {
    let mut lines: Vec<Line> = ranking.warnings.iter().map(describe_rank_warning).collect();
    for run in &ranking.runs {
        for warning in &run.provenance.warnings {
            let prefix = Line::default()
                .with_quote(&run.provenance.name)
                .with_text(": ");
            lines.push(prefix.with_line(Line::from_loader_message(warning)));
        }
    }
    lines
}

fn describe_rank_warning(warning: &RankWarning) -> Line<'_> {
    let quote = |text| Line::default().with_quote(text);
    match warning {
        RankWarning::UnconfirmedCases(count) => Line::from_text(format!(
            "The fingerprints of {} cannot confirm that every system had the same question and grader.",
            format_count(*count, "ranked case")
        )),
        RankWarning::IgnoredEdits(count) => Line::from_code("--ignore-edits").with_text(format!(
            " admits {} whose question or grader differs between systems.",
            format_count(*count, "case")
        )),
        RankWarning::DuplicateRun(name) => {
            quote(name).with_text(" has the same content as an earlier input.")
        }
        RankWarning::UnmatchedPattern(pattern) => quote(pattern).with_text(" matches no case."),
        RankWarning::UnusedSliceKey(key) => Line::from_text("There is no ranking by ")
            .with_quote(key)
            .with_text(", because that key does not divide the ranked cases."),
    }
}
