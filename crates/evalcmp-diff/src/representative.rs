//! Selects the attempt of each run that best explains a change.

use std::collections::BTreeSet;

use evalcmp_model::{Attempt, Outcome, RunSide, Trial};

use crate::classify::ClassifiedCheck;
use crate::diagnostics::ChangeNote;
use crate::kind::Kind;
use crate::labels::collect_labels;

/// How well an attempt explains a change. Fields are compared in order, and greater is better.
#[derive(PartialEq, PartialOrd)]
struct Relevance {
    outcome_rank: u8,
    has_output: bool,
    /// The score, signed so that the extreme that explains the change is the greatest.
    signed_score: Option<f64>,
    has_evidence: bool,
}

/// Returns the position in the attempts of `side` of the one that explains `check`. For a loss this is the
/// best attempt of the baseline and the worst of the current run, and for a gain the reverse.
pub(crate) fn find_representative(check: &ClassifiedCheck, side: RunSide) -> usize {
    let sides = &check.pair.sides;
    let Some(evidence) = sides[side].as_ref().filter(|side| side.attempts.len() > 1) else {
        return 0;
    };
    let kind = match &check.note {
        Some(ChangeNote::Noted { original_kind, .. }) => *original_kind,
        _ => check.kind(),
    };
    let prefers_best = (side == RunSide::Current) == kind.is_gain();
    let score_sign = check.get_gain_sign() * if prefers_best { 1.0 } else { -1.0 };
    let opposite_labels = sides[side.to_opposite()]
        .as_ref()
        .map_or_default(|opposite| collect_labels(&opposite.attempts));

    let mut best: Option<(usize, Relevance)> = None;
    for (position, attempt) in evidence.attempts.iter().enumerate() {
        let trial = evidence.case.find_trial(attempt.index());
        let outcome_rank = match &check.note {
            Some(ChangeNote::LabelShift(shift)) => {
                let has_label = attempt.outcome().label() == Some(&shift.label);
                u8::from(has_label == (side == RunSide::Current))
            }
            _ => rank_outcome(attempt, kind, prefers_best, &opposite_labels),
        };
        let relevance = Relevance {
            outcome_rank,
            has_output: trial.and_then(Trial::output_digest).is_some(),
            signed_score: attempt.outcome().score().map(|score| score_sign * score),
            has_evidence: attempt.evidence().is_some(),
        };
        if best.as_ref().is_none_or(|(_, best)| relevance > *best) {
            best = Some((position, relevance));
        }
    }
    best.map_or(0, |(position, _)| position)
}

fn rank_outcome(
    attempt: &Attempt,
    kind: Kind,
    prefers_best: bool,
    opposite_labels: &BTreeSet<&str>,
) -> u8 {
    let outcome = attempt.outcome();
    match kind {
        Kind::ScoreRegression | Kind::ScoreImprovement => u8::from(outcome.score().is_some()),
        Kind::Unassessed | Kind::LessCovered if !prefers_best => u8::from(!outcome.is_graded()),
        _ => match outcome {
            Outcome::Judged { passed, .. } if passed == prefers_best => 2,
            Outcome::Labelled(label) if !opposite_labels.contains(label) => 2,
            _ => u8::from(outcome.is_graded()),
        },
    }
}
