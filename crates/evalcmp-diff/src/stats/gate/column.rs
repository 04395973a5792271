//! A column: the values of one verdict or one score of a case, on both sides.

use std::sync::Arc;

use evalcmp_model::Paired;

use super::null_distribution::{DistributionCache, Margins, NullDistribution};
use super::tail::TailTerms;
use crate::stats::tolerance::is_at_most;

/// Two values that are at most this far apart are equal.
pub(super) const VALUE_TOLERANCE: f64 = 1e-12;

/// The run and the trial that a value comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Slot {
    /// The index of a baseline run, or [`Slot::CURRENT_RUN`].
    pub(crate) run: u32,
    pub(crate) trial: u32,
}

impl Slot {
    /// The current run sorts after every baseline run.
    pub(crate) const CURRENT_RUN: u32 = u32::MAX;
}

/// One verdict, as 1 or 0, or one score. Higher is better.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Observation {
    pub(crate) slot: Slot,
    pub(crate) value: f64,
}

/// How the values of a score column are scaled.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ScoreScale {
    /// The range of the check's scores over all cases of both runs.
    pub(crate) check_range: f64,
    /// The smallest decrease that counts, in the score's own units.
    pub(crate) score_drop: f64,
}

/// The values of one verdict or one score of a case.
#[derive(Clone, Debug)]
pub(crate) struct Column {
    /// Identifies the check name and whether this is its verdict or its score. Kinds count from 0.
    pub(crate) kind: usize,
    /// `None` for a verdict.
    pub(crate) score_scale: Option<ScoreScale>,
    /// Sorted by slot, with at most one for each slot and at least one on each side.
    pub(crate) observations: Vec<Observation>,
}

impl Column {
    pub(crate) fn count_attempts(&self) -> Paired<u32> {
        let (baseline, current) = split_sides(&self.observations);
        Paired::new(baseline.len() as u32, current.len() as u32)
    }

    pub(crate) fn compute_means(&self) -> Paired<f64> {
        let (baseline, current) = split_sides(&self.observations);
        Paired::new(baseline, current).map(compute_mean)
    }

    /// Whether the mean decreased, by at least the score drop if this is a score.
    pub(crate) fn has_decreased(&self) -> bool {
        let means = self.compute_means();
        let loss = means.baseline - means.current;
        loss > VALUE_TOLERANCE
            && self
                .score_scale
                .is_none_or(|scale| is_at_most(scale.score_drop, loss))
    }

    /// Maps scores into the unit interval. A range below the score drop becomes constant.
    pub(super) fn normalize_scores(&mut self) {
        let Some(scale) = self.score_scale else {
            return;
        };
        let values = self
            .observations
            .iter()
            .map(|observation| observation.value);
        let min_value = values.clone().fold(f64::MAX, f64::min);
        let max_value = values.fold(f64::MIN, f64::max);
        let is_constant = !is_at_most(scale.score_drop, max_value - min_value);
        // A pooled run or a renamed check can exceed the range.
        let divisor = scale
            .check_range
            .max(max_value - min_value)
            .clamp(1.0, f64::MAX);
        for Observation { value, .. } in &mut self.observations {
            *value = if is_constant {
                0.0
            } else {
                *value / divisor - min_value / divisor
            };
        }
    }
}

/// Returns the baseline's observations and the current run's.
pub(super) fn split_sides(observations: &[Observation]) -> (&[Observation], &[Observation]) {
    observations.split_at(
        observations.partition_point(|observation| observation.slot.run != Slot::CURRENT_RUN),
    )
}

pub(super) fn compute_mean(observations: &[Observation]) -> f64 {
    observations
        .iter()
        .map(|observation| observation.value / observations.len() as f64)
        .sum()
}

/// Returns the sum of (value - `center`)^`power`.
pub(super) fn sum_powers(observations: &[Observation], center: f64, power: i32) -> f64 {
    observations
        .iter()
        .map(|observation| (observation.value - center).powi(power))
        .sum()
}

/// Fills `means` with the mean of `columns` on each slot that all of them have.
pub(super) fn average_columns(columns: &[Column], means: &mut Vec<Observation>) {
    means.clear();
    let Some((first, others)) = columns.split_first() else {
        return;
    };
    means.extend_from_slice(&first.observations);
    for column in others {
        let mut remaining = column.observations.iter().peekable();
        means.retain_mut(|total| {
            while remaining.next_if(|other| other.slot < total.slot).is_some() {}
            let Some(other) = remaining.next_if(|other| other.slot == total.slot) else {
                return false;
            };
            total.value += other.value;
            true
        });
    }
    for total in means {
        total.value /= columns.len() as f64;
    }
}

/// A column that varies, split into a low and a high class.
#[derive(Clone, Debug)]
pub(super) struct BinaryColumn {
    /// The mean of the high class minus the mean of the low class.
    pub(super) weight: f64,
    pub(super) margins: Margins,
    pub(super) distribution: Arc<NullDistribution>,
    max_low_value: f64,
    current_high_count: usize,
}

impl BinaryColumn {
    /// Splits `observations` where the between-class sum of squares is largest.
    /// Returns `None` if a side is empty or all values are equal.
    pub(super) fn from_observations(
        observations: &[Observation],
        cache: &mut DistributionCache,
    ) -> Option<Self> {
        let (baseline, current) = split_sides(observations);
        let first_value = baseline.first()?.value;
        if current.is_empty()
            || observations
                .iter()
                .all(|observation| observation.value == first_value)
        {
            return None;
        }
        let split = find_best_split(observations)?;
        let margins = Margins {
            baseline_count: baseline.len(),
            current_count: current.len(),
            high_count: observations.len() - split.low_count,
        };
        Some(Self {
            weight: split.weight,
            margins,
            distribution: cache.get_distribution(margins),
            max_low_value: split.max_low_value,
            current_high_count: current
                .iter()
                .filter(|observation| observation.value > split.max_low_value)
                .count(),
        })
    }

    pub(super) fn is_high(&self, observation: &Observation) -> bool {
        observation.value > self.max_low_value
    }

    pub(super) fn get_p_value(&self) -> f64 {
        self.distribution.get_p_value(self.current_high_count)
    }

    /// Returns the harm test's terms, or `None` if the column clearly improved.
    pub(super) fn compute_harm_terms(&self) -> Option<TailTerms> {
        Some(self.apply_weight(self.distribution.get_harm_terms(self.current_high_count)?))
    }

    /// Returns the sparse test's terms, or `None` if the column clearly improved.
    pub(super) fn compute_sparse_terms(&self) -> Option<TailTerms> {
        Some(
            self.apply_weight(
                self.distribution
                    .get_sparse_terms(self.current_high_count)?,
            ),
        )
    }

    /// Returns the terms of the baseline mean minus the current mean, under random permutation.
    pub(super) fn compute_loss_terms(&self, observations: &[Observation]) -> TailTerms {
        let (baseline, current) = split_sides(observations);
        let baseline_count = baseline.len() as f64;
        let current_count = current.len() as f64;
        let total_count = baseline_count + current_count;
        let count_product = baseline_count * current_count;
        let mean = compute_mean(observations);
        let third_cumulant = total_count.powi(2)
            * (current_count - baseline_count)
            * sum_powers(observations, mean, 3)
            / (count_product.powi(2) * ((total_count - 1.0) * (total_count - 2.0)).max(1.0));
        TailTerms {
            statistic: compute_mean(baseline) - compute_mean(current),
            variance: total_count * sum_powers(observations, mean, 2)
                / (count_product * (total_count - 1.0)),
            third_cumulant: third_cumulant.max(0.0),
            log_floor: self.get_p_value().ln(),
        }
    }

    fn apply_weight(&self, terms: TailTerms) -> TailTerms {
        TailTerms {
            statistic: self.weight * terms.statistic,
            variance: self.weight.powi(2) * terms.variance,
            third_cumulant: self.weight.powi(3) * terms.third_cumulant,
            log_floor: terms.log_floor,
        }
    }
}

struct Split {
    low_count: usize,
    max_low_value: f64,
    weight: f64,
    sum_of_squares: f64,
}

/// Of several equally good splits, the lowest is returned.
fn find_best_split(observations: &[Observation]) -> Option<Split> {
    let mut values: Vec<f64> = observations
        .iter()
        .map(|observation| observation.value)
        .collect();
    values.sort_unstable_by(f64::total_cmp);
    let total: f64 = values.iter().sum();
    let mut low_sum = 0.0;
    let mut best: Option<Split> = None;
    for (index, &[value, next_value]) in values.array_windows().enumerate() {
        low_sum += value;
        if next_value <= value + VALUE_TOLERANCE {
            continue;
        }
        let low_count = index + 1;
        let high_count = values.len() - low_count;
        let weight = (total - low_sum) / high_count as f64 - low_sum / low_count as f64;
        let sum_of_squares = weight.powi(2) * low_count as f64 * high_count as f64;
        if best
            .as_ref()
            .is_none_or(|best| !is_at_most(sum_of_squares, best.sum_of_squares))
        {
            best = Some(Split {
                low_count,
                max_low_value: value,
                weight,
                sum_of_squares,
            });
        }
    }
    best
}
