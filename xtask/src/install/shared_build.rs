//! The build settings that the installations from a copy of the sources share, so that each dependency is built once.

use std::path::PathBuf;

use crate::workspace::get_workspace_root;

/// Cargo arguments that make the workspace's dev profile equal to that of a crate outside the workspace.
pub(super) const PROFILE_ARGS: [&str; 4] = [
    "--config",
    "profile.dev.debug=false",
    "--config",
    r#"profile.dev.package."*".opt-level=0"#,
];

/// Cargo would mistake the artifacts of a clone for those of the working tree, so copies do not build in `target`.
pub(super) fn get_target_directory() -> PathBuf {
    get_workspace_root().join("target/install")
}

/// An installation from this URL has the last commit, not the working tree.
pub(super) fn format_git_url() -> String {
    format!("file://{}", get_workspace_root().display())
}
