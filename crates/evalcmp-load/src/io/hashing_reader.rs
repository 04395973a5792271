//! Computes the SHA-256 of a file while it is read.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use evalcmp_model::Sha256;
use sha2::Digest as _;

use crate::progress::Progress;

/// Returns the SHA-256 of the bytes of the file at `path`.
pub fn compute_file_digest(path: &Path) -> io::Result<Sha256> {
    HashingReader::new(File::open(path)?, None).finish()
}

/// Hashes the bytes that are read from `file`, and adds their count to `progress`.
pub(super) struct HashingReader<'a, R> {
    file: R,
    hasher: sha2::Sha256,
    progress: Option<&'a Progress>,
}

impl<'a, R: Read> HashingReader<'a, R> {
    pub(super) fn new(file: R, progress: Option<&'a Progress>) -> Self {
        Self {
            file,
            hasher: sha2::Sha256::new(),
            progress,
        }
    }

    /// Reads the rest of the file and returns its digest.
    pub(super) fn finish(mut self) -> io::Result<Sha256> {
        let mut remainder = BufReader::with_capacity(1 << 16, &mut self);
        io::copy(&mut remainder, &mut io::sink())?;
        Ok(Sha256(self.hasher.finalize().into()))
    }
}

impl<R: Read> Read for HashingReader<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let byte_count = self.file.read(buffer)?;
        self.hasher.update(&buffer[..byte_count]);
        if let Some(progress) = self.progress {
            progress.add_read_bytes(byte_count as u64);
        }
        Ok(byte_count)
    }
}
