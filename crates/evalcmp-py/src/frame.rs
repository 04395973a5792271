//! The cells of a data frame, converted one chunk of one column at a time.
//!
//! A chunk is converted when a loader first reads it. Unused columns therefore cost nothing, and decoding overlaps
//! with conversion.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use evalcmp::table::{Cell, TableRows};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString};

use crate::value::{FloatWidth, convert_text, convert_to_cell};
use crate::worker::CallerHandle;

/// Enough rows to amortize a call into pandas, and few enough that the GIL is held for milliseconds.
const CHUNK_ROWS: usize = 1 << 14;

/// `evalcmp._frames.Column`.
#[derive(FromPyObject)]
pub(crate) struct Column {
    pub(crate) name: String,
    has_float32: bool,
    read_values: Py<PyAny>,
}

pub(crate) struct FrameRows {
    row_count: usize,
    columns: Vec<LazyColumn>,
    caller: CallerHandle,
}

struct LazyColumn {
    source: Arc<Column>,
    chunks: Vec<OnceLock<Chunk>>,
}

#[derive(Default)]
struct Chunk {
    cells: Vec<ChunkCell>,
    /// The concatenated strings of the chunk, so that a cell needs no allocation.
    text: String,
}

enum ChunkCell {
    Text(Range<usize>),
    Other(Cell<'static>),
}

impl FrameRows {
    pub(crate) fn new(columns: Vec<Column>, row_count: usize, caller: CallerHandle) -> Self {
        let create_column = |source| LazyColumn {
            source: Arc::new(source),
            chunks: Vec::from_iter((0..row_count.div_ceil(CHUNK_ROWS)).map(|_| OnceLock::new())),
        };
        Self {
            row_count,
            columns: columns.into_iter().map(create_column).collect(),
            caller,
        }
    }

    /// Returns an empty chunk if the call has ended with an exception, in which case the run is discarded.
    fn request_chunk(&self, column: &Arc<Column>, chunk_index: usize) -> Chunk {
        let column = Arc::clone(column);
        let start = chunk_index * CHUNK_ROWS;
        let end = self.row_count.min(start + CHUNK_ROWS);
        self.caller
            .run_callback(move |py| convert_chunk(py, &column, start..end))
            .unwrap_or_default()
    }
}

impl TableRows for FrameRows {
    fn row_count(&self) -> usize {
        self.row_count
    }

    fn get_cell(&self, row_index: usize, column_index: usize) -> Cell<'_> {
        let column = &self.columns[column_index];
        let chunk_index = row_index / CHUNK_ROWS;
        let chunk = column.chunks[chunk_index]
            .get_or_init(|| self.request_chunk(&column.source, chunk_index));
        match chunk.cells.get(row_index % CHUNK_ROWS) {
            Some(ChunkCell::Text(range)) => chunk.text[range.clone()].into(),
            Some(ChunkCell::Other(cell)) => cell.as_borrowed(),
            None => Cell::Null,
        }
    }
}

fn convert_chunk(py: Python<'_>, column: &Column, rows: Range<usize>) -> PyResult<Chunk> {
    let values = column.read_values.bind(py).call1((rows.start, rows.end))?;
    let width = if column.has_float32 {
        FloatWidth::Single
    } else {
        FloatWidth::Double
    };
    let mut chunk = Chunk {
        cells: Vec::with_capacity(rows.len()),
        text: String::new(),
    };
    for value in values.cast_into::<PyList>()? {
        let cell = if let Ok(text) = value.cast::<PyString>() {
            let start = chunk.text.len();
            chunk.text.push_str(&convert_text(text)?);
            ChunkCell::Text(start..chunk.text.len())
        } else {
            ChunkCell::Other(convert_to_cell(&value, width)?)
        };
        chunk.cells.push(cell);
    }
    Ok(chunk)
}
