//! The statistical tests of the noise-aware gate. `docs/statistics.md` describes the method.
//!
//! [`GateEvidence`] accumulates the columns of each case. [`decide_gate`] tests them,
//! [`attribute_losses`] explains the result, and [`estimate_power`] states what could be detected.

mod attribution;
mod case_test;
mod column;
mod decision;
mod drift;
mod evidence;
mod null_distribution;
mod power;
mod slice_test;
mod tail;
#[cfg(test)]
mod tests;

pub(crate) use self::attribution::{Attribution, SliceResult, attribute_losses};
pub(crate) use self::column::{Column, Observation, ScoreScale, Slot};
pub use self::decision::{GateDecision, TestResult};
pub(crate) use self::decision::{decide_confirmation, decide_gate};
pub(crate) use self::evidence::{GateEvidence, NamedColumn};
pub use self::power::PowerEstimate;
pub(crate) use self::power::{compute_confirmation_attempts, estimate_power};
