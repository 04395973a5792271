//! Python virtual environments.

use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::Result;

use crate::workspace::{get_workspace_root, run_command};

pub struct Environment {
    pub directory: PathBuf,
}

impl Environment {
    /// Creates the environment in `directory` with the interpreter `python`.
    pub fn create(python: &str, directory: PathBuf) -> Result<Self> {
        run_command(Command::new(python).args(["-m", "venv"]).arg(&directory))?;
        Ok(Self { directory })
    }

    pub fn get_program_path(&self, name: &str) -> PathBuf {
        self.directory.join("bin").join(name)
    }

    pub fn build_pip_command(&self, subcommand: &str) -> Command {
        let mut command = Command::new(self.get_program_path("pip"));
        command
            .args([subcommand, "--quiet", "--disable-pip-version-check"])
            .current_dir(&self.directory);
        command
    }
}

/// Creates an environment in `directory` and installs `packages` in it. A path among them is relative to the workspace root.
pub fn install_packages(python: &str, directory: &Path, packages: &[&str]) -> Result<()> {
    let environment = Environment::create(python, directory.to_owned())?;
    let mut command = environment.build_pip_command("install");
    run_command(command.args(packages).current_dir(get_workspace_root()))
}
