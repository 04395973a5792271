//! Reads the files of a run that its producer writes as a directory tree.

use std::fs;
use std::io::Read;
use std::path::{Path, PathBuf};

use evalcmp_model::{Sha256, Source};

use crate::context::LoadContext;
use crate::error::{LoadError, Result};
use crate::io::{FileSignature, InputFile, Original, SourceFile, format_relative_path};
use crate::options::LoadOptions;
use crate::syntax::json::{self, JsonReader};

/// The directory below which a loader may read.
///
/// Each file that is read becomes a source, named by its path relative to this directory. A copy
/// of the sources under those names therefore loads as the same run.
#[derive(Clone, Copy)]
pub(crate) struct TreeRoot<'a>(pub(crate) &'a Path);

impl<'a> TreeRoot<'a> {
    /// The directory of `input`, or `None` for a pipe.
    pub(crate) fn from_input_path(path: Option<&'a Path>) -> Option<Self> {
        path?.parent().map(Self)
    }

    /// Calls `read` on the file at `path`, and records that file as a source.
    pub(crate) fn read_file<T>(
        self,
        context: &mut LoadContext,
        path: &Path,
        read: impl FnOnce(&mut LoadContext, &mut InputFile) -> Result<T>,
    ) -> Result<T> {
        context.read_sibling(path, |context, input| {
            input.name = format_relative_path(path, self.0);
            read(context, input)
        })
    }

    /// Returns the last `max_bytes` of the log at `path`, or `None` if it is not a regular file.
    ///
    /// The system under test can write near a log, so a link is not followed.
    pub(crate) fn read_log(
        self,
        context: &mut LoadContext,
        path: &Path,
        max_bytes: usize,
    ) -> Result<Option<String>> {
        if !path.is_file() || path.ancestors().take(2).any(Path::is_symlink) {
            return Ok(None);
        }
        self.read_file(context, path, |_, input| {
            input.read_text(None, |text| read_tail(text, max_bytes))
        })
        .map(Some)
    }

    /// Records that the run depends on `directory`, although no file in it was read.
    ///
    /// A copy of the sources would lack that directory, so a report stores a snapshot instead.
    pub(crate) fn record_unread_directory(self, context: &mut LoadContext, directory: &Path) {
        let name = format_relative_path(directory, self.0);
        let sha256 = Sha256::from_content(&name);
        context.add_source(SourceFile {
            source: Source { name, sha256 },
            original: Original::Gone,
        });
    }
}

/// Lists the subdirectories of `directory` that are not hidden, sorted by name.
pub(crate) fn list_subdirectories(directory: &Path) -> Result<Vec<PathBuf>> {
    let add_path = |error| LoadError::from(error).with_path(directory);
    // The parent of a bare file name is the empty path, which cannot be listed.
    let listed_directory = Path::new(".").join(directory);
    let mut paths = Vec::new();
    for entry in fs::read_dir(listed_directory).map_err(add_path)? {
        let name = entry.map_err(add_path)?.file_name();
        let path = directory.join(&name);
        if !name.as_encoded_bytes().starts_with(b".") && path.is_dir() {
            paths.push(path);
        }
    }
    paths.sort_unstable();
    Ok(paths)
}

/// Returns whether `path` is a JSON file whose first keys satisfy `is_match`.
pub(crate) fn has_signature(path: &Path, is_match: fn(&FileSignature) -> bool) -> bool {
    let scan_signature = || -> Result<FileSignature> {
        let mut text = InputFile::open(path, &LoadOptions::default())?.open_text(None)?;
        let mut buffer = Vec::new();
        let mut reader = JsonReader::new(&mut text, &mut buffer);
        let mut signature = FileSignature::default();
        json::scan_keys(&mut reader, &mut signature, &is_match)?;
        Ok(signature)
    };
    path.is_file() && scan_signature().is_ok_and(|signature| is_match(&signature))
}

fn read_tail(text: &mut dyn Read, max_bytes: usize) -> Result<String> {
    let mut tail = Vec::new();
    while text.take(max_bytes as u64).read_to_end(&mut tail)? > 0 {
        tail.drain(..tail.len().saturating_sub(max_bytes));
    }
    Ok(String::from_utf8_lossy_owned(tail))
}
