//! Decodes the name, the fingerprint and the tags of a row's case.

use compact_str::CompactString;
use evalcmp_model::{Digest, Fingerprint, Tag};

use super::decoded::{DecodedCase, ExportedCase};
use super::mlflow::{Assessment, Assessments};
use crate::error::TableError;
use crate::formats::table::cells::{
    Cell, Row, digest_cell, normalize_spacing, parse_structure, to_content,
};
use crate::formats::table::export::{parse_axes, parse_digest, parse_fingerprint};
use crate::formats::table::layout::{
    ExportColumns, Layout, NamedColumn, TablePlan, normalize_name,
};
use crate::record;
use crate::redact::{self, TextSanitizer};
use crate::syntax::json;

/// A longer value of a case column is a text and no id, so it is truncated.
const MAX_ID_BYTES: usize = 200;

pub(super) fn decode_case(
    plan: &TablePlan,
    row: Row,
    assessments: &Assessments,
    sanitizer: &mut TextSanitizer,
) -> Result<DecodedCase, TableError> {
    for column in &plan.sensitive {
        sanitizer
            .secrets
            .search_field(&column.name, row.get_cell(column.index).into_text().trim());
    }
    let mut case = DecodedCase {
        tags: decode_tags(plan, row, sanitizer),
        ..DecodedCase::default()
    };
    if let Some(export) = plan.get_export_columns() {
        return decode_exported_case(plan, export, row, case);
    }
    case.group_name = row.get_cell(plan.group).into_text().trim().into();
    case.name =
        format_case_name(plan, row, sanitizer).ok_or(TableError::UnnamedRow { part: "case" })?;

    let mut expectations = Vec::new();
    if let Layout::Mlflow { checks, .. } = &plan.layout {
        for check in checks {
            if let Some(index) = check.value
                && assessments.classify_column(&check.name) == Assessment::Expectation
            {
                let name = check.name.clone();
                expectations.push(NamedColumn { name, index });
                case.expectation_columns.push(index);
            }
        }
    }
    let mut input_digest = digest_columns(row, &plan.input);
    let mut expected_digest = digest_columns(row, plan.expected.iter().chain(&expectations));
    if plan.is_wide() {
        // Each row states the whole case, so an empty cell is an edit and not a part that is unknown.
        if !plan.input.is_empty() && input_digest.is_none() {
            input_digest = Some(Digest::from_content(&case.name));
        }
        if !plan.expected.is_empty() || matches!(plan.layout, Layout::Mlflow { .. }) {
            expected_digest.get_or_insert(Digest::UNSET);
        }
    } else {
        case.expected_digest = expected_digest.take();
    }
    case.fingerprint = Fingerprint::from_parts([
        (Fingerprint::INPUT, input_digest),
        (Fingerprint::EXPECTED, expected_digest),
    ]);
    Ok(case)
}

/// An export holds names as they were stored, and fingerprints in place of whole texts.
fn decode_exported_case(
    plan: &TablePlan,
    export: &ExportColumns,
    row: Row,
    case: DecodedCase,
) -> Result<DecodedCase, TableError> {
    let get_text = |column: Option<usize>| row.get_cell(column).into_text();
    let unfinished = get_text(export.unfinished);
    let exported_case = ExportedCase {
        source_format: get_text(Some(export.source_format)).trim().to_owned(),
        unfinished: (!unfinished.is_empty()).then(|| unfinished.into()),
        axes: parse_axes(&get_text(export.axes))?,
        check_set: parse_digest(&get_text(export.check_set), "check_set")?,
    };
    Ok(DecodedCase {
        group_name: get_text(plan.group).into(),
        name: get_text(plan.case.first().copied()).into(),
        fingerprint: parse_fingerprint(&get_text(export.case_fingerprint), "case_fingerprint")?,
        export: Some(Box::new(exported_case)),
        ..case
    })
}

/// Joins the cells of the case columns. Returns `None` if all of them are empty.
fn format_case_name(
    plan: &TablePlan,
    row: Row,
    sanitizer: &mut TextSanitizer,
) -> Option<CompactString> {
    let mut name = CompactString::default();
    let mut has_value = false;
    for (position, &column) in plan.case.iter().enumerate() {
        if position > 0 {
            name.push_str(" / ");
        }
        let cell = row.get_cell(column);
        has_value |= !cell.is_empty();
        let is_question = plan.input.iter().any(|input| input.index == column);
        if is_question {
            name.push_str(&format_question(cell, sanitizer));
        } else if plan.get_record_columns().is_some() {
            name.push_str(cell.into_text().trim());
        } else {
            name.push_str(&format_id(cell, sanitizer));
        }
    }
    has_value.then_some(name)
}

/// Returns the start of the question. Its fingerprint separates the cases that get the same name.
fn format_question(cell: Cell, sanitizer: &mut TextSanitizer) -> String {
    let content = to_content(cell);
    sanitizer.secrets.search_value(&content);
    let text = json::extract_texts(&content).join(" ");
    sanitizer.sanitize_name(&normalize_spacing(text.trim()))
}

fn format_id(cell: Cell, sanitizer: &mut TextSanitizer) -> CompactString {
    let text = match parse_structure(&cell) {
        Some(value) => value.to_string().into(),
        None => cell.into_text(),
    };
    let text = normalize_spacing(text.trim());
    if text.len() <= MAX_ID_BYTES && !text.contains('\n') {
        text.into()
    } else {
        sanitizer.sanitize_name(&text).into()
    }
}

/// Hashes the cells of `columns` that are not empty. Their names count only if there are several.
fn digest_columns<'a>(
    row: Row,
    columns: impl IntoIterator<Item = &'a NamedColumn>,
) -> Option<Digest> {
    let mut parts = columns
        .into_iter()
        .filter_map(|column| Some((column, digest_cell(row.get_cell(column.index))?)))
        .peekable();
    let first_part = parts.next()?;
    if parts.peek().is_none() {
        return Some(first_part.1);
    }
    let named_digests = [first_part]
        .into_iter()
        .chain(parts)
        .map(|(column, digest)| {
            Digest::from_sequence([Digest::from_content(normalize_name(&column.name)), digest])
        });
    Some(Digest::from_unordered(named_digests))
}

fn decode_tags(plan: &TablePlan, row: Row, sanitizer: &mut TextSanitizer) -> Vec<Tag> {
    let tags_cell = row.get_cell(plan.get_record_columns().and_then(|columns| columns.tags));
    let mut tags = Vec::new();
    if !tags_cell.is_empty() {
        tags = record::decode_tags(&to_content(tags_cell));
    }
    for column in &plan.tags {
        let text = row.get_cell(column.index).into_text();
        let value = text.trim();
        if !value.is_empty() && !redact::is_secret_field(&column.name, &value.into()) {
            tags.push(Tag::new(&column.name, &sanitizer.sanitize_label(value)));
        }
    }
    tags
}
