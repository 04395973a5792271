//! Counts the files that this process is decoding, since each of them occupies a thread.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

static ACTIVE_FILE_COUNT: AtomicUsize = AtomicUsize::new(0);

/// Counts one file while it exists.
pub(crate) struct ActiveFile(());

impl ActiveFile {
    pub(crate) fn new() -> Self {
        ACTIVE_FILE_COUNT.fetch_add(1, Relaxed);
        Self(())
    }

    /// Whether the pool has more threads than there are files. If not, passing batches to it only costs time.
    pub(crate) fn has_idle_thread(&self) -> bool {
        ACTIVE_FILE_COUNT.load(Relaxed) < rayon::current_num_threads()
    }
}

impl Drop for ActiveFile {
    fn drop(&mut self) {
        ACTIVE_FILE_COUNT.fetch_sub(1, Relaxed);
    }
}
