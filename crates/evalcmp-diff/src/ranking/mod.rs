//! Ranks several systems on the cases that all of them share.
//!
//! The stages are: find the systems, align their cases, align the checks of each case, choose the metric,
//! compute a value for each case and system, and test each pair of systems.

mod options;
mod report;

mod cases;
mod omissions;
mod trial_counts;

mod checks;
mod tallies;

mod metric;
mod values;

mod disagreements;
mod standings;
mod usage;

mod rank;

pub use self::options::{OmissionCause, RankError, RankMetric, RankOptions};
pub use self::rank::rank;
pub use self::report::{
    CaseAnswer, Disagreement, Omission, PairComparison, RankWarning, RankedSystem, Ranking,
    SliceRanking, Standing, UsageMean,
};
