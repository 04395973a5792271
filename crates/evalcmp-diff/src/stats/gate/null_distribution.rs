//! The distribution of the number of high values on the current side, if nothing changed.

use std::sync::Arc;

use foldhash::HashMap;
use statrs::function::factorial::ln_binomial;

use super::tail::TailTerms;
use crate::stats::tolerance::is_at_most;

/// A column has clearly improved if noise gives such an increase at most this often.
pub(super) const IMPROVEMENT_P_VALUE: f64 = 0.2;
/// The p-value below which the sparse test's penalty starts to grow.
const SPARSE_PRIOR: f64 = 0.03;
const MIN_P_VALUE: f64 = 1.0 / (1u64 << 60) as f64;

/// The margins of a two-by-two table, which determine a hypergeometric distribution.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Margins {
    pub(super) baseline_count: usize,
    pub(super) current_count: usize,
    pub(super) high_count: usize,
}

/// One value of the current high count that is not a clear improvement.
#[derive(Clone, Copy, Debug)]
pub(super) struct RetainedOutcome {
    /// The one-sided p-value of Fisher's exact test.
    pub(super) p_value: f64,
    /// The probability of this outcome, given that the column did not clearly improve.
    pub(super) probability: f64,
}

/// The hypergeometric distribution of a column's current high count.
#[derive(Debug)]
pub(super) struct NullDistribution {
    min_count: usize,
    /// P(S <= s) for each attainable count, from `min_count`.
    p_values: Vec<f64>,
    /// The outcomes from `min_count` up to the first clear improvement.
    pub(super) retained_outcomes: Vec<RetainedOutcome>,
    /// The mean of the harm test's penalty at weight 1.
    pub(super) expected_harm: f64,
    harm_terms: Vec<TailTerms>,
    sparse_terms: Vec<TailTerms>,
}

impl NullDistribution {
    fn new(margins: Margins) -> Self {
        let min_count = margins.high_count.saturating_sub(margins.baseline_count);
        let max_count = margins.high_count.min(margins.current_count);
        let log_masses: Vec<f64> = (min_count..=max_count)
            .map(|count| {
                ln_binomial(margins.current_count as u64, count as u64)
                    + ln_binomial(
                        margins.baseline_count as u64,
                        (margins.high_count - count) as u64,
                    )
            })
            .collect();
        let max_log_mass = log_masses.iter().copied().fold(f64::MIN, f64::max);
        let mut masses: Vec<f64> = log_masses
            .iter()
            .map(|log_mass| (log_mass - max_log_mass).exp())
            .collect();
        normalize_masses(&mut masses);
        let p_values: Vec<f64> = accumulate_sums(masses.iter().copied())
            .map(|sum| sum.clamp(MIN_P_VALUE, 1.0))
            .collect();

        let improved_count = accumulate_sums(masses.iter().rev().copied())
            .take_while(|upper_tail| is_at_most(*upper_tail, IMPROVEMENT_P_VALUE))
            .count();
        masses.truncate(masses.len() - improved_count);
        normalize_masses(&mut masses);
        let retained_outcomes: Vec<RetainedOutcome> = masses
            .iter()
            .zip(&p_values)
            .map(|(&probability, &p_value)| RetainedOutcome {
                p_value,
                probability,
            })
            .collect();

        let compute_harm =
            |offset: usize, p_value: f64| (max_count - min_count - offset) as f64 - p_value.log2();
        let harm_terms = compute_penalty_terms(&retained_outcomes, compute_harm);
        let expected_harm = compute_harm(0, p_values[0]) - harm_terms[0].statistic;
        let sparse_terms = compute_penalty_terms(&retained_outcomes, |_, p_value| {
            (SPARSE_PRIOR / p_value).ln_1p()
        });
        Self {
            min_count,
            p_values,
            retained_outcomes,
            expected_harm,
            harm_terms,
            sparse_terms,
        }
    }

    pub(super) fn get_p_value(&self, current_high_count: usize) -> f64 {
        self.p_values[current_high_count - self.min_count]
    }

    /// Returns the harm test's terms at weight 1, or `None` for a clear improvement.
    pub(super) fn get_harm_terms(&self, current_high_count: usize) -> Option<TailTerms> {
        self.harm_terms
            .get(current_high_count - self.min_count)
            .copied()
    }

    /// Returns the sparse test's terms at weight 1, or `None` for a clear improvement.
    pub(super) fn get_sparse_terms(&self, current_high_count: usize) -> Option<TailTerms> {
        self.sparse_terms
            .get(current_high_count - self.min_count)
            .copied()
    }
}

/// Returns the terms of each outcome, for the penalty that `compute_penalty(offset, p_value)` gives it.
fn compute_penalty_terms(
    outcomes: &[RetainedOutcome],
    compute_penalty: impl Fn(usize, f64) -> f64,
) -> Vec<TailTerms> {
    let penalties: Vec<f64> = outcomes
        .iter()
        .enumerate()
        .map(|(offset, outcome)| compute_penalty(offset, outcome.p_value))
        .collect();
    let compute_moment = |center: f64, power: i32| -> f64 {
        let terms = outcomes.iter().zip(&penalties);
        terms
            .map(|(outcome, penalty)| outcome.probability * (penalty - center).powi(power))
            .sum()
    };
    let mean = compute_moment(0.0, 1);
    let variance = compute_moment(mean, 2);
    let third_cumulant = compute_moment(mean, 3);
    accumulate_sums(outcomes.iter().map(|outcome| outcome.probability))
        .zip(&penalties)
        .map(|(lower_tail, penalty)| TailTerms {
            statistic: penalty - mean,
            variance,
            third_cumulant,
            log_floor: lower_tail.clamp(1e-300, 1.0).ln(),
        })
        .collect()
}

fn normalize_masses(masses: &mut [f64]) {
    let total: f64 = masses.iter().sum();
    for mass in masses {
        *mass /= total;
    }
}

/// Yields the running totals of `values`.
pub(super) fn accumulate_sums(values: impl Iterator<Item = f64>) -> impl Iterator<Item = f64> {
    values.scan(0.0, |total, value| {
        *total += value;
        Some(*total)
    })
}

/// Most columns share one of a few distributions.
#[derive(Debug, Default)]
pub(super) struct DistributionCache(HashMap<Margins, Arc<NullDistribution>>);

impl DistributionCache {
    pub(super) fn get_distribution(&mut self, margins: Margins) -> Arc<NullDistribution> {
        self.0
            .entry(margins)
            .or_insert_with(|| Arc::new(NullDistribution::new(margins)))
            .clone()
    }
}
