//! Selects the part of each run that a history includes.

use crate::policy::Pattern;

/// The part of each run that a history includes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct HistoryFilter {
    /// Includes only this task or suite.
    pub suite: Option<String>,
    /// Includes only the groups that ran on this model.
    pub model: Option<String>,
    /// Includes only the cases that match this pattern.
    pub case: Option<Pattern>,
}

impl HistoryFilter {
    /// Whether the filter includes `suite` when it ran on `model`.
    pub fn includes_suite(&self, suite: &str, model: Option<&str>) -> bool {
        self.suite.as_ref().is_none_or(|expected| expected == suite)
            && self
                .model
                .as_deref()
                .is_none_or(|expected| model == Some(expected))
    }
}
