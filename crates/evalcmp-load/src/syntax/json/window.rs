//! A sliding window over a stream of text, which tracks its line and column.

use std::io::{ErrorKind, Read};

use super::parsed_or_raw::MAX_PARSED_BYTES;
use crate::error::{Limit, LoadError, Result};
use crate::limits::MAX_RECORD_BYTES;

const INITIAL_BUFFER_BYTES: usize = 16 << 10;
/// The buffer doubles up to this size, which fits the CPU cache and has no large value. Only large records grow it further.
const PREFERRED_BUFFER_BYTES: usize = MAX_PARSED_BYTES - (16 << 10);
/// After a record of up to this size, the window keeps space for further records of that size.
const MAX_PREFETCH_BYTES: usize = 4 << 20;

/// A record is parsed again after each growth, so this trades time for the memory of a huge record.
const MAX_GROWTH_BYTES: usize = 32 << 20;

/// A position in a file. Both fields start at 1.
#[derive(Clone, Copy, Debug)]
pub(super) struct Position {
    pub(super) line: usize,
    pub(super) column: usize,
}

impl Position {
    pub(super) fn from_line(line: usize) -> Self {
        Self { line, column: 1 }
    }
}

/// The offsets satisfy `record_start <= cursor <= token_end <= filled_end`.
pub(super) struct Window<'a> {
    /// `None` once the source has ended or failed.
    source: Option<&'a mut dyn Read>,
    /// A read error. It is returned only after the bytes before it have been consumed.
    deferred_error: Option<LoadError>,
    buffer: &'a mut Vec<u8>,
    record_start: usize,
    cursor: usize,
    /// The bytes after this offset may be the first part of a token.
    token_end: usize,
    filled_end: usize,
    longest_record_bytes: usize,
    /// The position of `buffer[0]`.
    origin: Position,
    /// The number of bytes that were consumed and dropped before `buffer[0]`.
    dropped_byte_count: u64,
}

impl<'a> Window<'a> {
    pub(super) fn new(source: &'a mut dyn Read, buffer: &'a mut Vec<u8>) -> Self {
        if buffer.is_empty() {
            *buffer = vec![0; INITIAL_BUFFER_BYTES];
        }
        Self {
            source: Some(source),
            token_end: 0,
            filled_end: 0,
            ..Self::from_text(buffer, Position::from_line(1))
        }
    }

    /// Creates a window over all of `text`, which starts at `origin`.
    pub(super) fn from_text(text: &'a mut Vec<u8>, origin: Position) -> Self {
        Self {
            source: None,
            deferred_error: None,
            record_start: 0,
            cursor: 0,
            token_end: text.len(),
            filled_end: text.len(),
            longest_record_bytes: 0,
            buffer: text,
            origin,
            dropped_byte_count: 0,
        }
    }

    /// The bytes after the cursor. They end inside a number, keyword or escape only if the file does.
    pub(super) fn unread_bytes(&self) -> &[u8] {
        &self.buffer[self.cursor..self.token_end]
    }

    /// The record that was just consumed.
    pub(super) fn record_bytes(&self) -> &[u8] {
        &self.buffer[self.record_start..self.cursor]
    }

    pub(super) fn advance(&mut self, byte_count: usize) {
        self.cursor += byte_count;
    }

    pub(super) fn consume_record(&mut self, byte_count: usize) {
        self.record_start = self.cursor;
        self.cursor += byte_count;
        let prefetch_bytes = byte_count.min(MAX_PREFETCH_BYTES);
        self.longest_record_bytes = self.longest_record_bytes.max(prefetch_bytes);
    }

    pub(super) fn replace_unread_bytes(&mut self, replacement: &[u8]) {
        let token_end = self.cursor + replacement.len();
        let filled_end = token_end + (self.filled_end - self.token_end);
        self.grow_buffer(filled_end);
        self.buffer
            .copy_within(self.token_end..self.filled_end, token_end);
        self.buffer[self.cursor..token_end].copy_from_slice(replacement);
        self.token_end = token_end;
        self.filled_end = filled_end;
    }

    /// Refills if the next record may not fit, which avoids parsing its first part twice.
    pub(super) fn prefetch_record(&mut self) {
        if self.filled_end - self.cursor < self.longest_record_bytes {
            self.read_source();
        }
    }

    /// Drops the consumed bytes and reads more. Returns false at the end of the source.
    pub(super) fn refill(&mut self) -> Result<bool> {
        if let Some(error) = &self.deferred_error {
            return Err(error.clone());
        }
        if self.source.is_none() {
            return Ok(false);
        }
        if self.filled_end - self.cursor > MAX_RECORD_BYTES {
            return Err(Limit::Record.into());
        }
        self.read_source();
        Ok(true)
    }

    pub(super) fn count_consumed_bytes(&self) -> u64 {
        self.dropped_byte_count + self.cursor as u64
    }

    /// Returns the position of the cursor.
    pub(super) fn get_position(&self) -> Position {
        self.compute_position(self.cursor)
    }

    /// Returns the line on which the last consumed record starts.
    pub(super) fn get_record_line(&self) -> usize {
        self.compute_position(self.record_start).line
    }

    /// Moves the unread bytes to the start of the buffer, grows it if necessary, and fills it.
    fn read_source(&mut self) {
        if self.source.is_none() {
            return;
        }
        let unread_count = self.filled_end - self.cursor;
        let mut capacity = self.buffer.len();
        if self.filled_end > 0 {
            capacity = capacity.max((2 * capacity).min(PREFERRED_BUFFER_BYTES));
        }
        capacity = capacity
            .max(4 * self.longest_record_bytes)
            .max((unread_count + unread_count.min(MAX_GROWTH_BYTES)).min(MAX_RECORD_BYTES + 1));

        self.origin = self.get_position();
        self.dropped_byte_count += self.cursor as u64;
        self.buffer.copy_within(self.cursor..self.filled_end, 0);
        self.grow_buffer(capacity);
        self.record_start = 0;
        self.cursor = 0;
        self.filled_end = unread_count;
        self.fill_buffer();

        let filled_bytes = &self.buffer[..self.filled_end];
        let is_delimiter = |byte: &u8| !byte.is_ascii_alphanumeric() && !b"+-.\\".contains(byte);
        self.token_end = if self.source.is_none() && self.deferred_error.is_none() {
            self.filled_end
        } else {
            let last_delimiter = filled_bytes.iter().rposition(is_delimiter);
            last_delimiter.map_or(0, |index| index + 1)
        };
    }

    fn grow_buffer(&mut self, length: usize) {
        if let Some(added_count) = length.checked_sub(self.buffer.len()) {
            self.buffer.reserve_exact(added_count);
            self.buffer.resize(length, 0);
        }
    }

    fn fill_buffer(&mut self) {
        while let Some(source) = &mut self.source
            && self.filled_end < self.buffer.len()
        {
            match source.read(&mut self.buffer[self.filled_end..]) {
                Ok(0) => self.source = None,
                Ok(byte_count) => self.filled_end += byte_count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) => {
                    self.source = None;
                    self.deferred_error = Some(error.into());
                }
            }
        }
    }

    fn compute_position(&self, offset: usize) -> Position {
        let preceding_bytes = &self.buffer[..offset];
        let last_newline = memchr::memrchr(b'\n', preceding_bytes);
        Position {
            line: self.origin.line + memchr::memchr_iter(b'\n', preceding_bytes).count(),
            column: last_newline.map_or(self.origin.column + offset, |index| offset - index),
        }
    }
}
