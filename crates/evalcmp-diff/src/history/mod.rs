//! Follows the suite, each slice and each check across successive runs, to find what changed and when.

mod builder;
mod case_history;
mod check_trends;
mod cohort;
mod filter;
mod point;
mod report;
mod run_summaries;
mod score_trends;
mod slices;
mod trend;
mod verdict_trends;

pub use self::builder::HistoryBuilder;
pub use self::filter::HistoryFilter;
pub use self::point::{MeanPoint, Point};
pub use self::report::{CheckHistory, History, HistoryRun, MeanHistory};
pub use self::trend::Trend;
