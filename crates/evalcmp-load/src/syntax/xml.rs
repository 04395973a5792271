//! A streaming XML reader with size limits and located errors. It expands no DTD.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read, Take};
use std::sync::Arc;

use encoding_rs::{Encoding, UTF_8};
use evalcmp_model::text;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::error::{Limit, LoadError, LoadErrorCause, Result};
use crate::io::InputFile;
use crate::limits::MAX_RECORD_BYTES;

/// [`XmlReader::read_text`] stops collecting text after this many bytes.
const MAX_TEXT_BYTES: usize = 20_000;
const DOCUMENT_BUFFER_BYTES: usize = 1 << 16;
const PROLOG_BUFFER_BYTES: usize = 1024;

pub(crate) struct XmlReader<'a>(Reader<Take<BufReader<&'a mut dyn Read>>>);

impl<'a> XmlReader<'a> {
    fn new(source: &'a mut dyn Read, buffer_size: usize) -> Self {
        let source = BufReader::with_capacity(buffer_size, source);
        Self(Reader::from_reader(source.take(0)))
    }

    /// Reads the next event into `buffer`. It fails if the event exceeds `MAX_RECORD_BYTES`.
    pub(crate) fn read_event<'b>(&mut self, buffer: &'b mut Vec<u8>) -> Result<Event<'b>> {
        buffer.clear();
        self.0.get_mut().set_limit(MAX_RECORD_BYTES as u64);
        let event = self.0.read_event_into(buffer);
        if self.0.get_ref().limit() == 0 {
            return Err(Limit::Record.into());
        }
        event.map_err(convert_error)
    }

    /// Reads to the end of the open element, and returns the start of its text.
    pub(crate) fn read_truncated_element_text(&mut self) -> Result<String> {
        let mut buffer = Vec::new();
        let mut content = String::new();
        let mut depth = 1usize;
        while depth > 0 {
            let event = self.read_event(&mut buffer)?;
            match event {
                Event::Start(_) => depth += 1,
                Event::End(_) => depth -= 1,
                Event::Eof => return Err(LoadErrorCause::Truncated.into()),
                _ => {}
            }
            if content.len() <= MAX_TEXT_BYTES {
                let piece = extract_text(&event);
                let piece = if content.is_empty() {
                    piece.trim_start()
                } else {
                    &piece
                };
                content.push_str(text::take_chars(piece, MAX_TEXT_BYTES));
            }
        }
        Ok(content)
    }
}

/// Returns what `event` adds to the text of an element.
fn extract_text<'e>(event: &'e Event) -> Cow<'e, str> {
    match event {
        Event::Text(text) => Cow::Borrowed(text),
        Event::CData(text) => Cow::Borrowed(text),
        Event::End(_) => "\n".into(),
        Event::GeneralRef(name) => {
            let reference = format!("&{};", &**name);
            let character = escape::unescape(&reference).map(Cow::into_owned);
            character.unwrap_or(reference).into()
        }
        _ => "".into(),
    }
}

/// Calls `read` with a reader of `input`, and adds the line and the column to any error.
pub(crate) fn read_document<T>(
    input: &mut InputFile,
    read: impl FnOnce(&mut XmlReader) -> Result<T>,
) -> Result<T> {
    let encoding = detect_encoding(input)?;
    let mut error_offset = 0;
    let result = input.read_text(Some(encoding), |source| {
        let mut reader = XmlReader::new(source, DOCUMENT_BUFFER_BYTES);
        read(&mut reader).inspect_err(|_| error_offset = reader.0.buffer_position())
    });
    result.map_err(|error| locate_error(error, input, encoding, error_offset))
}

/// Returns the name of the root element of `input`.
pub(crate) fn read_root_name(input: &InputFile) -> Result<String> {
    let encoding = detect_encoding(input)?;
    let mut source = input.open_text(Some(encoding))?;
    let mut reader = XmlReader::new(&mut source, PROLOG_BUFFER_BYTES);
    let mut buffer = Vec::new();
    let error = loop {
        match reader.read_event(&mut buffer) {
            Ok(Event::Start(element) | Event::Empty(element)) => {
                return Ok(element.local_name().as_ref().to_owned());
            }
            Ok(Event::Eof) => break LoadErrorCause::Truncated.into(),
            Ok(_) => {}
            Err(error) => break error,
        }
    };
    Err(locate_error(
        error,
        input,
        encoding,
        reader.0.buffer_position(),
    ))
}

/// Returns the declared encoding, or else UTF-8. Decoding with it replaces invalid bytes.
fn detect_encoding(input: &InputFile) -> Result<&'static Encoding> {
    let mut source = input.open_text(None)?;
    let mut reader = XmlReader::new(&mut source, PROLOG_BUFFER_BYTES);
    if let Ok(Event::Decl(declaration)) = reader.read_event(&mut Vec::new())
        && let Some(Ok(label)) = declaration.encoding()
        && let Some(encoding) = Encoding::for_label(label.as_bytes())
    {
        // A declaration that is readable without a byte-order mark is not UTF-16, whatever it says.
        return Ok(encoding.output_encoding());
    }
    Ok(UTF_8)
}

/// Adds to `error` the line and the column of the byte `offset` in the decoded text.
fn locate_error(
    error: LoadError,
    input: &InputFile,
    encoding: &'static Encoding,
    offset: u64,
) -> LoadError {
    let mut line = 1;
    let mut column = 0;
    if let Ok(source) = input.open_text(Some(encoding)) {
        let mut source = BufReader::with_capacity(DOCUMENT_BUFFER_BYTES, source.take(offset));
        // A report can be one very long line, so lines are counted and never collected.
        while let Ok(chunk @ [_, ..]) = source.fill_buf() {
            let length = chunk.len();
            line += memchr::memchr_iter(b'\n', chunk).count();
            column =
                memchr::memrchr(b'\n', chunk).map_or(column + length, |index| length - index - 1);
            source.consume(length);
        }
    }
    error.with_position(line, Some(column.max(1)))
}

fn convert_error(error: impl Into<quick_xml::Error>) -> LoadError {
    match error.into() {
        quick_xml::Error::Io(error) => Arc::<io::Error>::into_inner(error)
            .map_or_else(|| LoadErrorCause::Truncated.into(), LoadError::from),
        error => LoadErrorCause::InvalidXml(Arc::new(error)).into(),
    }
}

/// Calls `visit` with the name and the unescaped value of each attribute of `element`.
pub(crate) fn visit_attributes<'e>(
    element: &'e BytesStart,
    mut visit: impl FnMut(&str, Cow<'e, str>),
) -> Result<()> {
    for attribute in element.attributes().with_checks(false) {
        let attribute = attribute.map_err(convert_error)?;
        let key = attribute.key.as_ref();
        // Without an early exit, this loop is vectorized.
        let is_plain = attribute.value.bytes().fold(true, |is_plain, byte| {
            is_plain & (byte >= b' ') & (byte != b'&')
        });
        if !is_plain && let Ok(value) = attribute.normalized_value(XmlVersion::Implicit1_0) {
            visit(key, value);
        } else {
            // A value with an entity from a DTD also stays as it is written.
            visit(key, attribute.value);
        }
    }
    Ok(())
}

/// Returns the unescaped value of each of the attributes `names` of `element`.
pub(crate) fn find_attributes<'e, const N: usize>(
    element: &'e BytesStart,
    names: [&str; N],
) -> Result<[Option<Cow<'e, str>>; N]> {
    let mut values = [const { None }; N];
    visit_attributes(element, |key, value| {
        if let Some(index) = names.iter().position(|name| *name == key) {
            values[index] = Some(value);
        }
    })?;
    Ok(values)
}
