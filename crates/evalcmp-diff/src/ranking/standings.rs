//! Tests every pair of systems on a set of cases, and derives the rank intervals.

use super::report::{PairComparison, Standing};
use super::values::{AttemptTotals, ValueTable};
use crate::stats::{adjust_by_holm, compute_mean_interval, compute_p_value, estimate_difference};

/// The result of all systems on one set of cases.
pub(super) struct Standings {
    /// One entry for each column.
    pub(super) systems: Vec<Standing>,
    pub(super) pairs: Vec<PairComparison>,
}

/// Ranks the columns of `table` on the cases at `case_indices`. Returns `None` if there are no cases.
pub(super) fn compute_standings(
    table: &ValueTable,
    case_indices: &[usize],
    alpha: f64,
) -> Option<Standings> {
    let mut samples: Vec<Vec<f64>> = Vec::new();
    let mut systems = Vec::new();
    for column in &table.columns {
        let mut totals = AttemptTotals::default();
        let mut sample = Vec::with_capacity(case_indices.len());
        for &case_index in case_indices {
            totals += column.attempts[case_index];
            sample.push(column.fractions[case_index]);
        }
        let mean = sample.iter().sum::<f64>() / sample.len() as f64;
        let interval = compute_mean_interval(&sample)?;
        systems.push(Standing {
            value: table.scale.convert_to_value(mean),
            interval_95: interval.map(|bound| table.scale.convert_to_value(bound)),
            best_rank: 1,
            worst_rank: table.columns.len(),
            attempt_count: totals.attempt_count,
            error_count: totals.error_count,
            absent_count: totals.absent_count,
        });
        samples.push(sample);
    }
    let pairs = compare_pairs(table, &samples, alpha)?;
    narrow_rank_intervals(table, &pairs, &mut systems);
    Some(Standings { systems, pairs })
}

fn compare_pairs(
    table: &ValueTable,
    samples: &[Vec<f64>],
    alpha: f64,
) -> Option<Vec<PairComparison>> {
    let convert_difference = |difference| table.scale.convert_difference(difference);
    let mut pairs = Vec::new();
    for first_index in 0..samples.len() {
        for second_index in first_index + 1..samples.len() {
            let estimate = estimate_difference(&samples[first_index], &samples[second_index])?;
            pairs.push(PairComparison {
                first_index,
                second_index,
                difference: convert_difference(estimate.mean),
                interval_95: estimate.interval_95.map(convert_difference),
                p_value: compute_p_value(&estimate),
                adjusted_p_value: 1.0,
                winner_index: None,
            });
        }
    }
    let p_values: Vec<f64> = pairs.iter().map(|pair| pair.p_value).collect();
    for (pair, adjusted_p_value) in pairs.iter_mut().zip(adjust_by_holm(&p_values)) {
        pair.adjusted_p_value = adjusted_p_value;
        if adjusted_p_value <= alpha {
            pair.winner_index = Some(if table.scale.convert_to_gain(pair.difference) > 0.0 {
                pair.first_index
            } else {
                pair.second_index
            });
        }
    }
    Some(pairs)
}

/// An unfinished system cannot have rank 1, and its wins over finished systems do not count.
fn narrow_rank_intervals(table: &ValueTable, pairs: &[PairComparison], systems: &mut [Standing]) {
    for pair in pairs {
        let Some(winner_index) = pair.winner_index else {
            continue;
        };
        let loser_index = pair.first_index + pair.second_index - winner_index;
        if !table.columns[winner_index].is_unfinished || table.columns[loser_index].is_unfinished {
            systems[loser_index].best_rank += 1;
            systems[winner_index].worst_rank -= 1;
        }
    }
    for (standing, column) in systems.iter_mut().zip(&table.columns) {
        if column.is_unfinished {
            standing.best_rank = standing.best_rank.max(2);
            standing.worst_rank = standing.worst_rank.max(2);
        }
    }
}
