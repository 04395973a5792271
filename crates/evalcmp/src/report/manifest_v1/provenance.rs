//! The stored origin of a run or a file.

use evalcmp_model::{Provenance, Sha256, Source};
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub(in crate::report) struct StoredSource {
    name: String,
    sha256: Sha256,
}

impl From<&Source> for StoredSource {
    fn from(source: &Source) -> Self {
        Self {
            name: source.name.clone(),
            sha256: source.sha256,
        }
    }
}

impl From<&StoredSource> for Source {
    fn from(stored: &StoredSource) -> Self {
        Self {
            name: stored.name.clone(),
            sha256: stored.sha256,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub(in crate::report) struct StoredProvenance {
    name: String,
    sources: Vec<StoredSource>,
    origin: Option<Sha256>,
    warnings: Vec<String>,
}

impl From<&Provenance> for StoredProvenance {
    fn from(provenance: &Provenance) -> Self {
        Self {
            name: provenance.name.clone(),
            sources: provenance.sources.iter().map(StoredSource::from).collect(),
            origin: provenance.origin,
            warnings: provenance.warnings.clone(),
        }
    }
}

impl From<&StoredProvenance> for Provenance {
    fn from(stored: &StoredProvenance) -> Self {
        let mut provenance = Self::default();
        provenance.name.clone_from(&stored.name);
        provenance.sources = stored.sources.iter().map(Source::from).collect();
        provenance.origin = stored.origin;
        provenance.warnings.clone_from(&stored.warnings);
        provenance
    }
}
