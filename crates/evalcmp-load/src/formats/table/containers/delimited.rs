//! CSV and TSV, with a comma, a semicolon or a tab as the delimiter.

use std::io::Read;

use csv::{ErrorKind, ReaderBuilder, StringRecord};
use encoding_rs::Encoding;
use evalcmp_model::TableMapping;

use super::header_row::{MAX_SEARCHED_ROWS, find_header_row};
use super::reader::{MAX_BATCH_BYTES, MAX_COLUMNS, TableReader, VisitBatch};
use crate::error::{LoadError, Result, TableError};
use crate::formats::table::cells::{
    Cell, FORMULA_ESCAPE, RowBatch, RowNumbers, TableRows, get_batch_row_limit,
};
use crate::formats::table::layout::{Header, is_export};
use crate::io::InputFile;
use crate::limits::SizeLimitedReader;

/// The later of two equally good delimiters is used.
const DELIMITERS: [u8; 3] = *b",;\t";
/// The length of the prefix in which the header is searched.
const HEAD_BYTES: u64 = 256 << 10;
/// The last row of the text. The parser accepts an unclosed quote, which then includes this row.
const END_MARKER: &str = "\n\0end\0";

pub(super) struct DelimitedReader<'a> {
    input: &'a mut InputFile,
    encoding: Option<&'static Encoding>,
    dialect: Dialect,
}

struct Dialect {
    delimiter: u8,
    column_names: Vec<String>,
    /// The number of non-empty rows above the header.
    title_row_count: usize,
    uses_crlf: bool,
}

impl<'a> DelimitedReader<'a> {
    pub(super) fn open(
        input: &'a mut InputFile,
        encoding: Option<&'static Encoding>,
        mapping: &TableMapping,
    ) -> Result<Self> {
        let mut head = Vec::new();
        input
            .open_text(encoding)?
            .take(HEAD_BYTES)
            .read_to_end(&mut head)?;
        // A header that is not UTF-8 would otherwise be reported as a missing column.
        if let Err(error) = str::from_utf8(&head)
            && error.error_len().is_some()
        {
            let line = 1 + memchr::memchr_iter(b'\n', &head[..error.valid_up_to()]).count();
            return Err(LoadError::from(TableError::InvalidText).with_position(line, None));
        }
        let dialect = detect_dialect(&head, mapping).ok_or(TableError::NoRows)?;
        Ok(Self {
            input,
            encoding,
            dialect,
        })
    }
}

impl TableReader for DelimitedReader<'_> {
    fn column_names(&self) -> &[String] {
        &self.dialect.column_names
    }

    fn uses_decimal_comma(&self) -> bool {
        self.dialect.delimiter == b';'
    }

    fn read_batches(&mut self, _columns: &[usize], visit: &mut VisitBatch) -> Result<()> {
        self.input
            .read_text(self.encoding, |text| read_rows(text, &self.dialect, visit))
    }
}

fn create_parser<R: Read>(text: R, delimiter: u8) -> csv::Reader<R> {
    ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .buffer_capacity(1 << 16)
        .from_reader(text)
}

fn is_blank(record: &StringRecord) -> bool {
    record.as_slice().trim_start().is_empty()
}

fn detect_dialect(head: &[u8], mapping: &TableMapping) -> Option<Dialect> {
    let uses_crlf = memchr::memchr(b'\n', head).is_some_and(|index| head[..index].ends_with(b"\r"));
    let mut candidates = Vec::new();
    for delimiter in DELIMITERS {
        let mut rows: Vec<Vec<String>> = create_parser(head, delimiter)
            .into_records()
            .map_while(Result::ok)
            .filter(|record| !is_blank(record))
            .take(MAX_SEARCHED_ROWS)
            .map(|record| {
                record
                    .iter()
                    .take(MAX_COLUMNS + 1)
                    .map(str::to_owned)
                    .collect()
            })
            .collect();
        if let Some((title_row_count, rating)) = find_header_row(&rows, mapping) {
            let column_names = rows.swap_remove(title_row_count);
            candidates.push((
                rating,
                Dialect {
                    delimiter,
                    column_names,
                    title_row_count,
                    uses_crlf,
                },
            ));
        }
    }
    let (_, dialect) = candidates.into_iter().max_by_key(|(rating, _)| *rating)?;
    Some(dialect)
}

fn read_rows(text: &mut dyn Read, dialect: &Dialect, visit: &mut VisitBatch) -> Result<()> {
    let carriage_return: &[u8] = if dialect.uses_crlf { b"\r" } else { b"" };
    let source =
        SizeLimitedReader::for_records(text.chain(carriage_return).chain(END_MARKER.as_bytes()));
    let mut parser = create_parser(source, dialect.delimiter);
    let mut record = StringRecord::new();
    let mut rows = TextRows::new(dialect);
    let mut lines = Vec::new();
    let mut is_first_batch = true;
    let mut rows_to_skip = dialect.title_row_count + 1;
    while parser.read_record(&mut record).map_err(convert_error)? {
        parser.get_mut().start_record();
        let is_unclosed = record.as_slice().ends_with(END_MARKER);
        // The parser stops after the first byte of a line terminator.
        let is_past_line = !dialect.uses_crlf && !is_unclosed;
        let line = get_start_line(
            &record,
            parser.position().line() as usize - usize::from(is_past_line),
        );
        let locate = |error: TableError| LoadError::from(error).with_position(line, None);
        if is_unclosed {
            return Err(locate(TableError::UnclosedQuote));
        }
        if record.as_slice() == END_MARKER.trim_start() || is_blank(&record) {
            continue;
        }
        if rows_to_skip > 0 {
            rows_to_skip -= 1;
            continue;
        }
        if record.len() != rows.column_count {
            return Err(locate(TableError::FieldCount {
                expected: rows.column_count,
                actual: record.len(),
            }));
        }
        // Concatenated files repeat the header.
        if record.iter().eq(&dialect.column_names) {
            continue;
        }
        rows.push_record(&record);
        lines.push(line);
        if lines.len() >= get_batch_row_limit(is_first_batch)
            || rows.count_bytes() >= MAX_BATCH_BYTES
        {
            let numbers = RowNumbers::Lines(std::mem::take(&mut lines));
            visit(RowBatch::new(rows.take_rows(), numbers))?;
            is_first_batch = false;
        }
    }
    if lines.is_empty() {
        return Ok(());
    }
    visit(RowBatch::new(rows, RowNumbers::Lines(lines)))
}

/// Returns the line on which `record` starts, given the line on which it ends.
///
/// The record's own position is too early by the empty lines and the end of a CRLF that precede it.
fn get_start_line(record: &StringRecord, last_line: usize) -> usize {
    let earliest_line = record.position().map_or(1, csv::Position::line) as usize;
    if last_line <= earliest_line {
        return earliest_line;
    }
    let break_count = memchr::memchr_iter(b'\n', record.as_slice().as_bytes()).count();
    last_line.saturating_sub(break_count).max(earliest_line)
}

fn convert_error(error: csv::Error) -> LoadError {
    let line = error
        .position()
        .map_or(1, |position| position.line() as usize);
    match error.into_kind() {
        ErrorKind::Io(error) => error.into(),
        _ => LoadError::from(TableError::InvalidText).with_position(line, None),
    }
}

/// The fields of consecutive rows, in one buffer.
struct TextRows {
    text: String,
    /// The start of each field in `text`, and then the end of the last.
    offsets: Vec<usize>,
    column_count: usize,
    /// Whether the fields are padded with spaces, as those of the header are.
    is_padded: bool,
    /// Whether `export` wrote the file, and so escaped the text that would start a formula.
    is_escaped: bool,
}

impl TextRows {
    fn new(dialect: &Dialect) -> Self {
        let names = &dialect.column_names;
        Self {
            text: String::new(),
            offsets: vec![0],
            column_count: names.len(),
            is_padded: names.iter().any(|name| name.trim() != name),
            is_escaped: is_export(&Header::new(names)),
        }
    }

    fn push_record(&mut self, record: &StringRecord) {
        let mut offset = self.text.len();
        self.text.push_str(record.as_slice());
        for field in record.as_byte_record() {
            offset += field.len();
            self.offsets.push(offset);
        }
    }

    fn count_bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.offsets[..])
    }

    /// Returns the rows, and leaves empty buffers for about as many.
    fn take_rows(&mut self) -> Self {
        let mut offsets = Vec::with_capacity(self.offsets.len());
        offsets.push(0);
        let text = String::with_capacity((self.text.len() * 9 / 8).min(2 * MAX_BATCH_BYTES));
        let empty_rows = Self {
            text,
            offsets,
            ..*self
        };
        std::mem::replace(self, empty_rows)
    }
}

impl TableRows for TextRows {
    fn row_count(&self) -> usize {
        (self.offsets.len() - 1) / self.column_count
    }

    fn get_cell(&self, row_index: usize, column_index: usize) -> Cell<'_> {
        let field_index = row_index * self.column_count + column_index;
        let mut field = &self.text[self.offsets[field_index]..self.offsets[field_index + 1]];
        if self.is_padded {
            field = field.trim_matches(' ');
        }
        if self.is_escaped {
            field = field.trim_prefix(FORMULA_ESCAPE);
        }
        field.into()
    }
}
