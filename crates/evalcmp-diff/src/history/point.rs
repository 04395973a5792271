//! The values of one run.

use crate::attempt_counts::AttemptCounts;

/// The result of one check in one run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Point {
    /// The number of the run.
    pub run_number: usize,
    /// The number of attempts that passed.
    pub pass_count: u32,
    /// The number of attempts that passed or failed.
    pub verdict_count: u32,
    /// The number of trials that were graded.
    pub graded_count: u32,
    /// The number of trials that ended in an error.
    pub error_count: u32,
    /// The mean score.
    pub score: Option<f64>,
}

/// A score or a pass rate in one run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct MeanPoint {
    /// The number of the run.
    pub run_number: usize,
    /// The mean over the attempts or the checks.
    pub value: f64,
}

impl Point {
    /// Returns the fraction of the verdicts that are passes, if there is a verdict.
    pub fn compute_pass_rate(&self) -> Option<f64> {
        (self.verdict_count > 0).then(|| f64::from(self.pass_count) / f64::from(self.verdict_count))
    }

    pub(super) fn new(run_number: usize, counts: &AttemptCounts) -> Self {
        Self {
            run_number,
            pass_count: counts.pass_count,
            verdict_count: counts.verdict_count,
            graded_count: counts.graded_count(),
            error_count: counts.error_count(),
            score: counts.mean_score,
        }
    }
}
