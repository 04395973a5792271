//! The findings of the noise-aware gate.

use std::collections::BTreeSet;

use evalcmp_diff::Diff;
use evalcmp_diff::noise::{NamedCheck, Statistics, Verdict};
use evalcmp_model::Paired;
use evalcmp_model::text::{format_count, format_decimal};

use super::slices::{
    describe_decrease, describe_evidence, describe_slice_causes, list_cause_evidence, list_causes,
};
use crate::document::Line;
use crate::number_format::{MIN_SHOWN_PROBABILITY, format_p_value, format_two_significant_digits};

/// The largest bound on a probability that is worth stating.
const MAX_SHOWN_BOUND: f64 = 0.2;
const MAX_QUOTED_SUSPECTS: usize = 3;

/// Returns the clause of the first line that says what fell beyond noise.
pub(super) fn summarize_finding(diff: &Diff, statistics: &Statistics) -> Line<'static> {
    let mut clauses = Vec::from_iter(describe_slice_causes(diff));
    if let Some(drop) = &statistics.broad_drop {
        let subject = if clauses.is_empty() {
            "the suite as a whole"
        } else {
            "the rest of the suite"
        };
        clauses.push(Line::from_text(subject).with_line(describe_decrease(&drop.figures)));
    }
    if !clauses.is_empty() {
        return Line::join("; ", clauses);
    }
    match statistics.named_checks.as_slice() {
        [] => Line::from_text("losses beyond noise are spread over the suite"),
        [check] => describe_check_decrease(check),
        checks => {
            let case_ids = BTreeSet::from_iter(checks.iter().map(|check| &check.case_id));
            Line::from_text(format!(
                "{} fell beyond noise: ",
                format_count(case_ids.len(), "case")
            ))
            .with_quote_list(case_ids)
        }
    }
}

/// Gives the evidence for the clause of [`summarize_finding`].
pub(super) fn describe_significant_decrease(diff: &Diff, statistics: &Statistics) -> Line<'static> {
    let mut sentences = list_cause_evidence(diff);
    if let Some(drop) = &statistics.broad_drop {
        let subject = if list_causes(diff).is_empty() {
            "The suite"
        } else {
            "The rest"
        };
        let evidence = describe_evidence(&drop.figures, drop.p_value);
        sentences.push(Line::from_text(format!("{subject} changed by {evidence}.")));
    }
    if sentences.is_empty() {
        sentences.extend(statistics.named_checks.first().map(describe_named_check));
    }
    if sentences.is_empty() {
        sentences.push(describe_unexplained_finding(statistics));
    }
    if !statistics.suspected_checks.is_empty() {
        let names = statistics
            .suspected_checks
            .iter()
            .take(MAX_QUOTED_SUSPECTS)
            .map(format_check_name);
        sentences.push(Line::from_list_sentence(
            "The clearest decreases are ",
            names,
        ));
    }
    Line::join(" ", sentences)
}

fn describe_unexplained_finding(statistics: &Statistics) -> Line<'static> {
    let tests = statistics.tests;
    let significant_tests = [
        tests.broad,
        tests.harm,
        tests.sparse,
        tests.case,
        tests.slice,
    ]
    .into_iter()
    .filter(|test| test.is_significant());
    let p_value = significant_tests
        .map(|test| test.p_value)
        .fold(1.0, f64::min);
    Line::from_text(format!(
        "Together the losses exceed noise (p {}), but no single check or slice is confirmed.",
        format_p_value(p_value)
    ))
}

fn format_check_name(check: &NamedCheck) -> String {
    format!("{}/{}", check.case_id, check.check)
}

fn describe_check_decrease(check: &NamedCheck) -> Line<'static> {
    let Paired { baseline, current } = Paired::from_fn(|side| {
        let mean = check.means[side];
        let attempt_count = check.attempt_counts[side];
        if check.is_score {
            format_decimal(mean)
        } else {
            format!(
                "{}/{attempt_count}",
                (mean * f64::from(attempt_count)).round()
            )
        }
    });
    let verb = if check.is_score { "worsened" } else { "fell" };
    Line::default()
        .with_quote(&format_check_name(check))
        .with_text(format!(" {verb} from {baseline} to {current}"))
}

pub(crate) fn describe_named_check(check: &NamedCheck) -> Line<'static> {
    let line = describe_check_decrease(check);
    // Among many decreases, a check can be named although its bound for the whole suite says nothing.
    if check.adjusted_p > MAX_SHOWN_BOUND {
        return line.with_text(format!(" (p {} alone).", format_p_value(check.p)));
    }
    let percentage =
        format_two_significant_digits(100.0 * check.adjusted_p.max(MIN_SHOWN_PROBABILITY));
    line.with_text(format!(
        "; noise gives a fall this clear anywhere in the suite at most {percentage}% of the time."
    ))
}

/// Says what a comparison without a statistical finding could have detected.
pub(super) fn describe_sensitivity(statistics: &Statistics) -> Option<Line<'static>> {
    if statistics.verdict == Verdict::Fail {
        return None;
    }
    let drop = match statistics.power.detectable_drop {
        Some(drop) => format!(
            "This comparison could detect a drop of {:.1} points or more",
            (1000.0 * drop).ceil() / 10.0
        ),
        None => "This comparison is too small to detect a broad drop".to_owned(),
    };
    let attempts = statistics.count_underpowered_checks().map_or_default(|_| {
        format!(
            "; {} would find one broken case",
            format_count(statistics.power.required_attempts as usize, "attempt")
        )
    });
    Some(Line::from_text(format!("{drop}{attempts}.")))
}

/// Returns a clause that says why `require-power` fails.
pub(super) fn describe_thin_evidence(statistics: &Statistics) -> Option<String> {
    Some(format!(
        "a total break of {} of {} could not have been detected",
        statistics.count_underpowered_checks()?,
        format_count(statistics.column_count, "check"),
    ))
}
