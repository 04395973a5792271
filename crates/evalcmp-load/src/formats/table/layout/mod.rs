//! Assigns the columns of a table to the parts of a run.

mod azure;
mod column_types;
mod header;
mod own_columns;
mod plan;
mod presets;
mod record_columns;
mod resolve;
mod suggestion;

pub(super) use header::{Header, NamedColumn, normalize_name};
pub(super) use own_columns::{SOURCE_FORMAT_COLUMN, is_export};
pub(super) use plan::{CheckColumns, Layout, TablePlan};
pub(super) use record_columns::{ExportColumns, RecordColumns};
pub(super) use resolve::{rate_header, resolve_plan};
pub(super) use suggestion::describe_unknown_table;
