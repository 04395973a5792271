//! Validates a column before the row API of the `parquet` crate reads it, since that panics on invalid data.

use parquet::basic::ConvertedType;
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::DataType;
use parquet::errors::{ParquetError, Result};
use parquet::file::reader::RowGroupReader;
use parquet::schema::types::ColumnDescriptor;

use crate::formats::table::cells::MAX_BATCH_ROWS;

/// Returns whether the row API can convert the top-level column at `root_index`. Fails if the column is corrupt.
pub(super) fn validate_column(row_group: &dyn RowGroupReader, root_index: usize) -> Result<bool> {
    let schema = row_group.metadata().schema_descr();
    for (leaf_index, leaf) in schema.columns().iter().enumerate() {
        if schema.get_column_root_idx(leaf_index) != root_index {
            continue;
        }
        if leaf.converted_type() == ConvertedType::INTERVAL {
            return Ok(false);
        }
        let row_count = match row_group.get_column_reader(leaf_index)? {
            ColumnReader::BoolColumnReader(reader) => count_valid_rows(reader, leaf),
            ColumnReader::Int32ColumnReader(reader) => count_valid_rows(reader, leaf),
            ColumnReader::Int64ColumnReader(reader) => count_valid_rows(reader, leaf),
            ColumnReader::Int96ColumnReader(reader) => count_valid_rows(reader, leaf),
            ColumnReader::FloatColumnReader(reader) => count_valid_rows(reader, leaf),
            ColumnReader::DoubleColumnReader(reader) => count_valid_rows(reader, leaf),
            ColumnReader::ByteArrayColumnReader(reader) => count_valid_rows(reader, leaf),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => count_valid_rows(reader, leaf),
        }?;
        if i64::try_from(row_count) != Ok(row_group.metadata().num_rows()) {
            return Err(ParquetError::General(format!(
                "the column {} is corrupt",
                leaf.path()
            )));
        }
    }
    Ok(true)
}

/// Counts the rows before the first batch with a level that the schema does not allow.
fn count_valid_rows<T: DataType>(
    mut reader: ColumnReaderImpl<T>,
    leaf: &ColumnDescriptor,
) -> Result<usize> {
    let mut total_row_count = 0;
    loop {
        let mut definition_levels = Vec::new();
        let mut repetition_levels = Vec::new();
        let (row_count, ..) = reader.read_records(
            MAX_BATCH_ROWS,
            Some(&mut definition_levels),
            Some(&mut repetition_levels),
            &mut Vec::new(),
        )?;
        if row_count == 0
            || definition_levels
                .iter()
                .any(|level| *level > leaf.max_def_level())
            || repetition_levels
                .iter()
                .any(|level| *level > leaf.max_rep_level())
        {
            return Ok(total_row_count);
        }
        total_row_count += row_count;
    }
}
