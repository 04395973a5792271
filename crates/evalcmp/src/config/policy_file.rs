//! Reading `evalcmp.toml`.

use std::path::Path;

use evalcmp_model::Source;
use serde::Deserialize;
use toml::de::{DeTable, Deserializer};

use super::options::Options;
use super::partial_options::PartialOptions;
use super::unknown_keys::find_unknown_key;
use crate::fs::SmallFile;
use crate::{Error, Result};

/// A parsed and validated policy file. The default stands for a missing file.
#[derive(Clone, Default)]
pub(super) struct PolicyFile {
    source: Option<Source>,
    settings: PartialOptions,
    /// The values as they are written in the file.
    pub(super) table: toml::Table,
}

impl PolicyFile {
    /// Reads the file at `path`. Relative paths among its settings are relative to its directory.
    pub(super) fn read(path: &Path) -> Result<Self> {
        Self::read_copy(path, path, path)
    }

    /// Reads `copy_path` as if it were the file at `original_path`. Errors name `display_path`.
    pub(super) fn read_copy(
        copy_path: &Path,
        original_path: &Path,
        display_path: &Path,
    ) -> Result<Self> {
        let file = SmallFile::read(copy_path)?;
        let mut policy_file = Self::parse_text(&file.decode_text(display_path)?, display_path)?;
        let policy = policy_file.settings.clone().resolve().policy;
        policy
            .validate()
            .map_err(|source| Error::InvalidPolicySetting {
                path: display_path.to_owned(),
                source: source.into(),
            })?;
        if let Some(directory) = original_path.parent()
            && directory != "."
        {
            policy_file.settings.prefix_paths(directory);
        }
        policy_file.source = Some(file.source);
        Ok(policy_file)
    }

    fn parse_text(text: &str, path: &Path) -> Result<Self> {
        let to_parse_error = |source: toml::de::Error| Error::ParsePolicyFile {
            path: path.to_owned(),
            line: compute_line_number(text, source.span().unwrap_or_default().start),
            source: source.into(),
        };
        let document = DeTable::parse(text).map_err(to_parse_error)?;
        if let Some(unknown_key) = find_unknown_key(document.get_ref()) {
            return Err(Error::UnknownPolicyKey {
                path: path.to_owned(),
                line: compute_line_number(text, unknown_key.byte_offset),
                key: unknown_key.key,
                known_keys: unknown_key.known_keys,
            });
        }
        let settings = PartialOptions::deserialize(Deserializer::from(document.clone()));
        let table = toml::Table::deserialize(Deserializer::from(document));
        Ok(Self {
            source: None,
            settings: settings.map_err(to_parse_error)?,
            table: table.map_err(to_parse_error)?,
        })
    }

    /// Resolves the file's settings, of which `overrides` replaces each one that it sets.
    pub(super) fn into_options(self, overrides: PartialOptions) -> Options {
        let mut options = self.settings.with_overrides(overrides).resolve();
        options.policy_source = self.source;
        options
    }
}

impl Options {
    /// Reads a policy file. Relative paths in it are relative to its directory, and an unknown key is an error.
    pub fn from_policy_file(path: impl AsRef<Path>) -> Result<Self> {
        Ok(PolicyFile::read(path.as_ref())?.into_options(PartialOptions::default()))
    }
}

fn compute_line_number(text: &str, byte_offset: usize) -> usize {
    let preceding_bytes = text.bytes().take(byte_offset);
    preceding_bytes.filter(|byte| *byte == b'\n').count() + 1
}
