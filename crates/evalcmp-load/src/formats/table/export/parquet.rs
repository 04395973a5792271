//! Writes rows of cells as Parquet, with one optional column for each `ColumnSpec`.

use std::io::{self, Write};
use std::sync::Arc;

use parquet::basic::{Compression, LogicalType, Repetition, Type as PhysicalType};
use parquet::data_type::{BoolType, ByteArray, ByteArrayType, DataType, DoubleType, Int64Type};
use parquet::errors::Result;
use parquet::file::properties::WriterProperties;
use parquet::file::writer::{SerializedColumnWriter, SerializedFileWriter};
use parquet::schema::types::Type;

use super::schema::ColumnSpec;
use crate::error::ColumnType;
use crate::formats::table::cells::Cell;

const ROWS_PER_GROUP: usize = 32_768;

pub(super) fn write_parquet<'a>(
    columns: &[ColumnSpec],
    mut rows: impl Iterator<Item = Vec<Cell<'a>>>,
    writer: &mut dyn Write,
) -> io::Result<()> {
    let properties = WriterProperties::builder()
        .set_compression(Compression::SNAPPY)
        .build();
    // The crate requires a sink that is `Send`, so the compressed file is built in memory.
    let mut file = SerializedFileWriter::new(
        Vec::new(),
        Arc::new(build_schema(columns)?),
        Arc::new(properties),
    )?;
    loop {
        let group_rows = Vec::from_iter(rows.by_ref().take(ROWS_PER_GROUP));
        if group_rows.is_empty() {
            return writer.write_all(&file.into_inner()?);
        }
        let mut row_group = file.next_row_group()?;
        for (index, (_, column_type)) in columns.iter().enumerate() {
            if let Some(column) = row_group.next_column()? {
                write_column(
                    column,
                    *column_type,
                    group_rows.iter().map(|row| &row[index]),
                )?;
            }
        }
        row_group.close()?;
    }
}

fn build_schema(columns: &[ColumnSpec]) -> Result<Type> {
    let mut fields = Vec::new();
    for (name, column_type) in columns {
        let physical_type = match column_type {
            ColumnType::Verdict => PhysicalType::BOOLEAN,
            ColumnType::Integer => PhysicalType::INT64,
            ColumnType::Number => PhysicalType::DOUBLE,
            ColumnType::Text | ColumnType::Empty => PhysicalType::BYTE_ARRAY,
        };
        let field = Type::primitive_type_builder(name, physical_type)
            .with_repetition(Repetition::OPTIONAL)
            .with_logical_type(
                (physical_type == PhysicalType::BYTE_ARRAY).then_some(LogicalType::String),
            );
        fields.push(Arc::new(field.build()?));
    }
    Type::group_type_builder("schema")
        .with_fields(fields)
        .build()
}

fn write_column<'c>(
    column: SerializedColumnWriter,
    column_type: ColumnType,
    cells: impl Iterator<Item = &'c Cell<'c>>,
) -> Result<()> {
    let cells = cells.map(Cell::as_borrowed);
    match column_type {
        ColumnType::Verdict => {
            write_values::<BoolType>(column, cells.map(|cell| cell.into_value().as_bool()))
        }
        ColumnType::Integer => {
            write_values::<Int64Type>(column, cells.map(|cell| cell.into_value().as_i64()))
        }
        ColumnType::Number => {
            write_values::<DoubleType>(column, cells.map(|cell| cell.into_value().as_f64()))
        }
        ColumnType::Text | ColumnType::Empty => {
            let texts =
                cells.map(|cell| (cell != Cell::Null).then(|| ByteArray::from(&*cell.into_text())));
            write_values::<ByteArrayType>(column, texts)
        }
    }
}

fn write_values<T: DataType>(
    mut column: SerializedColumnWriter,
    cells: impl Iterator<Item = Option<T::T>>,
) -> Result<()> {
    let mut levels = Vec::new();
    let mut values = Vec::new();
    for cell in cells {
        levels.push(i16::from(cell.is_some()));
        values.extend(cell);
    }
    column
        .typed::<T>()
        .write_batch(&values, Some(&levels), None)?;
    column.close()
}
