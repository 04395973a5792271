//! Decreases in the mean of many cases.
//!
//! A decrease must pass two tests. The t test allows for noise that affects a whole run, but is too
//! liberal when few cases ever fail. Fisher's test is exact then, but assumes that cases are independent.

use super::candidate::Shift;
use super::least_squares::{FittedDecrease, VALUE_TOLERANCE, compute_mean, fit_decreases};
use super::scores;
use super::verdicts::{PassCount, compute_fisher_p_value};

/// Fewer runs cannot estimate the noise of a whole run, so only Fisher's test applies to them.
const MIN_T_TEST_RUNS: usize = 6;

/// A weighted mean over a fixed set of cases, by run. Higher is better.
#[derive(Debug)]
pub(crate) struct MeanSeries {
    means: Vec<f64>,
    total_weight: f64,
    /// For each run, how many of the cases that vary were above their own mean.
    high_counts: Vec<PassCount>,
}

impl MeanSeries {
    pub(crate) fn new(run_count: usize) -> Self {
        Self {
            means: vec![0.0; run_count],
            total_weight: 0.0,
            high_counts: vec![PassCount::default(); run_count],
        }
    }

    /// Adds a case with one value for each run. Fisher's test skips the runs for which `is_observed` is false.
    pub(crate) fn add_case(&mut self, values: &[f64], is_observed: &[bool], weight: f64) {
        self.total_weight += weight;
        let fraction = weight / self.total_weight;
        for (mean, value) in self.means.iter_mut().zip(values) {
            *mean += value * fraction - *mean * fraction;
        }
        if values
            .iter()
            .all(|value| (value - values[0]).abs() <= VALUE_TOLERANCE)
        {
            return;
        }
        let case_mean = compute_mean(values);
        for (index, count) in self.high_counts.iter_mut().enumerate() {
            if is_observed[index] {
                count.judged += 1;
                count.passed += usize::from(values[index] > case_mean);
            }
        }
    }

    pub(crate) fn means(&self) -> &[f64] {
        &self.means
    }

    pub(crate) fn has_noise(&self) -> bool {
        scores::has_noise(&self.means)
    }

    /// The number of steps that [`find_decrease`](Self::find_decrease) can choose from.
    pub(crate) fn count_splits(&self) -> usize {
        let is_constant = self.high_counts.iter().all(|count| count.judged == 0);
        if is_constant { 0 } else { self.means.len() - 1 }
    }

    /// Returns the best-supported decrease of at least `min_decrease` whose p-value is at most `level`.
    pub(crate) fn find_decrease(&self, min_decrease: f64, level: f64) -> Option<Shift> {
        let mut best_shift = None;
        let mut max_p_value = level;
        for decrease in fit_decreases(&self.means, min_decrease) {
            let p_value = self.compute_p_value(&decrease);
            if p_value <= max_p_value {
                best_shift = Some(decrease.shift);
                max_p_value = p_value;
            }
        }
        best_shift
    }

    fn compute_p_value(&self, decrease: &FittedDecrease) -> f64 {
        let mut p_value = compute_fisher_p_value(
            PassCount::sum_counts(&self.high_counts[decrease.index..]),
            PassCount::sum_counts(&self.high_counts[decrease.start..]),
        );
        if self.means.len() >= MIN_T_TEST_RUNS {
            p_value = p_value.max(decrease.fit.compute_p_value());
        }
        p_value * decrease.search_size
    }
}
