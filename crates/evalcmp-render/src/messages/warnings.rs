//! One sentence for each warning of a comparison.

use evalcmp_diff::ComparisonWarning;
use evalcmp_model::RunSide;
use evalcmp_model::text::format_count;

use super::failure_reasons::get_side_name;
use super::pairing_notes::describe_examples;
use crate::document::Line;

pub(crate) fn describe_warning(warning: &ComparisonWarning) -> Line<'static> {
    match warning {
        ComparisonWarning::Input { side, message } => {
            let prefix = match side {
                None => "Both runs: ",
                Some(RunSide::Baseline) => "Baseline: ",
                Some(RunSide::Current) => "Current run: ",
            };
            Line::from_text(prefix).with_line(Line::from_loader_message(message))
        }
        ComparisonWarning::SameRun => Line::from_text(
            "Both sides are the same run. Check that the evaluation wrote a new file.",
        ),
        ComparisonWarning::Version1Snapshot(side) => Line::from_text(format!(
            "The {} is a version 1 snapshot. Renew it with ",
            get_side_name(*side)
        ))
        .with_code("evalcmp snapshot")
        .with_text(", so that more kinds of edit can be seen."),
        ComparisonWarning::UnverifiableCommit { recorded } => {
            Line::from_text("The current run records ")
                .with_quote(recorded)
                .with_text(" in place of a commit hash, so ")
                .with_code("expect-commit")
                .with_text(" cannot check it.")
        }
        ComparisonWarning::ThresholdNotApplied {
            requested,
            recorded,
        } => Line::from_text(format!(
            "The threshold {requested} was not applied, as the runs were already judged at {recorded}."
        )),
        ComparisonWarning::ScoresBelowDefaultThreshold(checks) => {
            Line::from_text("Nearly every score of ")
                .with_quote_list(checks)
                .with_text(" is below the default threshold of 1, and counts as a failure. Set the passing score with ")
                .with_code("--threshold")
                .with_text(".")
        }
        ComparisonWarning::ThresholdUnused => Line::from_text(
            "The threshold had no effect: every number here has its tool's verdict, or is only measured.",
        ),
        ComparisonWarning::UnmatchedCheckPatterns(patterns) => {
            Line::from_list_sentence("No check matches ", patterns)
        }
        ComparisonWarning::UnmatchedCasePatterns(patterns) => {
            Line::from_list_sentence("No case matches ", patterns)
        }
        ComparisonWarning::UnmatchedSliceKeys(keys) => {
            Line::from_list_sentence("No case has a stable tag with the key ", keys)
        }
        ComparisonWarning::FailingAddedChecks { check_count } => {
            Line::from_text(format!("Added checks that fail: {check_count}."))
        }
        ComparisonWarning::ErrorsCountedAsFailures { attempt_count } => Line::from_text(format!(
            "Errors of the current run that count as failures: {attempt_count}."
        )),
        ComparisonWarning::UngradedChecks(checks) => {
            describe_examples("Checks graded in neither run", checks, |check| {
                format!("{} / {}", check.case_id, check.check)
            })
        }
        ComparisonWarning::ExcludedHeldOutCases(case_ids) => Line::from_list_sentence(
            "These cases of the held-out part were left out, so no release gate judged them: ",
            case_ids,
        ),
        ComparisonWarning::ExcludedManifestCases(case_ids) => Line::from_list_sentence(
            "These cases of the manifest were left out, so no release gate judged them: ",
            case_ids,
        ),
        ComparisonWarning::ShadowedRegressionCases(case_ids) => Line::from_list_sentence(
            "An earlier entry of the manifest keeps these cases out of the regression suite: ",
            case_ids,
        ),
        ComparisonWarning::LeakedText { hit_count } => Line::from_text(format!(
            "Case text is in the harness, in {}.",
            format_count(*hit_count, "location")
        )),
        ComparisonWarning::UnscannedFiles(files) => Line::from_list_sentence(
            "Not scanned for leaks: ",
            files
                .iter()
                .map(|file| format!("{} ({})", file.path, file.cause)),
        ),
        ComparisonWarning::TextlessCases { case_count } => Line::from_text(format!(
            "Cases with no text long enough to scan for: {case_count}."
        )),
    }
}
