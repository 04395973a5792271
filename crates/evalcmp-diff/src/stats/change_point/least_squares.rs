//! Fits steps and straight lines to a series of scores.

use statrs::distribution::{ContinuousCDF, StudentsT};

use super::candidate::Shift;
use crate::stats::tolerance::FLOAT_TOLERANCE;

/// Values that are at most this far apart are equal.
pub(super) const VALUE_TOLERANCE: f64 = 1e-12;
/// An increase after a step is a recovery only if noise gives it at most this often.
const RECOVERY_P_VALUE: f64 = 0.01;
/// A recovery is complete if it ends within this many standard errors of the earlier mean.
const RECOVERY_STANDARD_ERRORS: f64 = 2.0;

/// A decrease that may explain a series.
pub(super) struct FittedDecrease {
    pub(super) shift: Shift,
    /// The index of the first value that the decrease is measured from.
    pub(super) start: usize,
    /// The index of the first value after the step that fits best, also for a drift.
    pub(super) index: usize,
    pub(super) fit: Fit,
    /// The number of values of `start` that were tried.
    pub(super) search_size: f64,
}

/// Returns the lasting decreases of at least `min_decrease` that fit best: one from the first value,
/// and one from the largest increase.
pub(super) fn fit_decreases(values: &[f64], min_decrease: f64) -> Vec<FittedDecrease> {
    let mut decreases = Vec::new();
    for start in [0]
        .into_iter()
        .chain(fit_step(values, -1.0).map(|increase| increase.index))
    {
        let Some(step) = fit_step(&values[start..], 1.0) else {
            continue;
        };
        let index = start + step.index;
        let (before, after) = values[start..].split_at(step.index);
        if has_recovered(before, after, min_decrease) {
            continue;
        }
        let mut fit = step.fit;
        let mut shift = Shift::Step {
            index,
            from: compute_mean(before),
            to: compute_mean(after),
        };
        let mut search_size = 1.0;
        if start > 0 {
            // The values before an increase form a segment of their own, or it would count as noise.
            fit.residual_squares += sum_squared_deviations(&values[..start]);
            fit.value_count += start - 1;
            search_size = values.len() as f64;
        } else if let line = fit_line(values)
            && line.residual_squares + VALUE_TOLERANCE * line.explained_squares
                < fit.residual_squares
        {
            let mean = compute_mean(values);
            fit = line;
            shift = Shift::Drift {
                from: mean + line.decrease / 2.0,
                to: mean - line.decrease / 2.0,
            };
        }
        if fit.decrease >= min_decrease * (1.0 - FLOAT_TOLERANCE) {
            decreases.push(FittedDecrease {
                shift,
                start,
                index,
                fit,
                search_size,
            });
        }
    }
    decreases
}

/// Whether the values `after` a step increase significantly, back to the mean of those `before` it.
fn has_recovered(before: &[f64], after: &[f64], min_decrease: f64) -> bool {
    let Some(Step { index, mut fit }) = fit_step(after, -1.0) else {
        return false;
    };
    fit.decrease = -fit.decrease;
    fit.residual_squares += sum_squared_deviations(before);
    fit.value_count += before.len() - 1;
    let recovered = &after[index..];
    let variance = fit.residual_squares / (fit.value_count as f64 - 2.0);
    let standard_error =
        (variance / before.len() as f64 + variance / recovered.len() as f64).sqrt();
    let remaining_decrease = compute_mean(before) - compute_mean(recovered);
    remaining_decrease < min_decrease.max(RECOVERY_STANDARD_ERRORS * standard_error)
        && fit.compute_p_value() * after.len() as f64 <= RECOVERY_P_VALUE
}

/// A least-squares fit with two parameters.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    /// The fitted first value minus the fitted last value.
    decrease: f64,
    explained_squares: f64,
    residual_squares: f64,
    value_count: usize,
}

impl Fit {
    pub(super) fn new(values: &[f64], decrease: f64, explained_squares: f64) -> Self {
        let residual_squares = (sum_squared_deviations(values) - explained_squares).max(0.0);
        Self {
            decrease,
            explained_squares,
            residual_squares,
            value_count: values.len(),
        }
    }

    /// Returns the one-sided p-value of the decrease, or 1 if there are too few values.
    pub(super) fn compute_p_value(&self) -> f64 {
        let degrees_of_freedom = self.value_count as f64 - 2.0;
        let t = (self.explained_squares * degrees_of_freedom / self.residual_squares)
            .sqrt()
            .copysign(self.decrease);
        match StudentsT::new(0.0, 1.0, degrees_of_freedom) {
            Ok(distribution) if !t.is_nan() => distribution.sf(t),
            _ => 1.0,
        }
    }
}

struct Step {
    index: usize,
    fit: Fit,
}

/// Returns the step that fits best: a decrease if `sign` is 1, and an increase if it is -1.
fn fit_step(values: &[f64], sign: f64) -> Option<Step> {
    let count = values.len() as f64;
    let mean = compute_mean(values);
    let mut prefix_excess = 0.0;
    let mut best = None;
    let mut best_squares = 0.0;
    for index in 1..values.len() {
        prefix_excess += values[index - 1] - mean;
        let decrease = prefix_excess * count / (index as f64 * (count - index as f64));
        if sign * decrease > VALUE_TOLERANCE && decrease * prefix_excess > best_squares {
            best = Some((index, decrease));
            best_squares = decrease * prefix_excess;
        }
    }
    let (index, decrease) = best?;
    Some(Step {
        index,
        fit: Fit::new(values, decrease, best_squares),
    })
}

fn fit_line(values: &[f64]) -> Fit {
    let count = values.len() as f64;
    let center = (count - 1.0) / 2.0;
    let covariance: f64 = values
        .iter()
        .enumerate()
        .map(|(index, value)| (index as f64 - center) * value)
        .sum();
    let slope = covariance / (count * (count.powi(2) - 1.0) / 12.0);
    Fit::new(values, -slope * (count - 1.0), slope * covariance)
}

pub(super) fn compute_mean(values: &[f64]) -> f64 {
    values.iter().map(|value| value / values.len() as f64).sum()
}

fn sum_squared_deviations(values: &[f64]) -> f64 {
    let mean = compute_mean(values);
    values.iter().map(|value| (value - mean).powi(2)).sum()
}
