//! The results of the release gates.

mod attributes;
mod cost;
mod generalization;
mod leakage;
mod manifest;
mod requirements;
mod suites;

pub(super) use self::attributes::CaseAttributes;
pub(super) use self::cost::CostGate;
pub(super) use self::generalization::Generalization;
pub(super) use self::leakage::Leakage;
pub(super) use self::manifest::Attributes;
pub(super) use self::requirements::{Floor, Improvement};
pub(super) use self::suites::Suites;
