//! A pull reader of JSON values.

use std::io::Read;

use compact_str::CompactString;
use serde::de::{Deserialize, DeserializeOwned, IgnoredAny};

use super::parse_error::convert_parse_error;
use super::parsed_or_raw::MAX_PARSED_BYTES;
use super::repair::repair_json;
use super::value_budget::WithinBudget;
use super::window::{Position, Window};
use crate::error::{LoadError, LoadErrorCause, Result};
use crate::io::InputFile;

/// `skip_value` streams this many levels of containers, because they can be most of a file.
const STREAMED_SKIP_DEPTH: u8 = 3;

/// Reads JSON from a stream, one value at a time.
pub(crate) struct JsonReader<'a> {
    pub(super) window: Window<'a>,
}

/// Unread text, which starts with a value.
pub(crate) struct ValueText<'a> {
    text: &'a [u8],
    value_length: usize,
}

impl<'a> ValueText<'a> {
    /// Parses the value at the start of the text.
    pub(crate) fn parse_value<T: Deserialize<'a>>(&mut self) -> serde_json::Result<T> {
        // An error is taken from the second call only, so that it does not depend on the length of the text.
        if self.text.len() <= MAX_PARSED_BYTES
            && let Ok(value) = self.parse_within_budget::<T, true>()
        {
            return Ok(value);
        }
        self.parse_within_budget::<T, false>()
    }

    fn parse_within_budget<T: Deserialize<'a>, const IS_SMALL: bool>(
        &mut self,
    ) -> serde_json::Result<T> {
        let mut stream = serde_json::Deserializer::from_slice(self.text).into_iter();
        // Text without a value gives the error for the end of the input.
        let WithinBudget::<T, IS_SMALL>(value) = stream
            .next()
            .unwrap_or_else(|| serde_json::from_slice(b""))?;
        self.value_length = stream.byte_offset();
        Ok(value)
    }
}

impl<'a> JsonReader<'a> {
    /// Creates a reader of `source`. A caller with many small sources can reuse `buffer`.
    pub(crate) fn new(source: &'a mut dyn Read, buffer: &'a mut Vec<u8>) -> Self {
        Self {
            window: Window::new(source, buffer),
        }
    }

    /// Creates a reader of `text`, which starts on `line` of its file. A repair modifies `text`.
    pub(crate) fn from_text(text: &'a mut Vec<u8>, line: usize) -> Self {
        Self {
            window: Window::from_text(text, Position::from_line(line)),
        }
    }

    /// Calls `read` on a reader of `source`, and checks that only whitespace remains.
    pub(crate) fn read_all<T>(
        source: &mut dyn Read,
        buffer: &mut Vec<u8>,
        read: impl FnOnce(&mut JsonReader) -> Result<T>,
    ) -> Result<T> {
        JsonReader::new(source, buffer).read_to_end(read)
    }

    /// Calls `read`, and checks that only whitespace remains.
    pub(crate) fn read_to_end<T>(
        mut self,
        read: impl FnOnce(&mut JsonReader) -> Result<T>,
    ) -> Result<T> {
        let result = read(&mut self)?;
        if self.peek_byte()?.is_some() {
            return Err(self.locate_at_cursor(LoadErrorCause::TrailingText));
        }
        Ok(result)
    }

    /// Skips whitespace and returns the next byte.
    pub(crate) fn peek_byte(&mut self) -> Result<Option<u8>> {
        loop {
            self.window
                .advance(count_leading_whitespace(self.window.unread_bytes()));
            if let Some(&byte) = self.window.unread_bytes().first() {
                return Ok(Some(byte));
            }
            if !self.refill()? {
                return Ok(None);
            }
        }
    }

    /// Parses the next value.
    pub(crate) fn read_value<T: DeserializeOwned>(&mut self) -> Result<T> {
        self.convert_value(|text| text.parse_value())
    }

    /// Calls `convert` with the text that starts at the next value, which lets it parse a type that borrows.
    ///
    /// If parsing fails, `convert` may be called again with more text or with repaired text.
    pub(crate) fn convert_value<T>(
        &mut self,
        mut convert: impl FnMut(&mut ValueText) -> serde_json::Result<T>,
    ) -> Result<T> {
        self.peek_byte()?;
        self.window.prefetch_record();
        let mut is_repaired = false;
        loop {
            let text = self.window.unread_bytes();
            let mut value_text = ValueText {
                text,
                value_length: 0,
            };
            match convert(&mut value_text) {
                Ok(value) => {
                    self.window.consume_record(value_text.value_length);
                    return Ok(value);
                }
                Err(error) if !error.is_eof() => match repair_json(text) {
                    Some(repaired) if !is_repaired => {
                        self.window.replace_unread_bytes(&repaired);
                        is_repaired = true;
                    }
                    _ => return Err(self.locate_parse_error(&error)),
                },
                _ if self.refill()? => is_repaired = false,
                _ => return Err(self.build_truncation_error()),
            }
        }
    }

    /// Parses the last value again as another type, for fields that are rarely needed and costly to keep.
    pub(crate) fn reparse_value<T: DeserializeOwned>(&self) -> Result<T> {
        let record = self.window.record_bytes();
        let parsed = serde_json::from_slice(record).or_else(|error| {
            // A value that was skipped the first time may need a repair now that it is parsed.
            serde_json::from_slice(&repair_json(record).ok_or(error)?)
        });
        match parsed {
            Ok(WithinBudget::<T, false>(value)) => Ok(value),
            Err(error) => Err(self.locate_error(convert_parse_error(&error))),
        }
    }

    /// Whether the last value contains `text`. That can show `reparse_value` to be unnecessary.
    pub(crate) fn value_contains(&self, text: &str) -> bool {
        memchr::memmem::find(self.window.record_bytes(), text.as_bytes()).is_some()
    }

    /// Calls `read_field` with each key of the next object. It must consume the value. Null is an empty object.
    pub(crate) fn read_object(
        &mut self,
        mut read_field: impl FnMut(&mut Self, &str) -> Result<()>,
    ) -> Result<()> {
        self.read_container(b'{', b'}', |reader| {
            let key: CompactString = reader.read_value()?;
            reader.expect_byte(b':')?;
            read_field(reader, &key)
        })
    }

    /// Calls `read_item` for each element of the next array. It must consume it. Null is an empty array.
    pub(crate) fn read_array(
        &mut self,
        read_item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.read_container(b'[', b']', read_item)
    }

    /// Skips the next value.
    pub(crate) fn skip_value(&mut self) -> Result<()> {
        self.visit_nested_values(STREAMED_SKIP_DEPTH, &mut |reader| {
            reader.read_value::<IgnoredAny>().map(drop)
        })
    }

    /// Enters up to `depth` levels of containers, and calls `read_item` for each value there.
    pub(crate) fn visit_nested_values(
        &mut self,
        depth: u8,
        read_item: &mut dyn FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        match self.peek_byte()? {
            Some(b'{') if depth > 0 => {
                self.read_object(|reader, _| reader.visit_nested_values(depth - 1, read_item))
            }
            Some(b'[') if depth > 0 => {
                self.read_array(|reader| reader.visit_nested_values(depth - 1, read_item))
            }
            _ => read_item(self),
        }
    }

    pub(crate) fn count_consumed_bytes(&self) -> u64 {
        self.window.count_consumed_bytes()
    }

    /// Adds the line on which the last value starts to `error`.
    pub(crate) fn locate_error(&self, error: impl Into<LoadError>) -> LoadError {
        error
            .into()
            .with_position(self.window.get_record_line(), None)
    }

    /// Consumes the opening byte of a container. Returns false if the value is null instead.
    pub(super) fn enter_container(&mut self, opening_byte: u8) -> Result<bool> {
        if self.peek_byte()? == Some(b'n') {
            self.read_value::<()>()?;
            return Ok(false);
        }
        self.expect_byte(opening_byte)?;
        Ok(true)
    }

    /// Consumes the comma before an item and returns true, or consumes `closing_byte` and returns false.
    pub(super) fn seek_item(&mut self, is_first: bool, closing_byte: u8) -> Result<bool> {
        let next_byte = self.peek_byte()?;
        if is_first && next_byte != Some(closing_byte) {
            return Ok(true);
        }
        if next_byte == Some(b',') {
            self.window.advance(1);
            return Ok(true);
        }
        self.expect_byte(closing_byte)?;
        Ok(false)
    }

    fn read_container(
        &mut self,
        opening_byte: u8,
        closing_byte: u8,
        mut read_item: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        if self.enter_container(opening_byte)? {
            let mut is_first = true;
            while self.seek_item(std::mem::take(&mut is_first), closing_byte)? {
                read_item(self)?;
            }
        }
        Ok(())
    }

    fn expect_byte(&mut self, expected: u8) -> Result<()> {
        match self.peek_byte()? {
            Some(byte) if byte == expected => {
                self.window.advance(1);
                Ok(())
            }
            Some(_) => {
                let message = format!("expected `{}`", expected as char);
                Err(self.locate_at_cursor(LoadErrorCause::InvalidJson { message }))
            }
            None => Err(self.build_truncation_error()),
        }
    }

    fn refill(&mut self) -> Result<bool> {
        self.window
            .refill()
            .map_err(|error| self.locate_at_cursor(error))
    }

    fn locate_at_cursor(&self, error: impl Into<LoadError>) -> LoadError {
        let position = self.window.get_position();
        error
            .into()
            .with_position(position.line, Some(position.column))
    }

    fn build_truncation_error(&mut self) -> LoadError {
        let unread_text = self.window.unread_bytes().trim_ascii_end();
        self.window.advance(unread_text.len());
        self.locate_at_cursor(LoadErrorCause::Truncated)
    }

    /// Converts `error`, whose position is relative to the cursor.
    fn locate_parse_error(&self, error: &serde_json::Error) -> LoadError {
        let start = self.window.get_position();
        let line = start.line + error.line().saturating_sub(1);
        let converted = convert_parse_error(error);
        if error.line() <= 1 {
            let column = (start.column + error.column()).saturating_sub(1);
            return converted.with_position(line, Some(column));
        }
        // Column 0 is the preceding line break, as when a truncated line ends inside a string.
        if error.column() == 0 {
            return converted.with_position(line - 1, None);
        }
        converted.with_position(line, Some(error.column()))
    }
}

pub(super) fn count_leading_whitespace(text: &[u8]) -> usize {
    text.iter()
        .position(|byte| !matches!(byte, b' ' | b'\n' | b'\r' | b'\t'))
        .unwrap_or(text.len())
}

impl InputFile {
    /// Calls `read` with the text as JSON. `read` must consume all of it.
    pub(crate) fn read_json<T>(
        &mut self,
        read: impl FnOnce(&mut JsonReader) -> Result<T>,
    ) -> Result<T> {
        self.read_text(None, |text| {
            JsonReader::read_all(text, &mut Vec::new(), read)
        })
    }
}
