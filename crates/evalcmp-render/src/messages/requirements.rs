//! The findings of the floor gate and the improvement gate.

use evalcmp_diff::FloorMeasure;
use evalcmp_diff::gates::{Floor, Improvement};
use evalcmp_model::text::{format_count, format_decimal};

use crate::document::Line;
use crate::number_format::{format_points, format_points_interval};

/// Returns the key of the setting in a `[[check]]` rule.
pub(crate) fn get_floor_setting(measure: FloorMeasure) -> &'static str {
    match measure {
        FloorMeasure::PassRate => "min-pass-rate",
        FloorMeasure::Score => "min-score",
    }
}

/// Describes the first of the failed `floors`, and counts the others.
pub(super) fn describe_floor_failures(floors: &[Floor]) -> Line<'static> {
    match floors {
        [] => Line::default(),
        [floor] => describe_floor_failure(floor),
        [first, others @ ..] => describe_floor_failure(first).with_text(format!(
            " {} also failed.",
            format_count(others.len(), "other floor")
        )),
    }
}

fn describe_floor_failure(floor: &Floor) -> Line<'static> {
    let (mean_name, value_name) = match floor.measure {
        FloorMeasure::PassRate => ("pass rate", "verdict"),
        FloorMeasure::Score => ("mean score", "score"),
    };
    let setting = format!("{} = {}", get_floor_setting(floor.measure), floor.minimum);
    let Some(value) = floor.value else {
        return Line::from_text("No check that matches ")
            .with_quote(&floor.check)
            .with_text(format!(" has a {value_name}, so "))
            .with_code(setting)
            .with_text(" is not shown.");
    };
    let line = Line::from_text(format!("The {mean_name} of "))
        .with_quote(&floor.check)
        .with_text(format!(" is {}, below ", format_decimal(value)))
        .with_code(setting);
    if floor.missing_attempt_count == 0 {
        return line.with_text(".");
    }
    line.with_text(format!(
        "; this counts {} without a {value_name} as the worst result.",
        format_count(floor.missing_attempt_count, "attempt")
    ))
}

pub(crate) fn describe_improvement(improvement: &Improvement) -> Line<'static> {
    let Some(estimate) = improvement.estimate else {
        return Line::from_text("Improvement gate: no check has a verdict in both runs.");
    };
    let mut sentence = format!(
        "Improvement gate: the pass rate changed by {} points, and its 95% interval of {} is {} zero",
        format_points(estimate.mean),
        format_points_interval(estimate.interval_95),
        if improvement.is_passed() {
            "above"
        } else {
            "not above"
        }
    );
    if improvement.altered_check_count > 0 {
        sentence += &format!(
            "; {} with an edit or missing evidence could only lower it",
            format_count(improvement.altered_check_count, "check")
        );
    }
    Line::from_text(sentence + ".")
}
