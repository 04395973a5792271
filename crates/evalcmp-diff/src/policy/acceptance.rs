//! A reviewed loss that does not block.

use evalcmp_model::Digest;

use crate::kind::Kind;

/// One reviewed loss that does not block. It stops applying after another edit or a further decrease and,
/// unless its kind is [`Kind::Modified`], when the baseline is replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct Acceptance {
    /// The name of the case, after its group label if it has one.
    pub case: String,
    /// The name of the check.
    pub check: String,
    /// The loss.
    pub kind: Kind,
    /// Why the loss is intended.
    pub reason: String,
    /// The digest of the group, the names, and the fingerprints in both runs.
    pub fingerprint: Digest,
    /// Identifies the baseline run. It is `None` for an edit, and in entries written by version 0.1.
    pub baseline: Option<Digest>,
    /// The accepted number of passes.
    pub pass_count: u32,
    /// The accepted number of attempts with a verdict.
    pub verdict_count: u32,
    /// The accepted number of graded trials.
    pub graded_count: u32,
    /// The accepted number of trials.
    pub trial_count: u32,
    /// The accepted mean score.
    pub score: Option<f64>,
    /// The digest of the accepted set of labels.
    pub labels: Option<Digest>,
}
