//! A reviewed decrease of a whole slice.

use evalcmp_model::Digest;

use super::acceptance::Acceptance;

/// A reviewed decrease of the cases that match tag conditions. It waives their decreases while they keep its levels,
/// and stops applying when one of them is edited or the baseline is replaced.
#[derive(Clone, Debug, PartialEq)]
pub struct SliceAcceptance {
    /// The conditions of a [`TagFilter`](crate::TagFilter). With none, the slice is the whole suite.
    pub tag_conditions: Vec<String>,
    /// Why the decrease is intended.
    pub reason: String,
    /// The digest of the names of the cases and checks that the levels cover.
    pub fingerprint: Digest,
    /// Identifies the baseline run and its results for those checks.
    pub baseline: Digest,
    /// The accepted results. A check belongs to the first level that matches it, and is not waived if none does.
    pub levels: Vec<AcceptedLevel>,
}

/// The accepted result of some checks, pooled over the cases of a slice.
#[derive(Clone, Debug, PartialEq)]
pub struct AcceptedLevel {
    /// The name of a check, or a glob.
    pub check: String,
    /// The number of passes.
    pub pass_count: u32,
    /// The number of attempts with a verdict.
    pub verdict_count: u32,
    /// The mean score, unless the scores only restate the verdicts.
    pub score: Option<f64>,
    /// The number of scores in that mean.
    pub score_count: u32,
}

/// Acceptances of both types.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct AcceptanceSet {
    /// The entries for single checks.
    pub changes: Vec<Acceptance>,
    /// The entries for slices.
    pub slices: Vec<SliceAcceptance>,
}

impl From<Vec<Acceptance>> for AcceptanceSet {
    fn from(changes: Vec<Acceptance>) -> Self {
        Self {
            changes,
            slices: Vec::new(),
        }
    }
}
