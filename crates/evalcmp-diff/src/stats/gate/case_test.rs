//! The multiplicity correction for single columns: Bonferroni's bound for discrete tests.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::column::BinaryColumn;
use super::null_distribution::{Margins, NullDistribution};
use crate::stats::tolerance::is_at_most;

/// Divides a p-value by the squared weight, so that a score with little spread costs nothing.
pub(super) fn weight_p_value(p_value: f64, weight: f64) -> f64 {
    p_value / weight.powi(2)
}

/// The columns that the correction accounts for, grouped by margins and by the bits of their weight.
#[derive(Debug, Default)]
pub(super) struct CountedColumns(BTreeMap<(Margins, u64), ColumnGroup>);

#[derive(Debug)]
struct ColumnGroup {
    distribution: Arc<NullDistribution>,
    weight: f64,
    column_count: usize,
}

impl CountedColumns {
    pub(super) fn add_column(&mut self, column: &BinaryColumn) {
        let group = self
            .0
            .entry((column.margins, column.weight.to_bits()))
            .or_insert_with(|| ColumnGroup {
                distribution: column.distribution.clone(),
                weight: column.weight,
                column_count: 0,
            });
        group.column_count += 1;
    }

    pub(super) fn build_correction(&self) -> BonferroniCorrection {
        let mut steps = Vec::new();
        for group in self.0.values() {
            steps.extend(
                group
                    .distribution
                    .retained_outcomes
                    .iter()
                    .map(|outcome| Step {
                        weighted_p_value: weight_p_value(outcome.p_value, group.weight),
                        probability: outcome.probability * group.column_count as f64,
                        cumulative: 0.0,
                    }),
            );
        }
        BonferroniCorrection::from_steps(steps)
    }
}

#[derive(Clone, Copy, Debug)]
struct Step {
    weighted_p_value: f64,
    probability: f64,
    cumulative: f64,
}

/// Maps a weighted p-value to the expected number of columns that reach it by chance.
#[derive(Debug)]
pub(super) struct BonferroniCorrection {
    steps: Vec<Step>,
}

impl BonferroniCorrection {
    fn from_steps(mut steps: Vec<Step>) -> Self {
        steps.sort_by(|a, b| a.weighted_p_value.total_cmp(&b.weighted_p_value));
        let mut cumulative = 0.0;
        for step in &mut steps {
            cumulative += step.probability;
            step.cumulative = cumulative;
        }
        Self { steps }
    }

    /// Returns the expected number of columns with at most `weighted_p_value`, if nothing changed.
    pub(super) fn get_expected_count(&self, weighted_p_value: f64) -> f64 {
        let step_count = self
            .steps
            .partition_point(|step| is_at_most(step.weighted_p_value, weighted_p_value));
        self.steps[..step_count]
            .last()
            .map_or(0.0, |step| step.cumulative)
    }

    /// Returns the largest attainable expected count that is at most `level`.
    pub(super) fn find_spent_level(&self, level: f64) -> f64 {
        let get_attained = |step: &Step| self.get_expected_count(step.weighted_p_value);
        let step_count = self
            .steps
            .partition_point(|step| is_at_most(get_attained(step), level));
        self.steps[..step_count].last().map_or(0.0, get_attained)
    }

    /// Returns the sum of both corrections. It is exact up to `level`, and above `level` elsewhere.
    pub(super) fn merge_up_to(&self, other: &Self, level: f64) -> Self {
        let step_count = self
            .steps
            .partition_point(|step| is_at_most(step.cumulative, level))
            + 1;
        Self::from_steps(
            self.steps
                .iter()
                .take(step_count)
                .chain(&other.steps)
                .copied()
                .collect(),
        )
    }
}
