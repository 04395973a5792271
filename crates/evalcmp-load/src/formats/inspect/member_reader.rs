//! Decompresses the members of an archive. A log has a small one for each sample, so the cost of
//! starting on a member matters more than the speed of decompression.

use std::io::{self, BufReader, Read, Seek};
use std::sync::Arc;

use zip::result::ZipError;
use zip::{CompressionMethod, ZipArchive};

use crate::error::{Limit, LoadError, LoadErrorCause, Result};
use crate::limits::MAX_RECORD_BYTES;
use crate::options::LoadOptions;

/// Reads whole members with one zstd context, where the `zip` crate would create one for each member.
#[derive(Default)]
pub(super) struct MemberReader {
    zstd_context: zstd::zstd_safe::DCtx<'static>,
}

impl MemberReader {
    /// Returns the content of the member at `index`, and reports progress to `options`.
    pub(super) fn read_member(
        &mut self,
        zip: &mut ZipArchive<impl Read + Seek>,
        index: usize,
        options: &LoadOptions,
    ) -> Result<Vec<u8>> {
        let member = zip.by_index_raw(index).map_err(convert_zip_error)?;
        let declared_size = member.size();
        if declared_size > MAX_RECORD_BYTES as u64 {
            return Err(Limit::Record.into());
        }
        options.count_bytes(member.compressed_size());
        if member.compression() != CompressionMethod::Zstd || member.encrypted() {
            drop(member);
            return read_content(
                zip.by_index(index).map_err(convert_zip_error)?,
                declared_size,
            );
        }
        let declared_crc = member.crc32();
        let decoder = zstd::Decoder::with_context(BufReader::new(member), &mut self.zstd_context);
        let content = read_content(decoder, declared_size)?;
        if crc32fast::hash(&content) != declared_crc {
            return Err(io::Error::new(
                io::ErrorKind::InvalidData,
                "the content does not match its CRC-32",
            )
            .into());
        }
        Ok(content)
    }
}

fn read_content(member: impl Read, declared_size: u64) -> Result<Vec<u8>> {
    // The extra byte lets the decoder reach the end of its stream, and reveals a member that is too long.
    let mut content = Vec::with_capacity(declared_size as usize + 1);
    member.take(declared_size + 1).read_to_end(&mut content)?;
    if content.len() as u64 > declared_size {
        return Err(LoadErrorCause::OversizedMember { declared_size }.into());
    }
    Ok(content)
}

pub(super) fn convert_zip_error(error: ZipError) -> LoadError {
    match error {
        ZipError::Io(error) => error.into(),
        error => LoadErrorCause::InvalidArchive(Arc::new(error)).into(),
    }
}
