//! The results that depend on the case attributes of a manifest.

use std::collections::BTreeMap;

use evalcmp_diff::gates;
use evalcmp_model::Paired;
use serde::Serialize;

use super::manifest::{Action, Impact};
use crate::json::v1::convert::{convert_all, convert_entries};
use crate::json::v1::kind::Kind;
use crate::json::v1::source::Source;

/// What the attributes of the case manifest show.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct CaseAttributes<'a> {
    /// The manifest's file.
    manifest: Option<Source<'a>>,
    /// Over- and undertriggering, if any case says whether to act.
    behavior: Option<Behavior>,
    /// Fail-to-pass and pass-to-pass, if any case expects a change.
    expected_changes: Option<ExpectedChanges<'a>>,
    /// The blocking changes that have an impact or an owner, most severe first.
    blocking_by_impact: Vec<Impacted<'a>>,
}

impl<'a> From<&'a gates::CaseAttributes> for CaseAttributes<'a> {
    fn from(attributes: &'a gates::CaseAttributes) -> Self {
        Self {
            manifest: attributes.manifest.as_ref().map(Source::from),
            behavior: attributes.behavior.as_ref().map(Behavior::from),
            expected_changes: attributes
                .expected_changes
                .as_ref()
                .map(ExpectedChanges::from),
            blocking_by_impact: convert_all(&attributes.blocking_by_impact),
        }
    }
}

/// The triggering rates of each run, by expected action.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Behavior {
    /// The baseline.
    baseline: BTreeMap<Action, Triggering>,
    /// The current run.
    current: BTreeMap<Action, Triggering>,
}

impl From<&Paired<BTreeMap<gates::Action, gates::TriggerRates>>> for Behavior {
    fn from(behavior: &Paired<BTreeMap<gates::Action, gates::TriggerRates>>) -> Self {
        Self {
            baseline: convert_entries(&behavior.baseline),
            current: convert_entries(&behavior.current),
        }
    }
}

/// The trials of the cases that expect one action.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Triggering {
    /// How many such cases the run has.
    cases: usize,
    /// Trials that succeeded or failed.
    assessed_trials: usize,
    /// Trials that succeeded.
    successful_trials: usize,
    /// The fraction of assessed trials that succeeded.
    success_rate: Option<f64>,
    /// The fraction that failed, for cases in which the system should act.
    #[serde(skip_serializing_if = "Option::is_none")]
    undertrigger_rate: Option<f64>,
    /// The fraction that failed, for cases in which the system should abstain.
    #[serde(skip_serializing_if = "Option::is_none")]
    overtrigger_rate: Option<f64>,
}

impl From<&gates::TriggerRates> for Triggering {
    fn from(triggering: &gates::TriggerRates) -> Self {
        Self {
            cases: triggering.case_count,
            assessed_trials: triggering.assessed_trial_count,
            successful_trials: triggering.successful_trial_count,
            success_rate: triggering.success_rate,
            undertrigger_rate: triggering.undertrigger_rate,
            overtrigger_rate: triggering.overtrigger_rate,
        }
    }
}

/// Whether cases changed as the manifest expects.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ExpectedChanges<'a> {
    /// The cases that should be fixed.
    fail_to_pass: FailToPass<'a>,
    /// The cases that should keep passing.
    pass_to_pass: PassToPass<'a>,
}

impl<'a> From<&'a gates::ExpectedChanges> for ExpectedChanges<'a> {
    fn from(changes: &'a gates::ExpectedChanges) -> Self {
        Self {
            fail_to_pass: FailToPass::from(&changes.fail_to_pass),
            pass_to_pass: PassToPass::from(&changes.pass_to_pass),
        }
    }
}

/// The cases that should be fixed. A case passes if all its trials succeed.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct FailToPass<'a> {
    /// How many there are.
    cases: usize,
    /// The unedited cases that failed in the baseline and pass now.
    resolved: &'a [String],
    /// All the others.
    unresolved: &'a [String],
    /// The cases that passed in the baseline, and so show no fix.
    already_passing_on_baseline: &'a [String],
}

impl<'a> From<&'a gates::FailToPass> for FailToPass<'a> {
    fn from(result: &'a gates::FailToPass) -> Self {
        Self {
            cases: result.case_count,
            resolved: &result.resolved,
            unresolved: &result.unresolved,
            already_passing_on_baseline: &result.already_passing_on_baseline,
        }
    }
}

/// The cases that should keep passing.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct PassToPass<'a> {
    /// How many there are.
    cases: usize,
    /// The cases that passed in the baseline and now are absent, fail or have fewer trials.
    broken: &'a [String],
    /// The cases that did not pass in the baseline.
    not_passing_on_baseline: &'a [String],
    /// Those that the baseline lacks.
    not_on_baseline: &'a [String],
    /// The cases that are `broken` or do not pass now, regardless of the baseline.
    not_passing: &'a [String],
}

impl<'a> From<&'a gates::PassToPass> for PassToPass<'a> {
    fn from(result: &'a gates::PassToPass) -> Self {
        Self {
            cases: result.case_count,
            broken: &result.broken,
            not_passing_on_baseline: &result.not_passing_on_baseline,
            not_on_baseline: &result.not_on_baseline,
            not_passing: &result.not_passing,
        }
    }
}

/// A blocking change in a case with an impact or an owner.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Impacted<'a> {
    /// The case.
    case_id: &'a str,
    /// The check.
    check: &'a str,
    /// The loss.
    kind: Kind,
    /// The severity of a loss in the case.
    impact: Option<Impact>,
    /// The person or team responsible for the case.
    owner: Option<&'a str>,
}

impl<'a> From<&'a gates::ImpactedChange> for Impacted<'a> {
    fn from(change: &'a gates::ImpactedChange) -> Self {
        Self {
            case_id: &change.case_id,
            check: &change.check,
            kind: change.kind.into(),
            impact: change.impact.map(Impact::from),
            owner: change.owner.as_deref(),
        }
    }
}
