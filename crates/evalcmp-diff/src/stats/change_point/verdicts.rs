//! Shifts in a pass rate, by Fisher's exact test.

use std::ops::Range;

use statrs::function::factorial::ln_binomial;

use super::candidate::{Candidate, Multiplicity, Shift};

/// A temporary shift gets this fraction of the level that a lasting one gets.
const TEMPORARY_LEVEL_FRACTION: f64 = 0.25;

/// The verdicts of one run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct PassCount {
    pub(crate) passed: usize,
    pub(crate) judged: usize,
}

impl PassCount {
    fn get_failed(self) -> usize {
        self.judged - self.passed
    }

    fn to_inverse(self) -> Self {
        Self {
            passed: self.get_failed(),
            judged: self.judged,
        }
    }

    pub(super) fn sum_counts(counts: &[Self]) -> Self {
        Self {
            passed: counts.iter().map(|count| count.passed).sum(),
            judged: counts.iter().map(|count| count.judged).sum(),
        }
    }

    fn subtract(self, part: Self) -> Self {
        Self {
            passed: self.passed - part.passed,
            judged: self.judged - part.judged,
        }
    }

    fn compute_log_likelihood(self) -> f64 {
        let counts = [self.passed, self.get_failed()]
            .into_iter()
            .filter(|count| *count > 0);
        counts
            .map(|count| count as f64 * (count as f64 / self.judged as f64).ln())
            .sum()
    }
}

/// Whether a run has both verdicts, or the verdict flips for one run or more than twice.
pub(super) fn has_noise(series: &[PassCount]) -> bool {
    if series
        .iter()
        .any(|run| 0 < run.passed && run.passed < run.judged)
    {
        return true;
    }
    let streak_lengths: Vec<usize> = series
        .chunk_by(|a, b| (a.passed == 0) == (b.passed == 0))
        .map(<[_]>::len)
        .collect();
    matches!(streak_lengths[..], [_, 1, _] | [_, _, _, _, ..])
}

pub(super) fn add_multiplicity(series: &[PassCount], multiplicity: &mut Multiplicity) {
    let sums = PrefixSums::new(series.iter().copied());
    for index in 1..series.len() {
        let suffix = sums.sum_range(index..series.len());
        let min_passed = suffix.judged.saturating_sub(sums.get_total().get_failed());
        let extreme = PassCount {
            passed: min_passed,
            judged: suffix.judged,
        };
        multiplicity
            .min_verdict_p_values
            .push(compute_mass(extreme, sums.get_total()));
    }
}

pub(super) fn find_candidate(
    series: &[PassCount],
    multiplicity: &Multiplicity,
) -> Option<Candidate> {
    let passes = PrefixSums::new(series.iter().copied());
    let failures = PrefixSums::new(series.iter().map(|run| run.to_inverse()));
    let interval_count = (series.len() * series.len() / 2 * multiplicity.noisy_series_count) as f64;
    let mut candidates = Vec::new();
    for (sums, is_decrease) in [(&passes, true), (&failures, false)] {
        if let Some(Range { start: index, .. }) = sums.find_lowest_suffix() {
            let shift = if is_decrease {
                Shift::Decrease { index }
            } else {
                Shift::Increase { index }
            };
            let p_value = sums.compute_p_value(index..series.len());
            candidates.push((
                p_value,
                Candidate {
                    shift,
                    expected_count: multiplicity.adjust_split_p_value(p_value),
                },
            ));
        }
        if let Some(Range { start, end }) = sums.find_lowest_interior() {
            let shift = if is_decrease {
                Shift::TemporaryDecrease { start, end }
            } else {
                Shift::TemporaryIncrease { start, end }
            };
            let p_value = sums.compute_p_value(start..end);
            let expected_count = p_value * interval_count / TEMPORARY_LEVEL_FRACTION;
            // The second change point must earn its cost against a single one.
            candidates.push((
                p_value * series.len() as f64,
                Candidate {
                    shift,
                    expected_count,
                },
            ));
        }
    }
    candidates
        .into_iter()
        .min_by(|(a, _), (b, _)| a.total_cmp(b))
        .map(|(_, candidate)| candidate)
}

/// Returns the probability that a random part of `total` has at most as many passes as `part`.
pub(super) fn compute_fisher_p_value(part: PassCount, total: PassCount) -> f64 {
    let min_passed = part.judged.saturating_sub(total.get_failed());
    (min_passed..=part.passed)
        .map(|passed| compute_mass(PassCount { passed, ..part }, total))
        .sum()
}

fn compute_log_combinations(total: usize, chosen: usize) -> f64 {
    ln_binomial(total as u64, chosen as u64)
}

/// Returns the probability that `part.judged` verdicts drawn from `total` have `part.passed` passes.
fn compute_mass(part: PassCount, total: PassCount) -> f64 {
    let log_ways = compute_log_combinations(total.passed, part.passed)
        + compute_log_combinations(total.get_failed(), part.get_failed());
    (log_ways - compute_log_combinations(total.judged, part.judged)).exp()
}

/// The sum of each prefix of a series, starting with the empty one.
struct PrefixSums(Vec<PassCount>);

impl PrefixSums {
    fn new(series: impl Iterator<Item = PassCount>) -> Self {
        let mut sum = PassCount::default();
        let mut sums = vec![sum];
        for run in series {
            sum.passed += run.passed;
            sum.judged += run.judged;
            sums.push(sum);
        }
        Self(sums)
    }

    fn run_count(&self) -> usize {
        self.0.len() - 1
    }

    fn get_total(&self) -> PassCount {
        self.0[self.run_count()]
    }

    fn sum_range(&self, range: Range<usize>) -> PassCount {
        self.0[range.end].subtract(self.0[range.start])
    }

    /// Returns how many fewer passes `range` has than the overall rate predicts.
    fn compute_deficit(&self, range: Range<usize>) -> f64 {
        let part = self.sum_range(range);
        let total = self.get_total();
        (part.judged * total.passed) as f64 / total.judged as f64 - part.passed as f64
    }

    /// Returns the most likely suffix to have a lower pass rate than the runs before it.
    fn find_lowest_suffix(&self) -> Option<Range<usize>> {
        let compute_likelihood = |suffix: &Range<usize>| {
            let part = self.sum_range(suffix.clone());
            part.compute_log_likelihood() + self.get_total().subtract(part).compute_log_likelihood()
        };
        (1..self.run_count())
            .map(|start| start..self.run_count())
            .filter(|suffix| self.compute_deficit(suffix.clone()) > 0.0)
            .max_by(|a, b| compute_likelihood(a).total_cmp(&compute_likelihood(b)))
    }

    /// Returns the range, touching neither end, with the largest deficit (Kadane's algorithm).
    fn find_lowest_interior(&self) -> Option<Range<usize>> {
        let mut best = None;
        let mut best_deficit = 0.0;
        let mut start = 1;
        for end in 2..self.run_count() {
            let deficit = self.compute_deficit(start..end);
            if deficit <= 0.0 {
                start = end;
            } else if deficit > best_deficit {
                best = Some(start..end);
                best_deficit = deficit;
            }
        }
        best
    }

    fn compute_p_value(&self, range: Range<usize>) -> f64 {
        compute_fisher_p_value(self.sum_range(range), self.get_total())
    }
}
