//! A paired check with its kind and its losses.

use evalcmp_model::{Direction, Paired};
use smallvec::SmallVec;

use super::edits::Edit;
use super::loss::{Loss, Waiver, find_decisive_kind};
use crate::diagnostics::{ChangeNote, NotedCause};
use crate::kind::Kind;
use crate::pairing::{CheckEvidence, CheckPair};
use crate::policy::{ScoreDrop, get_gain_sign};

/// A paired check with its kind and its losses. It exists only while its case is being processed.
pub(crate) struct ClassifiedCheck<'a> {
    pub(crate) pair: CheckPair<'a>,
    pub(crate) losses: SmallVec<Loss, 2>,
    pub(crate) note: Option<ChangeNote>,
    /// The first edit that prevents a comparison, or else the first that the policy ignores.
    pub(crate) edit: Option<Box<Edit>>,
    pub(crate) is_advisory: bool,
    /// Whether an accepted slice covers it, with or without a loss.
    pub(crate) is_in_accepted_slice: bool,
    pub(crate) direction: Direction,
    pub(crate) score_drop: ScoreDrop,
    /// The number of current errors that `errors-as-failures` replaced.
    pub(crate) converted_error_count: usize,
    pub(super) kind_without_loss: Kind,
    /// Whether an edit prevents the two runs from being compared.
    pub(super) is_modified: bool,
}

impl<'a> ClassifiedCheck<'a> {
    pub(crate) fn kind(&self) -> Kind {
        find_decisive_kind(&self.losses).unwrap_or(self.kind_without_loss)
    }

    /// Returns the evidence of both runs, unless one lacks the check or an edit prevents a comparison.
    pub(crate) fn get_unmodified_sides(&self) -> Option<Paired<&CheckEvidence<'a>>> {
        if self.is_modified {
            return None;
        }
        self.pair.get_both_sides()
    }

    /// Whether the check may enter a summary that compares the runs: it is unmodified, is graded in both,
    /// and has no blocking loss of coverage.
    pub(crate) fn is_comparable(&self) -> bool {
        let is_graded_in_both = self
            .get_unmodified_sides()
            .is_some_and(|sides| sides.iter().all(|side| side.counts.graded_count() > 0));
        is_graded_in_both
            && !self
                .losses
                .iter()
                .any(|loss| loss.kind == Kind::LessCovered && loss.is_blocking())
    }

    /// Whether an accepted level replaces the baseline, so that the check takes no part in the statistics.
    pub(crate) fn is_accepted(&self) -> bool {
        self.is_in_accepted_slice
            || self.losses.iter().any(|loss| {
                loss.kind.is_decrease() && matches!(loss.waiver, Some(Waiver::Accepted(_)))
            })
    }

    /// Returns the current mean score minus the baseline's.
    pub(crate) fn compute_score_delta(&self) -> Option<f64> {
        let sides = self.get_unmodified_sides()?;
        let delta = sides.current.counts.mean_score? - sides.baseline.counts.mean_score?;
        Some(delta.clamp(f64::MIN, f64::MAX))
    }

    /// Returns -1 if a lower score is better, and otherwise 1.
    pub(crate) fn get_gain_sign(&self) -> f64 {
        get_gain_sign(self.direction)
    }

    pub(super) fn add_loss(&mut self, kind: Kind) {
        self.losses.push(Loss { kind, waiver: None });
    }

    /// Replaces the kind with [`Kind::Noted`], which is neither a loss nor a gain.
    pub(super) fn demote_to_noted(&mut self, cause: NotedCause) {
        self.note = Some(ChangeNote::Noted {
            original_kind: self.kind(),
            cause,
        });
        self.losses.clear();
        self.kind_without_loss = Kind::Noted;
    }
}
