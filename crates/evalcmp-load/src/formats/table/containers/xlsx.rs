//! The first visible worksheet of an xlsx workbook. A formula is read as its cached value.

use std::fs::File;
use std::io::BufReader;
use std::ops::ControlFlow;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx};
use evalcmp_model::TableMapping;

use super::header_row::{MAX_SEARCHED_ROWS, find_header_row};
use super::reader::{MAX_COLUMNS, RowCollector, TableReader, VisitBatch};
use crate::error::{Limit, LoadError, Result, TableError};
use crate::formats::table::cells::Cell;
use crate::io::InputFile;

/// The parser holds all shared strings in memory, so no member may be larger than this.
const MAX_MEMBER_BYTES: u64 = 1 << 30;

pub(super) struct XlsxReader {
    workbook: Xlsx<BufReader<File>>,
    sheet_name: String,
    column_names: Vec<String>,
    header_row_number: usize,
}

impl XlsxReader {
    pub(super) fn open(input: &InputFile, mapping: &TableMapping) -> Result<Self> {
        validate_member_sizes(input)?;
        let workbook = Xlsx::new(BufReader::new(input.open_bytes()?)).map_err(convert_error)?;
        let mut sheets = workbook.sheets_metadata().iter();
        let sheet = sheets
            .find(|sheet| {
                sheet.typ == SheetType::WorkSheet && sheet.visible == SheetVisible::Visible
            })
            .ok_or(TableError::NoRows)?;
        let mut reader = Self {
            sheet_name: sheet.name.clone(),
            workbook,
            column_names: Vec::new(),
            header_row_number: 0,
        };
        reader.read_header(mapping)?;
        Ok(reader)
    }

    fn read_header(&mut self, mapping: &TableMapping) -> Result<()> {
        let mut rows: Vec<Vec<String>> = Vec::new();
        let mut row_numbers = Vec::new();
        self.visit_rows(|row_number, row| {
            rows.push(
                row.into_iter()
                    .map(|cell| cell.into_text().into())
                    .collect(),
            );
            row_numbers.push(row_number);
            Ok(if rows.len() < MAX_SEARCHED_ROWS {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            })
        })?;
        // A worksheet omits empty cells.
        let width = rows.iter().map(Vec::len).max().unwrap_or_default();
        for row in &mut rows {
            row.resize(width, String::new());
        }
        let (index, _) = find_header_row(&rows, mapping).ok_or(TableError::NoRows)?;
        self.column_names = rows.swap_remove(index);
        self.header_row_number = row_numbers[index];
        Ok(())
    }

    /// Calls `visit` with the number and the cells of each row that is not empty.
    fn visit_rows(
        &mut self,
        mut visit: impl FnMut(usize, Vec<Cell<'static>>) -> Result<ControlFlow<()>>,
    ) -> Result<()> {
        let mut cells = self
            .workbook
            .worksheet_cells_reader(&self.sheet_name)
            .map_err(convert_error)?;
        let mut row = Vec::new();
        let mut row_number = 0;
        while let Some(sheet_cell) = cells.next_cell().map_err(convert_error)? {
            let (row_index, column_index) = sheet_cell.get_position();
            let cell = convert_value(sheet_cell.get_value());
            if cell.is_empty() {
                continue;
            }
            if row_index as usize + 1 != row_number
                && !row.is_empty()
                && visit(row_number, std::mem::take(&mut row))?.is_break()
            {
                return Ok(());
            }
            row_number = row_index as usize + 1;
            let column_index = column_index as usize;
            if column_index >= MAX_COLUMNS {
                return Err(TableError::TooManyColumns.into());
            }
            row.resize(row.len().max(column_index + 1), Cell::Null);
            row[column_index] = cell;
        }
        if !row.is_empty() {
            _ = visit(row_number, row)?;
        }
        Ok(())
    }
}

impl TableReader for XlsxReader {
    fn column_names(&self) -> &[String] {
        &self.column_names
    }

    fn read_batches(&mut self, _columns: &[usize], visit: &mut VisitBatch) -> Result<()> {
        let header_row_number = self.header_row_number;
        let mut collector = RowCollector::new(visit);
        self.visit_rows(|row_number, row| {
            if row_number > header_row_number {
                let text_lengths = row.iter().map(|cell| match cell {
                    Cell::Text(text) => text.len(),
                    _ => 0,
                });
                let byte_count = text_lengths.sum();
                collector.push_row(row, row_number, byte_count)?;
            }
            Ok(ControlFlow::Continue(()))
        })?;
        collector.flush_rows()
    }
}

fn validate_member_sizes(input: &InputFile) -> Result<()> {
    let mut archive =
        zip::ZipArchive::new(BufReader::new(input.open_bytes()?)).map_err(convert_error)?;
    for index in 0..archive.len() {
        if archive.by_index_raw(index).map_err(convert_error)?.size() > MAX_MEMBER_BYTES {
            return Err(Limit::RunMemory.into());
        }
    }
    Ok(())
}

fn convert_value(value: &DataRef) -> Cell<'static> {
    match value {
        DataRef::Empty => Cell::Null,
        DataRef::Bool(flag) => Cell::Boolean(*flag),
        DataRef::Int(number) => Cell::Integer(*number),
        DataRef::Float(number) => Cell::Float(*number),
        DataRef::SharedString(text) => String::from(*text).into(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => {
            text.clone().into()
        }
        DataRef::Error(error) => error.to_string().into(),
        // As text, a score that a spreadsheet turned into a date is an error and not a large number.
        DataRef::DateTime(time) => match time.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}").into(),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}").into()
            }
        },
    }
}

fn convert_error(error: impl ToString) -> LoadError {
    TableError::InvalidContainer {
        container: "xlsx",
        message: error.to_string(),
    }
    .into()
}
