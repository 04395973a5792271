//! The pass rate over the attempts of several checks.

use crate::case_results::CheckTotals;
use crate::stats::{Interval, compute_wilson_interval};

/// The number of passes among the attempts that have a verdict.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct PassRate {
    /// The number of attempts that passed.
    pub pass_count: u64,
    /// The number of attempts that passed or failed.
    pub verdict_count: u64,
    /// The number of attempts, graded or not.
    pub attempt_count: u64,
}

impl PassRate {
    /// Returns the rate from 0 to 1, if any attempt has a verdict.
    pub fn to_fraction(&self) -> Option<f64> {
        (self.verdict_count > 0).then(|| self.pass_count as f64 / self.verdict_count as f64)
    }

    /// Returns the 95% Wilson interval of the rate, which assumes that the attempts are independent.
    pub fn compute_interval(&self) -> Option<Interval> {
        compute_wilson_interval(self.pass_count, self.verdict_count)
    }

    pub(crate) fn add_check(&mut self, totals: CheckTotals) {
        self.pass_count += u64::from(totals.pass_count);
        self.verdict_count += u64::from(totals.verdict_count);
        self.attempt_count += u64::from(totals.attempt_count);
    }
}
