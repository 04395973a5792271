//! Tables whose columns are the keys of the evalcmp format, including those that `export` writes.

use evalcmp_model::Metric;

use super::header::Header;
use super::plan::{Layout, TablePlan, UsageColumn};
use super::record_columns::{ExportColumns, RecordColumns};
use crate::error::TableError;

/// The first column of an exported run.
pub(crate) const SOURCE_FORMAT_COLUMN: &str = "source_format";

pub(super) fn has_own_columns(header: &Header) -> bool {
    let mut outcome_names = ["passed", "score", "label"].into_iter();
    header.has_column("case") && outcome_names.any(|name| header.has_column(name))
}

/// Whether `export` wrote the table.
pub(crate) fn is_export(header: &Header) -> bool {
    header.has_column(SOURCE_FORMAT_COLUMN) && header.has_column("case")
}

pub(super) fn plan_own_columns(header: &Header) -> Result<TablePlan, TableError> {
    let mut usage = Vec::new();
    for (name, metric) in [
        ("tokens", Metric::Tokens),
        ("cost", Metric::Cost),
        ("seconds", Metric::Duration),
    ] {
        if let Some(index) = header.find_column(name)? {
            usage.push(UsageColumn {
                metric,
                index,
                divisor: 1.0,
            });
        }
    }
    let records = RecordColumns {
        check: header.find_column("check")?,
        passed: header.find_column("passed")?,
        score: header.find_column("score")?,
        label: header.find_column("label")?,
        evidence: header.find_column("evidence")?,
        grader: header.find_column("grader")?,
        tags: header.find_column("tags")?,
        export: find_export_columns(header)?,
    };
    Ok(TablePlan {
        case: Vec::from_iter(header.find_column("case")?),
        group: header.find_column("group")?,
        input: header.find_named_columns(&["input"])?,
        expected: header.find_named_columns(&["expected"])?,
        output: header.find_named_columns(&["output"])?,
        attempt: header.find_column("attempt")?,
        error: header.find_column("error")?,
        usage,
        layout: Layout::Records(Box::new(records)),
        ..TablePlan::default()
    })
}

fn find_export_columns(header: &Header) -> Result<Option<ExportColumns>, TableError> {
    let Some(source_format) = header.find_column(SOURCE_FORMAT_COLUMN)? else {
        return Ok(None);
    };
    Ok(Some(ExportColumns {
        source_format,
        unfinished: header.find_column("unfinished")?,
        axes: header.find_column("axes")?,
        case_fingerprint: header.find_column("case_fingerprint")?,
        check_set: header.find_column("check_set")?,
        skipped: header.find_column("skipped")?,
        cached: header.find_column("cached")?,
        direction: header.find_column("direction")?,
        role: header.find_column("role")?,
        threshold: header.find_column("threshold")?,
        owner: header.find_column("owner")?,
        check_fingerprint: header.find_column("check_fingerprint")?,
    }))
}
