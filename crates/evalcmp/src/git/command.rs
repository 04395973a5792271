//! Running one git command in the working directory.

use std::process::Command;

use crate::error::GitError;

pub(super) struct GitCommand {
    subcommand: &'static str,
    pub(super) process: Command,
}

impl GitCommand {
    pub(super) fn new(subcommand: &'static str, args: &[&str]) -> Self {
        let mut process = Command::new("git");
        // A change can commit the files of a bare repository, which git must not mistake for the real one.
        process
            .args(["-c", "safe.bareRepository=explicit", subcommand])
            .args(args);
        Self {
            subcommand,
            process,
        }
    }

    /// Runs the command and returns its standard output.
    pub(super) fn read_output(mut self) -> Result<String, GitError> {
        let output = self.process.output().map_err(GitError::Spawn)?;
        if !output.status.success() {
            return Err(GitError::CommandFailed {
                subcommand: self.subcommand,
                stderr: String::from_utf8_lossy(&output.stderr).trim().to_owned(),
            });
        }
        Ok(String::from_utf8_lossy_owned(output.stdout))
    }
}
