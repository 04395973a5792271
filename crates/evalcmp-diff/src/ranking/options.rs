//! What to rank by, and the errors that prevent a ranking.

use evalcmp_model::text::{quote_list, quote_text};

use crate::error::CompareError;

/// The choices of a ranking that a [`Policy`](crate::Policy) does not hold.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RankOptions {
    /// The names or globs of the checks to rank by. If it is empty, every gating check is used.
    pub checks: Vec<String>,
    /// `None` ranks by score if no check has a verdict of its own or a chosen threshold, and else by pass rate.
    pub metric: Option<RankMetric>,
}

/// The figure by which systems are ranked. It is averaged within each check, then each case, then over cases.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RankMetric {
    /// The fraction of attempts that passed.
    PassRate,
    /// The mean score.
    MeanScore,
}

/// Why there is no ranking.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RankError {
    /// The policy is invalid.
    #[error(transparent)]
    Policy(#[from] CompareError),
    /// Two runs differ in their format or their pass threshold.
    #[error(
        "cannot rank {} with {}: {source}",
        quote_text(first_run),
        quote_text(other_run)
    )]
    IncompatibleRuns {
        /// The name of the run that `source` calls the baseline.
        first_run: String,
        /// The name of the run that `source` calls current.
        other_run: String,
        /// The difference.
        source: Box<CompareError>,
    },
    /// The runs hold fewer than two systems.
    #[error(
        "a ranking needs at least 2 systems, but the inputs hold {}",
        name.as_deref().map_or_else(|| "none".to_owned(), |name| format!("only {}", quote_text(name)))
    )]
    TooFewSystems {
        /// The name of the only system, if there is one.
        name: Option<String>,
    },
    /// The runs hold so many systems that testing every pair would take too long.
    #[error("the inputs hold {system_count} systems, but a ranking is limited to {limit}")]
    TooManySystems {
        /// The number of systems.
        system_count: usize,
        /// The limit that was exceeded.
        limit: usize,
    },
    /// A pattern of [`RankOptions::checks`] matches no check.
    #[error(
        "no check matches {}; the checks are {}",
        quote_text(pattern),
        quote_list(check_names)
    )]
    UnknownCheck {
        /// The pattern.
        pattern: String,
        /// The names of the checks of all runs.
        check_names: Vec<String>,
    },
    /// No check of any case can be ranked.
    #[error(
        "the systems {} share no check that can be ranked: {}",
        quote_list(system_names),
        cause.describe()
    )]
    NothingShared {
        /// The names of the systems.
        system_names: Vec<String>,
        /// The cause of the most omissions.
        cause: OmissionCause,
    },
    /// A mean would combine a score that should rise with one that should fall.
    #[error(
        "cannot average the scores of {} (higher is better) and {} (lower is better)",
        quote_text(higher_check),
        quote_text(lower_check)
    )]
    MixedDirections {
        /// A check on which higher is better.
        higher_check: String,
        /// A check on which lower is better.
        lower_check: String,
    },
}

/// Why a case or a check is not ranked.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum OmissionCause {
    /// Some systems do not have it.
    Absent,
    /// Its fingerprint, direction or role differs between systems.
    Modified,
    /// No system has a verdict for it, or a score if the ranking is by score.
    Ungraded,
    /// It is advisory, and no pattern of [`RankOptions::checks`] selects it.
    Advisory,
    /// The policy's `only`, `exclude` or `where` removes it.
    Excluded,
}

impl OmissionCause {
    fn describe(self) -> &'static str {
        match self {
            Self::Absent => "cases or checks are absent from some systems",
            Self::Modified => "the questions or the graders differ",
            Self::Ungraded => "no attempt has a result for the metric",
            Self::Advisory => "the checks are advisory",
            Self::Excluded => "the cases are excluded",
        }
    }
}
