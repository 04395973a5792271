//! The working tree of the repository that contains the working directory.

use std::path::{Component, Path, PathBuf};

use super::command::GitCommand;
use crate::error::GitError;

#[derive(Debug)]
pub(super) struct Repository {
    /// The canonical path of the working tree.
    root: PathBuf,
}

impl Repository {
    pub(super) fn discover() -> Result<Self, GitError> {
        let output = GitCommand::new("rev-parse", &["--show-toplevel"]).read_output()?;
        let root = Path::new(output.trim_suffix('\n'));
        Ok(Self {
            root: root.canonicalize().map_err(GitError::wrap_io(root))?,
        })
    }

    /// Returns `path` relative to the root with `/` as its separator, or `None` if it is outside the repository.
    ///
    /// Symbolic links are followed only outside the working tree. Inside it, the change under review controls them.
    pub(super) fn to_repository_path(&self, path: &Path) -> Result<Option<String>, GitError> {
        let absolute_path = std::path::absolute(path).map_err(GitError::wrap_io(path))?;
        let mut resolved_path = PathBuf::new();
        for component in absolute_path.components() {
            if component == Component::ParentDir {
                resolved_path.pop();
                continue;
            }
            resolved_path.push(component);
            if !resolved_path.starts_with(&self.root)
                && resolved_path.has_root()
                && let Ok(canonical_path) = resolved_path.canonicalize()
            {
                resolved_path = canonical_path;
            }
        }
        let Ok(relative_path) = resolved_path.strip_prefix(&self.root) else {
            return Ok(None);
        };
        match relative_path.to_str() {
            Some(text) => Ok(Some(text.replace(std::path::MAIN_SEPARATOR, "/"))),
            None => Err(GitError::UnsupportedPath {
                path: path.to_owned(),
            }),
        }
    }

    /// Returns whether committed content can determine what is read at `repository_path` in the working tree.
    pub(super) fn is_under_version_control(&self, repository_path: &str) -> Result<bool, GitError> {
        let mut path = self.root.clone();
        for name in repository_path.split('/') {
            path.push(name);
            let is_submodule = path.join(".git").exists();
            if path.is_symlink() || is_submodule {
                return Ok(true);
            }
        }
        let pathspec = format!(":(top,literal){repository_path}");
        let tracked_paths =
            GitCommand::new("ls-files", &["-z", "--full-name", "--", &pathspec]).read_output()?;
        // Hidden files below a directory, such as `.gitkeep`, are never read as results.
        Ok(tracked_paths
            .split_terminator('\0')
            .any(|tracked_path| !tracked_path.trim_prefix(repository_path).contains("/.")))
    }
}
