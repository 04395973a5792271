//! The origin of a policy that was read from a Git revision.

/// The Git revision that a policy was read from, in place of the working tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BasePolicy {
    /// The commit hash of the revision.
    pub commit: String,
    /// The settings that differ in the working tree, and so apply only after a merge.
    pub pending_changes: Vec<PendingPolicyChange>,
}

/// A setting that differs between the base revision and the working tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PendingPolicyChange {
    /// The key in the policy file.
    pub setting: String,
    /// The value in the base revision, or `None` if it is not set there.
    pub base_value: Option<String>,
    /// The value in the working tree, or `None` if it is not set there.
    pub proposed_value: Option<String>,
}
