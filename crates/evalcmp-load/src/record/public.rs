//! The public type with which a harness writes the evalcmp format.

use std::io::{self, Write};

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::boundary::{Boundary, RunEnd, RunStart};
use super::fields::deserialize_attempt_index;
use crate::syntax::json;

/// One attempt of one check: a line of the evalcmp format. It needs `passed`, `score`, `label` or `error`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(extend("anyOf" = [
    {"required": ["passed"]}, {"required": ["score"]}, {"required": ["label"]}, {"required": ["error"]}
])))]
#[non_exhaustive]
pub struct Record {
    /// The name of the case.
    #[cfg_attr(feature = "schema", schemars(extend("type" = ["string", "number"])))]
    pub case: Value,
    /// The name of the check. The default is `passed`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub check: Option<String>,
    /// The verdict. Null with no other outcome means that the attempt was skipped.
    #[serde(
        default,
        deserialize_with = "json::deserialize_present",
        skip_serializing_if = "Option::is_none"
    )]
    pub passed: Option<Option<bool>>,
    /// A score. No threshold is applied to it. Null, NaN or an infinity with no verdict means that grading failed.
    #[serde(
        default,
        deserialize_with = "json::deserialize_present",
        skip_serializing_if = "Option::is_none"
    )]
    pub score: Option<Option<f64>>,
    /// An outcome with no order. A changed label blocks if the line has no verdict or score, and is noted otherwise.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    /// Why the attempt has no result. With no `check`, it covers every check of the case.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub error: Value,
    /// The grader's reason.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub evidence: Value,
    /// The attempt's index in the case. By default each line is the check's next attempt.
    #[serde(
        default,
        deserialize_with = "deserialize_attempt_index",
        skip_serializing_if = "Option::is_none"
    )]
    pub attempt: Option<u32>,
    /// The suite or task.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub group: Option<String>,
    /// The question. An edit to it makes the case `modified`.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub input: Value,
    /// The expected answer. An edit to it makes the case `modified`.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub expected: Value,
    /// What the system answered.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub output: Value,
    /// The grader's name, version or configuration. An edit to it makes the check `modified`.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    pub grader: Value,
    /// Tokens used by the whole attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tokens: Option<f64>,
    /// Cost of the whole attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cost: Option<f64>,
    /// Duration of the whole attempt.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seconds: Option<f64>,
    /// The tags of the case: an object such as `{"topic": "refunds"}`, or a list of names. They are not fingerprinted.
    #[serde(default, skip_serializing_if = "Value::is_null")]
    #[cfg_attr(feature = "schema", schemars(extend("type" = ["object", "array", "string", "null"])))]
    pub tags: Value,
}

impl Record {
    /// Creates a record for `case` and `check`, with no outcome yet.
    pub fn new(case: &str, check: &str) -> Self {
        Self {
            case: case.into(),
            check: Some(check.to_owned()),
            ..Self::default()
        }
    }

    /// Sets the verdict.
    #[must_use]
    pub fn with_verdict(self, passed: bool) -> Self {
        Self {
            passed: Some(Some(passed)),
            ..self
        }
    }

    /// Sets the score.
    #[must_use]
    pub fn with_score(self, score: f64) -> Self {
        Self {
            score: Some(Some(score)),
            ..self
        }
    }

    /// Writes the record as one line in one call, so that a killed harness leaves only whole lines.
    pub fn write_to(&self, file: impl Write) -> io::Result<()> {
        write_line(self, file)
    }

    /// Writes the optional first line of a file. The run is then unfinished until [`write_end`](Self::write_end).
    pub fn write_start(start: &RunStart, file: impl Write) -> io::Result<()> {
        write_line(&Boundary::RunStart(Box::new(start.clone())), file)
    }

    /// Writes the last line of a file, which says that `record_count` records precede it.
    pub fn write_end(record_count: usize, file: impl Write) -> io::Result<()> {
        write_line(&Boundary::RunEnd(RunEnd { record_count }), file)
    }

    /// Returns the JSON Schema of any line of a file: a record, the first line or the last line.
    #[cfg(feature = "schema")]
    pub fn build_line_schema() -> schemars::Schema {
        /// A line of the evalcmp format.
        #[derive(schemars::JsonSchema)]
        #[schemars(untagged)]
        #[expect(dead_code, reason = "only the schema of the type is used")]
        enum Line {
            Record(Box<Record>),
            Boundary(Boundary),
        }
        schemars::schema_for!(Line)
    }
}

fn write_line(content: &impl Serialize, mut file: impl Write) -> io::Result<()> {
    file.write_all((serde_json::to_string(content)? + "\n").as_bytes())
}
