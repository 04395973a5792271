//! The second stage of the noise-aware gate: tests fresh attempts of the cases that the first left undecided.

mod evaluation;
mod report;
mod reruns;

pub(crate) use self::evaluation::{FirstStage, block_confirmed_changes, evaluate_reruns};
pub use self::report::{SecondStage, SecondStageOutcome, Shortfall};
pub(crate) use self::reruns::prepare_reruns;
