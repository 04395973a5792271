//! Input files and their digests.

use serde::Serialize;

/// A file that something was read from.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Source<'a> {
    /// Its path relative to the input directory, or its file name.
    name: &'a str,
    /// The digest of its bytes.
    sha256: Sha256,
}

impl<'a> From<&'a evalcmp_model::Source> for Source<'a> {
    fn from(source: &'a evalcmp_model::Source) -> Self {
        Self {
            name: &source.name,
            sha256: source.sha256.into(),
        }
    }
}

/// A SHA-256, written as hex.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Sha256(String);

impl From<evalcmp_model::Sha256> for Sha256 {
    fn from(digest: evalcmp_model::Sha256) -> Self {
        Self(digest.to_string())
    }
}
