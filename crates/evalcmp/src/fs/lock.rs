//! Exclusive file locks between processes.

use std::fs::{self, File, OpenOptions};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

/// Waits for an exclusive lock on `file`, and returns whether `path` still names that file.
/// The previous holder may have renamed or removed it.
pub(super) fn lock_if_current(file: &File, path: &Path) -> io::Result<bool> {
    // Some cluster file systems have no locks, and a single writer must still work there.
    if let Err(error) = file.lock()
        && error.kind() != ErrorKind::Unsupported
    {
        return Err(error);
    }
    match OpenOptions::new().append(true).open(path) {
        Ok(current) => Ok(Handle::from_file(current)? == Handle::from_file(file.try_clone()?)?),
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(false),
        Err(error) => Err(error),
    }
}

/// A new, locked file that one process at a time can hold. Dropping it removes the file.
pub(crate) struct LockFile {
    pub(super) file: File,
    path: PathBuf,
    is_renamed: bool,
}

impl LockFile {
    /// Creates `path`, after waiting for its current holder. A file left by a killed process is replaced.
    pub(crate) fn acquire(path: PathBuf) -> io::Result<Self> {
        loop {
            match File::create_new(&path) {
                Ok(file) if lock_if_current(&file, &path)? => {
                    return Ok(Self {
                        file,
                        path,
                        is_renamed: false,
                    });
                }
                Ok(_) => {}
                Err(error) if error.kind() == ErrorKind::AlreadyExists => {
                    if let Err(error) = remove_when_unlocked(&path)
                        && error.kind() != ErrorKind::NotFound
                    {
                        return Err(error);
                    }
                }
                Err(error) => return Err(error),
            }
        }
    }

    /// Syncs the file's content, renames the file to `target` and releases the lock.
    pub(super) fn persist(mut self, target: &Path) -> io::Result<()> {
        self.file.sync_all()?;
        fs::rename(&self.path, target)?;
        self.is_renamed = true;
        Ok(())
    }
}

impl Drop for LockFile {
    fn drop(&mut self) {
        if !self.is_renamed {
            // The next holder replaces a file that cannot be removed now.
            _ = fs::remove_file(&self.path);
        }
    }
}

fn remove_when_unlocked(path: &Path) -> io::Result<()> {
    if !path.symlink_metadata()?.is_file() {
        return fs::remove_file(path);
    }
    let file = OpenOptions::new().append(true).open(path)?;
    if lock_if_current(&file, path)? {
        fs::remove_file(path)?;
    }
    Ok(())
}
