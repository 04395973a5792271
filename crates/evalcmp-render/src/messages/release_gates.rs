//! The findings of the release gates.

use evalcmp_diff::GeneralizationFailure;
use evalcmp_diff::gates::{GeneralizationState, RegressionFailure};
use evalcmp_diff::summary::get_metric_name;
use evalcmp_model::Metric;
use evalcmp_model::text::{format_count, format_decimal};

use crate::document::Line;

pub(crate) fn describe_generalization_state(state: GeneralizationState) -> &'static str {
    match state {
        GeneralizationState::HeldOutRegressions => "A held-out case has a blocking change.",
        GeneralizationState::Generalizes => "Held-out cases gained beyond noise.",
        GeneralizationState::OverfittingSignal => {
            "Tuning cases gained beyond noise and held-out cases did not."
        }
        GeneralizationState::HeldOutGainWithinNoise => {
            "Held-out cases gained, but within noise; more of them would settle it."
        }
        GeneralizationState::NoMeasurableGain => "Held-out cases show no gain.",
    }
}

pub(super) fn describe_generalization_failure(failure: &GeneralizationFailure) -> Line<'static> {
    match failure {
        GeneralizationFailure::HeldOutLeak { hit_count } => Line::from_text(format!(
            "Text of held-out cases is in the harness, in {}.",
            format_count(*hit_count, "location")
        )),
        GeneralizationFailure::NotShown(state) => {
            Line::from_text(describe_generalization_state(*state))
        }
        GeneralizationFailure::UnscannedFiles(paths) => {
            Line::from_text("A leak cannot be ruled out, as ")
                .with_quote_list(paths)
                .with_text(" could not be scanned.")
        }
        GeneralizationFailure::NoScannedFile => Line::from_text(
            "A leak cannot be ruled out, as no file was scanned; name the prompts and code with ",
        )
        .with_code("--harness")
        .with_text("."),
    }
}

/// `ratio` is `None` if no case is comparable.
pub(crate) fn describe_cost_failure(
    metric: Metric,
    ratio: Option<f64>,
    max_ratio: f64,
) -> Line<'static> {
    let Some(ratio) = ratio else {
        return Line::from_text("Cost gate: no case can be compared, so the cost is unknown.");
    };
    Line::from_text("Cost gate: ")
        .with_code(get_metric_name(metric))
        .with_text(format!(
            " per attempt is {} times the baseline's, over the limit of {max_ratio}.",
            format_decimal(ratio)
        ))
}

/// Returns a clause such as `failed 1 of 3 trials`.
pub(crate) fn describe_regression_failure(failure: &RegressionFailure) -> String {
    let trials = format_count(failure.trial_count, "trial");
    let failure_count = failure.assessed_trial_count - failure.successful_trial_count;
    if failure.is_missing {
        "missing from the current run".to_owned()
    } else if failure_count > 0 {
        format!("failed {failure_count} of {trials}")
    } else {
        format!(
            "{} of {trials} not assessed",
            failure.trial_count - failure.assessed_trial_count
        )
    }
}

pub(super) fn describe_expected_change_failure(
    unresolved_case_ids: &[String],
    failing_case_ids: &[String],
) -> Line<'static> {
    let mut clauses = Vec::new();
    if !unresolved_case_ids.is_empty() {
        clauses
            .push(Line::from_text("not shown to be fixed: ").with_quote_list(unresolved_case_ids));
    }
    if !failing_case_ids.is_empty() {
        clauses
            .push(Line::from_text("should pass but does not: ").with_quote_list(failing_case_ids));
    }
    Line::from_text("Fail-to-pass gate: ")
        .with_line(Line::join("; ", clauses))
        .with_text(".")
}
