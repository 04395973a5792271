//! A table that the caller holds in memory, such as a data frame.

use std::sync::Arc;

use super::reader::{TableReader, VisitBatch};
use crate::error::Result;
use crate::formats::table::cells::{MAX_BATCH_ROWS, RowBatch, RowNumbers, TableRows};

pub(crate) struct MemoryReader<'a> {
    pub(crate) column_names: &'a [String],
    pub(crate) rows: Arc<dyn TableRows>,
}

impl TableReader for MemoryReader<'_> {
    fn column_names(&self) -> &[String] {
        self.column_names
    }

    fn read_batches(&mut self, _columns: &[usize], visit: &mut VisitBatch) -> Result<()> {
        let row_count = self.rows.row_count();
        for start in (0..row_count).step_by(MAX_BATCH_ROWS) {
            visit(RowBatch {
                rows: self.rows.clone(),
                range: start..row_count.min(start + MAX_BATCH_ROWS),
                numbers: RowNumbers::Offset(0),
            })?;
        }
        Ok(())
    }
}
