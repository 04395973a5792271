//! Determines the kind and the losses of each paired check.

mod batch;
mod classified_check;
mod classifier;
mod edits;
mod error_conversion;
mod loss;

pub(crate) use self::batch::ClassifiedBatch;
pub(crate) use self::classified_check::ClassifiedCheck;
pub(crate) use self::classifier::Classifier;
pub use self::edits::Edit;
pub(crate) use self::edits::{CheckIdentity, compare_identities};
pub(crate) use self::loss::find_decisive_kind;
pub use self::loss::{Loss, Waiver};
