//! Reports by case attribute: trigger rates, expected changes, and the impact of blocking changes.

use std::collections::BTreeMap;

use evalcmp_model::{Paired, RunSide, Source};

use super::context::GateContext;
use super::declared_attributes::DeclaredAttributes;
use super::expected_changes::{ExpectedChanges, evaluate_expected_changes};
use super::outcome::GateOutcome;
use super::rounding::compute_fraction;
use crate::case_results::TrialCounts;
use crate::change::Change;
use crate::error::CompareError;
use crate::kind::Kind;
use crate::manifest::{Action, Impact};

/// The results by the attributes of the case manifest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CaseAttributes {
    /// The file that the manifest was read from.
    pub manifest: Option<Source>,
    /// The trigger rates for each expected action, if any case has one.
    pub behavior: Option<Paired<BTreeMap<Action, TriggerRates>>>,
    /// The fail-to-pass and pass-to-pass cases, if any case has an expected change.
    pub expected_changes: Option<ExpectedChanges>,
    /// The blocking changes that have an impact or an owner. The most severe come first.
    pub blocking_by_impact: Vec<ImpactedChange>,
}

/// The trials in one run of the cases that expect one action.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TriggerRates {
    /// The number of such cases in the run.
    pub case_count: usize,
    /// The number of trials that succeeded or failed.
    pub assessed_trial_count: usize,
    /// The number of trials that succeeded.
    pub successful_trial_count: usize,
    /// The fraction of the assessed trials that succeeded.
    pub success_rate: Option<f64>,
    /// The fraction that failed, if the system should act.
    pub undertrigger_rate: Option<f64>,
    /// The fraction that failed, if the system should abstain.
    pub overtrigger_rate: Option<f64>,
}

/// A blocking change in a case that has an impact or an owner.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ImpactedChange {
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// The name of the check.
    pub check: String,
    /// The loss.
    pub kind: Kind,
    /// The severity of the loss.
    pub impact: Option<Impact>,
    /// The person or team to notify.
    pub owner: Option<String>,
}

/// The report is `None` if the manifest only assigns suites.
pub(super) fn evaluate_attributes(
    context: &GateContext,
    declared: &DeclaredAttributes,
    changes: &[Change],
) -> Result<GateOutcome<Option<CaseAttributes>>, CompareError> {
    let mut outcome = GateOutcome::default();
    let expected_changes = outcome.merge_outcome(evaluate_expected_changes(context, declared)?);
    if declared.has_non_suite_attribute() {
        outcome.report = Some(CaseAttributes {
            manifest: declared.source.clone(),
            behavior: summarize_behavior(context, declared),
            expected_changes,
            blocking_by_impact: list_impacted_changes(changes),
        });
    }
    Ok(outcome)
}

fn summarize_behavior(
    context: &GateContext,
    declared: &DeclaredAttributes,
) -> Option<Paired<BTreeMap<Action, TriggerRates>>> {
    let mut behavior = Paired::<BTreeMap<_, _>>::default();
    for action in [Action::Act, Action::Abstain] {
        let cases = declared.filter_cases(context.selected, |attributes| {
            attributes.expect_action == Some(action)
        });
        if cases.is_empty() {
            continue;
        }
        for side in RunSide::BOTH {
            let trial_counts = context.results.collect_trial_counts(&cases, side);
            behavior[side].insert(action, compute_trigger_rates(action, &trial_counts));
        }
    }
    (!behavior.current.is_empty()).then_some(behavior)
}

fn compute_trigger_rates(action: Action, cases: &[TrialCounts]) -> TriggerRates {
    let assessed_trial_count = cases.iter().map(|case| case.assessed_count).sum();
    let successful_trial_count = cases.iter().map(|case| case.success_count).sum();
    let failure_rate = compute_fraction(
        assessed_trial_count - successful_trial_count,
        assessed_trial_count,
    );
    TriggerRates {
        case_count: cases.len(),
        assessed_trial_count,
        successful_trial_count,
        success_rate: compute_fraction(successful_trial_count, assessed_trial_count),
        undertrigger_rate: if action == Action::Act {
            failure_rate
        } else {
            None
        },
        overtrigger_rate: if action == Action::Abstain {
            failure_rate
        } else {
            None
        },
    }
}

fn list_impacted_changes(changes: &[Change]) -> Vec<ImpactedChange> {
    let mut impacted_changes = Vec::new();
    for change in changes.iter().filter(|change| change.is_blocking()) {
        if let Some(attributes) = &change.attributes
            && (attributes.impact.is_some() || attributes.owner.is_some())
        {
            impacted_changes.push(ImpactedChange {
                case_id: change.case_id.clone(),
                check: change.check.clone(),
                kind: change.kind,
                impact: attributes.impact,
                owner: attributes.owner.clone(),
            });
        }
    }
    impacted_changes.sort_by_key(|change| (change.impact.is_none(), change.impact));
    impacted_changes
}
