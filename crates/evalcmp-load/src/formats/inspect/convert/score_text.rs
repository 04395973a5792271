//! Interprets score values that are text.

use evalcmp_model::{Attempt, Outcome, Run};

use crate::syntax::number::parse_decimal;
use foldhash::HashMap;

/// Parses a letter grade, a boolean word or a number. Blank text is an error, and any other is `None`.
pub(crate) fn parse_score_text(text: &str) -> Option<Attempt> {
    let is_any_of = |words: [&str; 2]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    match text {
        "C" => Some(Attempt::by_value(1.0)),
        "P" => Some(Attempt::by_value(0.5)),
        "I" | "N" => Some(Attempt::by_value(0.0)),
        _ if is_any_of(["yes", "true"]) => Some(Attempt::by_value(1.0)),
        _ if is_any_of(["no", "false"]) => Some(Attempt::by_value(0.0)),
        _ if text.trim().is_empty() => Some(Attempt::error()),
        _ => parse_decimal(text).map(Attempt::by_threshold),
    }
}

#[derive(Default)]
struct ValueCounts {
    score_count: usize,
    label_count: usize,
}

/// Turns the labels of a check into errors if at least half of its values in `run` are scores.
///
/// Text such as `N/A` among numbers or grades is a score that could not be parsed, not a category.
pub(crate) fn convert_unparsable_scores(run: &mut Run) {
    let checks = || run.cases().iter().flat_map(|case| case.checks());
    let mut counts_by_check: HashMap<String, ValueCounts> = HashMap::default();
    for check in checks() {
        let label_count = check
            .attempts()
            .iter()
            .filter_map(|attempt| attempt.outcome().label())
            .count();
        if label_count > 0 {
            counts_by_check
                .entry(check.spec().name().to_owned())
                .or_default()
                .label_count += label_count;
        }
    }
    if counts_by_check.is_empty() {
        return;
    }
    for check in checks() {
        if let Some(counts) = counts_by_check.get_mut(check.spec().name()) {
            counts.score_count += check
                .attempts()
                .iter()
                .filter_map(|attempt| attempt.outcome().score())
                .count();
        }
    }
    counts_by_check.retain(|_, counts| counts.score_count >= counts.label_count);
    run.update_attempts(|spec, attempt| {
        if matches!(attempt.outcome(), Outcome::Labelled(_))
            && counts_by_check.contains_key(spec.name())
        {
            let evidence = attempt.evidence().unwrap_or_default();
            *attempt = Attempt::error().with_evidence(evidence);
        }
    });
}
