//! The JSON of `evalcmp show`.

use std::io::{self, Write};

use evalcmp_diff::overview::{CheckOverview, ListedCheck, Overview, SystemOverview};
use serde::Serialize;

use super::change::AttemptCounts;
use super::convert::convert_all;
use super::figures::Distribution;
use super::run::{Rate, Run};
use crate::json::serialize::write_document;

#[derive(Serialize)]
struct Document<'a> {
    schema_version: &'static str,
    format: &'a str,
    #[serde(flatten)]
    run: Run<'a>,
    numeric_pass_threshold: Option<f64>,
    by_check: Vec<CheckSummary<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    systems: Vec<SystemSummary<'a>>,
    errors: usize,
    error_messages: Vec<ErrorMessage<'a>>,
    flaky: Vec<CheckResult<'a>>,
    never_graded: Vec<CheckResult<'a>>,
    warnings: &'a [String],
}

/// Writes the summary of one run as JSON.
pub fn write_overview(overview: &Overview, output: impl Write) -> io::Result<()> {
    let info = &overview.run.info;
    let document = Document {
        schema_version: "evalcmp.show.v1",
        format: &info.format,
        run: Run::from(&overview.run),
        numeric_pass_threshold: info.threshold,
        by_check: convert_all(&overview.checks),
        systems: convert_all(&overview.systems),
        errors: overview.error_count,
        error_messages: overview
            .error_messages
            .iter()
            .map(|(message, count)| ErrorMessage {
                attempts: *count,
                message,
            })
            .collect(),
        flaky: convert_all(&overview.flaky),
        never_graded: convert_all(&overview.never_graded),
        warnings: &info.provenance.warnings,
    };
    write_document(&document, output)
}

#[derive(Serialize)]
struct ErrorMessage<'a> {
    attempts: usize,
    message: &'a str,
}

#[derive(Serialize)]
struct SystemSummary<'a> {
    name: &'a str,
    cases: usize,
    check_pass_rate: Rate,
    by_check: Vec<CheckSummary<'a>>,
}

impl<'a> From<&'a SystemOverview> for SystemSummary<'a> {
    fn from(system: &'a SystemOverview) -> Self {
        Self {
            name: &system.name,
            cases: system.case_count,
            check_pass_rate: Rate::from(&system.pass_rate),
            by_check: convert_all(&system.checks),
        }
    }
}

#[derive(Serialize)]
struct CheckSummary<'a> {
    check: &'a str,
    cases: usize,
    pass_rate: Rate,
    score: Option<Distribution>,
    errors: usize,
    advisory: bool,
}

impl<'a> From<&'a CheckOverview> for CheckSummary<'a> {
    fn from(check: &'a CheckOverview) -> Self {
        Self {
            check: &check.name,
            cases: check.case_count,
            pass_rate: Rate::from(&check.pass_rate),
            score: check.score.as_ref().map(Distribution::from),
            errors: check.error_count,
            advisory: check.is_advisory,
        }
    }
}

#[derive(Serialize)]
struct CheckResult<'a> {
    case_id: &'a str,
    check: &'a str,
    #[serde(flatten)]
    counts: AttemptCounts,
}

impl<'a> From<&'a ListedCheck> for CheckResult<'a> {
    fn from(result: &'a ListedCheck) -> Self {
        Self {
            case_id: &result.case_id,
            check: &result.check,
            counts: AttemptCounts::from(&result.counts),
        }
    }
}
