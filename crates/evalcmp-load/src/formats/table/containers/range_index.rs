//! A named index of evenly spaced integers, which pandas stores in the metadata of a Parquet file and not as a column.

use parquet::file::metadata::FileMetaData;
use serde::Deserialize;
use serde_json::Value;

use crate::formats::table::cells::Cell;

#[derive(Deserialize)]
pub(super) struct RangeIndex {
    pub(super) name: String,
    start: i64,
    stop: i64,
    step: i64,
}

impl RangeIndex {
    /// Returns the index, unless another program has since changed the number of rows.
    pub(super) fn from_metadata(metadata: &FileMetaData) -> Option<Self> {
        let entry = metadata
            .key_value_metadata()?
            .iter()
            .find(|entry| entry.key == "pandas")?;
        let description: Value = serde_json::from_str(entry.value.as_ref()?).ok()?;
        let index = Self::deserialize(description["index_columns"].get(0)?).ok()?;
        let span = index.stop.checked_sub(index.start)?.unsigned_abs();
        let row_count = (index.step != 0).then(|| span.div_ceil(index.step.unsigned_abs()))?;
        (i64::try_from(row_count) == Ok(metadata.num_rows())).then_some(index)
    }

    pub(super) fn get_cell(&self, row_index: usize) -> Cell<'static> {
        Cell::Integer(
            self.start
                .saturating_add(self.step.saturating_mul(row_index as i64)),
        )
    }
}
