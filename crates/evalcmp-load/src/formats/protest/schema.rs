//! The fields of a history line that evalcmp reads.

use compact_str::CompactString;
use serde::Deserialize;
use serde_json::Value;

use crate::metadata::RunMetadata;
use crate::redact::SecretSet;
use crate::syntax::json::Map;

pub(super) const LATEST_SCHEMA_VERSION: u32 = 1;

/// One run. `Cases` is `IgnoredAny` to index the line, and `Map<Case>` to load it.
#[derive(Deserialize)]
pub(super) struct Line<Cases> {
    pub(super) schema_version: Option<u32>,
    run_id: Option<String>,
    timestamp: Option<String>,
    #[serde(default)]
    git: Value,
    #[serde(default)]
    pub(super) evals: Value,
    #[serde(default)]
    pub(super) environment: Value,
    #[serde(default)]
    pub(super) metadata: SecretSet,
    pub(super) suites: Map<Suite<Cases>>,
}

#[derive(Deserialize)]
pub(super) struct Suite<Cases> {
    pub(super) model: Option<String>,
    /// The number of results. It exceeds the length of `cases` if case names collide.
    pub(super) total_cases: Option<usize>,
    pub(super) cases: Cases,
}

#[derive(Deserialize)]
pub(super) struct Case {
    pub(super) passed: bool,
    #[serde(default)]
    pub(super) is_error: bool,
    pub(super) duration: Option<f64>,
    pub(super) case_hash: Option<CompactString>,
    pub(super) eval_hash: Option<CompactString>,
    #[serde(default)]
    pub(super) assertions: Map<bool>,
    #[serde(default)]
    pub(super) scores: Map<Value>,
    /// The text fields of the evaluators' results, which are their reasons.
    #[serde(default)]
    pub(super) labels: Map<Value>,
}

impl<Cases> Line<Cases> {
    pub(super) fn to_metadata(&self) -> RunMetadata {
        let suites = self.suites.iter();
        RunMetadata {
            id: self.run_id.clone(),
            time: self.timestamp.clone(),
            commit: self.git["commit"].as_str().map(str::to_owned),
            suites: suites
                .map(|(name, suite)| (name.to_string(), suite.model.clone()))
                .collect(),
        }
    }
}
