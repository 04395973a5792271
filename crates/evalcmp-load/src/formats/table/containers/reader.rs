//! The interface that each container implements.

use crate::error::{LoadErrorCause, Result};
use crate::formats::table::cells::{Cell, MAX_BATCH_ROWS, RowBatch, RowNumbers};

/// The number of columns of a worksheet.
pub(crate) const MAX_COLUMNS: usize = 16_384;
/// A batch ends with the row that brings it to this size.
pub(super) const MAX_BATCH_BYTES: usize = 1 << 20;

pub(crate) type VisitBatch<'a> = dyn FnMut(RowBatch) -> Result<()> + 'a;

/// Reads the rows below the header of one table.
pub(crate) trait TableReader {
    fn column_names(&self) -> &[String];

    /// Whether a comma in a number is always a decimal comma.
    fn uses_decimal_comma(&self) -> bool {
        false
    }

    /// Calls `visit` with each batch from the first row on. Columns outside `columns`, which is sorted, may be null.
    fn read_batches(&mut self, columns: &[usize], visit: &mut VisitBatch) -> Result<()>;

    /// Returns the first batch with all of its columns, or `None` if the table has no rows.
    fn read_sample(&mut self) -> Result<Option<RowBatch>> {
        let columns = Vec::from_iter(0..self.column_names().len());
        let mut sample = None;
        let result = self.read_batches(&columns, &mut |batch| {
            sample = Some(batch);
            // Only an error stops a reader. This one is discarded below.
            Err(LoadErrorCause::Truncated.into())
        });
        if sample.is_none() {
            result?;
        }
        Ok(sample)
    }
}

/// Groups rows of owned cells into batches.
pub(super) struct RowCollector<'a, 'v> {
    rows: Vec<Vec<Cell<'static>>>,
    row_numbers: Vec<usize>,
    byte_count: usize,
    visit: &'a mut VisitBatch<'v>,
}

impl<'a, 'v> RowCollector<'a, 'v> {
    pub(super) fn new(visit: &'a mut VisitBatch<'v>) -> Self {
        Self {
            rows: Vec::new(),
            row_numbers: Vec::new(),
            byte_count: 0,
            visit,
        }
    }

    /// Adds `row`, which took `input_byte_count` bytes in the input.
    pub(super) fn push_row(
        &mut self,
        row: Vec<Cell<'static>>,
        row_number: usize,
        input_byte_count: usize,
    ) -> Result<()> {
        self.byte_count += input_byte_count + size_of_val(&row[..]);
        self.rows.push(row);
        self.row_numbers.push(row_number);
        if self.rows.len() >= MAX_BATCH_ROWS || self.byte_count >= 4 * MAX_BATCH_BYTES {
            self.flush_rows()?;
        }
        Ok(())
    }

    pub(super) fn flush_rows(&mut self) -> Result<()> {
        if self.rows.is_empty() {
            return Ok(());
        }
        self.byte_count = 0;
        let numbers = RowNumbers::Rows(std::mem::take(&mut self.row_numbers));
        (self.visit)(RowBatch::new(std::mem::take(&mut self.rows), numbers))
    }
}
