//! The kind of a change.

use serde::Serialize;

/// What happened to one check of one case. Kinds are ordered as reports list them, losses first.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(super) enum Kind {
    /// The pass rate decreased to zero.
    Regressed,
    /// The pass rate decreased.
    LessReliable,
    /// The score is worse by the score drop or more.
    ScoreRegression,
    /// The set of labels changed.
    LabelChanged,
    /// Nothing is graded now, where something was or should have been.
    Unassessed,
    /// Fewer attempts are graded, or a larger fraction is ungraded.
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

impl From<evalcmp_diff::Kind> for Kind {
    fn from(kind: evalcmp_diff::Kind) -> Self {
        match kind {
            evalcmp_diff::Kind::Regressed => Self::Regressed,
            evalcmp_diff::Kind::LessReliable => Self::LessReliable,
            evalcmp_diff::Kind::ScoreRegression => Self::ScoreRegression,
            evalcmp_diff::Kind::LabelChanged => Self::LabelChanged,
            evalcmp_diff::Kind::Unassessed => Self::Unassessed,
            evalcmp_diff::Kind::LessCovered => Self::LessCovered,
            evalcmp_diff::Kind::Modified => Self::Modified,
            evalcmp_diff::Kind::Removed => Self::Removed,
            evalcmp_diff::Kind::Noted => Self::Noted,
            evalcmp_diff::Kind::NewlyAssessed => Self::NewlyAssessed,
            evalcmp_diff::Kind::Improved => Self::Improved,
            evalcmp_diff::Kind::ScoreImprovement => Self::ScoreImprovement,
            evalcmp_diff::Kind::Added => Self::Added,
            evalcmp_diff::Kind::Unchanged => Self::Unchanged,
        }
    }
}
