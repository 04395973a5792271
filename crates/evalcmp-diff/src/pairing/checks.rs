//! Pairs the checks of one case, and converts the case's errors and skips to attempts of its checks.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::Deref;

use evalcmp_model::{
    Attempt, Case, Check, CheckSpec, Fingerprint, Lapse, Outcome, Paired, Role, RunSide,
};
use smallvec::SmallVec;

use super::cases::CasePair;
use super::matching::{Identity, Matching};
use crate::attempt_counts::{AttemptCounts, find_trial_outcomes};
use crate::error::CompareError;

/// The limit on the attempts that one run's errors and skips add to checks that only the other run records.
const MAX_IMPLIED_ATTEMPTS: usize = 10_000_000;

/// The name of the placeholder check of a case that has no check in either run.
pub(crate) const CASE_CHECK_NAME: &str = "(case)";

/// The attempts of one check in one run.
pub(crate) struct CheckEvidence<'a> {
    pub(crate) case: &'a Case,
    /// `None` if the run has no record of the check, but an error or a skip shows that it was meant to run.
    pub(crate) check: Option<&'a Check>,
    pub(crate) attempts: Cow<'a, [Attempt]>,
    pub(crate) counts: AttemptCounts,
}

impl<'a> CheckEvidence<'a> {
    fn new(case: &'a Case, check: Option<&'a Check>, attempts: Cow<'a, [Attempt]>) -> Self {
        Self {
            case,
            check,
            counts: AttemptCounts::from_attempts(&attempts),
            attempts,
        }
    }

    fn from_check(case: &'a Case, check: &'a Check) -> Self {
        Self::new(
            case,
            Some(check),
            case.collect_attempts(check.spec(), Some(check)),
        )
    }

    fn from_lapses(case: &'a Case, spec: &CheckSpec) -> Self {
        Self::new(case, None, case.collect_attempts(spec, None))
    }

    pub(crate) fn spec(&self) -> Option<&'a CheckSpec> {
        self.check.map(Check::spec)
    }
}

/// The definition of a paired check. A `Cow` would make every pair larger by a whole spec.
pub(crate) enum PairedSpec<'a> {
    /// The current check, or else the baseline's.
    Recorded(&'a CheckSpec),
    Placeholder(Box<CheckSpec>),
}

impl Deref for PairedSpec<'_> {
    type Target = CheckSpec;

    fn deref(&self) -> &CheckSpec {
        match self {
            Self::Recorded(spec) => spec,
            Self::Placeholder(spec) => spec,
        }
    }
}

/// A check in the baseline, in the current run, or in both.
pub(crate) struct CheckPair<'a> {
    pub(crate) spec: PairedSpec<'a>,
    pub(crate) sides: Paired<Option<CheckEvidence<'a>>>,
}

impl<'a> CheckPair<'a> {
    /// Returns `spec`, unless this is a placeholder for an error.
    pub(crate) fn recorded_spec(&self) -> Option<&'a CheckSpec> {
        match self.spec {
            PairedSpec::Recorded(spec) => Some(spec),
            PairedSpec::Placeholder(_) => None,
        }
    }

    /// Whether this stands for a case that has no check in either run.
    pub(crate) fn is_case_placeholder(&self) -> bool {
        self.recorded_spec().is_none() && self.spec.owner().is_none()
    }

    /// Returns the evidence of both runs, unless one of them lacks the check.
    pub(crate) fn get_both_sides(&self) -> Option<Paired<&CheckEvidence<'a>>> {
        self.sides.as_ref().map(Option::as_ref).transpose()
    }

    /// Returns the name in the baseline if the check was renamed.
    pub(crate) fn find_previous_name(&self) -> Option<&'a str> {
        let name = self.sides.baseline.as_ref()?.spec()?.name();
        (name != self.spec.name()).then_some(name)
    }
}

/// Replaces the contents of `pairs` with the checks of a case that is in one run or in both.
pub(crate) fn pair_checks<'a>(cases: Paired<Option<&'a Case>>, pairs: &mut Vec<CheckPair<'a>>) {
    collect_pairs(cases, false, pairs);
}

/// As [`pair_checks`], but keeps a summary check that only restates the others.
pub(crate) fn pair_checks_with_summaries<'a>(
    cases: Paired<Option<&'a Case>>,
    pairs: &mut Vec<CheckPair<'a>>,
) {
    collect_pairs(cases, true, pairs);
}

fn collect_pairs<'a>(
    cases: Paired<Option<&'a Case>>,
    keeps_summaries: bool,
    pairs: &mut Vec<CheckPair<'a>>,
) {
    pairs.clear();
    let builder = CheckPairBuilder {
        cases,
        keeps_summaries,
        trial_indices: Paired::default(),
    };
    let checks = cases.map(|case| case.map_or_default(Case::checks));
    if have_same_checks(checks) {
        for (baseline, current) in checks.baseline.iter().zip(checks.current) {
            pairs.extend(builder.build_pair(Paired::new(Some(baseline), Some(current))));
        }
    } else {
        let lists: Paired<SmallVec<&Check, 8>> = checks.map(|checks| checks.iter().collect());
        let lists = lists.as_ref().map(|list| list.as_slice());
        let matching =
            Matching::from_identities(lists, Fingerprint::MEASURE, |check: &'a Check| Identity {
                scope: 0,
                name: check.spec().name(),
                fingerprint: &check.spec().fingerprint,
                variant: None,
            });
        pairs.extend(
            matching
                .into_pairs()
                .filter_map(|checks| builder.build_pair(checks)),
        );
    }
    add_placeholder_checks(cases, pairs);
}

/// Refuses `cases` if [`pair_checks`] would create too many attempts for checks that a run does not record.
/// The loader bounds the attempts of each run's own checks, but not their product with the other run's.
pub(crate) fn validate_implied_attempts<'a>(
    cases: impl Iterator<Item = &'a CasePair<'a>>,
) -> Result<(), CompareError> {
    let mut implied_count: usize = 0;
    for cases in cases.filter_map(|case| case.sides.transpose()) {
        for side in RunSide::BOTH {
            let case = cases[side];
            let extra_check_count = cases[side.to_opposite()]
                .checks()
                .len()
                .saturating_sub(case.checks().len());
            if extra_check_count == 0 {
                continue;
            }
            let trial_count = if compare_check_sets(cases) == Some(true) {
                case.collect_attempt_indices().len()
            } else {
                case.lapses()
                    .iter()
                    .filter(|lapse| lapse.grader().is_none())
                    .count()
            };
            implied_count =
                implied_count.saturating_add(extra_check_count.saturating_mul(trial_count));
        }
    }
    if implied_count > MAX_IMPLIED_ATTEMPTS {
        return Err(CompareError::TooManyImpliedAttempts {
            limit: MAX_IMPLIED_ATTEMPTS,
        });
    }
    Ok(())
}

/// Returns whether the cases were meant to have the same checks, if both record that.
fn compare_check_sets(cases: Paired<&Case>) -> Option<bool> {
    Some(cases.baseline.check_set()? == cases.current.check_set()?)
}

fn have_same_checks(Paired { baseline, current }: Paired<&[Check]>) -> bool {
    baseline.len() == current.len()
        && baseline.iter().zip(current).all(|(baseline, current)| {
            baseline.spec().name() == current.spec().name()
                && baseline.spec().fingerprint.identity() == current.spec().fingerprint.identity()
        })
}

struct CheckPairBuilder<'a> {
    cases: Paired<Option<&'a Case>>,
    keeps_summaries: bool,
    /// Computed at most once, since the cost is proportional to the size of the case.
    trial_indices: Paired<OnceCell<Vec<u32>>>,
}

impl<'a> CheckPairBuilder<'a> {
    /// Returns `None` for a summary check that is redundant wherever it exists.
    fn build_pair(&self, checks: Paired<Option<&'a Check>>) -> Option<CheckPair<'a>> {
        let spec = checks.current.or(checks.baseline)?.spec();
        let is_redundant =
            RunSide::BOTH
                .into_iter()
                .all(|side| match (self.cases[side], checks[side]) {
                    (Some(case), Some(check)) => is_redundant_summary(case, check),
                    _ => true,
                });
        if is_redundant && !self.keeps_summaries {
            return None;
        }
        let sides = Paired::from_fn(|side| match checks[side] {
            Some(check) => Some(CheckEvidence::from_check(self.cases[side]?, check)),
            None => self.infer_evidence(side, spec),
        });
        Some(CheckPair {
            spec: PairedSpec::Recorded(spec),
            sides,
        })
    }

    /// Returns ungraded attempts for a check that only the other run records, if it was meant to run on
    /// `side` too. Otherwise the check is absent there.
    fn infer_evidence(&self, side: RunSide, spec: &CheckSpec) -> Option<CheckEvidence<'a>> {
        let cases = self.cases.transpose()?;
        let case = cases[side];
        let is_same_check_set = compare_check_sets(cases);
        if is_same_check_set == Some(false) {
            return None;
        }
        let lapsed = CheckEvidence::from_lapses(case, spec);
        let trial_indices =
            self.trial_indices[side].get_or_init(|| case.collect_attempt_indices().to_vec());
        if is_same_check_set.is_none() {
            let has_only_lapses =
                !trial_indices.is_empty() && lapsed.attempts.len() == trial_indices.len();
            return has_only_lapses.then_some(lapsed);
        }
        let mut attempts = Vec::with_capacity(trial_indices.len());
        let mut lapsed_attempts = lapsed.attempts.into_owned().into_iter().peekable();
        for &trial_index in trial_indices {
            let attempt = lapsed_attempts.next_if(|attempt| attempt.index() == trial_index);
            attempts.push(attempt.unwrap_or_else(|| Attempt::skipped().with_index(trial_index)));
        }
        Some(CheckEvidence::new(case, None, attempts.into()))
    }
}

/// Makes an error visible even if it covers no known check: under the name of its grader, or else as `(case)`.
fn add_placeholder_checks<'a>(cases: Paired<Option<&'a Case>>, pairs: &mut Vec<CheckPair<'a>>) {
    let mut graders = BTreeSet::new();
    for case in cases.into_iter().flatten() {
        graders.extend(case.lapses().iter().filter_map(Lapse::grader));
    }
    if !graders.is_empty() {
        let checks = cases.into_iter().flatten().flat_map(Case::checks);
        for owner in checks.filter_map(|check| check.spec().owner()) {
            graders.remove(owner);
        }
    }
    for grader in graders {
        let spec = CheckSpec::new(grader).with_owner(grader);
        let sides = cases.map(|case| {
            let evidence = CheckEvidence::from_lapses(case?, &spec);
            (!evidence.attempts.is_empty()).then_some(evidence)
        });
        pairs.push(CheckPair {
            spec: PairedSpec::Placeholder(Box::new(spec)),
            sides,
        });
    }
    if pairs.is_empty() {
        let spec = CheckSpec::new(CASE_CHECK_NAME);
        let sides = cases.map(|case| Some(CheckEvidence::from_lapses(case?, &spec)));
        pairs.push(CheckPair {
            spec: PairedSpec::Placeholder(Box::new(spec)),
            sides,
        });
    }
}

/// Whether `check` is the tool's summary, and equals the conjunction of the gating checks on every trial.
fn is_redundant_summary(case: &Case, check: &Check) -> bool {
    check.spec().role == Role::Summary
        && check.attempts().iter().all(|attempt| {
            attempt.outcome().passed() == combine_gating_verdicts(case, attempt.index())
        })
}

/// Returns whether all gating checks passed on one trial, or `None` if one of them is ungraded.
fn combine_gating_verdicts(case: &Case, trial_index: u32) -> Option<bool> {
    let mut all_passed = true;
    for check in case
        .checks()
        .iter()
        .filter(|check| check.spec().role == Role::Gating)
    {
        for outcome in find_trial_outcomes(check.attempts(), trial_index) {
            match outcome {
                Outcome::Judged { passed, .. } => all_passed &= passed,
                Outcome::Measured(_) | Outcome::Labelled(_) => {}
                Outcome::Skipped | Outcome::Error => return None,
            }
        }
    }
    Some(all_passed)
}
