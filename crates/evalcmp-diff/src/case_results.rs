//! The classification of every selected case, in a compact form.
//!
//! Each summary and each release gate is a function of this table and a [`CaseSelection`],
//! so it can be computed for any subset of the cases.

use std::ops::Range;

use evalcmp_model::{Attempt, Case, CheckSpec, Direction, FiniteF64, Paired, RunSide};
use smallvec::SmallVec;

use crate::attempt_counts::{AttemptCounts, find_trial_outcomes};
use crate::classify::{ClassifiedCheck, Loss};
use crate::kind::Kind;
use crate::pairing::{CaseIndex, CasePair};
use crate::selection::CaseSelection;

/// The index of a [`CheckResult`] in its [`CaseResultTable`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CheckIndex(u32);

/// The results of the checks of every selected case.
pub(crate) struct CaseResultTable<'a> {
    checks: Vec<CheckResult<'a>>,
    /// For each case, its range in `checks`. The range of an excluded case is empty.
    check_ranges: Vec<Range<u32>>,
    /// For each case, its trials in each run. This is empty unless the table was asked to count them.
    trial_counts: Vec<Paired<Option<TrialCounts>>>,
}

/// The classification of one check of one case.
pub(crate) struct CheckResult<'a> {
    /// `None` for a placeholder check.
    pub(crate) spec: Option<&'a CheckSpec>,
    pub(crate) sides: Paired<Option<CheckTotals>>,
    pub(crate) kind: Kind,
    pub(crate) direction: Direction,
    pub(crate) is_blocking: bool,
    pub(crate) is_advisory: bool,
    /// See [`ClassifiedCheck::is_accepted`].
    pub(crate) is_accepted: bool,
    /// See [`ClassifiedCheck::is_comparable`].
    pub(crate) is_comparable: bool,
    /// Whether it was edited, is only noted, or lost evidence, waived or not. Passing then shows no fix.
    pub(crate) is_altered: bool,
    /// Whether it is less covered, waived or not.
    has_lost_coverage: bool,
}

/// The part of [`AttemptCounts`] that summaries need.
#[derive(Clone, Copy)]
pub(crate) struct CheckTotals {
    pub(crate) pass_count: u32,
    pub(crate) verdict_count: u32,
    pub(crate) attempt_count: u32,
    pub(crate) mean_score: Option<FiniteF64>,
    pub(crate) is_graded: bool,
    pub(crate) has_own_score: bool,
}

impl From<&AttemptCounts> for CheckTotals {
    fn from(counts: &AttemptCounts) -> Self {
        Self {
            pass_count: counts.pass_count,
            verdict_count: counts.verdict_count,
            attempt_count: counts.attempt_count,
            mean_score: counts.mean_score.and_then(FiniteF64::new),
            is_graded: counts.graded_count() > 0,
            has_own_score: counts.has_own_score,
        }
    }
}

impl CheckTotals {
    pub(crate) fn compute_pass_rate(self) -> Option<f64> {
        (self.verdict_count > 0).then(|| f64::from(self.pass_count) / f64::from(self.verdict_count))
    }
}

impl<'a> CheckResult<'a> {
    fn new(check: &ClassifiedCheck<'a>) -> Self {
        let kind = check.kind();
        let has_lost_evidence = check.losses.iter().any(|loss| !loss.kind.is_decrease());
        Self {
            spec: check.pair.recorded_spec(),
            sides: check
                .pair
                .sides
                .as_ref()
                .map(|side| Some(CheckTotals::from(&side.as_ref()?.counts))),
            kind,
            direction: check.direction,
            is_blocking: check.losses.iter().any(Loss::is_blocking),
            is_advisory: check.is_advisory,
            is_accepted: check.is_accepted(),
            is_comparable: check.is_comparable(),
            is_altered: check.edit.is_some() || kind == Kind::Noted || has_lost_evidence,
            has_lost_coverage: check
                .losses
                .iter()
                .any(|loss| loss.kind == Kind::LessCovered),
        }
    }

    /// Returns the pass rate in each run, for a comparable gating check.
    pub(crate) fn compute_pass_rates(&self) -> Option<Paired<f64>> {
        if !self.is_comparable || self.is_advisory {
            return None;
        }
        let rates = self
            .sides
            .map(|totals| totals?.compute_pass_rate())
            .transpose()?;
        // Failures that became errors raise the rate, even if the lost coverage is waived.
        (rates.current <= rates.baseline || !self.has_lost_coverage).then_some(rates)
    }

    /// Returns the current pass rate minus the baseline's, for a comparable gating check.
    pub(crate) fn compute_rate_difference(&self) -> Option<f64> {
        self.compute_pass_rates()
            .map(|rates| rates.current - rates.baseline)
    }
}

/// Returns the mean difference in pass rate over those of `checks` that have one.
pub(crate) fn compute_mean_rate_difference<'c>(
    checks: impl IntoIterator<Item = &'c CheckResult<'c>>,
) -> Option<f64> {
    let mut sum = 0.0;
    let mut count = 0.0;
    for difference in checks
        .into_iter()
        .filter_map(CheckResult::compute_rate_difference)
    {
        sum += difference;
        count += 1.0;
    }
    (count > 0.0).then(|| sum / count)
}

/// The outcomes of the trials of one case in one run.
#[derive(Clone, Copy, Default)]
pub(crate) struct TrialCounts {
    pub(crate) trial_count: usize,
    /// The number of trials that succeeded or failed.
    pub(crate) assessed_count: usize,
    pub(crate) success_count: usize,
}

impl TrialCounts {
    /// A trial fails if any check failed. It succeeds if every check was graded and at least one passed.
    fn new(case: &Case, attempts_by_check: &[&[Attempt]]) -> Self {
        let mut counts = Self::default();
        for &trial_index in case.collect_attempt_indices().iter() {
            let mut has_failure = false;
            let mut has_pass = false;
            let mut is_fully_graded = true;
            for attempts in attempts_by_check {
                let mut is_graded = false;
                for outcome in find_trial_outcomes(attempts, trial_index) {
                    has_failure |= outcome.passed() == Some(false);
                    has_pass |= outcome.passed() == Some(true);
                    is_graded |= outcome.is_graded();
                }
                is_fully_graded &= is_graded;
            }
            let is_success = !has_failure && has_pass && is_fully_graded;
            counts.trial_count += 1;
            counts.assessed_count += usize::from(has_failure || is_success);
            counts.success_count += usize::from(is_success);
        }
        counts
    }

    pub(crate) fn is_always_successful(self) -> bool {
        self.trial_count > 0 && self.success_count == self.trial_count
    }

    pub(crate) fn count_failures(self) -> usize {
        self.assessed_count - self.success_count
    }
}

impl<'a> CaseResultTable<'a> {
    /// Creates an empty table for a pairing of `case_count` cases. Counting trials costs a pass over every
    /// attempt, so it is done only if `counts_trials` is true.
    pub(crate) fn new(case_count: usize, counts_trials: bool) -> Self {
        Self {
            checks: Vec::with_capacity(case_count),
            check_ranges: vec![0..0; case_count],
            trial_counts: vec![Paired::default(); if counts_trials { case_count } else { 0 }],
        }
    }

    pub(crate) fn add_case(
        &mut self,
        case_index: CaseIndex,
        case: &CasePair,
        checks: &[ClassifiedCheck<'a>],
    ) {
        let start = self.checks.len() as u32;
        self.checks.extend(checks.iter().map(CheckResult::new));
        self.check_ranges[case_index.to_usize()] = start..self.checks.len() as u32;
        if let Some(trial_counts) = self.trial_counts.get_mut(case_index.to_usize()) {
            *trial_counts = Paired::from_fn(|side| {
                let gating_checks = checks.iter().filter(|check| !check.is_advisory);
                let attempts_by_check: SmallVec<&[Attempt], 8> = gating_checks
                    .filter_map(|check| Some(&*check.pair.sides[side].as_ref()?.attempts))
                    .collect();
                Some(TrialCounts::new(case.sides[side]?, &attempts_by_check))
            });
        }
    }

    /// Returns the index of each check of a case, in the order in which they were added.
    pub(crate) fn iter_check_indices(
        &self,
        case_index: CaseIndex,
    ) -> impl Iterator<Item = CheckIndex> + use<> {
        self.check_ranges[case_index.to_usize()]
            .clone()
            .map(CheckIndex)
    }

    pub(crate) fn get_checks(&self, case_index: CaseIndex) -> &[CheckResult<'a>] {
        let range = &self.check_ranges[case_index.to_usize()];
        &self.checks[range.start as usize..range.end as usize]
    }

    pub(crate) fn iter_gating_checks(
        &self,
        case_index: CaseIndex,
    ) -> impl Iterator<Item = &CheckResult<'a>> + Clone {
        self.get_checks(case_index)
            .iter()
            .filter(|check| !check.is_advisory)
    }

    /// Returns the trials of a case in each run that has it. The table must have been asked to count trials.
    pub(crate) fn get_trial_counts(&self, case_index: CaseIndex) -> Paired<Option<TrialCounts>> {
        self.trial_counts[case_index.to_usize()]
    }

    /// Returns the trials of each case of `selection` that the run on `side` has.
    pub(crate) fn collect_trial_counts(
        &self,
        selection: &CaseSelection,
        side: RunSide,
    ) -> Vec<TrialCounts> {
        selection
            .iter()
            .filter_map(|case_index| self.get_trial_counts(case_index)[side])
            .collect()
    }

    /// Records the final verdict on a check, after waivers that depend on the whole suite.
    pub(crate) fn update_check(&mut self, check_index: CheckIndex, kind: Kind, is_blocking: bool) {
        let check = &mut self.checks[check_index.0 as usize];
        check.kind = kind;
        check.is_blocking = is_blocking;
    }
}
