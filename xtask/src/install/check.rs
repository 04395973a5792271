//! The list of installations.

use anyhow::Result;

use super::{binary, crates, python};

pub fn check_installations() -> Result<()> {
    let temporary_directory = tempfile::tempdir()?;
    let directory = temporary_directory.path();
    python::check_package_from_git(directory)?;
    python::check_package_wheel(directory)?;
    python::check_binary_wheel(directory)?;
    binary::check_binary_from_git(directory)?;
    crates::check_packaged_crates(directory)
}
