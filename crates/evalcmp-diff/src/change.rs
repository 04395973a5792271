//! The result of comparing one check of one case.

use evalcmp_model::{Attempt, CaseText, Direction, Paired, Trial};

use crate::attempt_counts::AttemptCounts;
use crate::binding::Binding;
use crate::case_results::CheckIndex;
use crate::classify::{Edit, Loss};
use crate::diagnostics::ChangeNote;
use crate::kind::Kind;
use crate::labels::collect_labels;
use crate::manifest::Attributes;
use crate::pairing::CaseIndex;

/// The result of comparing one check of one case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Change {
    /// The name of the case, after `group/` if there are several groups.
    pub case_id: String,
    /// The name of the check.
    pub check: String,
    /// The first loss that is not waived, or else the first loss, or else the kind of a check with no loss.
    pub kind: Kind,
    /// Every loss that applies, waived or not.
    pub losses: Box<[Loss]>,
    /// The attempts in the baseline, if it has the check.
    pub baseline: Option<ChangeSide>,
    /// The attempts in the current run, if it has the check.
    pub current: Option<ChangeSide>,
    /// The current mean score minus the baseline's. It is `None` across an edit.
    pub score_delta: Option<f64>,
    /// The direction in which the score is better.
    pub direction: Direction,
    /// The pass threshold of the check, if it has one of its own.
    pub threshold: Option<f64>,
    /// Whether one run has both passes and failures and the 95% intervals overlap. This waives nothing.
    pub within_sampling_noise: bool,
    /// Whether one output both passed and failed, which indicates an inconsistent grader.
    pub same_output_different_verdict: bool,
    /// What was edited, even if the policy ignores the edit.
    pub edit: Option<Box<Edit>>,
    /// An explanation that the kind and the counts do not give.
    pub note: Option<ChangeNote>,
    /// The start of the question, if the name does not identify the case.
    pub hint: Option<Box<str>>,
    /// The name of the case in the baseline, if it was renamed.
    pub baseline_case: Option<Box<str>>,
    /// The name of the check in the baseline, if it was renamed.
    pub baseline_check: Option<Box<str>>,
    /// The attributes that the case manifest gives the case.
    pub attributes: Option<Box<Attributes>>,
    /// The question and the outputs. Only the [`Excerpt::MAX_COUNT`] most severe changes have them.
    pub excerpt: Option<Box<Excerpt>>,
    /// The byte offset of the case's own name in `case_id`.
    pub(crate) name_offset: usize,
    /// `None` if there is no loss to accept.
    pub(crate) binding: Option<Binding>,
    pub(crate) case_index: CaseIndex,
    pub(crate) check_index: CheckIndex,
}

/// The attempts of a [`Change`] in one run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ChangeSide {
    /// The counts of `attempts`.
    pub counts: AttemptCounts,
    /// The attempts, including errors and skips of the whole case.
    pub attempts: Box<[Attempt]>,
    /// The position in `attempts` of the attempt that best explains the change.
    pub representative_position: usize,
    /// Whether the run records an output for that attempt.
    pub has_output: bool,
    /// The start of that output, if the run retained its text.
    pub output_start: Option<Box<str>>,
    /// Whether the output of some attempt was served from a cache.
    pub has_cached_attempt: bool,
}

/// The text of a [`Change`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Excerpt {
    /// The question and the expected answer in each run.
    pub text: Paired<Option<CaseText>>,
    /// The trials of the first [`Self::MAX_ATTEMPTS`] attempts and of the representative attempt in each run.
    pub trials: Paired<Vec<Trial>>,
}

impl Excerpt {
    /// The number of changes that get an excerpt.
    pub const MAX_COUNT: usize = 2000;
    /// The number of attempts of each run whose trials an excerpt holds.
    pub const MAX_ATTEMPTS: usize = 20;
}

impl Change {
    /// Whether it fails the gate.
    pub fn is_blocking(&self) -> bool {
        self.losses.iter().any(Loss::is_blocking)
    }

    /// Whether it is a loss or a gain in pass rate that is within sampling noise.
    pub fn is_rate_change_within_noise(&self) -> bool {
        // Pooled runs or the score can make a decrease significant although the pass rates overlap.
        if matches!(self.note, Some(ChangeNote::SignificantDecrease(_))) {
            return false;
        }
        self.within_sampling_noise
            && matches!(
                self.kind,
                Kind::Regressed | Kind::LessReliable | Kind::Improved
            )
    }

    /// The name of the case, without its group label.
    pub fn case_name(&self) -> &str {
        &self.case_id[self.name_offset..]
    }

    /// The label of the case's group, which is empty if there is only one group.
    pub fn group_label(&self) -> &str {
        &self.case_id[..self.name_offset.saturating_sub(1)]
    }

    /// The attempts in each run that has the check.
    pub fn sides(&self) -> Paired<Option<&ChangeSide>> {
        Paired::new(self.baseline.as_ref(), self.current.as_ref())
    }

    /// Returns the distinct labels in each run, in sort order.
    pub fn collect_labels(&self) -> Paired<Vec<&str>> {
        self.sides()
            .map(|side| side.map_or_default(|side| Vec::from_iter(collect_labels(&side.attempts))))
    }
}
