//! The documented limits, past which an input is refused.

use std::io::{self, Read};

use evalcmp_model::RunSize;

use crate::error::{Limit, Result};

pub(crate) const MAX_RECORD_BYTES: usize = 256 << 20;
pub(crate) const MAX_RECORD_VALUES: usize = 10_000_000;
pub(crate) const MAX_NESTING_DEPTH: usize = 128;
pub(crate) const MAX_UNPACKED_BYTES: u64 = 64 << 30;
pub(crate) const MAX_ATTEMPTS: usize = 10_000_000;
/// A comparison needs several hundred bytes for each check that changed.
const MAX_CHECKS: usize = 2_000_000;
const MAX_RUN_BYTES: usize = 1 << 30;
/// A gzip file may decompress to `MAX_COMPRESSION_RATIO` times its size, and always to this size.
const MIN_GZIP_ALLOWANCE_BYTES: u64 = 1 << 30;
const MAX_COMPRESSION_RATIO: u64 = 200;

/// Fails if a run of `size` exceeds `MAX_ATTEMPTS`, `MAX_CHECKS` or `MAX_RUN_BYTES`.
pub(crate) fn check_run_size(size: RunSize) -> Result<()> {
    if size.attempt_count > MAX_ATTEMPTS {
        return Err(Limit::Attempts.into());
    }
    if size.check_count > MAX_CHECKS {
        return Err(Limit::Checks.into());
    }
    if size.byte_count > MAX_RUN_BYTES {
        return Err(Limit::RunMemory.into());
    }
    Ok(())
}

/// Fails once `source` has produced more than `remaining_bytes`, whatever size its input declared.
pub(crate) struct SizeLimitedReader<R> {
    source: R,
    remaining_bytes: u64,
    /// The limit that the error names.
    limit: Limit,
}

impl<R> SizeLimitedReader<R> {
    /// Limits each record of `source`. The caller marks the end of each with `start_record`.
    pub(crate) fn for_records(source: R) -> Self {
        Self {
            source,
            remaining_bytes: MAX_RECORD_BYTES as u64,
            limit: Limit::Record,
        }
    }

    pub(crate) fn start_record(&mut self) {
        self.remaining_bytes = MAX_RECORD_BYTES as u64;
    }

    /// Limits `source`, which decompresses a gzip file of `file_size` bytes.
    pub(crate) fn for_gzip(source: R, file_size: u64) -> Self {
        let allowed_bytes = file_size
            .saturating_mul(MAX_COMPRESSION_RATIO)
            .max(MIN_GZIP_ALLOWANCE_BYTES);
        let limit = if allowed_bytes < MAX_UNPACKED_BYTES {
            Limit::CompressionRatio
        } else {
            Limit::Unpacked
        };
        Self {
            source,
            remaining_bytes: allowed_bytes.min(MAX_UNPACKED_BYTES),
            limit,
        }
    }
}

impl<R: Read> Read for SizeLimitedReader<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.source.read(buffer)?;
        self.remaining_bytes = self
            .remaining_bytes
            .checked_sub(byte_count as u64)
            .ok_or_else(|| io::Error::other(self.limit))?;
        Ok(byte_count)
    }
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;
    use crate::error::{LoadError, LoadErrorCause};

    #[test]
    fn small_gzip_file_is_limited_by_its_compression_ratio() {
        let mut reader = SizeLimitedReader::for_gzip(io::repeat(b' '), 1000);
        let mut buffer = vec![0; 1 << 20];
        for _ in 0..1024 {
            reader.read_exact(&mut buffer).unwrap();
        }
        let error = LoadError::from(reader.read(&mut buffer).unwrap_err());
        assert_matches!(
            error.cause(),
            LoadErrorCause::Limit(Limit::CompressionRatio)
        );
    }
}
