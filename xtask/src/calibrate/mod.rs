//! A seeded simulation of stochastic systems, judged by the real engine.

mod effect;
mod history;
mod paired_test;
mod report;
mod scenario;
mod simulation;
mod suite;

pub use self::history::run_history_calibration;
pub use self::report::{CalibrateArgs, run_calibration};
