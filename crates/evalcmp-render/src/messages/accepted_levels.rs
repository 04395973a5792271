//! Results that are worse than the level that an acceptance records.

use evalcmp_diff::{AcceptedSubject, LevelBreach};
use evalcmp_model::text::{format_count, format_decimal};

use crate::document::Line;
use crate::number_format::format_percent;

/// Describes the first of `breaches`, and counts the others.
pub(super) fn describe_level_breaches(breaches: &[LevelBreach]) -> Line<'static> {
    match breaches {
        [] => Line::default(),
        [breach] => describe_level_breach(breach),
        [first, others @ ..] => describe_level_breach(first).with_text(format!(
            " {} also failed.",
            format_count(others.len(), "other accepted level")
        )),
    }
}

fn describe_level_breach(breach: &LevelBreach) -> Line<'static> {
    let format_value = if breach.is_score {
        format_decimal
    } else {
        format_percent
    };
    let line = Line::from_text(if breach.is_score {
        "The mean score of "
    } else {
        "The pass rate of "
    });
    let line = match &breach.subject {
        AcceptedSubject::Check(check) => {
            line.with_quote(&format!("{}/{}", check.case_id, check.check))
        }
        AcceptedSubject::AcceptedChecks => line.with_text("the accepted checks together"),
        AcceptedSubject::Slice {
            tag_conditions,
            check,
        } => line
            .with_quote(check)
            .with_text(" in ")
            .with_quote(&format_slice_name(tag_conditions)),
    };
    line.with_text(format!(
        " is {}, and {} was accepted.",
        format_value(breach.current),
        format_value(breach.accepted)
    ))
}

/// Names the slice of an acceptance, as in `topic=warranty`.
pub fn format_slice_name(tag_conditions: &[String]) -> String {
    if tag_conditions.is_empty() {
        return "all cases".to_owned();
    }
    tag_conditions.join(", ")
}
