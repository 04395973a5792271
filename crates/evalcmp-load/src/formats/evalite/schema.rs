//! The fields of an Evalite export. Volatile fields are declared so that `other_fields` excludes them.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;

use crate::canonical::DigestedValue;
use crate::syntax::json::deserialize_lenient_number;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct RunHeader {
    pub(super) created_at: Option<String>,
}

/// One trial of one row of an eval's data.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct EvalResult {
    pub(super) input: Value,
    pub(super) expected: Value,
    /// The error, if `status` is `fail`.
    pub(super) output: DigestedValue,
    pub(super) status: String,
    /// The position among the trials of all rows.
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) col_order: Option<f64>,
    /// In milliseconds.
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) duration: Option<f64>,
    pub(super) scores: Vec<Score>,
    pub(super) traces: Vec<Trace>,
    #[serde(rename = "id")]
    _id: IgnoredAny,
    #[serde(rename = "averageScore")]
    _average_score: IgnoredAny,
    #[serde(rename = "createdAt")]
    _created_at: IgnoredAny,
    #[serde(rename = "renderedColumns")]
    _rendered_columns: IgnoredAny,
    #[serde(rename = "trialIndex")]
    _trial_index: IgnoredAny,
    #[serde(flatten)]
    pub(super) other_fields: BTreeMap<String, Value>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Score {
    pub(super) name: Option<String>,
    pub(super) score: Value,
    pub(super) description: Option<String>,
    pub(super) metadata: DigestedValue,
    #[serde(rename = "id")]
    _id: IgnoredAny,
    #[serde(rename = "createdAt")]
    _created_at: IgnoredAny,
    #[serde(flatten)]
    pub(super) other_fields: BTreeMap<String, Value>,
}

/// One model call that the task reported.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub(super) struct Trace {
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) input_tokens: Option<f64>,
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) output_tokens: Option<f64>,
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) total_tokens: Option<f64>,
}
