//! The settings that determine how runs are judged.

mod acceptance;
mod base_policy;
mod check_rules;
mod grading;
mod pattern_set;
mod rename_rule;
mod renaming;
mod settings;
mod slice_acceptance;
mod validation;

pub use self::acceptance::Acceptance;
pub use self::base_policy::{BasePolicy, PendingPolicyChange};
pub(crate) use self::check_rules::{CheckRules, ScoreDrop, get_gain_sign};
pub use self::pattern_set::Pattern;
pub(crate) use self::pattern_set::PatternMatches;
pub use self::rename_rule::{NameScope, RenameRule};
pub use self::settings::{CheckRule, CostMetric, EditScope, FloorMeasure, Gate, Policy};
pub use self::slice_acceptance::{AcceptanceSet, AcceptedLevel, SliceAcceptance};
