//! Under the noise-aware gate, tests the checks whose decreases are accepted one by one against their levels.

use super::level::{LevelSample, Tolerance, has_own_score};
use crate::classify::ClassifiedCheck;
use crate::diagnostics::{AcceptedSubject, CheckRef, LevelBreach};
use crate::pairing::{CaseIndex, Pairing};
use crate::policy::{Acceptance, AcceptedLevel, Gate, Policy};
use crate::stats::{PassCounts, ScoreMoments};

/// Tests each accepted check alone, and all of them together, since one check often has too few attempts.
pub(super) struct CheckLevels<'p> {
    policy: &'p Policy,
    check_tolerance: Tolerance,
    pooled_sample: LevelSample,
    accepted_verdicts: PassCounts,
    /// Negated where lower is better.
    accepted_scores: ScoreMoments,
    breaches: Vec<LevelBreach>,
}

impl<'p> CheckLevels<'p> {
    pub(super) fn new(policy: &'p Policy) -> Self {
        let entries = policy.accepted.iter();
        let entry_count = entries.filter(|entry| entry.kind.is_decrease()).count();
        Self {
            policy,
            check_tolerance: Tolerance::new(policy, entry_count),
            pooled_sample: LevelSample::default(),
            accepted_verdicts: PassCounts::default(),
            accepted_scores: ScoreMoments::default(),
            breaches: Vec::new(),
        }
    }

    /// Whether `entry` is a level that allows for noise. An entry that is not bound to a baseline never expires,
    /// so it stays exact.
    pub(super) fn is_level(&self, entry: &Acceptance) -> bool {
        self.policy.gate == Gate::NoiseAware && entry.kind.is_decrease() && entry.baseline.is_some()
    }

    /// Retains those of `entry_indices` whose level `check` keeps. If none remains, records a breach.
    pub(super) fn retain_kept_levels(
        &mut self,
        pairing: &Pairing,
        case_index: CaseIndex,
        check: &ClassifiedCheck,
        entry_indices: &mut Vec<usize>,
    ) {
        let mut sample = LevelSample::default();
        sample.add_check(case_index, check);
        let build_subject = || {
            AcceptedSubject::Check(CheckRef {
                case_id: pairing.format_case_id(&pairing[case_index]).into_owned(),
                check: check.pair.spec.name().to_owned(),
            })
        };
        let mut last_breach = None;
        entry_indices.retain(|&entry_index| {
            let level = build_level(&self.policy.accepted[entry_index]);
            last_breach = sample.find_breach(&level, self.check_tolerance, build_subject);
            last_breach.is_none()
        });
        match entry_indices.last() {
            Some(&entry_index) => {
                self.add_to_pool(case_index, check, &self.policy.accepted[entry_index])
            }
            None => self.breaches.extend(last_breach),
        }
    }

    fn add_to_pool(&mut self, case_index: CaseIndex, check: &ClassifiedCheck, entry: &Acceptance) {
        self.pooled_sample.add_check(case_index, check);
        self.accepted_verdicts.pass_count = self
            .accepted_verdicts
            .pass_count
            .saturating_add(entry.pass_count);
        self.accepted_verdicts.verdict_count = self
            .accepted_verdicts
            .verdict_count
            .saturating_add(entry.verdict_count);
        if let Some(score) = entry.score
            && let Some(current) = &check.pair.sides.current
            && has_own_score(check)
        {
            // Each check has the same weight in both means.
            for _ in 0..current.counts.scored_count() {
                self.accepted_scores
                    .add_score(check.get_gain_sign() * score);
            }
        }
    }

    pub(super) fn into_breaches(mut self) -> Vec<LevelBreach> {
        let score = self.pooled_sample.get_gain_sign() * self.accepted_scores.mean;
        let level = AcceptedLevel {
            check: String::new(),
            pass_count: self.accepted_verdicts.pass_count,
            verdict_count: self.accepted_verdicts.verdict_count,
            score: (self.accepted_scores.count > 0).then_some(score),
            score_count: self.accepted_scores.count,
        };
        let tolerance = Tolerance::new(self.policy, 1);
        self.breaches.extend(
            self.pooled_sample
                .find_breach(&level, tolerance, || AcceptedSubject::AcceptedChecks),
        );
        self.breaches
    }
}

fn build_level(entry: &Acceptance) -> AcceptedLevel {
    AcceptedLevel {
        check: entry.check.clone(),
        pass_count: entry.pass_count,
        verdict_count: entry.verdict_count,
        score: entry.score,
        score_count: entry.graded_count,
    }
}
