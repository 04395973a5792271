//! The result of confirming decreases by a rerun.

use evalcmp_diff::noise::{Confirmation, TestResult};
use evalcmp_diff::{Diff, SecondStageOutcome, Shortfall};
use evalcmp_model::RunSide;
use evalcmp_model::text::format_count;

use crate::document::Line;
use crate::number_format::format_p_value;

/// Says what the reruns showed. Returns `None` if there are none, or if a failure reason describes them.
pub(super) fn describe_second_stage(diff: &Diff) -> Option<Line<'static>> {
    let (test, finding) = match &diff.second_stage.as_ref()?.outcome {
        SecondStageOutcome::NotNeeded => {
            return Some(Line::from_text(
                "The first stage left no case undecided, so the reruns were not tested.",
            ));
        }
        SecondStageOutcome::Unfinished(_) | SecondStageOutcome::Incomplete(_) => return None,
        SecondStageOutcome::Cleared(test) => (test, "confirms no decrease"),
        SecondStageOutcome::Confirmed { test, .. } => (test, "confirms a decrease"),
    };
    let plan = get_plan(diff)?;
    Some(Line::from_text(format!(
        "A rerun of {} with {} attempts on each side {finding} ({}).",
        format_count(plan.cases.len(), "undecided case"),
        plan.attempts,
        format_test(test)
    )))
}

pub(super) fn describe_incomplete_rerun(diff: &Diff) -> Option<Line<'static>> {
    match &diff.second_stage.as_ref()?.outcome {
        SecondStageOutcome::Unfinished(side) => Some(Line::from_text(format!(
            "The {} is unfinished.",
            get_rerun_name(*side)
        ))),
        SecondStageOutcome::Incomplete(shortfalls) => {
            describe_shortfalls(shortfalls, get_plan(diff)?.attempts)
        }
        _ => None,
    }
}

fn describe_shortfalls(shortfalls: &[Shortfall], required_count: u32) -> Option<Line<'static>> {
    let (first, others) = shortfalls.split_first()?;
    let mut line = Line::from_text(format!(
        "The {} has {} of the {required_count} required attempts of ",
        get_rerun_name(first.side),
        first.attempt_count
    ))
    .with_quote(&format!("{}/{}", first.case_id, first.check));
    if !others.is_empty() {
        line = line.with_text(format!(" (and {} more like this)", others.len()));
    }
    Some(line.with_text(". Errors, cached repeats and attempts of an edited case do not count."))
}

fn get_plan(diff: &Diff) -> Option<&Confirmation> {
    diff.statistics.as_ref()?.confirmation.as_ref()
}

fn get_rerun_name(side: RunSide) -> &'static str {
    match side {
        RunSide::Baseline => "baseline rerun",
        RunSide::Current => "current rerun",
    }
}

fn format_test(test: &TestResult) -> String {
    format!(
        "p {}, level {}",
        format_p_value(test.p_value),
        test.level as f32
    )
}
