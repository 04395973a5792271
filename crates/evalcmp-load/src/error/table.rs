//! The conditions under which a table is refused.

use std::fmt;

use evalcmp_model::{TableMapping, text};

/// A message lists at most this many columns.
const MAX_LISTED_COLUMNS: usize = 50;

/// Why a table cannot be read.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum TableError {
    /// Neither a preset nor the mapping names the case and the checks.
    #[error("{0}")]
    UnknownColumns(Box<UnknownTable>),
    /// The mapping names a column that the table lacks.
    #[error(
        "`{setting}` names {}, but the table has only the columns {}",
        text::quote_text(.column),
        join_columns(.available_columns.iter().map(|name| text::quote_text(name)))
    )]
    MissingColumn {
        /// The key of the setting, such as `check-column`.
        setting: &'static str,
        /// The name that the setting gives.
        column: String,
        /// The names in the header.
        available_columns: Vec<String>,
    },
    /// Several columns have the name of a column that is read.
    #[error("the table has more than one column named {}", text::quote_text(.column))]
    DuplicateColumn {
        /// That name.
        column: String,
    },
    /// The mapping mixes the wide and the long layout, or has half of the long one.
    #[error("`metric-column` and `value-column` require each other, and exclude `check-column`")]
    InvalidLayout,
    /// The table has no row below its header.
    #[error("the table has no rows")]
    NoRows,
    /// The table has more columns than a spreadsheet can have.
    #[error("the table exceeds the limit of 16,384 columns")]
    TooManyColumns,
    /// A row of a text file has more or fewer fields than the header.
    #[error("the row has {}, but the header has {expected}", text::format_count(*.actual, "field"))]
    FieldCount {
        /// The number of fields in the header.
        expected: usize,
        /// The number of fields in the row.
        actual: usize,
    },
    /// A quoted field of a text file runs to the end of the file.
    #[error("a quoted field of this row is never closed")]
    UnclosedQuote,
    /// A row has values, but none in the column that names its case or its check.
    #[error("the row has values, but its {part} is empty")]
    UnnamedRow {
        /// `case` or `metric`.
        part: &'static str,
    },
    /// A cell of an exported run was edited to a value that `export` never writes.
    #[error("the value in the column `{column}` is invalid")]
    InvalidExportCell {
        /// The name of the column.
        column: &'static str,
    },
    /// A text file is not UTF-8, and has neither a byte-order mark nor an `encoding`.
    #[error("the text is not UTF-8")]
    InvalidText,
    /// The `encoding` setting is no label of the WHATWG Encoding Standard.
    #[error("{} is not the name of an encoding", text::quote_text(.label))]
    UnknownEncoding {
        /// The value of the setting.
        label: String,
    },
    /// A Parquet file or a workbook cannot be parsed.
    #[error("the {container} file cannot be read ({})", text::quote_text(.message))]
    InvalidContainer {
        /// `Parquet` or `xlsx`.
        container: &'static str,
        /// The message of the parser.
        message: String,
    },
    /// This build lacks the Cargo feature of the container.
    #[error("reading this table requires the Cargo feature `{feature}`")]
    MissingFeature {
        /// The name of the feature.
        feature: &'static str,
    },
}

impl TableError {
    pub(super) fn get_help(&self) -> &'static str {
        match self {
            Self::UnknownColumns(_) => UnknownTable::HELP,
            Self::MissingColumn { .. } => "Correct the setting, or the header of the table.",
            Self::DuplicateColumn { .. } => "Rename or remove one of them.",
            Self::InvalidLayout => "Set the columns of one layout.",
            Self::NoRows => "Check that the evaluation ran to completion.",
            Self::TooManyColumns => "Write one row for each attempt or for each check.",
            Self::FieldCount { .. } | Self::UnclosedQuote => {
                "Quote each field that holds a delimiter, a quote or a line break, and check that the file is not truncated."
            }
            Self::UnnamedRow { .. } => "Fill in the cell, or remove the row if it holds totals.",
            Self::InvalidExportCell { .. } => "Export the run again.",
            Self::InvalidText => "Save the file as UTF-8, or name its encoding in `encoding`.",
            Self::UnknownEncoding { .. } => {
                "Set `encoding` to a name such as `windows-1252` or `shift_jis`."
            }
            Self::InvalidContainer { .. } => "Save or download the file again.",
            Self::MissingFeature { .. } => "Enable the feature.",
        }
    }
}

/// A table whose columns are those of no known producer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct UnknownTable {
    /// The columns, in the order of the table.
    pub columns: Vec<ColumnSummary>,
    /// A mapping that is guessed from the names and the types, for the user to confirm.
    pub suggested_mapping: Option<TableMapping>,
}

impl UnknownTable {
    pub(super) const HELP: &'static str =
        "Set `case-column`, and either `check-column` or both `metric-column` and `value-column`.";
}

impl fmt::Display for UnknownTable {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let columns = self.columns.iter().map(|column| {
            let type_name = match column.column_type {
                ColumnType::Verdict => "verdict",
                ColumnType::Number => "number",
                ColumnType::Integer => "integer",
                ColumnType::Text => "text",
                ColumnType::Empty => "empty",
            };
            format!("{} ({type_name})", text::quote_text(&column.name))
        });
        write!(
            formatter,
            "the case and the checks of this table are not known; its columns are {}",
            join_columns(columns)
        )
    }
}

/// The name and the type of a column.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ColumnSummary {
    /// The name in the header.
    pub name: String,
    /// The type of most of its first values.
    pub column_type: ColumnType,
}

/// The type of the values in a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ColumnType {
    /// Booleans, or words such as `pass` and `no`.
    Verdict,
    /// Numbers with a fraction.
    Number,
    /// Whole numbers.
    Integer,
    /// Any other values.
    Text,
    /// No values.
    Empty,
}

fn join_columns(columns: impl ExactSizeIterator<Item = String>) -> String {
    let omitted_count = columns.len().saturating_sub(MAX_LISTED_COLUMNS);
    let list = Vec::from_iter(columns.take(MAX_LISTED_COLUMNS)).join(", ");
    if omitted_count == 0 {
        list
    } else {
        format!("{list} and {omitted_count} more")
    }
}
