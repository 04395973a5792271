//! Creating several files, either all of them or none.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

use crate::error::CliError;

pub(crate) struct NewFile {
    pub(crate) path: PathBuf,
    pub(crate) content: Vec<u8>,
}

/// The files and directories that were created, in order. Dropping it deletes them.
#[derive(Default)]
struct CreatedPaths(Vec<PathBuf>);

impl Drop for CreatedPaths {
    fn drop(&mut self) {
        for path in self.0.iter().rev() {
            _ = fs::remove_file(path).or_else(|_| fs::remove_dir(path));
        }
    }
}

/// Creates `files` and their directories. An existing file is an error, and an error leaves nothing behind.
pub(crate) fn create_files(files: &[NewFile]) -> Result<(), CliError> {
    let mut created_paths = CreatedPaths::default();
    let mut staged_files = Vec::new();
    for file in files {
        let staged_file = stage_file(file, &mut created_paths);
        staged_files.push(staged_file.map_err(CliError::wrap_create(&file.path))?);
    }
    for (file, staged_file) in files.iter().zip(staged_files) {
        let result = staged_file.persist_noclobber(&file.path);
        result.map_err(|failure| CliError::wrap_create(&file.path)(failure.error))?;
        created_paths.0.push(file.path.clone());
    }
    created_paths.0.clear();
    Ok(())
}

/// Writes the content of `file` under a temporary name in its directory.
fn stage_file(file: &NewFile, created_paths: &mut CreatedPaths) -> io::Result<NamedTempFile> {
    let path = std::path::absolute(&file.path)?;
    let directory = path.parent().unwrap_or(&path);
    let missing_directories = directory.ancestors().take_while(|path| !path.exists());
    for missing_directory in Vec::from_iter(missing_directories).into_iter().rev() {
        fs::create_dir(missing_directory)?;
        created_paths.0.push(missing_directory.to_owned());
    }
    // `tempfile_in` would make the file readable only by its owner.
    let mut staged_file = tempfile::Builder::new()
        .prefix(".evalcmp-")
        .make_in(directory, |path: &Path| File::create_new(path))?;
    staged_file.write_all(&file.content)?;
    staged_file.as_file().sync_all()?;
    Ok(staged_file)
}
