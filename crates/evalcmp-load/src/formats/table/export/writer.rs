//! Writes rows of cells to a container.

use std::io::{self, Write};

use super::schema::{ColumnSpec, TableContainer};
use crate::formats::table::cells::Cell;

/// Writes `rows`, each of which has one cell for each of `columns`.
pub fn write_table<'a>(
    container: TableContainer,
    columns: &[ColumnSpec],
    rows: impl Iterator<Item = Vec<Cell<'a>>>,
    mut writer: impl Write,
) -> io::Result<()> {
    match container {
        #[cfg(feature = "csv")]
        TableContainer::Csv => write_csv(columns, rows, &mut writer)?,
        TableContainer::JsonLines => write_json_lines(columns, rows, &mut writer)?,
        #[cfg(feature = "parquet")]
        TableContainer::Parquet => super::parquet::write_parquet(columns, rows, &mut writer)?,
    }
    writer.flush()
}

fn write_json_lines<'a>(
    columns: &[ColumnSpec],
    rows: impl Iterator<Item = Vec<Cell<'a>>>,
    writer: &mut dyn Write,
) -> io::Result<()> {
    for row in rows {
        let cells = columns
            .iter()
            .zip(row)
            .filter(|(_, cell)| *cell != Cell::Null);
        let fields = cells.map(|((name, _), cell)| (name, cell.into_value()));
        serde::Serializer::collect_map(&mut serde_json::Serializer::new(&mut *writer), fields)?;
        writer.write_all(b"\n")?;
    }
    Ok(())
}

#[cfg(feature = "csv")]
fn write_csv<'a>(
    columns: &[ColumnSpec],
    rows: impl Iterator<Item = Vec<Cell<'a>>>,
    writer: &mut dyn Write,
) -> io::Result<()> {
    let mut csv_writer = csv::Writer::from_writer(writer);
    csv_writer.write_record(columns.iter().map(|(name, _)| name))?;
    for row in rows {
        for cell in row {
            let is_text = matches!(cell, Cell::Text(_));
            let mut field = cell.into_text();
            if is_text && needs_escape(&field) {
                field
                    .to_mut()
                    .insert(0, crate::formats::table::cells::FORMULA_ESCAPE);
            }
            csv_writer.write_field(field.as_bytes())?;
        }
        csv_writer.write_record(None::<&[u8]>)?;
    }
    csv_writer.flush()
}

/// Whether a spreadsheet may read `text` as a formula. An apostrophe is escaped so that the prefix can be removed.
#[cfg(feature = "csv")]
fn needs_escape(text: &str) -> bool {
    text.starts_with(['\'', '\t', '\r', '\n'])
        || text
            .trim_start()
            .starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
}
