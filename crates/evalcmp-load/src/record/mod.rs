//! A record: one attempt of one check, as a flat set of fields.
//!
//! `RecordFields` is parsed from the input, `RecordDecoder` fingerprints and truncates it, and
//! `RecordAppender` adds the result to a run.

mod appender;
mod boundary;
mod decode;
mod expected_answers;
mod field;
mod fields;
mod public;

pub(crate) use appender::{RecordAppender, merge_trial};
pub(crate) use boundary::Boundary;
pub use boundary::RunStart;
pub(crate) use decode::{DEFAULT_CHECK_NAME, DecodedRecord, RecordDecoder, decode_tags};
pub(crate) use expected_answers::ExpectedAnswers;
pub(crate) use fields::{AttemptIndex, BoxedFields, RecordFields};
pub use public::Record;
