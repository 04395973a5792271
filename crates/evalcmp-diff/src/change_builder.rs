//! Converts classified checks to the changes that a [`Diff`](crate::Diff) lists.

use evalcmp_model::text::{MAX_EXCERPT_CHARS, truncate_text};
use evalcmp_model::{Case, FiniteF64, Paired, RunSide, Trial};
use foldhash::HashMap;

use crate::attempt_counts::iter_independent_attempts;
use crate::binding::BindingFactory;
use crate::case_results::CheckIndex;
use crate::change::{Change, ChangeSide, Excerpt};
use crate::classify::ClassifiedCheck;
use crate::pairing::{CaseIndex, CheckEvidence, Pairing};
use crate::representative::find_representative;
use crate::stats::compute_wilson_interval;

pub(crate) fn build_change(
    pairing: &Pairing,
    bindings: &BindingFactory,
    case_index: CaseIndex,
    check_index: CheckIndex,
    check: &ClassifiedCheck,
) -> Change {
    let case = &pairing[case_index];
    let case_id = pairing.format_case_id(case).into_owned();
    let sides = Paired::from_fn(|side| build_side(check, side));
    let unmodified_sides = check.get_unmodified_sides();
    Change {
        name_offset: case_id.len() - case.latest.name().len(),
        case_id,
        check: check.pair.spec.name().to_owned(),
        kind: check.kind(),
        losses: check.losses[..].into(),
        baseline: sides.baseline,
        current: sides.current,
        score_delta: check.compute_score_delta(),
        direction: check.direction,
        threshold: check.pair.spec.threshold.map(FiniteF64::get),
        within_sampling_noise: unmodified_sides.is_some_and(is_within_sampling_noise),
        same_output_different_verdict: unmodified_sides.is_some_and(has_conflicting_verdicts),
        edit: check.edit.clone(),
        note: check.note.clone(),
        hint: case.latest.hint().map(Box::from),
        baseline_case: case.find_previous_name().map(Box::from),
        baseline_check: check.pair.find_previous_name().map(Box::from),
        attributes: None,
        excerpt: None,
        binding: (!check.losses.is_empty()).then(|| bindings.compute_binding(case, &check.pair)),
        case_index,
        check_index,
    }
}

fn build_side(check: &ClassifiedCheck, side: RunSide) -> Option<ChangeSide> {
    let evidence = check.pair.sides[side].as_ref()?;
    let representative_position = find_representative(check, side);
    let representative = evidence.attempts.get(representative_position);
    let trial = representative.and_then(|attempt| evidence.case.find_trial(attempt.index()));
    let output = trial.and_then(Trial::output);
    Some(ChangeSide {
        counts: evidence.counts,
        attempts: evidence.attempts[..].into(),
        representative_position,
        has_output: trial.and_then(Trial::output_digest).is_some(),
        output_start: output.map(|text| truncate_text(text.trim(), MAX_EXCERPT_CHARS).into()),
        has_cached_attempt: evidence.case.trials().iter().any(Trial::is_cached),
    })
}

/// Whether one run has both passes and failures, and the 95% Wilson intervals of the runs overlap.
fn is_within_sampling_noise(sides: Paired<&CheckEvidence>) -> bool {
    let mut has_mixed_verdicts = false;
    let intervals = sides.map(|side| {
        let mut pass_count = 0;
        let mut verdict_count = 0;
        for attempt in iter_independent_attempts(side.case, &side.attempts) {
            if let Some(passed) = attempt.outcome().passed() {
                pass_count += u64::from(passed);
                verdict_count += 1;
            }
        }
        has_mixed_verdicts |= 0 < pass_count && pass_count < verdict_count;
        compute_wilson_interval(pass_count, verdict_count)
    });
    has_mixed_verdicts
        && intervals
            .transpose()
            .is_some_and(|intervals| intervals.baseline.overlaps(intervals.current))
}

/// Whether some output both passed and failed.
fn has_conflicting_verdicts(sides: Paired<&CheckEvidence>) -> bool {
    let mut verdicts_by_output = HashMap::default();
    for side in sides {
        for attempt in side.attempts.iter() {
            if let Some(passed) = attempt.outcome().passed()
                && let Some(trial) = side.case.find_trial(attempt.index())
                && let Some(output) = trial.output_digest()
                && *verdicts_by_output.entry(output).or_insert(passed) != passed
            {
                return true;
            }
        }
    }
    false
}

/// Sorts blocking changes first, and then by kind, case and check.
pub(crate) fn sort_changes(changes: &mut [Change]) {
    // A change is large, so the order is computed on indices and each change is moved once.
    let mut sorted_indices = Vec::from_iter(0..changes.len());
    sorted_indices.sort_by_key(|&index| {
        let change = &changes[index];
        (
            !change.is_blocking(),
            change.kind,
            &change.case_id,
            &change.check,
        )
    });
    let mut ranks = vec![0; changes.len()];
    for (rank, index) in sorted_indices.into_iter().enumerate() {
        ranks[index] = rank;
    }
    let mut ranks = ranks.into_iter();
    changes.sort_by_cached_key(|_| ranks.next());
}

/// Adds the question and the trials to the most severe changes.
pub(crate) fn attach_excerpts(changes: &mut [Change], pairing: &Pairing) {
    for change_index in Change::rank_by_severity(changes, Excerpt::MAX_COUNT) {
        let change = &mut changes[change_index];
        let cases = pairing[change.case_index].sides;
        let trials = Paired::from_fn(|side| {
            let case_and_side = cases[side].zip(change.sides()[side]);
            case_and_side.map_or_default(|(case, side)| collect_trials(case, side))
        });
        let text = cases.map(|case| case?.text().cloned());
        change.excerpt = Some(Box::new(Excerpt { text, trials }));
    }
}

fn collect_trials(case: &Case, side: &ChangeSide) -> Vec<Trial> {
    let first_attempts = side.attempts.iter().take(Excerpt::MAX_ATTEMPTS);
    let mut trials: Vec<&Trial> = first_attempts
        .chain(side.attempts.get(side.representative_position))
        .filter_map(|attempt| case.find_trial(attempt.index()))
        .collect();
    trials.sort_by_key(|trial| trial.index());
    trials.dedup_by_key(|trial| trial.index());
    trials.into_iter().cloned().collect()
}
