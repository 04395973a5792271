//! Selecting the policy file and applying overrides to it.

use std::path::{Path, PathBuf};

use super::options::Options;
use super::partial_options::PartialOptions;
use super::policy_file::PolicyFile;
use crate::Result;

const DEFAULT_POLICY_PATH: &str = "evalcmp.toml";

/// The sources of a command's settings: a policy file, and overrides such as flags.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ConfigSources {
    /// The policy file. `None` selects `evalcmp.toml` in the working directory, if it exists.
    pub policy_path: Option<PathBuf>,
    /// Whether a missing file at `policy_path` means the default settings instead of an error.
    pub allow_missing_policy_file: bool,
    /// Settings that take precedence over the policy file.
    pub overrides: PartialOptions,
}

impl ConfigSources {
    /// Returns the path of the policy file, which may not exist.
    pub fn get_policy_path(&self) -> &Path {
        self.policy_path
            .as_deref()
            .unwrap_or(Path::new(DEFAULT_POLICY_PATH))
    }

    /// Reads the policy file and applies the overrides.
    pub fn load_options(&self) -> Result<Options> {
        let policy_file = self.read_policy_file(self.allow_missing_policy_file)?;
        Ok(policy_file.into_options(self.overrides.clone()))
    }

    /// Reads the policy file from the working tree. An explicit path must exist unless `may_be_missing` is set.
    pub(super) fn read_policy_file(&self, may_be_missing: bool) -> Result<PolicyFile> {
        let path = self.get_policy_path();
        let is_required = self.policy_path.is_some() && !may_be_missing;
        // A dangling symbolic link is an error, not a missing file.
        if is_required || path.symlink_metadata().is_ok() {
            return PolicyFile::read(path);
        }
        Ok(PolicyFile::default())
    }
}
