//! Consecutive rows that one thread decodes.

use std::ops::Range;
use std::sync::Arc;

use super::cell::Cell;
use crate::error::LoadError;

/// The number of rows after which a reader starts a new batch.
pub(crate) const MAX_BATCH_ROWS: usize = 2048;

/// Returns the size of the next batch for a reader that copies text. The first batch is the sample from which
/// column types are inferred, and the others fit the CPU cache.
pub(crate) fn get_batch_row_limit(is_first_batch: bool) -> usize {
    if is_first_batch {
        MAX_BATCH_ROWS
    } else {
        MAX_BATCH_ROWS / 4
    }
}

/// Random access to the cells of a table. Only the columns that the mapping uses are requested.
pub trait TableRows: Send + Sync {
    /// The number of rows.
    fn row_count(&self) -> usize;

    /// Returns the cell at `row_index` and `column_index`, which both start at 0.
    fn get_cell(&self, row_index: usize, column_index: usize) -> Cell<'_>;
}

/// The missing cells of a short row are null.
impl TableRows for Vec<Vec<Cell<'_>>> {
    fn row_count(&self) -> usize {
        self.len()
    }

    fn get_cell(&self, row_index: usize, column_index: usize) -> Cell<'_> {
        self[row_index]
            .get(column_index)
            .map_or_default(Cell::as_borrowed)
    }
}

/// A range of rows, with their positions in the input.
pub(crate) struct RowBatch {
    pub(crate) rows: Arc<dyn TableRows>,
    pub(crate) range: Range<usize>,
    pub(crate) numbers: RowNumbers,
}

/// The position of each row index in the input, counted from 1.
pub(crate) enum RowNumbers {
    /// The line on which each row starts.
    Lines(Vec<usize>),
    /// The number of each row.
    Rows(Vec<usize>),
    /// The rows are consecutive, and this many precede index 0.
    Offset(usize),
}

impl RowBatch {
    pub(crate) fn new(rows: impl TableRows + 'static, numbers: RowNumbers) -> Self {
        Self {
            range: 0..rows.row_count(),
            rows: Arc::new(rows),
            numbers,
        }
    }

    pub(crate) fn get_row(&self, index: usize) -> Row<'_> {
        Row {
            rows: &*self.rows,
            index,
        }
    }

    /// Adds the position of the row at `index` to `error`.
    pub(crate) fn locate_error(&self, index: usize, error: impl Into<LoadError>) -> LoadError {
        let error = error.into();
        match &self.numbers {
            RowNumbers::Lines(lines) => error.with_position(lines[index], None),
            RowNumbers::Rows(rows) => error.with_row(rows[index]),
            RowNumbers::Offset(row_count) => error.with_row(row_count + index + 1),
        }
    }
}

/// One row of a batch.
#[derive(Clone, Copy)]
pub(crate) struct Row<'a> {
    rows: &'a dyn TableRows,
    index: usize,
}

impl<'a> Row<'a> {
    /// Returns the cell in `column`. An absent column is null.
    pub(crate) fn get_cell(self, column: impl Into<Option<usize>>) -> Cell<'a> {
        column
            .into()
            .map_or_default(|column| self.rows.get_cell(self.index, column))
    }
}
