//! Checks that the reruns are fresh runs of the two systems.

use std::borrow::Cow;

use evalcmp_model::{Paired, Run, RunSide};

use crate::compatibility::{iter_checks, validate_compatibility};
use crate::error::{CompareError, RerunError, SettingRequirement};
use crate::policy::{Gate, Policy};
use crate::pool::collect_models;
use crate::preparation::{PreparedRuns, has_v1_fingerprints, prepare_run};
use crate::run_identity::{has_same_source, is_repeat, match_commit};

/// Grades `reruns` like the runs of the first stage, or refuses one of them.
pub(crate) fn prepare_reruns<'a>(
    reruns: Paired<&'a Run>,
    prepared: &PreparedRuns,
    policy: &Policy,
) -> Result<Paired<Cow<'a, Run>>, CompareError> {
    if policy.gate != Gate::NoiseAware {
        return Err(CompareError::UnmetRequirement {
            setting: "confirm",
            requirement: SettingRequirement::NoiseAwareGate,
        });
    }
    let uses_v1_view = has_v1_fingerprints(prepared.runs().baseline);
    let reruns =
        reruns.map(|run| prepare_run(run, &prepared.rules, prepared.threshold, uses_v1_view));
    for side in RunSide::BOTH {
        validate_rerun(reruns.as_ref().map(AsRef::as_ref), side, prepared).map_err(|cause| {
            CompareError::Rerun {
                run_name: get_run_name(&reruns[side]),
                cause,
            }
        })?;
    }
    if let Some(expected) = policy.expected_commit.clone()
        && let Some(recorded) = reruns.current.info().commit.clone()
        && match_commit(&recorded, &expected) == Some(false)
    {
        return Err(CompareError::Rerun {
            run_name: get_run_name(&reruns.current),
            cause: RerunError::UnexpectedCommit { recorded, expected },
        });
    }
    Ok(reruns)
}

fn validate_rerun(
    reruns: Paired<&Run>,
    side: RunSide,
    prepared: &PreparedRuns,
) -> Result<(), RerunError> {
    let rerun = reruns[side];
    let runs = prepared.runs();
    validate_compatibility(Paired::new(runs[side], rerun))
        .map_err(|error| RerunError::Incomparable(Box::new(error)))?;

    let mut first_stage_inputs = runs
        .into_iter()
        .chain(prepared.pool.iter().map(AsRef::as_ref));
    if let Some(input) = first_stage_inputs.find(|input| repeats_input(rerun, input)) {
        return Err(RerunError::Repeat {
            other_name: get_run_name(input),
        });
    }
    // Two reruns of a few cases often have equal results, so only an id shows that they are one run.
    if has_same_id(reruns) {
        return Err(RerunError::SameRerun);
    }

    let own_models = collect_models(runs[side]);
    let has_other_model = !own_models.is_empty() && !collect_models(rerun).is_subset(&own_models);
    let has_opposite_group = rerun.groups().iter().any(|group| {
        !runs[side].groups().contains(group) && runs[side.to_opposite()].groups().contains(group)
    });
    if has_other_model || has_opposite_group {
        return Err(RerunError::DifferentSystem {
            other_name: get_run_name(runs[side]),
        });
    }
    Ok(())
}

/// Equal results alone show a repeat only if they vary, since a steady case gives the same results on every run.
fn repeats_input(rerun: &Run, input: &Run) -> bool {
    let runs = Paired::new(input, rerun);
    has_same_id(runs)
        || has_same_source(runs)
        || has_varying_check(rerun) && is_repeat(rerun, input)
}

fn has_same_id(runs: Paired<&Run>) -> bool {
    let ids = runs.map(|run| &run.info().id);
    ids.baseline.is_some() && ids.baseline == ids.current
}

fn has_varying_check(run: &Run) -> bool {
    iter_checks(run).any(|check| {
        let mut neighbours = check.attempts().array_windows();
        neighbours.any(|[first, second]| first.outcome() != second.outcome())
    })
}

fn get_run_name(run: &Run) -> String {
    run.info().provenance.name.clone()
}
