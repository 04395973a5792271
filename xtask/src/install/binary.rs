//! `cargo install` from the repository's URL.

use std::path::Path;

use anyhow::Result;

use super::fixture::{INSPECT_FIXTURE, check_program};
use super::shared_build::{PROFILE_ARGS, format_git_url, get_target_directory};
use crate::workspace::{build_cargo_command, run_command};

pub(super) fn check_binary_from_git(directory: &Path) -> Result<()> {
    run_command(
        build_cargo_command("install --quiet --locked --debug evalcmp-cli")
            .args(PROFILE_ARGS)
            .args(["--git", &format_git_url()])
            .arg("--root")
            .arg(directory)
            .arg("--target-dir")
            .arg(get_target_directory())
            .current_dir(directory),
    )?;
    check_program(
        "the binary from git",
        &directory.join("bin/evalcmp"),
        &INSPECT_FIXTURE,
    )
}
