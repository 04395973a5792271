//! The results of the suites of a case manifest.

use std::collections::BTreeMap;

use evalcmp_diff::gates;
use serde::Serialize;

use super::manifest::SuiteKind;
use crate::json::v1::convert::{convert_all, convert_entries};
use crate::json::v1::source::Source;
use crate::messages::describe_regression_failure;

/// The suites of the case manifest.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Suites<'a> {
    /// The manifest's file.
    manifest: Option<Source<'a>>,
    /// Each suite that has cases.
    suites: BTreeMap<SuiteKind, Suite>,
    /// The regression cases that did not succeed on every current trial.
    regression_failures: Vec<RegressionFailure<'a>>,
    /// The cases in no suite.
    undeclared_cases: &'a [String],
}

impl<'a> From<&'a gates::Suites> for Suites<'a> {
    fn from(suites: &'a gates::Suites) -> Self {
        Self {
            manifest: suites.manifest.as_ref().map(Source::from),
            suites: convert_entries(&suites.suites),
            regression_failures: convert_all(&suites.regression_failures),
            undeclared_cases: &suites.undeclared_cases,
        }
    }
}

/// One suite in both runs.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Suite {
    /// How many cases it has.
    cases: usize,
    /// Its results in the baseline.
    baseline: SuiteSide,
    /// Its results in the current run.
    current: SuiteSide,
}

impl From<&gates::Suite> for Suite {
    fn from(suite: &gates::Suite) -> Self {
        Self {
            cases: suite.case_count,
            baseline: SuiteSide::from(&suite.baseline),
            current: SuiteSide::from(&suite.current),
        }
    }
}

/// One suite in one run. A trial is one attempt of a whole case.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct SuiteSide {
    /// How many of its cases the run has.
    cases: usize,
    /// Trials that succeeded or failed.
    assessed_trials: usize,
    /// The other trials.
    unassessed_trials: usize,
    /// Trials that succeeded.
    successful_trials: usize,
    /// For k from 1 to at most 10.
    by_k: Vec<PassAtK>,
}

impl From<&gates::SuiteSide> for SuiteSide {
    fn from(side: &gates::SuiteSide) -> Self {
        Self {
            cases: side.case_count,
            assessed_trials: side.assessed_trial_count,
            unassessed_trials: side.unassessed_trial_count,
            successful_trials: side.successful_trial_count,
            by_k: convert_all(&side.by_k),
        }
    }
}

/// The probability of success in k trials, averaged over the cases that have that many.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct PassAtK {
    /// The number of trials.
    k: usize,
    /// How many cases have at least k assessed trials.
    cases: usize,
    /// The probability that at least one trial succeeds.
    pass_at_k: f64,
    /// The probability that all trials succeed.
    pass_hat_k: f64,
}

impl From<&gates::PassAtK> for PassAtK {
    fn from(estimate: &gates::PassAtK) -> Self {
        Self {
            k: estimate.k,
            cases: estimate.case_count,
            pass_at_k: estimate.pass_at_k,
            pass_hat_k: estimate.pass_hat_k,
        }
    }
}

/// A regression case that did not succeed on every current trial.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct RegressionFailure<'a> {
    /// The case.
    case_id: &'a str,
    /// Its successful trials.
    passed: usize,
    /// Its assessed trials.
    assessed: usize,
    /// All its trials.
    attempts: usize,
    /// What went wrong.
    detail: String,
}

impl<'a> From<&'a gates::RegressionFailure> for RegressionFailure<'a> {
    fn from(failure: &'a gates::RegressionFailure) -> Self {
        Self {
            case_id: &failure.case_id,
            passed: failure.successful_trial_count,
            assessed: failure.assessed_trial_count,
            attempts: failure.trial_count,
            detail: describe_regression_failure(failure),
        }
    }
}
