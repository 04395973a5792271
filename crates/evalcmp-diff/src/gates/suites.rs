//! The capability and regression suites, with pass@k and pass^k.

use std::collections::BTreeMap;

use evalcmp_model::{Paired, Source};

use super::context::GateContext;
use super::declared_attributes::DeclaredAttributes;
use super::outcome::GateOutcome;
use super::rounding::round_figure;
use crate::case_results::TrialCounts;
use crate::diagnostics::FailureReason;
use crate::error::{CompareError, SettingRequirement};
use crate::manifest::SuiteKind;
use crate::selection::CaseSelection;

const MAX_K: usize = 10;

/// The suites of the case manifest.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suites {
    /// The file that the manifest was read from.
    pub manifest: Option<Source>,
    /// Each suite that has cases.
    pub suites: BTreeMap<SuiteKind, Suite>,
    /// The regression cases that did not succeed on every trial of the current run.
    pub regression_failures: Vec<RegressionFailure>,
    /// The cases that are in no suite.
    pub undeclared_cases: Vec<String>,
}

/// One suite in both runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Suite {
    /// The number of cases in either run.
    pub case_count: usize,
    /// The results in the baseline.
    pub baseline: SuiteSide,
    /// The results in the current run.
    pub current: SuiteSide,
}

/// One suite in one run. A trial is one execution of a whole case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SuiteSide {
    /// The number of the suite's cases that the run has.
    pub case_count: usize,
    /// The number of trials that succeeded or failed.
    pub assessed_trial_count: usize,
    /// The number of other trials.
    pub unassessed_trial_count: usize,
    /// The number of trials that succeeded.
    pub successful_trial_count: usize,
    /// The probabilities for each k from 1 to at most 10.
    pub by_k: Vec<PassAtK>,
}

/// The probability of success in k trials, averaged over the cases that have that many.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PassAtK {
    /// The number of trials.
    pub k: usize,
    /// The number of cases that have at least k assessed trials.
    pub case_count: usize,
    /// The probability that at least one of k trials succeeds.
    pub pass_at_k: f64,
    /// The probability that all k trials succeed.
    pub pass_hat_k: f64,
}

/// A regression case that did not succeed on every trial of the current run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RegressionFailure {
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// Whether the current run lacks the case.
    pub is_missing: bool,
    /// The number of trials that succeeded.
    pub successful_trial_count: usize,
    /// The number of trials that succeeded or failed.
    pub assessed_trial_count: usize,
    /// The number of trials.
    pub trial_count: usize,
}

/// The report is `None` if no selected case is in a suite.
pub(super) fn evaluate_suites(
    context: &GateContext,
    declared: &DeclaredAttributes,
) -> Result<GateOutcome<Option<Suites>>, CompareError> {
    let select_suite = |kind| {
        declared.filter_cases(context.selected, |attributes| {
            attributes.suite == Some(kind)
        })
    };
    let regression_cases = select_suite(SuiteKind::Regression);
    let is_required = context.policy.require_regression_suite;
    if is_required && regression_cases.is_empty() {
        return Err(CompareError::UnmetRequirement {
            setting: "require-regression-suite",
            requirement: SettingRequirement::RegressionCase,
        });
    }

    let mut suites = BTreeMap::new();
    for kind in [SuiteKind::Capability, SuiteKind::Regression] {
        let cases = select_suite(kind);
        if !cases.is_empty() {
            suites.insert(kind, summarize_suite(context, &cases));
        }
    }
    if suites.is_empty() {
        return Ok(GateOutcome::default());
    }

    let regression_failures = find_regression_failures(context, &regression_cases);
    let mut failure = None;
    if is_required && !regression_failures.is_empty() {
        let case_ids = regression_failures
            .iter()
            .map(|failure| failure.case_id.clone())
            .collect();
        failure = Some(FailureReason::RegressionSuite { case_ids });
    }
    let undeclared_cases = context.selected.filter(|case_index| {
        declared
            .get_attributes(case_index)
            .is_none_or(|attributes| attributes.suite.is_none())
    });
    let report = Suites {
        manifest: declared.source.clone(),
        suites,
        regression_failures,
        undeclared_cases: undeclared_cases.collect_sorted_case_ids(context.pairing),
    };
    Ok(GateOutcome::new(Some(report), failure))
}

fn find_regression_failures(
    context: &GateContext,
    cases: &CaseSelection,
) -> Vec<RegressionFailure> {
    let mut failures = Vec::new();
    for case_index in cases.iter() {
        let current = context.results.get_trial_counts(case_index).current;
        let counts = current.unwrap_or_default();
        if !counts.is_always_successful() {
            failures.push(RegressionFailure {
                case_id: context
                    .pairing
                    .format_case_id(&context.pairing[case_index])
                    .into_owned(),
                is_missing: current.is_none(),
                successful_trial_count: counts.success_count,
                assessed_trial_count: counts.assessed_count,
                trial_count: counts.trial_count,
            });
        }
    }
    failures.sort_by(|first, second| first.case_id.cmp(&second.case_id));
    failures
}

fn summarize_suite(context: &GateContext, selection: &CaseSelection) -> Suite {
    let Paired { baseline, current } = Paired::from_fn(|side| {
        let cases = context.results.collect_trial_counts(selection, side);
        SuiteSide {
            case_count: cases.len(),
            assessed_trial_count: cases.iter().map(|case| case.assessed_count).sum(),
            unassessed_trial_count: cases
                .iter()
                .map(|case| case.trial_count - case.assessed_count)
                .sum(),
            successful_trial_count: cases.iter().map(|case| case.success_count).sum(),
            by_k: (1..=MAX_K)
                .map_while(|k| estimate_pass_at_k(&cases, k))
                .collect(),
        }
    });
    Suite {
        case_count: selection.len(),
        baseline,
        current,
    }
}

/// Returns `None` if no case has `k` assessed trials.
fn estimate_pass_at_k(cases: &[TrialCounts], k: usize) -> Option<PassAtK> {
    let mut case_count = 0;
    let mut any_success_sum = 0.0;
    let mut all_success_sum = 0.0;
    for case in cases.iter().filter(|case| case.assessed_count >= k) {
        case_count += 1;
        any_success_sum +=
            1.0 - compute_subset_probability(case.count_failures(), case.assessed_count, k);
        all_success_sum += compute_subset_probability(case.success_count, case.assessed_count, k);
    }
    (case_count > 0).then(|| PassAtK {
        k,
        case_count,
        pass_at_k: round_figure(any_success_sum / case_count as f64),
        pass_hat_k: round_figure(all_success_sum / case_count as f64),
    })
}

/// Returns the probability that `draw_count` draws without replacement all come from a subset.
fn compute_subset_probability(
    subset_size: usize,
    population_size: usize,
    draw_count: usize,
) -> f64 {
    (0..draw_count)
        .map(|drawn| subset_size.saturating_sub(drawn) as f64 / (population_size - drawn) as f64)
        .product()
}
