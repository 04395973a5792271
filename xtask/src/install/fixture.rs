//! The runs that each installation compares.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Result, ensure};

use crate::workspace::get_workspace_root;

/// A fixture directory whose current run has a regression.
pub(super) struct Fixture {
    directory: &'static str,
    extension: &'static str,
}

pub(super) const INSPECT_FIXTURE: Fixture = Fixture {
    directory: "inspect/headline-up-check-down",
    extension: "eval",
};
pub(super) const NATIVE_FIXTURE: Fixture = Fixture {
    directory: "evalcmp/support-bot",
    extension: "jsonl",
};

/// Runs `program diff` on a copy of `fixture`, and fails unless it reports the regression.
pub(super) fn check_program(description: &str, program: &Path, fixture: &Fixture) -> Result<()> {
    check_comparison(description, Command::new(program).arg("diff"), fixture)
}

/// Appends the two runs of a copy of `fixture` to `command`, and fails unless it reports the regression.
pub(super) fn check_comparison(
    description: &str,
    command: &mut Command,
    fixture: &Fixture,
) -> Result<()> {
    let source_directory = get_workspace_root()
        .join("fixtures")
        .join(fixture.directory);
    let working_directory = tempfile::tempdir()?;
    let file_names = ["baseline", "current"].map(|side| format!("{side}.{}", fixture.extension));
    for name in &file_names {
        fs::copy(
            source_directory.join(name),
            working_directory.path().join(name),
        )?;
    }
    check_regression(
        description,
        command.args(file_names).current_dir(&working_directory),
    )
}

/// Runs `command`, and fails unless it prints a regression and exits with 1.
pub(super) fn check_regression(description: &str, command: &mut Command) -> Result<()> {
    let output = command.output()?;
    let has_regression = String::from_utf8_lossy(&output.stdout).contains("✗ regressed");
    ensure!(
        output.status.code() == Some(1),
        "{description} did not exit with 1: {output:?}"
    );
    ensure!(
        has_regression,
        "{description} did not report the regression: {output:?}"
    );
    println!("ok: {description}");
    Ok(())
}
