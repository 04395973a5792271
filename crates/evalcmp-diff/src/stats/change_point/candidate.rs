//! The shifts that a series can show, and the multiplicity that each is corrected for.

/// A lasting change in a series. Each index is that of the first value after the change.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shift {
    /// A pass rate is lower from `index` on.
    Decrease { index: usize },
    /// A pass rate is higher from `index` on.
    Increase { index: usize },
    /// The values in `start..end` are lower than those around them.
    TemporaryDecrease { start: usize, end: usize },
    /// The values in `start..end` are higher than those around them.
    TemporaryIncrease { start: usize, end: usize },
    /// The mean of a score decreases in one step, and does not recover.
    Step { index: usize, from: f64, to: f64 },
    /// A decreasing straight line fits a score better than a step does.
    Drift { from: f64, to: f64 },
}

/// The best-supported shift of one series.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) shift: Shift,
    /// The expected number of series that show such a shift by chance.
    pub(super) expected_count: f64,
}

/// How much noise a history has. A series that shows none adds no multiplicity.
#[derive(Debug, Default)]
pub(super) struct Multiplicity {
    /// The number of series that show noise.
    pub(super) noisy_series_count: usize,
    /// The number of ways to split the noisy score series.
    pub(super) score_split_count: usize,
    /// The number of score series that are discrete or have an outlier.
    pub(super) non_normal_series_count: usize,
    /// The smallest attainable p-value of each split of each noisy verdict series, sorted.
    pub(super) min_verdict_p_values: Vec<f64>,
}

impl Multiplicity {
    /// Applies Tarone's correction, which counts only the tests that can attain `p_value`.
    pub(super) fn adjust_split_p_value(&self, p_value: f64) -> f64 {
        let attaining_count = self
            .min_verdict_p_values
            .partition_point(|min| *min <= p_value * (1.0 + 1e-9));
        p_value * (attaining_count + self.score_split_count) as f64
    }
}
