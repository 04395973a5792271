//! The gates. Each one returns a report, a reason for failure if it fails, and warnings.

mod attributes;
mod context;
mod cost;
mod declared_attributes;
mod evaluation;
mod evidence;
mod expected_changes;
mod floors;
mod generalization;
mod improvement;
mod leakage;
mod outcome;
mod overlap;
mod rounding;
mod split;
mod suites;

pub use self::attributes::{CaseAttributes, ImpactedChange, TriggerRates};
pub(crate) use self::context::GateContext;
pub use self::cost::CostGate;
pub use self::evaluation::Gates;
pub(crate) use self::evaluation::{GateInputs, evaluate_gates, validate_gate_inputs};
pub use self::expected_changes::{ExpectedChanges, FailToPass, PassToPass};
pub use self::floors::Floor;
pub use self::generalization::{Generalization, Partition, PartitionSide, SplitSummary};
pub use self::improvement::Improvement;
pub use self::leakage::{LeakHit, Leakage};
pub use self::split::{PartitionKind, Split};
pub use self::suites::{PassAtK, RegressionFailure, Suite, SuiteSide, Suites};
pub use crate::diagnostics::GeneralizationState;
pub use crate::leak_scan::{LeakMatch, LeakScan, ScannedFile, TextRole, UnscannedFile};
pub use crate::manifest::{
    Action, Attributes, ExpectedChange, Impact, Manifest, ManifestEntry, Origin, SuiteKind,
};
