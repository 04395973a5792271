//! The files that a run was read from.

use crate::digest::Sha256;

/// The files that a run was read from, and the warnings that reading them produced.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Provenance {
    /// The name of the file or directory, without its parent path.
    pub name: String,
    /// The files that were read.
    pub sources: Vec<Source>,
    /// For a snapshot, the digest of the run that it was made from.
    pub origin: Option<Sha256>,
    /// Warnings about the files, as sentences.
    pub warnings: Vec<String>,
}

impl Provenance {
    /// The digest of the only source, or of the sorted digests of several. `None` if there is none.
    pub fn sha256(&self) -> Option<Sha256> {
        let mut digests: Vec<[u8; 32]> =
            self.sources.iter().map(|source| source.sha256.0).collect();
        digests.sort_unstable();
        match digests[..] {
            [] => None,
            [only] => Some(Sha256(only)),
            _ => Some(Sha256::from_content(digests.as_flattened())),
        }
    }

    /// The digest of the producer's own files, even if the run was read from a snapshot of them.
    pub fn original_sha256(&self) -> Option<Sha256> {
        self.origin.or_else(|| self.sha256())
    }
}

/// A file that something was read from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// The path relative to the input directory, or the file name.
    pub name: String,
    /// The digest of its bytes.
    pub sha256: Sha256,
}
