//! The optional first and last line of a file in the evalcmp format.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_json::Value;

/// The properties of a run, which the optional first line of a file records.
///
/// A file that has this line is unfinished unless it also has the last line.
#[serde_with::skip_serializing_none]
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RunStart {
    /// An id that no other run has. Two runs with one id and the same results fail the gate.
    #[serde(deserialize_with = "deserialize_id")]
    #[cfg_attr(feature = "schema", schemars(extend("type" = ["string", "number", "null"])))]
    pub id: Option<String>,
    /// When the run started, in RFC 3339. It orders the runs of a history.
    pub time: Option<String>,
    /// The commit that the run was made at.
    pub commit: Option<String>,
    /// The model under test.
    pub model: Option<String>,
    /// Other settings, such as the temperature. Reports show those that differ.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub settings: BTreeMap<String, Value>,
}

/// The content of the last line of a file.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct RunEnd {
    /// The number of records between the first line and this one.
    pub(crate) record_count: usize,
}

/// A line that is not a record.
#[derive(Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Boundary {
    /// The optional first line.
    RunStart(Box<RunStart>),
    /// The last line, which a file needs if it has the first.
    RunEnd(RunEnd),
}

impl Boundary {
    pub(crate) const START_KEY: &str = "run_start";
    pub(crate) const END_KEY: &str = "run_end";
}

/// Accepts a number too, such as the id of a CI job.
fn deserialize_id<'de, D: serde::Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<String>, D::Error> {
    match Value::deserialize(deserializer)? {
        Value::Null => Ok(None),
        Value::String(id) => Ok(Some(id)),
        Value::Number(id) => Ok(Some(id.to_string())),
        _ => Err(serde::de::Error::custom("`id` must be text or a number")),
    }
}
