//! The workspace directory, and the commands that run in it.

use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, ensure};

pub fn get_workspace_root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .parent()
        .expect("xtask is a member of the workspace")
}

/// Builds `cargo ARGS`, to run in the workspace root. `args` is split at spaces.
pub fn build_cargo_command(args: &str) -> Command {
    let mut command = Command::new(std::env::var_os("CARGO").unwrap_or("cargo".into()));
    command
        .args(args.split(' '))
        .current_dir(get_workspace_root());
    command
}

/// Runs `command`, and fails unless it exits with 0.
pub fn run_command(command: &mut Command) -> Result<()> {
    let status = command
        .status()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(status.success(), "{command:?} ended with {status}");
    Ok(())
}

/// Runs `command` and returns its standard output. Fails unless it exits with 0.
pub fn capture_stdout(command: &mut Command) -> Result<String> {
    let output = command
        .output()
        .with_context(|| format!("cannot start {command:?}"))?;
    ensure!(output.status.success(), "{command:?} failed: {output:?}");
    Ok(String::from_utf8(output.stdout)?)
}
