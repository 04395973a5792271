//! The options that control loading.

use std::sync::Arc;

use evalcmp_model::TableMapping;
use serde::{Deserialize, Serialize};

use crate::format::Format;
use crate::progress::Progress;

/// How to read an input.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct LoadOptions {
    /// Overrides format detection. Snapshots are always recognised.
    pub format: Option<Format>,
    /// The columns and the encoding of a table.
    pub table: TableMapping,
    /// How much text to keep.
    pub retention: TextRetention,
    /// Whether to count turns, tool calls, messages and retries, which requires reading transcripts.
    pub transcript_metrics: bool,
    /// Counters that another thread can poll.
    pub progress: Option<Arc<Progress>>,
}

/// How much of a run's text is kept. All of it is truncated, and credentials in it are redacted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum TextRetention {
    /// Names and outcomes only.
    Nothing,
    /// Also the start of each grader's reason and of each error message.
    #[default]
    Evidence,
    /// Also inputs, expected answers and outputs, for a report page or a leak scan.
    Text,
}

impl LoadOptions {
    /// Adds `byte_count` to the total of `progress`.
    pub(crate) fn expect_bytes(&self, byte_count: u64) {
        if let Some(progress) = &self.progress {
            progress.add_total_bytes(byte_count);
        }
    }

    /// Adds `byte_count` to the bytes read of `progress`.
    pub(crate) fn count_bytes(&self, byte_count: u64) {
        if let Some(progress) = &self.progress {
            progress.add_read_bytes(byte_count);
        }
    }
}
