//! A result below the level that an acceptance records.

use super::examples::CheckRef;

/// A pass rate or a mean score that is worse than an acceptance allows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct LevelBreach {
    /// What was accepted.
    pub subject: AcceptedSubject,
    /// Whether the values are mean scores, as opposed to pass rates.
    pub is_score: bool,
    /// The accepted value.
    pub accepted: f64,
    /// The value in the current run.
    pub current: f64,
}

/// The results that an accepted level describes.
#[derive(Clone, Debug, PartialEq)]
pub enum AcceptedSubject {
    /// One check of one case.
    Check(CheckRef),
    /// All checks whose decreases are accepted one by one, pooled.
    AcceptedChecks,
    /// The checks of a slice that match a name or a glob.
    Slice {
        /// The conditions that select the cases. With none, the slice is the whole suite.
        tag_conditions: Vec<String>,
        /// The name or the glob.
        check: String,
    },
}
