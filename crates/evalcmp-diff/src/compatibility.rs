//! The conditions under which two runs can be compared.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Attempt, Case, Check, FiniteF64, Paired, Run, RunSide, VerdictSource, text};

use crate::error::{CompareError, NothingGradedCause};
use crate::pairing::collect_tasks;
use crate::parallel::scan_runs;

const MAX_TASK_LIST_CHARS: usize = 200;

/// Checks that `runs` have the same format, a task in common, and the same pass thresholds.
pub(crate) fn validate_compatibility(runs: Paired<&Run>) -> Result<(), CompareError> {
    validate_formats(runs.map(|run| run.info().format.as_str()))?;
    validate_tasks(runs)?;
    validate_thresholds(runs)
}

pub(crate) fn validate_formats(formats: Paired<&str>) -> Result<(), CompareError> {
    if formats.baseline == formats.current {
        return Ok(());
    }
    let Paired { baseline, current } = formats.map(str::to_owned);
    Err(CompareError::Formats { baseline, current })
}

fn validate_tasks(runs: Paired<&Run>) -> Result<(), CompareError> {
    let tasks = runs.map(collect_tasks);
    let are_all_named = tasks
        .iter()
        .all(|tasks| !tasks.is_empty() && !tasks.contains(""));
    if !are_all_named || !tasks.baseline.is_disjoint(&tasks.current) {
        return Ok(());
    }
    let Paired { baseline, current } = tasks.map(format_task_list);
    Err(CompareError::Tasks { baseline, current })
}

fn format_task_list(tasks: BTreeSet<&str>) -> String {
    text::truncate_text(&Vec::from_iter(tasks).join(", "), MAX_TASK_LIST_CHARS).into_owned()
}

/// How the checks of one name use thresholds.
#[derive(Default)]
struct ThresholdUsage {
    /// For each run that has such a check, the check's own threshold if it has one.
    own_thresholds: Paired<Option<Option<FiniteF64>>>,
    is_judged_by_threshold: bool,
}

pub(crate) fn validate_thresholds(runs: Paired<&Run>) -> Result<(), CompareError> {
    let Some(run_thresholds) = runs.map(|run| run.info().threshold).transpose() else {
        return Ok(());
    };
    let has_own_threshold = scan_runs(runs, |side| {
        iter_checks(runs[side]).any(|check| check.spec().threshold.is_some())
    });
    if run_thresholds.baseline == run_thresholds.current
        && has_own_threshold == Paired::new(false, false)
    {
        return Ok(());
    }

    let mut usage_by_check: BTreeMap<&str, ThresholdUsage> = BTreeMap::new();
    for side in RunSide::BOTH {
        for check in iter_checks(runs[side]) {
            let usage = usage_by_check.entry(check.spec().name()).or_default();
            usage.own_thresholds[side] = Some(check.spec().threshold);
            usage.is_judged_by_threshold |= is_judged_by_threshold(check.attempts());
        }
    }
    for (check_name, usage) in usage_by_check {
        // A run that lacks the check cannot disagree with the check's own threshold in the other run.
        let own_thresholds = Paired::from_fn(|side| {
            usage.own_thresholds[side]
                .or(usage.own_thresholds[side.to_opposite()])
                .flatten()
        });
        let thresholds = Paired::from_fn(|side| {
            own_thresholds[side].map_or(run_thresholds[side], FiniteF64::get)
        });
        if usage.is_judged_by_threshold && thresholds.baseline != thresholds.current {
            return Err(CompareError::Thresholds {
                baseline: thresholds.baseline,
                current: thresholds.current,
                check: own_thresholds
                    .iter()
                    .any(Option::is_some)
                    .then(|| check_name.to_owned()),
                format: runs.baseline.info().format.clone(),
            });
        }
    }
    Ok(())
}

/// Whether the verdict of some attempt depends on a pass threshold.
pub(crate) fn is_judged_by_threshold(attempts: &[Attempt]) -> bool {
    attempts.iter().any(|attempt| {
        attempt.verdict_source() == VerdictSource::Threshold && attempt.outcome().passed().is_some()
    })
}

pub(crate) fn iter_checks(run: &Run) -> impl Iterator<Item = &Check> {
    run.cases().iter().flat_map(Case::checks)
}

/// Builds the error for a `run` that has no graded attempt of a gating check among the selected cases.
pub(crate) fn build_nothing_graded_error(
    side: RunSide,
    run: &Run,
    has_excluded_cases: bool,
) -> CompareError {
    let mut lapses = run.cases().iter().flat_map(Case::lapses);
    let cause = if has_excluded_cases {
        NothingGradedCause::CasesExcluded
    } else if let Some(reason) = &run.info().unfinished {
        NothingGradedCause::Unfinished(reason.clone())
    } else if let Some(message) = lapses.find_map(|lapse| lapse.attempt().evidence()) {
        NothingGradedCause::Ungraded(message.to_owned())
    } else {
        NothingGradedCause::Unknown
    };
    CompareError::NothingGraded {
        side,
        run_name: run.info().provenance.name.clone(),
        cause,
    }
}
