//! The findings in a `diff.json`, for verifying a report that another version worded.

use std::path::Path;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::layout::{DIFF_JSON, INDEX_HTML, SUMMARY_MARKDOWN, resolve_listed_path};
use super::manifest::parse_json;
use crate::error::ReportError;
use crate::{Diff, render};

#[derive(Deserialize)]
pub(super) struct StoredFindings {
    pub(super) gate_passed: bool,
    reasons: Vec<IgnoredAny>,
    #[serde(rename = "blocking_changes")]
    blocking_change_count: usize,
    changes: Vec<StoredChange>,
}

#[derive(PartialEq, Deserialize)]
struct StoredChange {
    case_id: String,
    check: String,
    kind: String,
    blocking: bool,
}

impl StoredFindings {
    /// Reads `diff.json`, and checks that it and the other two reports state one verdict.
    pub(super) fn read(directory: &Path) -> Result<Self, ReportError> {
        let text = read_report(directory, DIFF_JSON)?;
        let findings: Self = parse_json(&directory.join(DIFF_JSON), &text)?;
        let create_error = |name: &str| ReportError::InconsistentVerdict {
            path: directory.join(name),
        };
        if !findings.is_consistent() {
            return Err(create_error(DIFF_JSON));
        }
        for name in [SUMMARY_MARKDOWN, INDEX_HTML] {
            let text = read_report(directory, name)?;
            if parse_verdict(&text) != Some(findings.gate_passed) {
                return Err(create_error(name));
            }
        }
        Ok(findings)
    }

    /// Whether `diff` has the same verdict and the same changes.
    pub(super) fn matches_diff(&self, diff: &Diff) -> bool {
        serde_json::from_str::<Self>(&render::json::diff(diff)).is_ok_and(|recomputed| {
            recomputed.gate_passed == self.gate_passed && recomputed.changes == self.changes
        })
    }

    fn is_consistent(&self) -> bool {
        let blocking_count = self.changes.iter().filter(|change| change.blocking).count();
        blocking_count == self.blocking_change_count
            && self.gate_passed == (self.reasons.is_empty() && blocking_count == 0)
    }
}

/// Returns whether the first verdict in the text of a report is a pass.
fn parse_verdict(text: &str) -> Option<bool> {
    let (_, verdict) = text.split_once("Gate ")?;
    Some(verdict.starts_with("passed"))
}

fn read_report(directory: &Path, name: &str) -> Result<String, ReportError> {
    let path = resolve_listed_path(directory, name)?;
    std::fs::read_to_string(&path).map_err(|source| ReportError::MissingFile { path, source })
}
