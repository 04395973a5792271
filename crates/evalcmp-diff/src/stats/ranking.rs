//! The tests and intervals behind a ranking. Every value is a case mean between 0 and 1.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::interval::{Estimate, Interval, Moments, compute_wilson_interval};

/// Returns the 95% interval of the mean of `values`: Wilson's if all are 0 or 1, and otherwise the t interval
/// after adding the pseudo-observations 0 and 1.
pub(crate) fn compute_mean_interval(values: &[f64]) -> Option<Interval> {
    if values.iter().all(|value| *value == 0.0 || *value == 1.0) {
        let one_count = values.iter().filter(|value| **value == 1.0).count();
        return compute_wilson_interval(one_count as u64, values.len() as u64);
    }
    let mut moments = Moments::default();
    for value in values {
        moments.add_difference(2.0 * value - 1.0);
    }
    let interval = moments.estimate_mean()?.interval_95;
    Some(interval.map(|bound| bound.midpoint(1.0)))
}

/// Estimates the mean of `first` minus `second`, which hold the same cases in the same order.
pub(crate) fn estimate_difference(first: &[f64], second: &[f64]) -> Option<Estimate> {
    let mut moments = Moments::default();
    for (first, second) in first.iter().zip(second) {
        moments.add_difference(first - second);
    }
    moments.estimate_mean()
}

/// Returns the two-sided p-value of the t test on the differences, with the pseudo-observations +1 and -1.
pub(crate) fn compute_p_value(estimate: &Estimate) -> f64 {
    let case_count = estimate.case_count as f64;
    let padded_mean = estimate.mean * case_count / (case_count + 2.0);
    let statistic = padded_mean.abs() / estimate.standard_error;
    StudentsT::new(0.0, 1.0, case_count + 1.0)
        .map_or(1.0, |distribution| 2.0 * distribution.sf(statistic))
        .min(1.0)
}

/// Adjusts `p_values` by Holm's step-down method, and keeps their order.
pub(crate) fn adjust_by_holm(p_values: &[f64]) -> Vec<f64> {
    let mut sorted_indices = Vec::from_iter(0..p_values.len());
    sorted_indices.sort_by(|first, second| p_values[*first].total_cmp(&p_values[*second]));
    let mut adjusted = vec![1.0; p_values.len()];
    let mut maximum: f64 = 0.0;
    for (position, index) in sorted_indices.into_iter().enumerate() {
        let remaining_count = (p_values.len() - position) as f64;
        maximum = maximum.max(remaining_count * p_values[index]);
        adjusted[index] = maximum.min(1.0);
    }
    adjusted
}
