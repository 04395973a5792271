//! The fail-to-pass gate: cases must change as the manifest expects.

use evalcmp_model::RunSide;

use super::context::GateContext;
use super::declared_attributes::DeclaredAttributes;
use super::outcome::GateOutcome;
use crate::case_results::TrialCounts;
use crate::diagnostics::FailureReason;
use crate::error::{CompareError, SettingRequirement};
use crate::manifest::ExpectedChange;
use crate::pairing::CaseIndex;
use crate::selection::CaseSelection;

/// Whether cases changed as the manifest expects. A case passes if all of its trials succeed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ExpectedChanges {
    /// The cases that should be fixed.
    pub fail_to_pass: FailToPass,
    /// The cases that should keep passing.
    pub pass_to_pass: PassToPass,
}

/// The cases that should be fixed.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FailToPass {
    /// The number of cases.
    pub case_count: usize,
    /// The cases that failed in the baseline and pass now, with no check edited or lost.
    pub resolved: Vec<String>,
    /// All other cases.
    pub unresolved: Vec<String>,
    /// The cases that passed in the baseline, and so show no fix.
    pub already_passing_on_baseline: Vec<String>,
}

/// The cases that should keep passing.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassToPass {
    /// The number of cases.
    pub case_count: usize,
    /// The cases that passed in the baseline and now are absent, do not pass, or have fewer trials.
    pub broken: Vec<String>,
    /// The cases that did not pass in the baseline.
    pub not_passing_on_baseline: Vec<String>,
    /// The cases that the baseline lacks.
    pub not_on_baseline: Vec<String>,
    /// The cases that are broken or that do not pass now, whatever the baseline did.
    pub not_passing: Vec<String>,
}

/// The report is `None` if no selected case has an expected change.
pub(super) fn evaluate_expected_changes(
    context: &GateContext,
    declared: &DeclaredAttributes,
) -> Result<GateOutcome<Option<ExpectedChanges>>, CompareError> {
    let select_cases = |change| {
        declared.filter_cases(context.selected, |attributes| {
            attributes.expect_change == Some(change)
        })
    };
    let cases_to_fix = select_cases(ExpectedChange::FailToPass);
    let cases_to_keep = select_cases(ExpectedChange::PassToPass);
    if context.policy.require_f2p && cases_to_fix.is_empty() {
        return Err(CompareError::UnmetRequirement {
            setting: "require-f2p",
            requirement: SettingRequirement::FailToPassCase,
        });
    }
    if cases_to_fix.is_empty() && cases_to_keep.is_empty() {
        return Ok(GateOutcome::default());
    }

    let fail_to_pass = summarize_fail_to_pass(context, &cases_to_fix);
    let pass_to_pass = summarize_pass_to_pass(context, &cases_to_keep);
    let is_satisfied = fail_to_pass.unresolved.is_empty() && pass_to_pass.not_passing.is_empty();
    let failure =
        (context.policy.require_f2p && !is_satisfied).then(|| FailureReason::FailToPass {
            unresolved_case_ids: fail_to_pass.unresolved.clone(),
            failing_case_ids: pass_to_pass.not_passing.clone(),
        });
    Ok(GateOutcome::new(
        Some(ExpectedChanges {
            fail_to_pass,
            pass_to_pass,
        }),
        failure,
    ))
}

fn summarize_fail_to_pass(context: &GateContext, cases: &CaseSelection) -> FailToPass {
    let is_resolved = |case_index| {
        let baseline = context.results.get_trial_counts(case_index).baseline;
        baseline.is_some_and(|counts| counts.count_failures() > 0)
            && is_passing(context, case_index, RunSide::Current)
            && !context
                .results
                .iter_gating_checks(case_index)
                .any(|check| check.is_altered)
    };
    FailToPass {
        case_count: cases.len(),
        resolved: list_case_ids(context, cases, is_resolved),
        unresolved: list_case_ids(context, cases, |case_index| !is_resolved(case_index)),
        already_passing_on_baseline: list_case_ids(context, cases, |case_index| {
            is_passing(context, case_index, RunSide::Baseline)
        }),
    }
}

fn summarize_pass_to_pass(context: &GateContext, cases: &CaseSelection) -> PassToPass {
    let has_baseline = |case_index: CaseIndex| context.pairing[case_index].sides.baseline.is_some();
    let is_broken = |case_index| {
        let counts = context
            .results
            .get_trial_counts(case_index)
            .map(Option::unwrap_or_default);
        counts.baseline.is_always_successful()
            && (!counts.current.is_always_successful()
                || counts.current.trial_count < counts.baseline.trial_count)
    };
    PassToPass {
        case_count: cases.len(),
        broken: list_case_ids(context, cases, is_broken),
        not_passing_on_baseline: list_case_ids(context, cases, |case_index| {
            has_baseline(case_index) && !is_passing(context, case_index, RunSide::Baseline)
        }),
        not_on_baseline: list_case_ids(context, cases, |case_index| !has_baseline(case_index)),
        not_passing: list_case_ids(context, cases, |case_index| {
            is_broken(case_index) || !is_passing(context, case_index, RunSide::Current)
        }),
    }
}

fn is_passing(context: &GateContext, case_index: CaseIndex, side: RunSide) -> bool {
    context.results.get_trial_counts(case_index)[side]
        .is_some_and(TrialCounts::is_always_successful)
}

fn list_case_ids(
    context: &GateContext,
    cases: &CaseSelection,
    is_listed: impl Fn(CaseIndex) -> bool,
) -> Vec<String> {
    cases
        .filter(is_listed)
        .collect_sorted_case_ids(context.pairing)
}
