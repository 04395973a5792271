//! Computes the SHA-256 of a file while it is written.

use std::io::{self, Write};

use evalcmp_model::Sha256;
use sha2::Digest as _;

use super::rendering::WriteContent;

/// Writes the content to `output`, and returns its digest.
pub(super) fn write_with_digest(
    output: impl Write,
    write_content: WriteContent,
) -> io::Result<Sha256> {
    let mut writer = HashingWriter {
        output,
        hasher: sha2::Sha256::new(),
    };
    write_content(&mut writer)?;
    Ok(Sha256(writer.hasher.finalize().into()))
}

struct HashingWriter<W> {
    output: W,
    hasher: sha2::Sha256,
}

impl<W: Write> Write for HashingWriter<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let byte_count = self.output.write(bytes)?;
        self.hasher.update(&bytes[..byte_count]);
        Ok(byte_count)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.output.flush()
    }
}
