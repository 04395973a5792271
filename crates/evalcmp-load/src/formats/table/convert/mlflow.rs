//! The assessments of an MLflow row, which alone tell feedback from expectations.

use evalcmp_model::Digest;
use foldhash::HashMap;
use serde_json::Value;

use crate::formats::table::cells::{Cell, parse_structure};
use crate::formats::table::layout::normalize_name;

/// What the `NAME/value` column of a row holds.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Assessment {
    /// The result of a scorer, with the digest of its code.
    Feedback(Option<Digest>),
    Expectation,
    /// The row has no assessment of that name.
    Absent,
}

/// The assessments of one row by normalized name, or `None` if the table does not show them.
#[derive(Default)]
pub(super) struct Assessments(Option<HashMap<String, Assessment>>);

impl Assessments {
    /// Parses the `assessments` cell, or the `trace` cell that contains the same list.
    pub(super) fn from_cell(cell: &Cell) -> Self {
        let Some(value) = parse_structure(cell) else {
            return Self(None);
        };
        let list = value.pointer("/info/assessments").unwrap_or(&value);
        Self(list.as_array().map(|items| index_assessments(items)))
    }

    pub(super) fn classify_column(&self, name: &str) -> Assessment {
        match &self.0 {
            Some(assessments) => assessments
                .get(&normalize_name(name))
                .copied()
                .unwrap_or(Assessment::Absent),
            // These are the expectations that MLflow's own scorers read.
            None if name.starts_with("expected_") => Assessment::Expectation,
            None => Assessment::Feedback(None),
        }
    }
}

/// As in MLflow's own table, the last feedback of a name wins, also over an expectation.
fn index_assessments(items: &[Value]) -> HashMap<String, Assessment> {
    let mut assessments = HashMap::default();
    for item in items {
        let name = normalize_name(item["assessment_name"].as_str().unwrap_or_default());
        if item.get("expectation").is_some() {
            assessments.entry(name).or_insert(Assessment::Expectation);
        } else {
            let scorer_digest = item["metadata"]["mlflow.assessment.scorerDigest"].as_str();
            assessments.insert(
                name,
                Assessment::Feedback(scorer_digest.map(Digest::from_content)),
            );
        }
    }
    assessments
}
