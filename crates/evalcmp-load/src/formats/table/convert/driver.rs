//! Reads batches on the calling thread, decodes them on the thread pool, and appends them in order.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use evalcmp_model::{Run, RunBuilder};

use super::append::BatchAppender;
use super::decode_batch::decode_batch;
use super::decoded::DecodedBatch;
use crate::context::LoadContext;
use crate::error::{Result, TableError};
use crate::formats::table::containers::{MAX_COLUMNS, TableReader};
use crate::formats::table::layout::{Header, resolve_plan};
use crate::pipeline::ActiveFile;

/// This many batches are decoded on the calling thread, so that a small table never starts the pool.
const SEQUENTIAL_BATCH_COUNT: usize = 4;
/// This bounds the memory of the batches that are read and not yet appended.
const MAX_PENDING_BATCHES: usize = 16;

/// Reads the run in `reader`. The run and the first error do not depend on the number of threads.
pub(crate) fn read_run(context: &mut LoadContext, reader: &mut dyn TableReader) -> Result<Run> {
    let options = context.options;
    let column_names = reader.column_names().to_vec();
    if column_names.len() > MAX_COLUMNS {
        return Err(TableError::TooManyColumns.into());
    }
    let mut plan = resolve_plan(&Header::new(&column_names), &options.table, || {
        reader.read_sample()
    })?;
    plan.uses_decimal_comma = reader.uses_decimal_comma();
    let info = context.builder.info();
    let table_format = info.format.clone();
    if plan.get_record_columns().is_some() {
        // Such a table is the evalcmp format in another container.
        RunBuilder::NATIVE_FORMAT.clone_into(&mut info.format);
    } else {
        info.table_mapping = Some(Box::new(options.table.clone()));
    }

    let plan = Arc::new(plan);
    let mut appender = BatchAppender::new(&plan);
    let mut pending_batches = VecDeque::new();
    let mut batch_count = 0;
    let active_file = ActiveFile::new();
    let read_status = reader.read_batches(&plan.list_columns(), &mut |batch| {
        let retention = options.retention;
        batch_count += 1;
        if batch_count <= SEQUENTIAL_BATCH_COUNT || !active_file.has_idle_thread() {
            append_oldest_batches(context, &mut appender, &mut pending_batches, 0)?;
            return appender.append_batch(context, decode_batch(&plan, batch, retention));
        }
        let (sender, receiver) = mpsc::sync_channel(1);
        let plan = Arc::clone(&plan);
        // The receiver is gone if an earlier batch had an error.
        rayon::spawn(move || _ = sender.send(decode_batch(&plan, batch, retention)));
        pending_batches.push_back(receiver);
        append_oldest_batches(
            context,
            &mut appender,
            &mut pending_batches,
            MAX_PENDING_BATCHES,
        )
    });
    // An error in these batches precedes one of the reader.
    append_oldest_batches(context, &mut appender, &mut pending_batches, 0)?;
    read_status?;
    let info = context.builder.info();
    if info.format == table_format {
        // An export states its format in its rows.
        info.table_mapping.get_or_insert_default();
    }
    appender.finish_run(context)
}

/// Appends all of `pending_batches` but the newest `kept_count`. An error discards the rest.
fn append_oldest_batches(
    context: &mut LoadContext,
    appender: &mut BatchAppender,
    pending_batches: &mut VecDeque<Receiver<DecodedBatch>>,
    kept_count: usize,
) -> Result<()> {
    while pending_batches.len() > kept_count
        && let Some(receiver) = pending_batches.pop_front()
    {
        appender
            .append_batch(context, receive_batch(&receiver))
            .inspect_err(|_| pending_batches.clear())?;
    }
    Ok(())
}

/// Waits for a batch. A thread of the pool runs queued jobs first, since one may decode that batch.
fn receive_batch(receiver: &Receiver<DecodedBatch>) -> DecodedBatch {
    loop {
        if let Ok(batch) = receiver.try_recv() {
            return batch;
        }
        if rayon::yield_now() != Some(rayon::Yield::Executed) {
            return receiver
                .recv()
                .expect("a decoding job always sends its batch");
        }
    }
}
