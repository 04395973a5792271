//! The classification of one check of one case.

use std::fmt;

use serde::{Deserialize, Serialize};

/// The classification of one check of one case. Kinds are ordered as reports list them, losses first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// The pass rate decreased to zero.
    Regressed,
    /// The pass rate decreased.
    LessReliable,
    /// The score is worse by the score drop or more.
    ScoreRegression,
    /// The set of labels changed, or the fraction of the attempts that have one moved by half or more.
    LabelChanged,
    /// Nothing is graded now, where something was or should have been.
    Unassessed,
    /// Fewer attempts are graded, or a larger fraction is not.
    LessCovered,
    /// The case or its grader was edited, so nothing is compared.
    Modified,
    /// It is only in the baseline.
    Removed,
    /// A change that is shown but is neither a loss nor a gain.
    Noted,
    /// Nothing was graded in the baseline and something is now. This is not a gain.
    NewlyAssessed,
    /// The pass rate increased.
    Improved,
    /// The score is better by the score drop or more.
    ScoreImprovement,
    /// It is only in the current run.
    Added,
    /// None of the above.
    Unchanged,
}

impl Kind {
    /// Every kind, in order.
    pub const ALL: &[Self] = &[
        Self::Regressed,
        Self::LessReliable,
        Self::ScoreRegression,
        Self::LabelChanged,
        Self::Unassessed,
        Self::LessCovered,
        Self::Modified,
        Self::Removed,
        Self::Noted,
        Self::NewlyAssessed,
        Self::Improved,
        Self::ScoreImprovement,
        Self::Added,
        Self::Unchanged,
    ];

    /// Whether it blocks unless it is waived.
    pub fn is_loss(self) -> bool {
        self <= Self::Removed
    }

    /// Whether it is a decrease in a result, as opposed to missing or non-comparable evidence.
    pub fn is_decrease(self) -> bool {
        self <= Self::ScoreRegression
    }

    /// Whether it is an improvement.
    pub fn is_gain(self) -> bool {
        matches!(self, Self::Improved | Self::ScoreImprovement)
    }

    /// The name in snake case, as a policy file spells it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Regressed => "regressed",
            Self::LessReliable => "less_reliable",
            Self::ScoreRegression => "score_regression",
            Self::LabelChanged => "label_changed",
            Self::Unassessed => "unassessed",
            Self::LessCovered => "less_covered",
            Self::Modified => "modified",
            Self::Removed => "removed",
            Self::Noted => "noted",
            Self::NewlyAssessed => "newly_assessed",
            Self::Improved => "improved",
            Self::ScoreImprovement => "score_improvement",
            Self::Added => "added",
            Self::Unchanged => "unchanged",
        }
    }

    /// Returns the name as it is written in a sentence, with spaces.
    pub fn as_words(self) -> &'static str {
        match self {
            Self::Regressed => "regressed",
            Self::LessReliable => "less reliable",
            Self::ScoreRegression => "score regression",
            Self::LabelChanged => "label changed",
            Self::Unassessed => "unassessed",
            Self::LessCovered => "less covered",
            Self::Modified => "modified",
            Self::Removed => "removed",
            Self::Noted => "noted",
            Self::NewlyAssessed => "newly assessed",
            Self::Improved => "improved",
            Self::ScoreImprovement => "score improvement",
            Self::Added => "added",
            Self::Unchanged => "unchanged",
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.pad(self.as_words())
    }
}
