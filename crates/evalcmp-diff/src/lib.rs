//! Compares two runs under a [`Policy`] and returns a [`Diff`]. This crate does no I/O, knows no input
//! format, and returns findings as data for the render crate to put into words.
//!
//! Most programs use it through the `evalcmp` crate.

// Each group of modules imports only from its own group and the groups above it.
mod digest_builder;
mod kind;
mod labels;
mod leak_scan;
mod stats;

mod diagnostics;
mod error;
mod manifest;
mod run_identity;
mod tags;

mod attempt_counts;
mod error_majority;
mod policy;

mod case_tags;
mod compatibility;
mod pairing;
mod parallel;
mod preparation;
mod selection;
mod systems;

mod binding;
mod case_results;
mod change;
mod classification;
mod classify;
mod pool;
mod representative;
mod severity;

mod change_builder;
mod diagnostic_collector;
pub mod noise;
pub mod summary;
mod waivers;

mod second_stage;

pub mod gates;

mod accept;
mod compare;
mod diff;
pub mod history;
pub mod overview;
pub mod ranking;

pub use accept::AcceptanceRequest;
pub use attempt_counts::AttemptCounts;
pub use change::{Change, ChangeSide, Excerpt};
pub use classify::{Edit, Loss, Waiver};
pub use compare::{Extras, compare, compare_with};
pub use diagnostics::{
    AcceptedSubject, ChangeNote, CheckRef, ComparisonWarning, Examples, FailureReason,
    GeneralizationFailure, LevelBreach, NotedCause, PairingNote,
};
pub use diff::Diff;
pub use error::{
    CompareError, ManifestEntryError, NothingGradedCause, PoolError, RerunError, SettingRequirement,
};
pub use error_majority::{ErrorMajority, find_error_majority};
pub use kind::Kind;
pub use labels::LabelShift;
pub use policy::{
    Acceptance, AcceptanceSet, AcceptedLevel, BasePolicy, CheckRule, CostMetric, EditScope,
    FloorMeasure, Gate, NameScope, Pattern, PendingPolicyChange, Policy, RenameRule,
    SliceAcceptance,
};
pub use second_stage::{SecondStage, SecondStageOutcome, Shortfall};
pub use summary::{KindCounts, RunSummary};
pub use tags::{SliceDimension, SliceId, TagFilter};
