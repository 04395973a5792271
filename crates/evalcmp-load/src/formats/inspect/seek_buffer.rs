//! Buffered reading of a zip archive, which seeks several times for each member.

use std::io::{self, BufReader, Read, Seek, SeekFrom};

/// A buffered reader that keeps its buffer when it seeks within it, which `BufReader::seek` does not.
pub(super) struct SeekBuffer<R> {
    reader: BufReader<R>,
    position: u64,
}

impl<R: Read> SeekBuffer<R> {
    /// `source` must be at its start.
    pub(super) fn new(source: R) -> Self {
        Self {
            reader: BufReader::with_capacity(1 << 16, source),
            position: 0,
        }
    }
}

impl<R: Read> Read for SeekBuffer<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.reader.read(buffer)?;
        self.position += byte_count as u64;
        Ok(byte_count)
    }
}

impl<R: Seek> Seek for SeekBuffer<R> {
    fn seek(&mut self, target: SeekFrom) -> io::Result<u64> {
        let offset = match target {
            SeekFrom::Start(position) => position.checked_signed_diff(self.position),
            SeekFrom::Current(offset) => Some(offset),
            SeekFrom::End(_) => None,
        };
        if let Some(offset) = offset {
            self.reader.seek_relative(offset)?;
            self.position = self.position.saturating_add_signed(offset);
        } else {
            self.position = self.reader.seek(target)?;
        }
        Ok(self.position)
    }
}
