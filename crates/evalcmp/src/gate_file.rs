//! Reading the two JSON files of the release gates, the split and the case manifest, in evalarc's schemas.

use std::path::Path;

use evalcmp_diff::gates::{Manifest, Split};
use evalcmp_load::redact_credentials;
use evalcmp_model::{Source, Tag};
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::fs::SmallFile;
use crate::{Error, Result};

pub(crate) trait GateFileSchema: DeserializeOwned {
    const SCHEMA_VERSION: &str;
    const EXAMPLE_FIELD: &str;
    fn set_source(&mut self, source: Source);
    /// Redacts the credentials in the text that becomes part of a case.
    fn redact_text(&mut self) {}
}

impl GateFileSchema for Split {
    const SCHEMA_VERSION: &str = "evalarc.case-split.v1";
    const EXAMPLE_FIELD: &str = r#""held_out": ["tax-*"]"#;
    fn set_source(&mut self, source: Source) {
        self.source = Some(source);
    }
}

impl GateFileSchema for Manifest {
    const SCHEMA_VERSION: &str = "evalarc.case-manifest.v1";
    const EXAMPLE_FIELD: &str =
        r#""cases": [{"match": "tax-*", "source": "manual", "suite": "regression"}]"#;
    fn set_source(&mut self, source: Source) {
        self.source = Some(source);
    }
    fn redact_text(&mut self) {
        for tag in self.cases.iter_mut().flat_map(|entry| &mut entry.tags) {
            *tag = Tag::new(
                &redact_credentials(tag.key()),
                &redact_credentials(tag.value()),
            );
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct GateFile<T> {
    pub(crate) content: T,
    /// The original bytes, which a report directory stores.
    #[cfg_attr(not(feature = "html"), allow(dead_code))]
    pub(crate) file: SmallFile,
}

impl<T: GateFileSchema> GateFile<T> {
    pub(crate) fn read(path: &Path) -> Result<Self> {
        let file = SmallFile::read(path)?;
        let to_parse_error = |source| Error::ParseGateFile {
            path: path.to_owned(),
            schema_version: T::SCHEMA_VERSION,
            example_field: T::EXAMPLE_FIELD,
            source,
        };
        let text = file.decode_text(path)?;
        let document: Value = serde_json::from_str(&text).map_err(to_parse_error)?;
        if document["schema_version"] != T::SCHEMA_VERSION {
            return Err(Error::GateFileSchemaVersion {
                path: path.to_owned(),
                expected: T::SCHEMA_VERSION,
                actual: document["schema_version"].to_string(),
            });
        }
        // Parsing the text again, not `document`, keeps the line and column in an error.
        let mut content: T = serde_json::from_str(&text).map_err(to_parse_error)?;
        content.redact_text();
        content.set_source(file.source.clone());
        Ok(Self { content, file })
    }
}
