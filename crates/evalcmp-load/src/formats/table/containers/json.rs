//! JSON Lines, an array of records, an object that wraps such an array, and an object of columns.

use std::fmt;

use compact_str::CompactString;
use encoding_rs::Encoding;
use foldhash::HashMap;
use serde::de::{Deserialize, Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;

use super::reader::{MAX_COLUMNS, RowCollector, TableReader, VisitBatch};
use crate::error::{Limit, Result, TableError};
use crate::formats::table::cells::Cell;
use crate::io::InputFile;
use crate::limits::MAX_RECORD_VALUES;
use crate::syntax::json::JsonReader;

/// The keys under which Azure AI Evaluation and `to_json(orient="table")` store the records.
pub(crate) const RECORD_ARRAY_KEYS: [&str; 2] = ["rows", "data"];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Shape {
    /// JSON Lines, or an array of records.
    Records,
    /// One object with scalar values, which may be a single record.
    Object,
    /// An array of records under this key.
    Wrapped(&'static str),
    /// An object of columns, each of which is an array or is keyed by the row index.
    Columns,
}

pub(crate) struct JsonTableReader<'a> {
    input: &'a mut InputFile,
    encoding: Option<&'static Encoding>,
    shape: Shape,
    column_names: Vec<String>,
    column_indices: HashMap<CompactString, usize>,
}

impl<'a> JsonTableReader<'a> {
    /// Reads the whole file for its column names, because any record can add a key.
    pub(crate) fn open(
        input: &'a mut InputFile,
        encoding: Option<&'static Encoding>,
    ) -> Result<Self> {
        let mut buffer = Vec::new();
        let shape = detect_shape(&mut JsonReader::new(
            &mut input.open_text(encoding)?,
            &mut buffer,
        ))?;
        let mut column_names = Vec::new();
        let mut column_indices = HashMap::default();
        let mut add_column = |name: &str| -> Result<()> {
            if !column_indices.contains_key(name) {
                if column_names.len() >= MAX_COLUMNS {
                    return Err(TableError::TooManyColumns.into());
                }
                column_indices.insert(name.into(), column_names.len());
                column_names.push(name.to_owned());
            }
            Ok(())
        };
        JsonReader::read_all(&mut input.open_text(encoding)?, &mut buffer, |reader| {
            if shape == Shape::Columns {
                return reader.read_object(|reader, name| {
                    add_column(name).and_then(|()| reader.skip_value())
                });
            }
            visit_records(reader, shape, |reader| {
                let fields: Fields<IgnoredAny> = reader.read_value()?;
                fields.0.iter().try_for_each(|(name, _)| add_column(name))
            })
        })?;
        Ok(Self {
            input,
            encoding,
            shape,
            column_names,
            column_indices,
        })
    }

    /// Whether the file is one object with scalar values, which is more likely a summary than a table.
    pub(crate) fn is_single_object(&self) -> bool {
        self.shape == Shape::Object
    }
}

impl TableReader for JsonTableReader<'_> {
    fn column_names(&self) -> &[String] {
        &self.column_names
    }

    fn read_batches(&mut self, columns: &[usize], visit: &mut VisitBatch) -> Result<()> {
        let find_column = |name: &str| {
            let index = *self.column_indices.get(name)?;
            columns.binary_search(&index).is_ok().then_some(index)
        };
        let width = columns.last().map_or(0, |index| index + 1);
        let mut collector = RowCollector::new(visit);
        self.input.read_text(self.encoding, |text| {
            JsonReader::read_all(text, &mut Vec::new(), |reader| {
                if self.shape == Shape::Columns {
                    read_columns(reader, find_column, width, &mut collector)
                } else {
                    read_records(reader, self.shape, find_column, width, &mut collector)
                }
            })
        })?;
        collector.flush_rows()
    }
}

fn detect_shape(reader: &mut JsonReader) -> Result<Shape> {
    if reader.peek_byte()? != Some(b'{') {
        return Ok(Shape::Records);
    }
    let mut array_key = None;
    let mut has_scalar = false;
    reader.read_object(|reader, key| {
        let first_byte = reader.peek_byte()?;
        has_scalar |= !matches!(first_byte, Some(b'[' | b'{'));
        let known_key = RECORD_ARRAY_KEYS
            .into_iter()
            .find(|known_key| *known_key == key);
        if first_byte != Some(b'[') || known_key.is_none() {
            return reader.skip_value();
        }
        reader.read_array(|reader| {
            if reader.peek_byte()? == Some(b'{') {
                array_key = array_key.or(known_key);
            }
            reader.skip_value()
        })
    })?;
    Ok(match array_key {
        _ if reader.peek_byte()?.is_some() => Shape::Records,
        Some(key) => Shape::Wrapped(key),
        None if has_scalar => Shape::Object,
        None => Shape::Columns,
    })
}

fn visit_records(
    reader: &mut JsonReader,
    shape: Shape,
    mut read_record: impl FnMut(&mut JsonReader) -> Result<()>,
) -> Result<()> {
    let Shape::Wrapped(array_key) = shape else {
        return reader.read_lines(|reader| read_record(reader));
    };
    reader.read_object(|reader, key| {
        if key == array_key {
            reader.read_array(|reader| read_record(reader))
        } else {
            reader.skip_value()
        }
    })
}

fn read_records(
    reader: &mut JsonReader,
    shape: Shape,
    find_column: impl Fn(&str) -> Option<usize>,
    width: usize,
    collector: &mut RowCollector,
) -> Result<()> {
    let mut row_number = 0;
    visit_records(reader, shape, |reader| {
        let start_offset = reader.count_consumed_bytes();
        let fields: Fields<Value> = reader.read_value()?;
        let mut row = vec![Cell::Null; width];
        for (name, value) in fields.0 {
            if let Some(index) = find_column(&name) {
                row[index] = value.into();
            }
        }
        row_number += 1;
        let byte_count = reader.count_consumed_bytes().saturating_sub(start_offset);
        collector.push_row(row, row_number, byte_count as usize)
    })
}

/// Reads the selected columns whole, since no row is complete before the last of them.
fn read_columns(
    reader: &mut JsonReader,
    find_column: impl Fn(&str) -> Option<usize>,
    width: usize,
    collector: &mut RowCollector,
) -> Result<()> {
    let mut rows: Vec<Vec<(usize, Cell)>> = Vec::new();
    let mut row_indices: HashMap<CompactString, usize> = HashMap::default();
    let mut cell_count = 0;
    reader.read_object(|reader, name| {
        let Some(column) = find_column(name) else {
            return reader.skip_value();
        };
        let mut read_cell = |reader: &mut JsonReader, row_key: &str| {
            cell_count += 1;
            if cell_count > MAX_RECORD_VALUES {
                return Err(Limit::RecordValues.into());
            }
            let row_index = *row_indices.entry(row_key.into()).or_insert(rows.len());
            if row_index == rows.len() {
                rows.push(Vec::new());
            }
            rows[row_index].push((column, reader.read_value::<Value>()?.into()));
            Ok(())
        };
        if reader.peek_byte()? == Some(b'{') {
            return reader.read_object(|reader, row_key| read_cell(reader, row_key));
        }
        let mut row_indices = 0usize..;
        reader.read_array(|reader| {
            read_cell(reader, &row_indices.next().unwrap_or_default().to_string())
        })
    })?;
    for (row_index, cells) in rows.into_iter().enumerate() {
        let mut row = vec![Cell::Null; width];
        for (column, cell) in cells {
            row[column] = cell;
        }
        collector.push_row(row, row_index + 1, 0)?;
    }
    Ok(())
}

/// The fields of an object, in file order.
struct Fields<T>(Vec<(CompactString, T)>);

impl<'de, T: Deserialize<'de>> Deserialize<'de> for Fields<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, T: Deserialize<'de>> Visitor<'de> for Fields<T> {
    type Value = Self;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with the cells of a row")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut entries: A) -> Result<Self, A::Error> {
        while let Some(entry) = entries.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}
