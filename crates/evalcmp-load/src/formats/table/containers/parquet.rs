//! Parquet, read in column batches. Only the selected columns are decompressed.

use std::fs::File;
use std::ops::Range;
use std::sync::Arc;

use foldhash::HashMap;
use parquet::basic::{ConvertedType, LogicalType};
use parquet::column::reader::{ColumnReader, ColumnReaderImpl};
use parquet::data_type::{ByteArray, DataType, FixedLenByteArray};
use parquet::errors::ParquetError;
use parquet::file::reader::{FileReader, RowGroupReader, SerializedFileReader};
use parquet::record::reader::RowIter;
use parquet::schema::types::{ColumnDescriptor, Type};

use super::parquet_field::{convert_bytes, convert_field, format_uuid};
use super::parquet_levels::validate_column;
use super::range_index::RangeIndex;
use super::reader::{TableReader, VisitBatch};
use crate::error::{Limit, LoadError, Result, TableError};
use crate::formats::table::cells::{Cell, RowBatch, RowNumbers, TableRows, get_batch_row_limit};
use crate::io::InputFile;
use crate::limits::MAX_ATTEMPTS;

/// Copying a text of up to this length again is faster than looking it up.
const MAX_COPIED_TEXT_BYTES: usize = 256;

pub(super) struct ParquetReader {
    file: SerializedFileReader<File>,
    column_names: Vec<String>,
    /// For each column that `ColumnSource::Flat` can read, the index of its leaf in the schema.
    flat_leaves: Vec<Option<usize>>,
    /// The last of `column_names`, if there is one.
    range_index: Option<RangeIndex>,
}

impl ParquetReader {
    pub(super) fn open(input: &InputFile) -> Result<Self> {
        let file = SerializedFileReader::new(input.open_bytes()?).map_err(convert_error)?;
        let metadata = file.metadata().file_metadata();
        if metadata.num_rows() > MAX_ATTEMPTS as i64 {
            return Err(Limit::Attempts.into());
        }
        let schema = metadata.schema_descr();
        let fields = schema.root_schema().get_fields();
        let mut column_names = Vec::from_iter(fields.iter().map(|field| field.name().to_owned()));
        let range_index =
            RangeIndex::from_metadata(metadata).filter(|index| !column_names.contains(&index.name));
        column_names.extend(range_index.as_ref().map(|index| index.name.clone()));
        let mut flat_leaves = vec![None; fields.len()];
        for (leaf_index, leaf) in schema.columns().iter().enumerate() {
            if is_flat(leaf) {
                flat_leaves[schema.get_column_root_idx(leaf_index)] = Some(leaf_index);
            }
        }
        Ok(Self {
            file,
            column_names,
            flat_leaves,
            range_index,
        })
    }

    fn open_column<'a>(
        &'a self,
        row_group: &'a dyn RowGroupReader,
        index: usize,
    ) -> Result<ColumnSource<'a>, ParquetError> {
        if let Some(range_index) = &self.range_index
            && index == self.flat_leaves.len()
        {
            return Ok(ColumnSource::Range(range_index));
        }
        if let Some(leaf_index) = self.flat_leaves[index] {
            return Ok(ColumnSource::Flat(Box::new(
                row_group.get_column_reader(leaf_index)?,
            )));
        }
        if !validate_column(row_group, index)? {
            return Ok(ColumnSource::Unsupported);
        }
        let root = self.file.metadata().file_metadata().schema();
        let projection = Type::group_type_builder(root.name())
            .with_fields(vec![Arc::clone(&root.get_fields()[index])])
            .build()?;
        Ok(ColumnSource::Assembled(Box::new(
            row_group.get_row_iter(Some(projection))?,
        )))
    }
}

impl TableReader for ParquetReader {
    fn column_names(&self) -> &[String] {
        &self.column_names
    }

    fn read_batches(&mut self, columns: &[usize], visit: &mut VisitBatch) -> Result<()> {
        let mut preceding_row_count = 0;
        for group_index in 0..self.file.num_row_groups() {
            let row_group = self
                .file
                .get_row_group(group_index)
                .map_err(convert_error)?;
            let mut sources = Vec::new();
            for &index in columns {
                sources.push(
                    self.open_column(&*row_group, index)
                        .map_err(convert_error)?,
                );
            }
            let mut remaining_row_count =
                usize::try_from(row_group.metadata().num_rows()).map_err(convert_error)?;
            while remaining_row_count > 0 {
                let row_count =
                    remaining_row_count.min(get_batch_row_limit(preceding_row_count == 0));
                let mut batch = ColumnBatch {
                    row_count,
                    columns: Vec::new(),
                };
                batch
                    .columns
                    .resize_with(self.column_names.len(), || Column::Unread);
                for (source, &index) in sources.iter_mut().zip(columns) {
                    batch.columns[index] = source
                        .read_column(preceding_row_count, row_count)
                        .map_err(convert_error)?;
                }
                visit(RowBatch::new(
                    batch,
                    RowNumbers::Offset(preceding_row_count),
                ))?;
                preceding_row_count += row_count;
                remaining_row_count -= row_count;
            }
        }
        Ok(())
    }
}

/// Whether `leaf` is a top-level column whose physical values need no conversion.
fn is_flat(leaf: &ColumnDescriptor) -> bool {
    use ConvertedType::{ENUM, INT_8, INT_16, INT_32, INT_64, JSON, NONE, UTF8};
    use parquet::basic::Type::{FIXED_LEN_BYTE_ARRAY, INT96};

    let has_plain_type = match leaf.physical_type() {
        FIXED_LEN_BYTE_ARRAY => leaf.logical_type_ref() == Some(&LogicalType::Uuid),
        INT96 => false,
        _ => matches!(
            leaf.converted_type(),
            NONE | UTF8 | ENUM | JSON | INT_8 | INT_16 | INT_32 | INT_64
        ),
    };
    has_plain_type && leaf.path().parts().len() == 1 && leaf.max_rep_level() == 0
}

/// The reader of one column of one row group.
enum ColumnSource<'a> {
    Flat(Box<ColumnReader>),
    /// A list, a struct, a decimal or a date, which the crate assembles value by value.
    Assembled(Box<RowIter<'a>>),
    Range(&'a RangeIndex),
    /// A type that has no conversion. Its cells are null.
    Unsupported,
}

impl ColumnSource<'_> {
    fn read_column(
        &mut self,
        first_row_index: usize,
        row_count: usize,
    ) -> Result<Column, ParquetError> {
        let reader = match self {
            Self::Flat(reader) => reader,
            Self::Unsupported => return Ok(Column::Unread),
            Self::Range(range_index) => {
                let row_indices = first_row_index..first_row_index + row_count;
                return Ok(Column::Cells(
                    row_indices
                        .map(|index| range_index.get_cell(index))
                        .collect(),
                ));
            }
            Self::Assembled(rows) => {
                let mut cells = Vec::with_capacity(row_count);
                for _ in 0..row_count {
                    let fields = rows.next().ok_or_else(build_length_error)??.into_columns();
                    cells.push(
                        fields
                            .first()
                            .map_or_default(|(_, field)| convert_field(field)),
                    );
                }
                return Ok(Column::Cells(cells));
            }
        };
        match &mut **reader {
            ColumnReader::BoolColumnReader(reader) => read_cells(reader, row_count, Cell::Boolean),
            ColumnReader::Int32ColumnReader(reader) => {
                read_cells(reader, row_count, |value| Cell::Integer(value.into()))
            }
            ColumnReader::Int64ColumnReader(reader) => read_cells(reader, row_count, Cell::Integer),
            ColumnReader::FloatColumnReader(reader) => {
                read_cells(reader, row_count, Cell::from_f32)
            }
            ColumnReader::DoubleColumnReader(reader) => read_cells(reader, row_count, Cell::Float),
            ColumnReader::FixedLenByteArrayColumnReader(reader) => {
                read_cells(reader, row_count, |value: FixedLenByteArray| {
                    format_uuid(value.data()).into()
                })
            }
            ColumnReader::ByteArrayColumnReader(reader) => {
                read_values(reader, row_count, Some).map(Column::from_texts)
            }
            ColumnReader::Int96ColumnReader(_) => Ok(Column::Unread),
        }
    }
}

fn read_cells<T: DataType>(
    reader: &mut ColumnReaderImpl<T>,
    row_count: usize,
    convert: impl Fn(T::T) -> Cell<'static>,
) -> Result<Column, ParquetError> {
    read_values(reader, row_count, convert).map(Column::Cells)
}

/// Reads `row_count` values, with the default for each null.
fn read_values<T: DataType, U: Default>(
    reader: &mut ColumnReaderImpl<T>,
    row_count: usize,
    convert: impl Fn(T::T) -> U,
) -> Result<Vec<U>, ParquetError> {
    let mut levels = Vec::with_capacity(row_count);
    let mut values = Vec::with_capacity(row_count);
    let (record_count, ..) =
        reader.read_records(row_count, Some(&mut levels), None, &mut values)?;
    if record_count != row_count {
        return Err(build_length_error());
    }
    let has_nulls = values.len() < row_count;
    let mut values = values.into_iter().map(convert);
    if !has_nulls {
        return Ok(values.collect());
    }
    levels.resize(row_count, 0);
    let get_value = |level: i16| {
        if level > 0 {
            values.next().unwrap_or_default()
        } else {
            U::default()
        }
    };
    Ok(levels.into_iter().map(get_value).collect())
}

fn build_length_error() -> ParquetError {
    ParquetError::General("a column has fewer values than its row group has rows".to_owned())
}

fn convert_error(error: impl ToString) -> LoadError {
    TableError::InvalidContainer {
        container: "Parquet",
        message: error.to_string(),
    }
    .into()
}

enum Column {
    Unread,
    /// The range of each value in `text`, which is validated once however often a cell is read.
    Texts {
        text: String,
        ranges: Vec<Option<Range<usize>>>,
    },
    Cells(Vec<Cell<'static>>),
}

impl Column {
    fn from_texts(values: Vec<Option<ByteArray>>) -> Self {
        let mut text = Vec::new();
        let mut ranges = Vec::with_capacity(values.len());
        // Equal values are usually the same slice of the dictionary, and a long one is stored only once.
        let mut ranges_by_slice = HashMap::default();
        let mut previous = None;
        for value in &values {
            ranges.push(value.as_ref().map(|value| {
                let bytes = value.data();
                let mut append_text = || {
                    let start = text.len();
                    if bytes.is_ascii() {
                        text.extend_from_slice(bytes);
                    } else {
                        text.extend_from_slice(convert_bytes(bytes).into_text().as_bytes());
                    }
                    start..text.len()
                };
                let slice = bytes.as_ptr_range();
                let range = match previous.take() {
                    Some((previous_slice, range)) if previous_slice == slice => range,
                    _ if bytes.len() <= MAX_COPIED_TEXT_BYTES => append_text(),
                    _ => ranges_by_slice
                        .entry(slice.clone())
                        .or_insert_with(append_text)
                        .clone(),
                };
                previous = Some((slice, range.clone()));
                range
            }));
        }
        // One long text is validated several times faster than many short ones.
        let text = String::from_utf8(text).expect("each value is text");
        Self::Texts { text, ranges }
    }
}

struct ColumnBatch {
    row_count: usize,
    columns: Vec<Column>,
}

impl TableRows for ColumnBatch {
    fn row_count(&self) -> usize {
        self.row_count
    }

    fn get_cell(&self, row_index: usize, column_index: usize) -> Cell<'_> {
        match &self.columns[column_index] {
            Column::Unread => Cell::Null,
            Column::Texts { text, ranges } => {
                ranges[row_index].clone().map(|range| &text[range]).into()
            }
            Column::Cells(cells) => cells[row_index].as_borrowed(),
        }
    }
}
