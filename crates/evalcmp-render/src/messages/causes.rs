//! Sentences that each summarize many blocking changes with a common cause.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};

use evalcmp_diff::{Change, Diff, Kind};
use evalcmp_model::text::{MAX_EXCERPT_CHARS, format_count, take_chars};

use super::edit::describe_edit;
use super::slices::list_causes;
use crate::document::Line;

/// A smaller group of changes is not summarized.
const MIN_GROUPED_CHANGES: usize = 10;
const MAX_CAUSES: usize = 3;

struct CommonCause {
    change_count: usize,
    sentence: Line<'static>,
}

/// Describes the causes that explain the most blocking changes.
pub(crate) fn describe_common_causes(diff: &Diff) -> Vec<Line<'static>> {
    let mut causes = Vec::new();
    for changes in diff
        .blockers()
        .chunk_by(|left, right| left.kind == right.kind)
    {
        let kind = changes[0].kind;
        if kind == Kind::Modified {
            causes.extend(group_by_edit(changes));
        } else if kind == Kind::Removed {
            causes.extend(describe_removals(changes, diff.current.info.omits_crashes));
        } else if kind == Kind::Unassessed || kind == Kind::LessCovered {
            causes.extend(group_by_error_message(changes, kind));
        } else if has_several_checks(diff, kind)
            && (!kind.is_decrease() || list_causes(diff).is_empty())
        {
            causes.extend(group_by_check(changes, kind));
        }
    }
    causes.sort_by_key(|cause| Reverse(cause.change_count));
    causes.truncate(MAX_CAUSES);
    let mut lines: Vec<Line> = causes.into_iter().map(|cause| cause.sentence).collect();

    let inconsistent_count = diff
        .blockers()
        .iter()
        .filter(|change| change.same_output_different_verdict)
        .count();
    if inconsistent_count > 0 {
        lines.push(Line::from_text(format!(
            "In {} one output was both passed and failed, so look at the grader.",
            format_count(inconsistent_count, "check")
        )));
    }
    lines
}

/// Whether several check names changed. Only changes of scores count if `kind` is one, and only the others if not.
fn has_several_checks(diff: &Diff, kind: Kind) -> bool {
    let is_score_kind = |kind| matches!(kind, Kind::ScoreRegression | Kind::ScoreImprovement);
    let mut names = diff
        .changes
        .iter()
        .filter(|change| is_score_kind(change.kind) == is_score_kind(kind))
        .map(|change| &change.check);
    let first_name = names.next();
    names.any(|name| Some(name) != first_name)
}

fn group_by_edit(changes: &[Change]) -> Vec<CommonCause> {
    let mut checks_by_edit: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for change in changes {
        if let Some(edit) = &change.edit {
            checks_by_edit
                .entry(describe_edit(edit))
                .or_default()
                .push(&change.check);
        }
    }
    checks_by_edit
        .into_iter()
        .map(|(edit, checks)| CommonCause {
            change_count: checks.len(),
            sentence: Line::from_list_sentence(
                format!(
                    "{} cannot be compared because {edit}: ",
                    format_count(checks.len(), "check")
                ),
                BTreeSet::from_iter(&checks),
            ),
        })
        .collect()
}

fn describe_removals(changes: &[Change], omits_crashes: bool) -> Option<CommonCause> {
    let change_count = changes.len();
    if omits_crashes {
        let sentence = Line::from_text(format!(
            "Removed or crashed: {}. This tool leaves out a case that raises an error.",
            format_count(change_count, "check")
        ));
        return Some(CommonCause {
            change_count,
            sentence,
        });
    }
    if change_count < MIN_GROUPED_CHANGES {
        return None;
    }
    let case_count = changes
        .chunk_by(|left, right| left.case_id == right.case_id)
        .count();
    let mut names: BTreeSet<&str> = changes.iter().map(get_module_or_group).collect();
    if names.contains("") {
        names = changes.iter().map(|change| change.check.as_str()).collect();
    }
    let sentence = Line::from_text(format!(
        "{change_count} checks of {} are gone (",
        format_count(case_count, "case")
    ))
    .with_quote_list(names)
    .with_text("), as after a lost shard, a filter or a dropped grader.");
    Some(CommonCause {
        change_count,
        sentence,
    })
}

fn get_module_or_group(change: &Change) -> &str {
    match change.case_id.split_once("::") {
        Some((module, _)) => module,
        None => change.group_label(),
    }
}

fn group_by_error_message(changes: &[Change], kind: Kind) -> Vec<CommonCause> {
    let mut causes = Vec::new();
    for (message, change_count) in count_large_groups(changes.iter().map(find_ungraded_message)) {
        let sentence = match message {
            None => Line::from_text(format!(
                "{change_count} checks are {kind} because the run made fewer attempts. \
                 If that is intended, use "
            ))
            .with_code("--min-attempts")
            .with_text("."),
            Some("") => continue,
            Some(message) => Line::from_text(format!(
                "{change_count} checks are {kind} with the same message: "
            ))
            .with_quote(take_chars(message, MAX_EXCERPT_CHARS))
            .with_text("."),
        };
        causes.push(CommonCause {
            change_count,
            sentence,
        });
    }
    causes
}

/// Returns the evidence of the first ungraded current attempt, or `None` if every attempt was graded.
fn find_ungraded_message(change: &Change) -> Option<&str> {
    let attempts = &change.current.as_ref()?.attempts;
    let ungraded = attempts
        .iter()
        .find(|attempt| !attempt.outcome().is_graded())?;
    Some(ungraded.evidence().unwrap_or_default())
}

fn group_by_check(changes: &[Change], kind: Kind) -> Vec<CommonCause> {
    count_large_groups(changes.iter().map(|change| change.check.as_str()))
        .into_iter()
        .filter(|(check, _)| !check.is_empty())
        .map(|(check, change_count)| CommonCause {
            change_count,
            sentence: Line::from_text(format!(
                "{change_count} of the {kind} rows are of the check "
            ))
            .with_quote(check)
            .with_text("."),
        })
        .collect()
}

/// Counts each distinct key, and keeps those that occur at least `MIN_GROUPED_CHANGES` times.
fn count_large_groups<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    let mut counts = BTreeMap::new();
    for key in keys {
        *counts.entry(key).or_default() += 1;
    }
    counts.retain(|_, count| *count >= MIN_GROUPED_CHANGES);
    counts
}
