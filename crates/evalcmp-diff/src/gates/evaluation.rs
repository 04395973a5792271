//! Evaluates every gate, in the order in which reports list their failures.

use super::attributes::{CaseAttributes, evaluate_attributes};
use super::context::GateContext;
use super::cost::{CostGate, evaluate_cost};
use super::declared_attributes::DeclaredAttributes;
use super::evidence::{
    evaluate_accepted_levels, evaluate_changes, evaluate_commit, evaluate_completion,
    evaluate_rerun_completion, evaluate_same_run,
};
use super::floors::{Floor, evaluate_floors};
use super::generalization::{Generalization, evaluate_generalization};
use super::improvement::{Improvement, evaluate_improvement};
use super::leakage::{Leakage, evaluate_leakage};
use super::outcome::GateOutcome;
use super::overlap::evaluate_overlap;
use super::split::{ResolvedSplit, Split};
use super::suites::{Suites, evaluate_suites};
use crate::change::Change;
use crate::error::{CompareError, SettingRequirement};
use crate::leak_scan::LeakScan;
use crate::manifest::Manifest;
use crate::noise::Statistics;
use crate::policy::Policy;
use crate::summary::Usage;

/// The reports of the release gates. Each is present if its input was given, even if the gate is not required.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Gates {
    /// Each check that has a minimum, with the failed ones first.
    pub floors: Vec<Floor>,
    /// The paired difference compared with zero.
    pub improvement: Option<Improvement>,
    /// The tuning cases compared with the held-out cases.
    pub generalization: Option<Generalization>,
    /// The case text that was found in the harness.
    pub leakage: Option<Leakage>,
    /// The usage compared with its limit.
    pub cost: Option<CostGate>,
    /// The capability and regression suites.
    pub suites: Option<Suites>,
    /// Trigger rates, expected changes, impacts and owners.
    pub attributes: Option<CaseAttributes>,
}

/// The optional inputs of the release gates.
#[derive(Clone, Copy)]
pub(crate) struct GateInputs<'a> {
    pub(crate) split: Option<&'a Split>,
    pub(crate) manifest: Option<&'a Manifest>,
    pub(crate) leaks: Option<&'a LeakScan>,
}

/// Checks that each required gate has its input.
pub(crate) fn validate_gate_inputs(
    policy: &Policy,
    inputs: GateInputs,
) -> Result<(), CompareError> {
    let build_error = |setting, requirement| {
        Err(CompareError::UnmetRequirement {
            setting,
            requirement,
        })
    };
    if policy.require_generalization && inputs.split.is_none() {
        return build_error("require-generalization", SettingRequirement::Split);
    }
    if policy.require_regression_suite && inputs.manifest.is_none() {
        return build_error("require-regression-suite", SettingRequirement::Manifest);
    }
    if policy.require_f2p && inputs.manifest.is_none() {
        return build_error("require-f2p", SettingRequirement::Manifest);
    }
    Ok(())
}

/// Evaluates every gate, and adds the attributes of the case manifest to `changes`.
pub(crate) fn evaluate_gates(
    context: &GateContext,
    inputs: GateInputs,
    usage: &Usage,
    statistics: Option<&Statistics>,
    changes: &mut [Change],
) -> Result<GateOutcome<Gates>, CompareError> {
    let policy = context.policy;
    let mut outcome = GateOutcome::<Gates>::default();
    outcome.merge_outcome(evaluate_same_run(context));
    outcome.merge_outcome(evaluate_commit(context));
    outcome.merge_outcome(evaluate_completion(context));
    outcome.merge_outcome(evaluate_rerun_completion(context));
    outcome.merge_outcome(evaluate_accepted_levels(context));
    outcome.merge_outcome(evaluate_changes(changes));
    outcome.merge_outcome(evaluate_overlap(context));
    if let Some(statistics) = statistics {
        outcome.merge_outcome(GateOutcome::new(
            (),
            statistics.find_failure(policy.require_power),
        ));
    }

    outcome.report.floors = outcome.merge_outcome(evaluate_floors(context)?);
    if policy.require_improvement {
        outcome.report.improvement = Some(outcome.merge_outcome(evaluate_improvement(context)));
    }
    let split = inputs
        .split
        .map(|split| ResolvedSplit::new(split, context))
        .transpose()?;
    let leakage = inputs
        .leaks
        .map(|scan| evaluate_leakage(context, scan, split.as_ref()));
    if let Some(split) = &split {
        let generalization = evaluate_generalization(
            context,
            split,
            leakage.as_ref().map(|leakage| &leakage.report),
        );
        outcome.report.generalization = Some(outcome.merge_outcome(generalization));
    }
    if let Some(leakage) = leakage {
        outcome.report.leakage = Some(outcome.merge_outcome(leakage));
    }
    if let Some(max_ratio) = policy.max_cost_ratio {
        outcome.report.cost =
            Some(outcome.merge_outcome(evaluate_cost(usage, policy.cost_metric, max_ratio)?));
    }
    if let Some(manifest) = inputs.manifest {
        let declared =
            outcome.merge_outcome(DeclaredAttributes::resolve_manifest(manifest, context)?);
        for change in changes.iter_mut() {
            change.attributes = declared
                .get_attributes(change.case_index)
                .cloned()
                .map(Box::new);
        }
        outcome.report.suites = outcome.merge_outcome(evaluate_suites(context, &declared)?);
        outcome.report.attributes =
            outcome.merge_outcome(evaluate_attributes(context, &declared, changes)?);
    }
    Ok(outcome)
}
