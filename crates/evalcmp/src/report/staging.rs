//! The hidden directory in which a report is assembled.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use evalcmp_model::Sha256;
use tempfile::TempDir;

use super::hashing_writer::write_with_digest;
use super::rendering::WriteContent;
use crate::error::FileError;
use crate::error::ReportError;
use crate::fs::{TEMPORARY_PREFIX, get_parent_directory};
use crate::parallel::{try_for_each, try_join};
use crate::{Error, Result};

const NEW_FILES_DIRECTORY: &str = "new";
const BACKUP_PREFIX: &str = "old-";
/// Files are copied in batches of this size before they are synced, so that they share their metadata writes.
const MAX_OPEN_COPIES: usize = 64;
/// A sync waits for the disk, which serves concurrent requests together.
const SYNC_THREAD_COUNT: usize = 8;

/// An input file to copy into a report.
pub(super) struct InputCopy<'a> {
    /// The name of the copy, relative to the report directory.
    pub(super) name: String,
    pub(super) path: &'a Path,
    /// The digest of the file when it was loaded.
    pub(super) expected_digest: Sha256,
}

impl InputCopy<'_> {
    fn wrap_error(&self) -> impl Fn(io::Error) -> Error {
        |source| {
            let path = self.path.to_owned();
            ReportError::CopyInput { path, source }.into()
        }
    }
}

/// Holds the new files until they are moved into the report directory. Dropping it removes it.
pub(super) struct StagingDirectory {
    root: TempDir,
    report_directory: PathBuf,
    file_digests: Mutex<BTreeMap<String, Sha256>>,
}

impl StagingDirectory {
    /// Creates it inside `report_directory`, so that every rename stays on one file system.
    pub(super) fn create(report_directory: &Path) -> io::Result<Self> {
        let root = tempfile::Builder::new()
            .prefix(TEMPORARY_PREFIX)
            .tempdir_in(report_directory)?;
        fs::create_dir(root.path().join(NEW_FILES_DIRECTORY))?;
        Ok(Self {
            root,
            report_directory: report_directory.to_owned(),
            file_digests: Mutex::default(),
        })
    }

    /// Removes the staging directories of killed processes. The caller holds the report directory's lock.
    pub(super) fn remove_stale(report_directory: &Path) -> io::Result<()> {
        for entry in fs::read_dir(report_directory)? {
            let entry = entry?;
            let name = entry.file_name();
            if name.to_string_lossy().starts_with(TEMPORARY_PREFIX)
                && entry.file_type()?.is_dir()
                && has_only_staging_entries(&entry.path())?
            {
                fs::remove_dir_all(entry.path())?;
            }
        }
        Ok(())
    }

    pub(super) fn get_staged_path(&self, name: &str) -> PathBuf {
        self.root.path().join(NEW_FILES_DIRECTORY).join(name)
    }

    /// Returns where a file of the previous report is kept until the new report is complete.
    pub(super) fn get_backup_path(&self, file_index: usize) -> PathBuf {
        let name = format!("{BACKUP_PREFIX}{file_index}");
        self.root.path().join(name)
    }

    /// Returns the name and the digest of each staged file.
    pub(super) fn list_file_digests(&self) -> BTreeMap<String, Sha256> {
        let file_digests = self.file_digests.lock();
        file_digests.unwrap_or_else(PoisonError::into_inner).clone()
    }

    /// Writes and syncs the file `name`.
    pub(super) fn write_file(&self, name: &str, bytes: &[u8]) -> Result<()> {
        self.write_content(name, &|output| output.write_all(bytes))
    }

    /// As `write_file`, for content that is written in pieces.
    pub(super) fn write_content(&self, name: &str, write_content: WriteContent) -> Result<()> {
        let write = || {
            let file = File::create(self.get_staged_path(name))?;
            let digest = write_with_digest(&file, write_content)?;
            file.sync_all().map(|()| digest)
        };
        let digest = write().map_err(FileError::wrap_write(&self.report_directory.join(name)))?;
        self.record_digest(name, digest);
        Ok(())
    }

    /// Copies each of `inputs` and syncs it.
    pub(super) fn copy_files(&self, inputs: &[InputCopy]) -> Result<()> {
        for batch in inputs.chunks(MAX_OPEN_COPIES) {
            let mut copies = Vec::new();
            for input in batch {
                copies.push((input, self.copy_file(input).map_err(input.wrap_error())?));
            }
            let sync_copy =
                |(input, file): &(&InputCopy, File)| file.sync_all().map_err(input.wrap_error());
            // Hashing uses the time in which the disk is busy.
            try_join(
                || try_for_each(&copies, SYNC_THREAD_COUNT, &sync_copy),
                || batch.iter().try_for_each(|input| self.verify_copy(input)),
            )?;
        }
        Ok(())
    }

    fn copy_file(&self, input: &InputCopy) -> io::Result<File> {
        let staged_path = self.get_staged_path(&input.name);
        fs::create_dir_all(get_parent_directory(&staged_path))?;
        let mut original = File::open(input.path)?;
        let mut file = File::create(&staged_path)?;
        file.set_permissions(original.metadata()?.permissions())?;
        io::copy(&mut original, &mut file).map(|_| file)
    }

    /// Records the digest of the copy of `input`, and fails unless it is the expected one.
    fn verify_copy(&self, input: &InputCopy) -> Result<()> {
        let actual = evalcmp_load::compute_file_digest(&self.get_staged_path(&input.name))
            .map_err(input.wrap_error())?;
        if actual != input.expected_digest {
            let path = input.path.to_owned();
            return Err(ReportError::InputChanged { path }.into());
        }
        self.record_digest(&input.name, actual);
        Ok(())
    }

    fn record_digest(&self, name: &str, digest: Sha256) {
        let file_digests = self.file_digests.lock();
        file_digests
            .unwrap_or_else(PoisonError::into_inner)
            .insert(name.to_owned(), digest);
    }
}

/// Tells a staging directory from a directory of the user's that has the same prefix.
fn has_only_staging_entries(directory: &Path) -> io::Result<bool> {
    for entry in fs::read_dir(directory)? {
        let name = entry?.file_name();
        if name != NEW_FILES_DIRECTORY && !name.to_string_lossy().starts_with(BACKUP_PREFIX) {
            return Ok(false);
        }
    }
    Ok(true)
}
