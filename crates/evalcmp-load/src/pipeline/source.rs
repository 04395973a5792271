//! The sources of records: a JSON sequence, or the members of an archive.

use std::iter::Peekable;

use crate::error::Result;
use crate::syntax::json::{JsonReader, RecordSpan, Sequence};

/// A batch of members ends with the first member that brings it to this size.
const TARGET_BATCH_BYTES: usize = 128 << 10;
/// A larger member is decoded alone, which bounds the memory of each decoding thread.
const MAX_BATCHED_MEMBER_BYTES: usize = 4 << 20;

/// Yields records either one at a time or in undecoded batches.
pub(super) trait RecordSource {
    /// Decodes the next record on the calling thread. Returns `None` at the end.
    fn decode_next<T>(
        &mut self,
        decode: impl FnOnce(&mut JsonReader) -> Result<T>,
    ) -> Result<Option<T>>;

    /// Takes the next records. Returns `None` if the next one needs `decode_next`.
    fn split_batch(&mut self) -> Option<Batch>;

    fn count_consumed_bytes(&self) -> u64;
}

/// Consecutive undecoded records.
pub(super) enum Batch {
    Span(RecordSpan),
    Members(Vec<Member>),
}

impl Batch {
    pub(super) fn count_bytes(&self) -> usize {
        match self {
            Self::Span(span) => span.byte_count(),
            Self::Members(members) => members.iter().map(|member| member.bytes.len()).sum(),
        }
    }

    /// Pushes each decoded record to `records`, up to the first error.
    pub(super) fn decode_into<T>(
        self,
        records: &mut Vec<T>,
        mut decode: impl FnMut(&mut JsonReader) -> Result<T>,
    ) -> Result<()> {
        match self {
            Self::Span(span) => span.read_records(|reader| {
                records.push(decode(reader)?);
                Ok(())
            }),
            Self::Members(members) => {
                for member in members {
                    records.push(member.decode(&mut decode)?);
                }
                Ok(())
            }
        }
    }
}

pub(super) struct SequenceSource<'a, 'r> {
    pub(super) sequence: Sequence,
    pub(super) reader: &'a mut JsonReader<'r>,
}

impl RecordSource for SequenceSource<'_, '_> {
    fn decode_next<T>(
        &mut self,
        decode: impl FnOnce(&mut JsonReader) -> Result<T>,
    ) -> Result<Option<T>> {
        if !self.sequence.seek_record(self.reader)? {
            return Ok(None);
        }
        decode(self.reader).map(Some)
    }

    fn split_batch(&mut self) -> Option<Batch> {
        self.sequence.split_span(self.reader).map(Batch::Span)
    }

    fn count_consumed_bytes(&self) -> u64 {
        self.reader.count_consumed_bytes()
    }
}

/// An archive member that holds one JSON record.
pub(crate) struct Member {
    pub(crate) name: String,
    pub(crate) bytes: Vec<u8>,
}

impl Member {
    fn decode<T>(mut self, decode: impl FnOnce(&mut JsonReader) -> Result<T>) -> Result<T> {
        JsonReader::from_text(&mut self.bytes, 1)
            .read_to_end(decode)
            .map_err(|error| error.with_member(&self.name))
    }
}

pub(super) struct MemberSource<I: Iterator> {
    pub(super) members: Peekable<I>,
    pub(super) consumed_byte_count: u64,
}

impl<I: Iterator<Item = Result<Member>>> RecordSource for MemberSource<I> {
    fn decode_next<T>(
        &mut self,
        decode: impl FnOnce(&mut JsonReader) -> Result<T>,
    ) -> Result<Option<T>> {
        let Some(member) = self.members.next().transpose()? else {
            return Ok(None);
        };
        self.consumed_byte_count += member.bytes.len() as u64;
        member.decode(decode).map(Some)
    }

    fn split_batch(&mut self) -> Option<Batch> {
        let is_small = |member: &Result<Member>| matches!(member, Ok(member) if member.bytes.len() <= MAX_BATCHED_MEMBER_BYTES);
        let mut members = Vec::new();
        let mut byte_count = 0;
        while byte_count < TARGET_BATCH_BYTES
            && let Some(Ok(member)) = self.members.next_if(is_small)
        {
            byte_count += member.bytes.len();
            members.push(member);
        }
        self.consumed_byte_count += byte_count as u64;
        (!members.is_empty()).then_some(Batch::Members(members))
    }

    fn count_consumed_bytes(&self) -> u64 {
        self.consumed_byte_count
    }
}
