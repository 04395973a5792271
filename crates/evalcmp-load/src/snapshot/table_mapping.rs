//! The stored form of a table's mapping.

use evalcmp_model::TableMapping;
use serde::{Deserialize, Serialize};
use serde_with::apply;

/// A [`TableMapping`] as snapshots and report directories store it. Its keys never change.
#[apply(
    Vec => #[serde(skip_serializing_if = "Vec::is_empty")],
    Option => #[serde(skip_serializing_if = "Option::is_none")],
)]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredTableMapping {
    case: Vec<String>,
    check: Vec<String>,
    metric: Option<String>,
    value: Option<String>,
    input: Vec<String>,
    expected: Vec<String>,
    output: Option<String>,
    group: Option<String>,
    tag: Vec<String>,
    attempt: Option<String>,
    error: Option<String>,
    encoding: Option<String>,
}

impl From<TableMapping> for StoredTableMapping {
    fn from(mapping: TableMapping) -> Self {
        Self {
            case: mapping.case_columns,
            check: mapping.check_columns,
            metric: mapping.metric_column,
            value: mapping.value_column,
            input: mapping.input_columns,
            expected: mapping.expected_columns,
            output: mapping.output_column,
            group: mapping.group_column,
            tag: mapping.tag_columns,
            attempt: mapping.attempt_column,
            error: mapping.error_column,
            encoding: mapping.encoding,
        }
    }
}

impl From<StoredTableMapping> for TableMapping {
    fn from(stored: StoredTableMapping) -> Self {
        Self {
            case_columns: stored.case,
            check_columns: stored.check,
            metric_column: stored.metric,
            value_column: stored.value,
            input_columns: stored.input,
            expected_columns: stored.expected,
            output_column: stored.output,
            group_column: stored.group,
            tag_columns: stored.tag,
            attempt_column: stored.attempt,
            error_column: stored.error,
            encoding: stored.encoding,
        }
    }
}
