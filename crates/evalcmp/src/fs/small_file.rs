//! Configuration files, which are read into memory whole.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use evalcmp_model::{Sha256, Source};

use crate::error::FileError;

/// The size limit of a policy file, a split or a case manifest.
const MAX_SMALL_FILE_BYTES: u64 = 64 << 20;

/// The content of a configuration file, with its name and digest.
#[derive(Clone, Debug)]
pub(crate) struct SmallFile {
    pub(crate) bytes: Vec<u8>,
    pub(crate) source: Source,
}

impl SmallFile {
    pub(crate) fn read(path: &Path) -> Result<Self, FileError> {
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(MAX_SMALL_FILE_BYTES + 1).read_to_end(&mut bytes))
            .map_err(FileError::wrap_read(path))?;
        if bytes.len() as u64 > MAX_SMALL_FILE_BYTES {
            return Err(FileError::TooLarge {
                path: path.to_owned(),
                max_bytes: MAX_SMALL_FILE_BYTES,
            });
        }
        let file_name = path.file_name().unwrap_or_default();
        let source = Source {
            name: file_name.to_string_lossy().into_owned(),
            sha256: Sha256::from_content(&bytes),
        };
        Ok(Self { bytes, source })
    }

    /// Decodes the content as UTF-8, or as its byte-order mark says. `path` is for the error message.
    pub(crate) fn decode_text(&self, path: &Path) -> Result<String, FileError> {
        evalcmp_load::read_text(&self.bytes).map_err(FileError::wrap_read(path))
    }
}
