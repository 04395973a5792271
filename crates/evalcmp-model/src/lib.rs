//! The data model of an evaluation run, independent of the tool that recorded it.
//!
//! - A [`Run`] has cases, and a [`Case`] is one question put to the system under test.
//! - A [`Trial`] is one execution of a case. It has an output and a resource usage.
//! - A [`Check`] is one property of a case that is graded on each trial.
//! - An [`Attempt`] is the result of one check on one trial. Attempts of one check that share a
//!   trial index are retries.
//! - An attempt is *graded* if it has a verdict, a score or a label, and *judged* if it has a
//!   verdict.
//! - A [`Lapse`] is an error or a skip that left a trial, or one grader on it, without a result.
//!
//! Loaders and harnesses construct runs with [`RunBuilder`]. Most programs use these types through
//! the `evalcmp` crate.

mod attempt;
mod binary_scores;
mod builder;
mod case;
mod check;
mod digest;
mod fingerprint;
mod grading;
mod group;
mod merge;
mod number;
mod outcome;
mod paired;
mod provenance;
mod renaming;
mod repeats;
mod run;
mod run_info;
mod shared_edits;
mod table_mapping;
mod tags;
pub mod text;
mod text_visitor;
mod trial;
mod trial_digest;
mod v1_view;

pub use attempt::{Attempt, VerdictSource};
pub use binary_scores::VerdictChecks;
pub use builder::{CaseBuilder, CaseId, CaseKey, RunBuilder, RunSize};
pub use case::{Case, CaseText, Lapse, NamedText};
pub use check::{Check, CheckSpec, Direction, Role};
pub use digest::{Digest, Sha256};
pub use fingerprint::{
    Fingerprint, FingerprintIdentity, FingerprintMatch, FingerprintPart, PartScope,
};
pub use grading::Grading;
pub use group::{Axis, Group, GroupId};
pub use merge::{MergeError, MergedRun};
pub use number::FiniteF64;
pub use outcome::Outcome;
pub use paired::{Paired, RunSide};
pub use provenance::{Provenance, Source};
pub use run::Run;
pub use run_info::{CaseFilterSyntax, Headline, RunInfo};
pub use table_mapping::TableMapping;
pub use tags::Tag;
pub use text_visitor::TextKind;
pub use trial::{Metric, Trial};
