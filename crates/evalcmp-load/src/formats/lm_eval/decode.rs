//! Decodes one row of a samples file, independently of the others.

use compact_str::CompactString;
use evalcmp_model::{CaseText, Tag, Trial};
use serde_json::Value;

use super::display;
use super::fingerprint::{self, DocumentFingerprint};
use super::layout::TaskLayout;
use super::metric_value::MetricValue;
use super::schema::Row;
use crate::error::Result;
use crate::redact::TextSanitizer;
use crate::syntax::json::{self, JsonReader};

pub(super) struct DecodedRow {
    pub(super) case_name: CompactString,
    pub(super) document: DocumentFingerprint,
    pub(super) text: Option<CaseText>,
    pub(super) tags: Vec<Tag>,
    pub(super) trial: Trial,
    pub(super) filter: Option<CompactString>,
    /// The name and the value of each metric.
    pub(super) metrics: Vec<(CompactString, MetricValue)>,
}

pub(super) fn decode_record(
    reader: &mut JsonReader,
    sanitizer: &mut TextSanitizer,
    layout: &TaskLayout,
) -> Result<DecodedRow> {
    let mut row: Row = reader.read_value()?;
    let document = fingerprint::build_document_fingerprint(&mut row, layout.target_delimiter);
    let mut text = sanitizer.sanitize_case_text(|| {
        let fields = row
            .doc
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.values());
        let input = fields.filter(|field| field.is_string() && **field != row.target);
        [
            input.map(json::to_plain_text).collect(),
            vec![json::to_plain_text(&row.target)],
        ]
    });
    let mut trial = Trial::default();
    sanitizer.record_output(&mut trial, unwrap_single_items(&row.resps));
    if let Some(text) = &mut text {
        let choices = display::list_choices(&row, layout.target_delimiter);
        text.fields =
            sanitizer.sanitize_fields(display::list_question_fields(&row, choices.as_deref()));
        if let Some(choices) = &choices {
            sanitizer.replace_output_text(&mut trial, &display::format_response(&row, choices));
        }
    }

    let mut metrics = Vec::with_capacity(row.metrics.len());
    for (name, value) in row.metrics {
        let value = MetricValue::from_value(&name, &value, sanitizer);
        metrics.push((name, value));
    }
    Ok(DecodedRow {
        case_name: json::to_plain_text(&row.doc_id).into(),
        document,
        text,
        tags: layout.collect_tags(&row.doc),
        trial,
        filter: row.filter,
        metrics,
    })
}

/// Returns `"text"` for `[["text"]]`, the responses of a single generation.
fn unwrap_single_items(mut value: &Value) -> &Value {
    while let Some([item]) = value.as_array().map(Vec::as_slice) {
        value = item;
    }
    value
}
