//! Writes that either complete or leave the file as it was.

use std::fs::{self, File, OpenOptions};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use evalcmp_model::Digest;

use super::lock::{LockFile, lock_if_current};
use super::paths::{TEMPORARY_PREFIX, get_parent_directory, resolve_path};
use crate::Result;
use crate::error::FileError;

const BUFFER_BYTES: usize = 1 << 16;

/// Replaces the file at `path` with what `write` produces, and creates its directory if needed.
///
/// A failure or a kill leaves the previous content. A device or a pipe is written directly.
pub fn write_atomically(
    path: &Path,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<()> {
    let result = if is_stream(path) {
        open_stream(path).and_then(|mut stream| write(&mut stream))
    } else {
        Replacement::begin(path).and_then(|replacement| replacement.commit(write))
    };
    Ok(result.map_err(FileError::wrap_write(path))?)
}

/// Replaces the text of `path` with the result of `edit`. A missing file has the empty text.
///
/// The lock is held from the read to the rename, so concurrent updates all take effect.
#[cfg(feature = "policy-file")]
pub(crate) fn update_file(path: &Path, edit: impl FnOnce(String) -> Result<String>) -> Result<()> {
    let replacement = Replacement::begin(path).map_err(FileError::wrap_write(path))?;
    let mut text = String::new();
    if path.exists() {
        text = super::small_file::SmallFile::read(path)?.decode_text(path)?;
    }
    let edited_text = edit(text)?;
    let result = replacement.commit(|file| file.write_all(edited_text.as_bytes()));
    Ok(result.map_err(FileError::wrap_write(path))?)
}

/// Appends `text` to the file at `path`, after a line break if the file is not empty.
///
/// A failure leaves the previous content, or no file if there was none.
pub fn append_atomically(path: &Path, text: &str) -> Result<()> {
    let result = if is_stream(path) {
        open_stream(path).and_then(|mut stream| stream.write_all(text.as_bytes()))
    } else {
        append_or_roll_back(path, text)
    };
    Ok(result.map_err(FileError::wrap_write(path))?)
}

/// Appends in place, because another process, such as a CI runner, may hold the file open.
fn append_or_roll_back(path: &Path, text: &str) -> io::Result<()> {
    let target = resolve_path(path)?;
    fs::create_dir_all(get_parent_directory(&target))?;
    let is_new_file = !target.exists();
    let mut file = loop {
        let file = OpenOptions::new().create(true).append(true).open(&target)?;
        if lock_if_current(&file, &target)? {
            break file;
        }
    };
    let previous_length = file.metadata()?.len();
    let separator = if previous_length > 0 { "\n" } else { "" };
    let result = write_once(&mut file, [separator, text].concat().as_bytes());
    if result.is_err() {
        if is_new_file && previous_length == 0 {
            fs::remove_file(&target)?;
        } else {
            OpenOptions::new()
                .write(true)
                .open(&target)?
                .set_len(previous_length)?;
        }
    }
    result
}

/// A short write is an error. At a file size limit, a second write would end the process before the rollback.
fn write_once(file: &mut File, bytes: &[u8]) -> io::Result<()> {
    let written_count = file.write(bytes)?;
    if written_count < bytes.len() {
        let message = format!("only {written_count} of {} bytes fit", bytes.len());
        return Err(io::Error::new(io::ErrorKind::WriteZero, message));
    }
    file.sync_all()
}

fn is_stream(path: &Path) -> bool {
    path.metadata().is_ok_and(|metadata| !metadata.is_file())
}

fn open_stream(path: &Path) -> io::Result<File> {
    OpenOptions::new().write(true).open(path)
}

/// The temporary file that will replace `target`. It is also the lock on `target`.
struct Replacement {
    temporary_file: LockFile,
    target: PathBuf,
}

impl Replacement {
    fn begin(path: &Path) -> io::Result<Self> {
        // A symbolic link is kept, and its target is replaced.
        let target = resolve_path(path)?;
        let directory = get_parent_directory(&target);
        fs::create_dir_all(directory)?;
        let file_name = target.file_name().unwrap_or_default();
        let name_digest = Digest::from_content(file_name.as_encoded_bytes());
        let temporary_path = directory.join(format!("{TEMPORARY_PREFIX}{name_digest}.tmp"));
        Ok(Self {
            temporary_file: LockFile::acquire(temporary_path)?,
            target,
        })
    }

    fn commit(self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> io::Result<()> {
        let file = &self.temporary_file.file;
        if let Ok(metadata) = self.target.metadata() {
            file.set_permissions(metadata.permissions())?;
        }
        let mut writer = BufWriter::with_capacity(BUFFER_BYTES, file);
        write(&mut writer)?;
        writer.into_inner()?;
        self.temporary_file.persist(&self.target)
    }
}
