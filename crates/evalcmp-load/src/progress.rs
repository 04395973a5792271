//! Byte counters for a progress display.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// The progress of loading, which another thread can poll.
#[derive(Debug, Default)]
pub struct Progress {
    read_byte_count: AtomicU64,
    total_byte_count: AtomicU64,
}

impl Progress {
    /// Returns the number of bytes read so far, and the total size of the files opened so far.
    pub fn bytes(&self) -> (u64, u64) {
        (
            self.read_byte_count.load(Relaxed),
            self.total_byte_count.load(Relaxed),
        )
    }

    pub(crate) fn add_total_bytes(&self, byte_count: u64) {
        self.total_byte_count.fetch_add(byte_count, Relaxed);
    }

    pub(crate) fn add_read_bytes(&self, byte_count: u64) {
        self.read_byte_count.fetch_add(byte_count, Relaxed);
    }
}
