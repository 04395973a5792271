//! Runs `decode_record` on a thread pool and `append_record` on the calling thread.
//!
//! Each copy of `decode_record` gets consecutive records, so it may keep state about the previous one.

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::active_files::ActiveFile;
use super::source::{Batch, Member, MemberSource, RecordSource, SequenceSource};
use crate::context::LoadContext;
use crate::error::Result;
use crate::options::LoadOptions;
use crate::redact::TextSanitizer;
use crate::syntax::json::{JsonReader, Sequence};

/// This much of a file is decoded on the calling thread, so that a small file never starts the pool.
pub(super) const SEQUENTIAL_PREFIX_BYTES: u64 = 1 << 20;
/// A round is the batches that are decoded at one time. These constants bound its size.
const BATCHES_PER_THREAD: usize = 4;
const MAX_ROUND_BYTES: usize = 8 << 20;

/// Decodes each element of the next JSON array of `reader`, and appends it.
pub(crate) fn decode_array<T: Send>(
    context: &mut LoadContext,
    reader: &mut JsonReader,
    decode_record: impl FnMut(&mut JsonReader, &mut TextSanitizer, &LoadOptions) -> Result<T>
    + Clone
    + Sync,
    mut append_record: impl FnMut(&mut LoadContext, T) -> Result<()>,
) -> Result<()> {
    let sequence = Sequence::open_array(reader)?;
    let source = SequenceSource { sequence, reader };
    decode_source(context, source, &decode_record, &mut append_record)
}

/// Decodes each line of JSON Lines, or each element if they were saved as an array, and appends it.
pub(crate) fn decode_lines<T: Send>(
    context: &mut LoadContext,
    reader: &mut JsonReader,
    decode_record: impl FnMut(&mut JsonReader, &mut TextSanitizer, &LoadOptions) -> Result<T>
    + Clone
    + Sync,
    mut append_record: impl FnMut(&mut LoadContext, T) -> Result<()>,
) -> Result<()> {
    let sequence = Sequence::open_lines(reader)?;
    let source = SequenceSource { sequence, reader };
    decode_source(context, source, &decode_record, &mut append_record)
}

/// Decodes each of `members`, and appends it.
pub(crate) fn decode_members<T: Send>(
    context: &mut LoadContext,
    members: impl Iterator<Item = Result<Member>>,
    decode_record: impl FnMut(&mut JsonReader, &mut TextSanitizer, &LoadOptions) -> Result<T>
    + Clone
    + Sync,
    mut append_record: impl FnMut(&mut LoadContext, T) -> Result<()>,
) -> Result<()> {
    let source = MemberSource {
        members: members.peekable(),
        consumed_byte_count: 0,
    };
    decode_source(context, source, &decode_record, &mut append_record)
}

type AppendRecord<'a, T> = dyn FnMut(&mut LoadContext, T) -> Result<()> + 'a;

struct DecodedBatch<T> {
    records: Vec<T>,
    sanitizer: TextSanitizer,
    /// The error of the record after `records`, if there is one.
    result: Result<()>,
}

fn decode_source<T: Send>(
    context: &mut LoadContext,
    mut source: impl RecordSource,
    initial_decoder: &(
         impl FnMut(&mut JsonReader, &mut TextSanitizer, &LoadOptions) -> Result<T> + Clone + Sync
     ),
    append_record: &mut AppendRecord<T>,
) -> Result<()> {
    let options = context.options;
    let active_file = ActiveFile::new();
    let mut decode_record = initial_decoder.clone();
    loop {
        if source.count_consumed_bytes() > SEQUENTIAL_PREFIX_BYTES && active_file.has_idle_thread()
        {
            let decode = |batch| decode_batch(batch, options, initial_decoder.clone());
            let split = || split_round(&mut source, &active_file);
            decode_rounds(context, split, &decode, append_record)?;
            decode_record = initial_decoder.clone();
        }
        let record =
            source.decode_next(|reader| decode_record(reader, &mut context.sanitizer, options))?;
        let Some(record) = record else {
            return Ok(());
        };
        append_record(context, record)?;
        context.check_limits()?;
    }
}

/// Decodes rounds on the pool for as long as `split_round` returns batches.
///
/// While the pool decodes one round, this thread appends the previous round and splits the next.
fn decode_rounds<T: Send>(
    context: &mut LoadContext,
    mut split_round: impl FnMut() -> Vec<Batch>,
    decode_batch: &(dyn Fn(Batch) -> DecodedBatch<T> + Sync),
    append_record: &mut AppendRecord<T>,
) -> Result<()> {
    let mut batches = split_round();
    let mut decoded_batches = Vec::new();
    while !batches.is_empty() {
        let previous_round = std::mem::take(&mut decoded_batches);
        batches = rayon::in_place_scope(|scope| -> Result<_> {
            scope.spawn(|_| {
                decoded_batches = batches.into_par_iter().map(decode_batch).collect();
            });
            append_round(context, previous_round, append_record)?;
            Ok(split_round())
        })?;
    }
    append_round(context, decoded_batches, append_record)
}

/// Returns no batch if every thread already has a file to decode, because splitting costs CPU time.
fn split_round(source: &mut impl RecordSource, active_file: &ActiveFile) -> Vec<Batch> {
    let thread_count = rayon::current_num_threads();
    let mut batches = Vec::new();
    if !active_file.has_idle_thread() {
        return batches;
    }
    let mut byte_count = 0;
    while batches.len() < thread_count * BATCHES_PER_THREAD
        && byte_count < MAX_ROUND_BYTES
        && let Some(batch) = source.split_batch()
    {
        byte_count += batch.count_bytes();
        batches.push(batch);
    }
    batches
}

fn decode_batch<T>(
    batch: Batch,
    options: &LoadOptions,
    mut decode_record: impl FnMut(&mut JsonReader, &mut TextSanitizer, &LoadOptions) -> Result<T>,
) -> DecodedBatch<T> {
    let mut sanitizer = TextSanitizer::new(options.retention);
    let mut records = Vec::new();
    let result = batch.decode_into(&mut records, |reader| {
        decode_record(reader, &mut sanitizer, options)
    });
    DecodedBatch {
        records,
        sanitizer,
        result,
    }
}

fn append_round<T>(
    context: &mut LoadContext,
    batches: Vec<DecodedBatch<T>>,
    append_record: &mut AppendRecord<T>,
) -> Result<()> {
    for batch in batches {
        context.sanitizer.merge_from(batch.sanitizer);
        for record in batch.records {
            append_record(context, record)?;
            context.check_limits()?;
        }
        batch.result?;
    }
    Ok(())
}
