//! A sequence of records, which is a JSON array or JSON Lines, and its division into spans.

use super::reader::{JsonReader, count_leading_whitespace};
use super::window::{Position, Window};
use crate::error::Result;

/// A span ends with the first record that brings it to this size.
const TARGET_SPAN_BYTES: usize = 128 << 10;
/// A larger record is never put in a span, which bounds the memory of each decoding thread.
const MAX_SPAN_BYTES: usize = 4 << 20;

/// The state of iterating over the records of a `JsonReader`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Sequence {
    Lines,
    ArrayStart,
    ArrayMiddle,
    Finished,
}

impl Sequence {
    /// Starts on the next value of `reader`, which is an array or null.
    pub(crate) fn open_array(reader: &mut JsonReader) -> Result<Self> {
        if reader.enter_container(b'[')? {
            Ok(Self::ArrayStart)
        } else {
            Ok(Self::Finished)
        }
    }

    /// Starts on JSON Lines, which may have been saved as one array.
    pub(crate) fn open_lines(reader: &mut JsonReader) -> Result<Self> {
        if reader.peek_byte()? == Some(b'[') {
            Self::open_array(reader)
        } else {
            Ok(Self::Lines)
        }
    }

    /// Moves `reader` to the next record, which the caller must consume. Returns false at the end.
    pub(crate) fn seek_record(&mut self, reader: &mut JsonReader) -> Result<bool> {
        let has_record = match self {
            Self::Lines => reader.peek_byte()?.is_some(),
            Self::ArrayStart => reader.seek_item(true, b']')?,
            Self::ArrayMiddle => reader.seek_item(false, b']')?,
            Self::Finished => false,
        };
        if !has_record {
            *self = Self::Finished;
        } else if *self == Self::ArrayStart {
            *self = Self::ArrayMiddle;
        }
        Ok(has_record)
    }

    /// Consumes some whole records without parsing them.
    ///
    /// Returns `None` if the next record is large, unbalanced or no object. The caller then reads it
    /// with `seek_record`, so that every error is reported by the parser.
    pub(crate) fn split_span(self, reader: &mut JsonReader) -> Option<RecordSpan> {
        if !matches!(self, Self::Lines | Self::ArrayMiddle) {
            return None;
        }
        let mut byte_count = self.measure_span(reader.window.unread_bytes());
        if byte_count == 0 && reader.window.unread_bytes().len() < MAX_SPAN_BYTES {
            // The window returns a read error again when the caller reads the record.
            reader.window.refill().ok()?;
            byte_count = self.measure_span(reader.window.unread_bytes());
        }
        if byte_count == 0 {
            return None;
        }
        let span = RecordSpan {
            text: reader.window.unread_bytes()[..byte_count].to_vec(),
            origin: reader.window.get_position(),
            sequence: self,
        };
        reader.window.advance(byte_count);
        Some(span)
    }

    /// Returns the length of the whole records at the start of `text`, with their separators.
    fn measure_span(self, text: &[u8]) -> usize {
        let text = &text[..text.len().min(MAX_SPAN_BYTES)];
        let mut byte_count = 0;
        while byte_count < TARGET_SPAN_BYTES
            && let Some(record_end) = self.find_record_end(text, byte_count)
        {
            byte_count = record_end;
        }
        byte_count
    }

    /// Returns the end of the separator and the object that start at `index`.
    fn find_record_end(self, text: &[u8], mut index: usize) -> Option<usize> {
        index += count_leading_whitespace(&text[index..]);
        if self == Self::ArrayMiddle {
            if *text.get(index)? != b',' {
                return None;
            }
            index += 1 + count_leading_whitespace(&text[index + 1..]);
        }
        if *text.get(index)? != b'{' {
            return None;
        }
        find_object_end(text, index)
    }
}

/// Returns the end of the object that starts at `index`, by matching braces outside strings.
fn find_object_end(text: &[u8], mut index: usize) -> Option<usize> {
    let mut depth = 0usize;
    loop {
        let byte = *text.get(index)?;
        index += 1;
        match byte {
            b'"' => index = find_string_end(text, index)?,
            b'{' => depth += 1,
            b'}' if depth == 1 => return Some(index),
            b'}' => depth -= 1,
            _ => {}
        }
    }
}

/// Returns the index after the closing quote of the string whose content starts at `index`.
fn find_string_end(text: &[u8], mut index: usize) -> Option<usize> {
    loop {
        index += memchr::memchr2(b'"', b'\\', text.get(index..)?)?;
        if text[index] == b'"' {
            return Some(index + 1);
        }
        index += 2;
    }
}

/// The text of consecutive records, which another thread can parse.
pub(crate) struct RecordSpan {
    text: Vec<u8>,
    origin: Position,
    sequence: Sequence,
}

impl RecordSpan {
    pub(crate) fn byte_count(&self) -> usize {
        self.text.len()
    }

    /// Calls `read_record` for each record. Errors have their position in the whole file.
    pub(crate) fn read_records(
        mut self,
        mut read_record: impl FnMut(&mut JsonReader) -> Result<()>,
    ) -> Result<()> {
        let mut reader = JsonReader {
            window: Window::from_text(&mut self.text, self.origin),
        };
        while reader.peek_byte()?.is_some() && self.sequence.seek_record(&mut reader)? {
            read_record(&mut reader)?;
        }
        Ok(())
    }
}

impl JsonReader<'_> {
    /// Calls `read_record` for each line of JSON Lines, or for each element if they were saved as an array.
    pub(crate) fn read_lines(
        &mut self,
        mut read_record: impl FnMut(&mut Self) -> Result<()>,
    ) -> Result<()> {
        let mut sequence = Sequence::open_lines(self)?;
        while sequence.seek_record(self)? {
            read_record(self)?;
        }
        Ok(())
    }
}
