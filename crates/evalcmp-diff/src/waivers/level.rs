//! Compares the pooled results of some checks with an accepted level.

use std::cmp::Ordering;

use crate::classify::ClassifiedCheck;
use crate::diagnostics::{AcceptedSubject, LevelBreach};
use crate::pairing::CaseIndex;
use crate::policy::{AcceptedLevel, Gate, Policy, ScoreDrop};
use crate::stats::{FLOAT_TOLERANCE, PassCounts, ScoreMoments};

/// The fraction of `alpha` at which each family of accepted levels is tested.
const ALPHA_FRACTION: f64 = 0.2;

/// How far a result may be below its accepted level.
#[derive(Clone, Copy)]
pub(super) enum Tolerance {
    /// Not at all.
    Exact,
    /// Until the difference is significant at this level.
    Noise(f64),
}

impl Tolerance {
    /// Returns the tolerance of each of `test_count` tests, by Bonferroni's correction.
    pub(super) fn new(policy: &Policy, test_count: usize) -> Self {
        match policy.gate {
            Gate::Strict => Self::Exact,
            Gate::NoiseAware => {
                Self::Noise(ALPHA_FRACTION * policy.alpha / test_count.max(1) as f64)
            }
        }
    }
}

/// The current results of some checks, pooled. Scores are negated where lower is better.
#[derive(Clone, Default)]
pub(super) struct LevelSample {
    /// Whether some check is worse than in the baseline.
    pub(super) has_decrease: bool,
    verdicts: PassCounts,
    scores: ScoreMoments,
    /// The score drop of the last check that has scores.
    score_drop: Option<ScoreDrop>,
    has_higher_is_better_score: bool,
    check_count: usize,
    case_count: usize,
    last_case_index: Option<CaseIndex>,
}

impl LevelSample {
    /// Adds the current attempts of `check`. The checks of one case must be added consecutively.
    pub(super) fn add_check(&mut self, case_index: CaseIndex, check: &ClassifiedCheck) {
        let Some(current) = &check.pair.sides.current else {
            return;
        };
        self.has_decrease |= check.losses.iter().any(|loss| loss.kind.is_decrease());
        self.check_count += 1;
        self.case_count +=
            usize::from(self.last_case_index.replace(case_index) != Some(case_index));
        self.verdicts.pass_count += current.counts.pass_count;
        self.verdicts.verdict_count += current.counts.verdict_count;
        if !has_own_score(check) {
            return;
        }
        let gain_sign = check.get_gain_sign();
        self.has_higher_is_better_score |= gain_sign > 0.0;
        self.score_drop = Some(check.score_drop);
        for score in current
            .attempts
            .iter()
            .filter_map(|attempt| attempt.outcome().score())
        {
            self.scores.add_score(gain_sign * score);
        }
    }

    /// Returns these results as the level of the checks that match `check`.
    pub(super) fn to_level(&self, check: &str) -> AcceptedLevel {
        AcceptedLevel {
            check: check.to_owned(),
            pass_count: self.verdicts.pass_count,
            verdict_count: self.verdicts.verdict_count,
            score: (self.scores.count > 0).then(|| self.get_gain_sign() * self.scores.mean),
            score_count: self.scores.count,
        }
    }

    /// Returns -1 if lower is better for every score, and otherwise 1.
    pub(super) fn get_gain_sign(&self) -> f64 {
        if self.has_higher_is_better_score {
            1.0
        } else {
            -1.0
        }
    }

    /// Returns the pass rate, or else the score, if it is worse than `level` by more than `tolerance`.
    pub(super) fn find_breach(
        &self,
        level: &AcceptedLevel,
        tolerance: Tolerance,
        build_subject: impl FnOnce() -> AcceptedSubject,
    ) -> Option<LevelBreach> {
        if !self.has_decrease {
            return None;
        }
        let accepted_verdicts = PassCounts {
            pass_count: level.pass_count,
            verdict_count: level.verdict_count,
        };
        if self.is_pass_rate_below(accepted_verdicts, tolerance) {
            return Some(LevelBreach {
                subject: build_subject(),
                is_score: false,
                accepted: accepted_verdicts.compute_rate()?,
                current: self.verdicts.compute_rate()?,
            });
        }
        let accepted = level.score?;
        let gain_sign = self.get_gain_sign();
        self.is_score_below(gain_sign * accepted, level.score_count, tolerance)
            .then(|| LevelBreach {
                subject: build_subject(),
                is_score: true,
                accepted,
                current: gain_sign * self.scores.mean,
            })
    }

    fn is_pass_rate_below(&self, accepted: PassCounts, tolerance: Tolerance) -> bool {
        let rates = self.verdicts.compute_rate().zip(accepted.compute_rate());
        if rates.is_none_or(|(current, accepted)| current >= accepted) {
            return false;
        }
        match tolerance {
            Tolerance::Exact => true,
            Tolerance::Noise(level) => {
                self.verdicts
                    .test_below(accepted, self.compute_design_effect())
                    <= level
            }
        }
    }

    fn is_score_below(&self, accepted: f64, accepted_count: u32, tolerance: Tolerance) -> bool {
        let Some(score_drop) = self.score_drop.filter(|_| self.scores.count > 0) else {
            return false;
        };
        let gain = self.scores.mean - accepted;
        match tolerance {
            Tolerance::Exact => gain < -FLOAT_TOLERANCE,
            Tolerance::Noise(level) => {
                score_drop.classify_gain(accepted, gain) == Ordering::Less
                    && self.scores.test_below(
                        accepted,
                        accepted_count,
                        self.compute_design_effect(),
                    ) <= level
            }
        }
    }

    /// The checks of one case are taken to be perfectly correlated.
    fn compute_design_effect(&self) -> f64 {
        self.check_count as f64 / self.case_count as f64
    }
}

/// Whether either run has a score that does more than restate the verdict.
pub(super) fn has_own_score(check: &ClassifiedCheck) -> bool {
    check
        .pair
        .sides
        .iter()
        .flatten()
        .any(|side| side.counts.has_own_score)
}
