//! What the user should do after a comparison.

use evalcmp_diff::noise::Confirmation;
use evalcmp_diff::{Change, Diff, FailureReason, Kind, SecondStage, SliceDimension};
use evalcmp_model::text::{MAX_EXCERPT_CHARS, format_count};
use evalcmp_model::{CaseFilterSyntax, RunSide};

use super::rerun_filter::build_rerun_arguments;
use super::slices::{describe_slice_id, list_causes};
use crate::command_line::CommandLine;
use crate::document::Line;
use crate::escape::to_single_line;

/// A writer would truncate a longer flag, which would then select too few cases.
const MAX_FILTER_BYTES: usize = 600;

pub(crate) fn list_next_steps(diff: &Diff, command: &CommandLine) -> Vec<Line<'static>> {
    let mut steps: Vec<Line> = diff
        .reasons
        .iter()
        .filter_map(|reason| suggest_for_reason(reason, diff, command))
        .collect();
    if let Some(statistics) = &diff.statistics
        && let Some(confirmation) = &statistics.confirmation
        && diff
            .second_stage
            .as_ref()
            .is_none_or(SecondStage::is_incomplete)
    {
        steps.push(suggest_confirmation(
            confirmation,
            diff.current.info.selector.as_ref(),
        ));
    }
    if steps.is_empty() {
        steps.push(
            Line::from_text("Nothing blocks. To keep this run as the next baseline: ")
                .with_code(format_snapshot_command(diff, command)),
        );
    }
    steps
}

fn suggest_for_reason(
    reason: &FailureReason,
    diff: &Diff,
    command: &CommandLine,
) -> Option<Line<'static>> {
    let step = match reason {
        // The blocking changes of an unfinished run are a consequence of it.
        FailureReason::BlockingChanges { .. } if diff.current.info.unfinished.is_some() => {
            return None;
        }
        // A slice is accepted as a whole.
        FailureReason::BlockingChanges { .. }
            if !list_causes(diff).is_empty()
                && diff
                    .blockers()
                    .iter()
                    .all(|change| change.kind.is_decrease()) =>
        {
            // The noise-aware gate has a reason of its own for the slice.
            if diff.statistics.is_some() {
                return None;
            }
            return suggest_for_finding(diff, command);
        }
        FailureReason::BlockingChanges { .. } => return suggest_for_blockers(diff, command),
        FailureReason::UnfinishedRun { side, .. } => Line::from_text(match side {
            RunSide::Current => "Run the evaluation again, to its end.",
            RunSide::Baseline => "Replace the baseline by a run that finished.",
        }),
        FailureReason::LowOverlap { .. } => suggest_flag(
            "Check that the baseline is of the same cases. If most are new on purpose, lower ",
            "--min-overlap",
        ),
        FailureReason::ThinEvidence => suggest_flag(
            "Make more attempts, or add earlier baseline runs with ",
            "--pool",
        ),
        FailureReason::BeyondNoise => return suggest_for_finding(diff, command),
        FailureReason::Generalization(_) => Line::from_text(
            "Keep case text out of the harness, and show the gain on enough held-out cases.",
        ),
        FailureReason::SameRun { .. } => suggest_flag(
            "Run the evaluation again, and compare its new result. To compare a run with itself, use ",
            "--allow-same-run",
        ),
        FailureReason::UnexpectedCommit { .. } => Line::from_text(
            "Run the evaluation at the expected commit, and check that it writes a result.",
        ),
        FailureReason::Cost { .. } => {
            suggest_flag("Bring usage down, or raise ", "--max-cost-ratio")
        }
        FailureReason::BelowFloor { .. } => suggest_flag(
            "Fix the failing and missing results, or correct the rule in ",
            "[[check]]",
        ),
        FailureReason::NoImprovement => {
            Line::from_text("Show the gain on more cases, with no result missing.")
        }
        // The step that asks for the rerun follows.
        FailureReason::IncompleteRerun => return None,
        FailureReason::BelowAcceptedLevel(_) => suggest_flag(
            "Fix the further decrease, or record the new level with ",
            "evalcmp accept",
        ),
        FailureReason::RegressionSuite { .. } => Line::from_text(
            "Fix the regression cases that are named, or move them to the capability suite.",
        ),
        FailureReason::FailToPass { .. } => Line::from_text(
            "Fix the cases that did not change as expected, or correct the manifest.",
        ),
    };
    Some(step)
}

/// Builds a sentence that ends with `flag`.
fn suggest_flag(prefix: &'static str, flag: &'static str) -> Line<'static> {
    Line::from_text(prefix).with_code(flag).with_text(".")
}

fn suggest_for_finding(diff: &Diff, command: &CommandLine) -> Option<Line<'static>> {
    let causes = list_causes(diff);
    let Some(cause) = causes.first() else {
        return diff.blockers().is_empty().then(|| {
            Line::from_text("Look for a cause that the fallen cases share, such as the prompt or the model. If the drop is intended: ")
                .with_code(format_accept_command(command, "--all-cases"))
        });
    };
    let selection = match &cause.id.dimension {
        SliceDimension::Tag(key) => format_option("--where", &format!("{key}={}", cause.id.value)),
        SliceDimension::Check => {
            format!("--all-cases {}", format_option("--check", &cause.id.value))
        }
        SliceDimension::Group => format_option("--case", &format!("{}/*", cause.id.value)),
    };
    Some(
        Line::from_text("Fix what got worse in ")
            .with_line(describe_slice_id(&cause.id))
            .with_text(". If the drop is intended: ")
            .with_code(format_accept_command(command, &selection)),
    )
}

fn suggest_for_blockers(diff: &Diff, command: &CommandLine) -> Option<Line<'static>> {
    let blockers = diff.blockers();
    let worst_blocker = &blockers[*Change::rank_by_severity(blockers, 1).first()?];
    let advice = if blockers.iter().all(|change| change.kind == Kind::Modified) {
        "Run the baseline again with the same cases and graders. If the edit is intended: "
    } else if matches!(
        worst_blocker.kind,
        Kind::Unassessed | Kind::LessCovered | Kind::Removed
    ) {
        "Restore the missing results and run again. If the loss is intended: "
    } else {
        "Fix what got worse. If a change is intended: "
    };
    Some(Line::from_text(advice).with_code(format_accept_command(
        command,
        &format_option("--case", &worst_blocker.case_id),
    )))
}

fn format_accept_command(command: &CommandLine, selection: &str) -> String {
    let words = command.runs.iter().chain(&command.flags);
    let arguments: Vec<String> = words.map(|word| quote_shell_word(word)).collect();
    format!(
        "evalcmp accept {} {selection} --reason TEXT",
        arguments.join(" ")
    )
}

fn format_snapshot_command(diff: &Diff, command: &CommandLine) -> String {
    let current = command
        .runs
        .last()
        .map_or(CommandLine::CURRENT, String::as_str);
    // A snapshot cannot replace a file of results.
    let is_name_taken = command
        .runs
        .iter()
        .any(|path| path.ends_with("baseline.jsonl"));
    let new_path = if is_name_taken {
        "baseline.snapshot.jsonl"
    } else {
        "baseline.jsonl"
    };
    let output_path = find_snapshot_path(diff, command).unwrap_or(new_path);
    format!(
        "evalcmp snapshot {} -o {}",
        quote_shell_word(current),
        quote_shell_word(output_path)
    )
}

/// Returns the path of the baseline if it is one uncompressed snapshot, which a new snapshot can replace.
fn find_snapshot_path<'a>(diff: &Diff, command: &'a CommandLine) -> Option<&'a str> {
    let info = &diff.baseline.info;
    let ([path, _], [source]) = (&command.runs[..], &info.provenance.sources[..]) else {
        return None;
    };
    let is_snapshot = info.omits_trials || info.provenance.origin.is_some();
    let is_plain_file = path.ends_with(&source.name) && !path.ends_with(".gz");
    (is_snapshot && is_plain_file).then_some(path)
}

fn format_option(flag: &str, value: &str) -> String {
    // After a space, a value that starts with `-` would be parsed as a flag.
    let separator = if value.starts_with('-') { "=" } else { " " };
    let argument = if value.len() > MAX_EXCERPT_CHARS {
        "GLOB".to_owned()
    } else {
        quote_shell_word(value)
    };
    format!("{flag}{separator}{argument}")
}

fn suggest_confirmation(
    confirmation: &Confirmation,
    filter_syntax: Option<&CaseFilterSyntax>,
) -> Line<'static> {
    let arguments = build_rerun_arguments(filter_syntax, &confirmation.cases);
    let words: Vec<String> = arguments
        .iter()
        .map(|word| quote_shell_word(word))
        .collect();
    let flag = words.join(" ");
    let line = Line::from_text(format!(
        "To decide {} that fell, rerun both sides with {} attempts and pass both results to ",
        format_count(confirmation.cases.len(), "case"),
        confirmation.attempts
    ))
    .with_code("--confirm");
    if flag.is_empty() || flag.len() > MAX_FILTER_BYTES {
        return line
            .with_text(". The cases are in ")
            .with_code("statistics.confirmation")
            .with_text(" of the JSON report.");
    }
    line.with_text(". Select the cases with ").with_code(flag)
}

fn quote_shell_word(word: &str) -> String {
    shlex::try_quote(&to_single_line(word))
        .map(Into::into)
        .unwrap_or_default()
}
