//! The result of decoding one batch. Cases, rows and results are flat lists in input order.

use std::sync::Arc;

use compact_str::CompactString;
use evalcmp_model::{Attempt, Axis, CheckSpec, Digest, Fingerprint, Lapse, Tag, Trial};

use crate::error::Result;
use crate::formats::table::cells::RowBatch;
use crate::redact::TextSanitizer;

pub(super) struct DecodedBatch {
    /// The cells, from which the text of a new case is taken.
    pub(super) source: RowBatch,
    pub(super) cases: Vec<DecodedCase>,
    pub(super) rows: Vec<DecodedRow>,
    pub(super) results: Vec<DecodedResult>,
    pub(super) sanitizer: TextSanitizer,
    pub(super) unparsable_cell_count: usize,
    /// The error of the row after `rows`, if there is one.
    pub(super) status: Result<()>,
}

/// The case of one or more consecutive rows.
#[derive(Default)]
pub(super) struct DecodedCase {
    pub(super) group_name: CompactString,
    pub(super) name: CompactString,
    pub(super) fingerprint: Fingerprint,
    /// In the long layouts, the expected answer. It belongs to the case only if all its rows agree.
    pub(super) expected_digest: Option<Digest>,
    /// The columns that hold the expectations of an MLflow row.
    pub(super) expectation_columns: Vec<usize>,
    pub(super) tags: Vec<Tag>,
    pub(super) export: Option<Box<ExportedCase>>,
    /// The index of its first row in `DecodedBatch::source`.
    pub(super) first_row_index: usize,
    pub(super) row_count: usize,
}

/// What only an exported run states about a case and its run.
pub(super) struct ExportedCase {
    pub(super) source_format: String,
    pub(super) unfinished: Option<String>,
    pub(super) axes: Vec<Axis>,
    pub(super) check_set: Option<Digest>,
}

pub(super) struct DecodedRow {
    pub(super) attempt_key: AttemptKey,
    pub(super) trial: Option<Trial>,
    /// An error or a skip in place of results.
    pub(super) lapse: Option<Box<Lapse>>,
    pub(super) result_count: usize,
}

/// The value of the attempt column.
pub(super) enum AttemptKey {
    Absent,
    Index(u32),
    /// Any other value, such as the id of a repetition.
    Name(Box<str>),
}

pub(super) struct DecodedResult {
    pub(super) check: Arc<CheckSpec>,
    pub(super) attempt: Attempt,
}
