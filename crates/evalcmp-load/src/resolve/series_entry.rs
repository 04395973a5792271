//! One run of a series before it is loaded, and the batching of loads.

use std::path::PathBuf;

use rayon::iter::{IntoParallelIterator, ParallelIterator};

use super::tree::DetectedTree;
use crate::loaded::Loaded;
use crate::metadata::RunSummary;

/// A batch with fewer input bytes than this is not worth starting the thread pool.
const MIN_PARALLEL_BYTES: u64 = 1 << 20;
/// A batch ends once it has this many input bytes or runs, which bounds its memory and open files.
const MAX_BATCH_BYTES: u64 = 4 << 20;
const MAX_BATCH_RUNS: usize = 64;

pub(super) struct SeriesEntry {
    pub(super) summary: RunSummary,
    /// The name of its file, relative to the directory that was given.
    pub(super) file_name: String,
    /// Its index in the order of file names and lines.
    pub(super) listing_index: usize,
    pub(super) location: RunLocation,
    /// The run, if it was loaded to obtain `summary` and has been kept.
    pub(super) cached_run: Option<Box<Loaded>>,
}

/// Where a run can be loaded from.
pub(super) enum RunLocation {
    File {
        path: PathBuf,
        subdirectory: Option<String>,
    },
    Line {
        history_index: usize,
        line_number: usize,
    },
    Tree(DetectedTree),
    /// A pipe, which can be read only once.
    Pipe(Box<Loaded>),
}

/// Runs that are loaded at the same time.
pub(super) struct LoadBatch<T> {
    tasks: Vec<T>,
    byte_count: u64,
}

impl<T: Send> LoadBatch<T> {
    pub(super) fn new() -> Self {
        Self {
            tasks: Vec::new(),
            byte_count: 0,
        }
    }

    /// Adds `task`, whose input has `byte_count` bytes.
    pub(super) fn add_task(&mut self, task: T, byte_count: u64) {
        self.tasks.push(task);
        self.byte_count += byte_count;
    }

    /// Two large runs are still loaded together, as they are in a comparison.
    pub(super) fn is_full(&self) -> bool {
        self.tasks.len() >= MAX_BATCH_RUNS
            || self.byte_count >= MAX_BATCH_BYTES && self.tasks.len() >= 2
    }

    /// Empties the batch, and returns the result of `run_task` for each task in order.
    pub(super) fn run_tasks<U: Send>(&mut self, run_task: impl Fn(T) -> U + Send + Sync) -> Vec<U> {
        let batch = std::mem::replace(self, Self::new());
        if batch.byte_count < MIN_PARALLEL_BYTES || batch.tasks.len() == 1 {
            batch.tasks.into_iter().map(run_task).collect()
        } else {
            batch.tasks.into_par_iter().map(run_task).collect()
        }
    }
}
