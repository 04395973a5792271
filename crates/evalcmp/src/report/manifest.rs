//! Reads and writes `evalcmp-report.json`, with its checksum.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use evalcmp_load::REPORT_MANIFEST;
use evalcmp_model::Sha256;
use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use super::layout::resolve_listed_path;
use super::manifest_v1::{ReportManifest, SCHEMA_VERSION};
use crate::error::ReportError;

const SCHEMA_PREFIX: &str = "evalcmp.report.";

/// The keys that the manifest of every schema version has.
#[derive(Deserialize)]
struct ManifestHeader {
    schema_version: String,
    #[serde(rename = "seal")]
    checksum: String,
    files: BTreeMap<String, IgnoredAny>,
    #[serde(default)]
    incomplete: bool,
}

/// The manifest of a directory whose files are being replaced.
#[derive(Serialize)]
struct IncompleteManifest<'a> {
    schema_version: &'static str,
    #[serde(rename = "seal")]
    checksum: &'static str,
    files: &'a BTreeMap<String, Sha256>,
    incomplete: bool,
}

/// A manifest of any schema version, whose checksum has not been checked.
pub(super) struct ManifestFile {
    pub(super) text: String,
    path: PathBuf,
    header: ManifestHeader,
}

impl ManifestFile {
    pub(super) fn read(directory: &Path) -> Result<Self, ReportError> {
        let path = resolve_listed_path(directory, REPORT_MANIFEST)?;
        let text = match std::fs::read_to_string(&path) {
            Ok(text) => text,
            Err(source) => return Err(ReportError::ReadManifest { path, source }),
        };
        let header: ManifestHeader = parse_json(&path, &text)?;
        if !header.schema_version.starts_with(SCHEMA_PREFIX) {
            return Err(ReportError::UnsupportedSchema {
                path,
                schema_version: header.schema_version,
            });
        }
        Ok(Self { text, path, header })
    }

    /// The names of the files that belong to the report, without the manifest.
    pub(super) fn list_file_names(&self) -> impl Iterator<Item = &str> {
        self.header.files.keys().map(String::as_str)
    }

    /// Checks the checksum and the schema version, and parses the whole manifest.
    pub(super) fn parse_checked(self) -> Result<ReportManifest, ReportError> {
        let Self { text, path, header } = self;
        if header.incomplete {
            let directory = crate::fs::get_parent_directory(&path).to_owned();
            return Err(ReportError::Interrupted { directory });
        }
        let actual = Sha256::from_content(text.replacen(&header.checksum, "", 1));
        if actual.to_string() != header.checksum {
            return Err(ReportError::DigestMismatch { path, actual });
        }
        if header.schema_version != SCHEMA_VERSION {
            return Err(ReportError::UnsupportedSchema {
                path,
                schema_version: header.schema_version,
            });
        }
        parse_json(&path, &text)
    }
}

/// Serializes `manifest`, whose checksum is empty, and inserts the SHA-256 of that text as its checksum.
pub(super) fn serialize_with_checksum(manifest: &ReportManifest) -> String {
    let text = serialize_json(manifest);
    let checksum_field = format!(r#""seal": "{}""#, Sha256::from_content(&text));
    text.replacen(r#""seal": """#, &checksum_field, 1)
}

/// Serializes a manifest that fails verification, but lets the next writer replace the files `names`.
pub(super) fn serialize_incomplete<'a>(names: impl Iterator<Item = &'a str>) -> String {
    let unknown_digest = Sha256([0; 32]);
    let files = names
        .map(|name| (name.to_owned(), unknown_digest))
        .collect();
    serialize_json(&IncompleteManifest {
        schema_version: SCHEMA_VERSION,
        checksum: "",
        files: &files,
        incomplete: true,
    })
}

pub(super) fn parse_json<T: DeserializeOwned>(path: &Path, text: &str) -> Result<T, ReportError> {
    serde_json::from_str(text).map_err(|source| ReportError::Parse {
        path: path.to_owned(),
        source,
    })
}

fn serialize_json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every map key is a string") + "\n"
}
