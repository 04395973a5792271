//! Deciding which series shifted, with false findings controlled across all of them.

use super::candidate::{Candidate, Multiplicity, Shift};
use super::scores;
use super::verdicts::{self, PassCount};

/// With at most this many sources of noise, a series that shows no noise is taken to have none.
const MAX_NOISE_SOURCES_IF_DETERMINISTIC: usize = 1;

/// The results of one check in successive runs.
#[derive(Clone, Debug)]
pub(crate) enum Series {
    /// Each run has at least one judged attempt.
    Verdicts(Vec<PassCount>),
    /// Higher is better, and a decrease below `score_drop` is ignored.
    Scores { values: Vec<f64>, score_drop: f64 },
}

/// What one series shows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SeriesFinding {
    /// It shows no noise and noise elsewhere does not explain it, so every change in it is real.
    Deterministic,
    /// It shows no noise, but other series show enough to explain any change in it.
    Unconfirmed,
    /// It is noisy, and noise explains it.
    Steady,
    /// It is noisy, and shifted by more than noise explains.
    Shifted(Shift),
}

/// The result of [`detect_shifts`].
#[derive(Debug)]
pub(crate) struct Detection {
    /// One finding for each series, in the order of the input.
    pub(crate) findings: Vec<SeriesFinding>,
    /// Whether too few cases show noise for the system to count as stochastic.
    pub(crate) is_deterministic: bool,
}

/// Tests the series of each case. If all are steady, the probability of reporting any decrease is
/// about `alpha` or less.
pub(crate) fn detect_shifts(series_by_case: &[Vec<Series>], alpha: f64) -> Detection {
    let mut multiplicity = Multiplicity::default();
    let mut noisy_series_counts = Vec::new();
    for case_series in series_by_case {
        let mut noisy_series_count = 0;
        for series in case_series.iter().filter(|series| series.has_noise()) {
            noisy_series_count += 1;
            series.add_multiplicity(&mut multiplicity);
        }
        multiplicity.noisy_series_count += noisy_series_count;
        noisy_series_counts.push(noisy_series_count);
    }
    multiplicity
        .min_verdict_p_values
        .sort_unstable_by(f64::total_cmp);
    let noisy_case_count = noisy_series_counts
        .iter()
        .filter(|count| **count > 0)
        .count();

    let all_series = series_by_case.iter().flatten();
    let candidates: Vec<Option<Candidate>> = all_series
        .map(|series| series.find_candidate(&multiplicity))
        .collect();
    let max_expected_count = find_significance_limit(&candidates, alpha);
    let mut findings = Vec::with_capacity(candidates.len());
    for (case_series, noisy_series_count) in series_by_case.iter().zip(noisy_series_counts) {
        // The checks of another case grade the same output, so together they are one source of noise.
        let source_count = noisy_case_count + noisy_series_count.saturating_sub(1);
        for series in case_series {
            let significant = candidates[findings.len()]
                .filter(|candidate| candidate.expected_count <= max_expected_count);
            findings.push(match (significant, series.has_noise()) {
                (Some(candidate), true) => SeriesFinding::Shifted(candidate.shift),
                (None, true) => SeriesFinding::Steady,
                (None, false) if source_count > MAX_NOISE_SOURCES_IF_DETERMINISTIC => {
                    SeriesFinding::Unconfirmed
                }
                (_, false) => SeriesFinding::Deterministic,
            });
        }
    }
    Detection {
        findings,
        is_deterministic: noisy_case_count <= MAX_NOISE_SOURCES_IF_DETERMINISTIC,
    }
}

/// Applies the Benjamini-Hochberg procedure, and returns the largest significant expected count.
/// Increases do not count towards the rank, so that they cannot make a decrease significant.
fn find_significance_limit(candidates: &[Option<Candidate>], alpha: f64) -> f64 {
    let decreases = candidates
        .iter()
        .flatten()
        .filter(|candidate| !matches!(candidate.shift, Shift::Increase { .. }));
    let mut expected_counts: Vec<f64> = decreases
        .map(|candidate| candidate.expected_count)
        .collect();
    expected_counts.sort_unstable_by(f64::total_cmp);
    let is_significant = |rank: &usize| expected_counts[rank - 1] <= alpha * *rank as f64;
    alpha
        * (1..=expected_counts.len())
            .rfind(is_significant)
            .unwrap_or(1) as f64
}

impl Series {
    fn has_noise(&self) -> bool {
        match self {
            Self::Verdicts(counts) => verdicts::has_noise(counts),
            Self::Scores { values, .. } => scores::has_noise(values),
        }
    }

    fn add_multiplicity(&self, multiplicity: &mut Multiplicity) {
        match self {
            Self::Verdicts(counts) => verdicts::add_multiplicity(counts, multiplicity),
            Self::Scores { values, .. } => scores::add_multiplicity(values, multiplicity),
        }
    }

    fn find_candidate(&self, multiplicity: &Multiplicity) -> Option<Candidate> {
        match self {
            Self::Verdicts(counts) => verdicts::find_candidate(counts, multiplicity),
            Self::Scores { values, score_drop } => {
                scores::find_candidate(values, *score_drop, multiplicity)
            }
        }
    }
}
