//! The cells of a table, and their interpretation independent of the container.

mod batch;
mod cell;
mod content;
mod literal;
mod scalar;

pub use batch::TableRows;
pub(super) use batch::{MAX_BATCH_ROWS, Row, RowBatch, RowNumbers, get_batch_row_limit};
pub use cell::Cell;
pub(super) use cell::FORMULA_ESCAPE;
pub(super) use content::{digest_cell, normalize_spacing, parse_structure, to_content};
pub(super) use scalar::{Scalar, is_error_message, parse_scalar};
