//! Explanations that belong to one change.

use evalcmp_model::Paired;

use crate::kind::Kind;
use crate::labels::LabelShift;
use crate::tags::SliceId;

/// An explanation of a [`Change`](crate::Change) that its kind and counts do not give.
#[derive(Clone, Debug, PartialEq)]
pub enum ChangeNote {
    /// The change is [`Kind::Noted`].
    Noted {
        /// The kind that the change would otherwise have.
        original_kind: Kind,
        /// Why it is only noted.
        cause: NotedCause,
    },
    /// Both runs have the same labels, in different proportions.
    LabelShift(Box<LabelShift>),
    /// The noise-aware gate found that this decrease is significant.
    SignificantDecrease(Box<NamedCheck>),
    /// This decrease is not significant alone, but its case is in this slice, which is named as a cause.
    InNamedSlice(Box<SliceId>),
}

/// Why a change is [`Kind::Noted`].
#[derive(Clone, Debug, PartialEq)]
pub enum NotedCause {
    /// The check is advisory.
    Advisory,
    /// The removed check was skipped on every attempt of the baseline.
    AlwaysSkipped,
    /// Only one run has a label.
    OneSidedLabel,
    /// The label beside a verdict or a score changed.
    SideLabelShift(Box<LabelShift>),
    /// The gain is across an edit that the policy ignores.
    IgnoredEdit,
    /// The fingerprints cannot confirm that the gain is of the same case and grader.
    UnconfirmedIdentity,
}

/// A check whose decrease is too large to be noise.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct NamedCheck {
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// The name of the check.
    pub check: String,
    /// The probability of such a decrease in this check under noise alone.
    pub p: f64,
    /// A bound on the probability of such a decrease anywhere in the suite.
    pub adjusted_p: f64,
    /// Whether the score decreased, as opposed to the pass rate.
    pub is_score: bool,
    /// The mean score, or the pass rate.
    pub means: Paired<f64>,
    /// The number of attempts in each mean.
    pub attempt_counts: Paired<u32>,
}
