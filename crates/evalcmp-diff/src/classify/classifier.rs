//! Classifies one paired check. This implements the table of kinds in `docs/ci-gate.md`, from top to bottom.

use std::cmp::Ordering;

use evalcmp_model::{Attempt, Direction, Paired, Role};
use smallvec::SmallVec;

use super::classified_check::ClassifiedCheck;
use super::edits::{CheckIdentity, compare_identities};
use super::error_conversion::convert_errors_to_failures;
use super::loss::Waiver;
use crate::attempt_counts::{AttemptCounts, Coverage};
use crate::diagnostics::{ChangeNote, NotedCause};
use crate::kind::Kind;
use crate::labels::{LabelShift, find_label_shift};
use crate::pairing::{CasePair, CheckEvidence, CheckPair, Pairing, pair_checks};
use crate::policy::{CheckRules, Policy};
use crate::selection::CaseSelection;
use crate::stats::FLOAT_TOLERANCE;

pub(crate) struct Classifier<'p> {
    policy: &'p Policy,
    rules: &'p CheckRules,
    /// Whether the errors of the current run are within `max-error-share`.
    tolerates_errors: bool,
}

impl<'p> Classifier<'p> {
    pub(crate) fn new(
        policy: &'p Policy,
        rules: &'p CheckRules,
        pairing: &Pairing,
        selection: &CaseSelection,
    ) -> Self {
        let tolerates_errors = policy.max_error_share > 0.0
            && is_within_error_share(pairing, selection, policy.max_error_share);
        Self {
            policy,
            rules,
            tolerates_errors,
        }
    }

    pub(crate) fn classify_check<'a>(
        &self,
        case: &CasePair,
        pair: CheckPair<'a>,
    ) -> ClassifiedCheck<'a> {
        let mut check = self.apply_settings(pair);
        if self.policy.errors_as_failures {
            check.converted_error_count = convert_errors_to_failures(&mut check.pair);
        }
        let coverage = check
            .pair
            .sides
            .as_ref()
            .map(|side| Some(side.as_ref()?.counts.coverage));
        classify_presence(&mut check, coverage);
        self.classify_both_sides(case, &mut check);
        if let Some(current) = coverage.current {
            self.waive_error_losses(
                &mut check,
                Paired::new(coverage.baseline.unwrap_or_default(), current),
            );
        }
        if check.is_advisory && !matches!(check.kind(), Kind::Added | Kind::Unchanged | Kind::Noted)
        {
            check.demote_to_noted(NotedCause::Advisory);
        }
        if self.policy.block_new_failures && is_new_failure(&check) {
            check.add_loss(Kind::Added);
        }
        check
    }

    /// Returns an unchanged check with the role, direction and score drop that apply to `pair`.
    fn apply_settings<'a>(&self, pair: CheckPair<'a>) -> ClassifiedCheck<'a> {
        let settings = self.rules.resolve_settings(pair.spec.name());
        let mut is_advisory_in_all_runs = pair.spec.role == Role::Advisory;
        let mut known_direction = None;
        for spec in pair.sides.iter().flatten().filter_map(CheckEvidence::spec) {
            is_advisory_in_all_runs &= spec.role == Role::Advisory;
            if spec.direction != Direction::Unknown {
                known_direction.get_or_insert(spec.direction);
            }
        }
        ClassifiedCheck {
            pair,
            losses: SmallVec::new(),
            note: None,
            edit: None,
            is_advisory: settings.is_advisory || is_advisory_in_all_runs,
            direction: known_direction.unwrap_or_default(),
            score_drop: settings.score_drop,
            is_in_accepted_slice: false,
            converted_error_count: 0,
            kind_without_loss: Kind::Unchanged,
            is_modified: false,
        }
    }

    /// Compares the two runs of a check. It does nothing if one of them lacks the check.
    fn classify_both_sides(&self, case: &CasePair, check: &mut ClassifiedCheck) {
        let Some(sides) = check.pair.get_both_sides() else {
            return;
        };
        let identity = compare_identities(sides.map(CheckIdentity::from));
        if let Some(edit) = identity
            .edits
            .iter()
            .find(|edit| !edit.is_ignored(&self.policy.ignore_edits))
        {
            check.edit = Some(Box::new(edit.clone()));
            check.is_modified = true;
            check.add_loss(Kind::Modified);
            return;
        }
        let differences = ResultDifferences::new(check, sides);
        check.edit = identity.edits.into_iter().next().map(Box::new);

        self.add_losses(check, &differences);
        if check.losses.is_empty() {
            let is_confirmed = identity.is_confirmed && !case.is_ambiguous_rename;
            classify_without_loss(check, differences, is_confirmed);
        }
    }

    fn add_losses(&self, check: &mut ClassifiedCheck, differences: &ResultDifferences) {
        let Paired { baseline, current } = differences.counts;
        let had_non_failing_result =
            baseline.pass_count > 0 || baseline.graded_count() > baseline.judged_count();
        if current.graded_count() == 0 && had_non_failing_result {
            check.add_loss(Kind::Unassessed);
            return;
        }
        if differences.pass_rate == Ordering::Less {
            check.add_loss(if current.pass_count == 0 {
                Kind::Regressed
            } else {
                Kind::LessReliable
            });
        }
        if self.is_less_covered(Paired::new(baseline.coverage, current.coverage)) {
            check.add_loss(Kind::LessCovered);
        }
        if differences.score == Ordering::Less {
            check.add_loss(Kind::ScoreRegression);
        }
        if let Some(shift) = &differences.label_shift {
            check.add_loss(Kind::LabelChanged);
            if shift.has_same_labels {
                check.note = Some(ChangeNote::LabelShift(shift.clone()));
            }
        }
    }

    fn is_less_covered(&self, Paired { baseline, current }: Paired<Coverage>) -> bool {
        let is_too_few = |baseline_count: u32, current_count: u32| {
            current_count < baseline_count
                && self
                    .policy
                    .min_attempts
                    .is_none_or(|minimum| current_count < minimum)
        };
        is_too_few(baseline.graded_count, current.graded_count)
            || is_too_few(baseline.judged_count, current.judged_count)
            || is_too_few(baseline.scored_count, current.scored_count)
            || current.has_lower_graded_fraction(baseline.graded_count, baseline.trial_count)
    }

    /// Waives lost coverage if errors are tolerated, and no coverage would be lost had they been graded.
    fn waive_error_losses(
        &self,
        check: &mut ClassifiedCheck,
        Paired { baseline, current }: Paired<Coverage>,
    ) {
        if !self.tolerates_errors || current.error_count == 0 {
            return;
        }
        let without_errors = Coverage {
            graded_count: current.graded_count + current.error_count,
            judged_count: current.judged_count + current.error_count,
            scored_count: current.scored_count + current.error_count,
            ..current
        };
        if self.is_less_covered(Paired::new(baseline, without_errors)) {
            return;
        }
        for loss in &mut check.losses {
            if matches!(loss.kind, Kind::Unassessed | Kind::LessCovered) {
                loss.waiver = Some(Waiver::ErrorShare);
            }
        }
    }
}

/// How the current results of an unmodified check differ from the baseline's.
struct ResultDifferences {
    counts: Paired<AttemptCounts>,
    /// `Less` if the current pass rate is lower, and `Equal` if either run has none.
    pass_rate: Ordering,
    /// `Less` if the current score is worse by the score drop or more, and `Greater` if it is better by that much.
    score: Ordering,
    label_shift: Option<Box<LabelShift>>,
    /// A shift in the labels that accompany a verdict or a score.
    side_label_shift: Option<Box<LabelShift>>,
}

impl ResultDifferences {
    fn new(check: &ClassifiedCheck, sides: Paired<&CheckEvidence>) -> Self {
        let counts = sides.map(|side| side.counts);
        let Paired { baseline, current } = counts;
        let labels = sides.map(|side| {
            side.attempts
                .iter()
                .filter_map(|attempt| attempt.outcome().label())
        });
        let side_labels = sides.map(|side| side.attempts.iter().filter_map(Attempt::label));
        Self {
            counts,
            pass_rate: current
                .compare_pass_rate(baseline.pass_count, baseline.verdict_count)
                .unwrap_or(Ordering::Equal),
            score: compare_scores(check, counts),
            label_shift: find_label_shift(labels).map(Box::new),
            side_label_shift: find_label_shift(side_labels).map(Box::new),
        }
    }
}

fn compare_scores(check: &ClassifiedCheck, counts: Paired<AttemptCounts>) -> Ordering {
    // A score that only restates the verdicts changes with the pass rate, and is not a separate finding.
    let is_separate_score =
        counts.iter().any(AttemptCounts::has_own_score) || check.direction == Direction::Lower;
    if is_separate_score
        && let Some(baseline_score) = counts.baseline.mean_score
        && let Some(delta) = check.compute_score_delta()
    {
        return check
            .score_drop
            .classify_gain(baseline_score, check.get_gain_sign() * delta);
    }
    Ordering::Equal
}

/// Classifies a check that is removed, is added, or has only errors with nothing to compare them to.
fn classify_presence(
    check: &mut ClassifiedCheck,
    Paired { baseline, current }: Paired<Option<Coverage>>,
) {
    let Some(current) = current else {
        check.add_loss(Kind::Removed);
        if baseline.is_some_and(Coverage::has_only_skips) {
            check.demote_to_noted(NotedCause::AlwaysSkipped);
        }
        return;
    };
    let has_only_errors = current.graded_count == 0 && current.error_count > 0;
    if has_only_errors && baseline.is_none_or(Coverage::has_only_skips) {
        check.add_loss(Kind::Unassessed);
    } else if baseline.is_none() {
        check.kind_without_loss = Kind::Added;
    }
}

/// Whether `check` is a gating check without a baseline, of which some attempt failed or is not graded.
fn is_new_failure(check: &ClassifiedCheck) -> bool {
    let Paired {
        baseline: None,
        current: Some(current),
    } = &check.pair.sides
    else {
        return false;
    };
    let counts = current.counts;
    let has_failure = counts.pass_count < counts.verdict_count;
    !check.is_advisory && (has_failure || counts.graded_count() < counts.coverage.trial_count)
}

fn classify_without_loss(
    check: &mut ClassifiedCheck,
    differences: ResultDifferences,
    is_confirmed: bool,
) {
    let Paired { baseline, current } = differences.counts;
    let kind = if baseline.graded_count() == 0 && current.graded_count() > 0 {
        Kind::NewlyAssessed
    } else if differences.pass_rate == Ordering::Greater {
        Kind::Improved
    } else if differences.score == Ordering::Greater {
        Kind::ScoreImprovement
    } else {
        Kind::Unchanged
    };
    check.kind_without_loss = kind;

    let has_labels = differences
        .counts
        .map(|counts| counts.coverage.labelled_count > 0);
    if baseline.graded_count() > 0 && has_labels.baseline != has_labels.current {
        check.kind_without_loss = Kind::LabelChanged;
        check.demote_to_noted(NotedCause::OneSidedLabel);
    } else if kind == Kind::Unchanged
        && let Some(shift) = differences.side_label_shift
    {
        check.kind_without_loss = Kind::LabelChanged;
        check.demote_to_noted(NotedCause::SideLabelShift(shift));
    } else if kind.is_gain() && check.edit.is_some() {
        check.demote_to_noted(NotedCause::IgnoredEdit);
    } else if kind.is_gain() && !is_confirmed {
        check.demote_to_noted(NotedCause::UnconfirmedIdentity);
    }
}

/// Whether errors are at most `max_error_share` of the current trials of the selected cases' checks.
fn is_within_error_share(
    pairing: &Pairing,
    selection: &CaseSelection,
    max_error_share: f64,
) -> bool {
    let mut error_count = 0.0;
    let mut trial_count = 0.0;
    let mut pairs = Vec::new();
    for case_index in selection.iter() {
        pair_checks(pairing[case_index].sides, &mut pairs);
        for current in pairs.iter().filter_map(|pair| pair.sides.current.as_ref()) {
            error_count += f64::from(current.counts.coverage.error_count);
            trial_count += f64::from(current.counts.coverage.trial_count);
        }
    }
    error_count <= max_error_share * trial_count * (1.0 + FLOAT_TOLERANCE)
}
