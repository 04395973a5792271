//! The noise-aware gate, and the attribution of losses to checks and slices. `docs/statistics.md` has the method.

mod analysis;
mod sample;
mod statistics;
#[cfg(test)]
mod tests;
mod waiving;

pub(crate) use self::analysis::analyze_losses;
pub(crate) use self::sample::{IndexedCheck, Sample};
pub use self::statistics::{BroadDrop, Confirmation, RerunCase, Statistics, Verdict};
pub use crate::diagnostics::NamedCheck;
pub use crate::stats::gate::{GateDecision, PowerEstimate, TestResult};
