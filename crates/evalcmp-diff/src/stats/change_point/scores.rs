//! Decreases in a score, by a t test against the series' own noise.

use super::candidate::{Candidate, Multiplicity};
use super::least_squares::{Fit, VALUE_TOLERANCE, compute_mean, fit_decreases};
use super::verdicts::{PassCount, compute_fisher_p_value};

/// A series has an outlier if normal noise gives its most extreme value at most this often.
const OUTLIER_P_VALUE: f64 = 0.002;
/// A series is discrete if each distinct value occurs this often on average.
const MIN_TIES_PER_VALUE: f64 = 4.0;

/// Whether the series both increases and decreases, other than in steps that each last several runs.
pub(super) fn has_noise(values: &[f64]) -> bool {
    let is_monotonic = values.is_sorted_by(|a, b| a - b <= VALUE_TOLERANCE)
        || values.is_sorted_by(|a, b| b - a <= VALUE_TOLERANCE);
    let streak_lengths: Vec<usize> = values
        .chunk_by(|a, b| (a - b).abs() <= VALUE_TOLERANCE)
        .map(<[_]>::len)
        .collect();
    !is_monotonic && matches!(&streak_lengths[..], [_, interior @ .., _] if interior.contains(&1))
}

pub(super) fn add_multiplicity(values: &[f64], multiplicity: &mut Multiplicity) {
    multiplicity.score_split_count += values.len();
    multiplicity.non_normal_series_count += usize::from(is_non_normal(values));
}

/// Returns the best-supported decrease of at least `score_drop`.
pub(super) fn find_candidate(
    values: &[f64],
    score_drop: f64,
    multiplicity: &Multiplicity,
) -> Option<Candidate> {
    // The t test is too liberal for discrete scores and outliers. So each other series that has
    // them also counts with the exact p-value of the step, which assumes no distribution.
    let is_counted = has_noise(values) && is_non_normal(values);
    let non_normal_count = multiplicity.non_normal_series_count - usize::from(is_counted);
    let mut candidates = Vec::new();
    for decrease in fit_decreases(values, score_drop) {
        let exact_p_value =
            compute_exact_p_value(&values[decrease.start..], decrease.index - decrease.start);
        let expected_count = multiplicity.adjust_split_p_value(decrease.fit.compute_p_value())
            + exact_p_value * non_normal_count as f64;
        candidates.push(Candidate {
            shift: decrease.shift,
            expected_count: expected_count * decrease.search_size,
        });
    }
    candidates
        .into_iter()
        .min_by(|a, b| a.expected_count.total_cmp(&b.expected_count))
}

/// Returns Fisher's p-value for a step at `index`, after splitting the values midway between the two
/// means. It is multiplied by the length of the shorter side, since shorter steps were tried too.
fn compute_exact_p_value(values: &[f64], index: usize) -> f64 {
    let (before, after) = values.split_at(index);
    let midpoint = compute_mean(before).midpoint(compute_mean(after));
    let count_high = |values: &[f64]| PassCount {
        passed: values.iter().filter(|value| **value > midpoint).count(),
        judged: values.len(),
    };
    compute_fisher_p_value(count_high(after), count_high(values))
        * before.len().min(after.len()) as f64
}

/// Whether the values between the first and the last are mostly ties, or include an outlier.
fn is_non_normal(values: &[f64]) -> bool {
    let mut interior = values[1..values.len() - 1].to_vec();
    interior.sort_unstable_by(f64::total_cmp);
    let count = interior.len() as f64;
    let mean = compute_mean(&interior);
    let deviation = (mean - interior[0]).max(interior[interior.len() - 1] - mean);
    let gap = deviation * count / (count - 1.0);
    let outlier_p_value = 2.0 * count * Fit::new(&interior, gap, gap * deviation).compute_p_value();
    interior.dedup();
    outlier_p_value <= OUTLIER_P_VALUE || interior.len() as f64 <= count / MIN_TIES_PER_VALUE
}
