//! The files that a command writes beside its report: the validation of their paths, and CSV.

#[cfg(feature = "csv")]
mod changes_csv;
#[cfg(feature = "html")]
mod page_path;
mod plan;

#[cfg(feature = "csv")]
pub use changes_csv::{CHANGE_COLUMNS, build_change_row, write_changes_csv};
#[cfg(feature = "html")]
pub use page_path::{resolve_history_page_path, resolve_ranking_page_path};
pub use plan::OutputPlan;
