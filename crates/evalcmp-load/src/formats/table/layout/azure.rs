//! The columns that Azure AI Evaluation writes: `inputs.FIELD` and `outputs.EVALUATOR.FIELD`.

use foldhash::HashSet;

use super::header::{Header, NamedColumn};
use super::plan::{CheckColumns, Layout, TablePlan};
use crate::error::{ColumnType, TableError};

/// The endings of the columns that describe a result and are never one.
const DETAIL_SUFFIXES: &[&str] = &[
    "_threshold",
    "_reason",
    "_status",
    "_properties",
    "_details",
    "_tokens",
    "_sample_input",
    "_sample_output",
    "_model",
];
/// The beginnings of the names of the safety metrics, whose scores and labels measure harm.
const HARM_METRICS: &[&str] = &[
    "violence",
    "sexual",
    "self_harm",
    "hate_unfairness",
    "protected_material",
    "xpia",
    "code_vulnerability",
    "ungrounded_attributes",
];
/// The input fields that the system under test produced, or that only number the rows.
const NON_QUESTION_FIELDS: &[&str] = &[
    "response",
    "context",
    "tool_calls",
    "ground_truth",
    "line_number",
];

pub(super) fn is_evaluator_key(key: &str) -> bool {
    key.strip_prefix("outputs.")
        .is_some_and(|name| name.contains('.'))
}

pub(super) fn plan_azure(header: &Header, types: &[ColumnType]) -> Result<TablePlan, TableError> {
    let (evaluator_columns, mut output): (Vec<_>, Vec<_>) = header
        .list_affixed_columns("outputs.", "")
        .into_iter()
        .partition(|column| column.name.contains('.'));
    if output.is_empty() {
        output = header.find_named_columns(&["inputs.response"])?;
    }
    let expected = header.find_named_columns(&["inputs.ground_truth"])?;
    let mut input = header.find_named_columns(&["inputs.query"])?;
    if input.is_empty() {
        input = header.list_affixed_columns("inputs.", "");
        input.retain(|column| !NON_QUESTION_FIELDS.contains(&column.name.as_str()));
        input.sort_by(|left, right| left.name.cmp(&right.name));
    }
    if input.is_empty() {
        input.clone_from(&expected);
    }
    Ok(TablePlan {
        case: input.iter().map(|column| column.index).collect(),
        input,
        expected,
        output,
        layout: Layout::Wide(collect_checks(header, &evaluator_columns, types)?),
        ..TablePlan::default()
    })
}

/// Returns one check for each metric with a verdict, and one for each other column of results.
fn collect_checks(
    header: &Header,
    columns: &[NamedColumn],
    types: &[ColumnType],
) -> Result<Vec<CheckColumns>, TableError> {
    let mut checks = Vec::new();
    let mut used_columns = HashSet::default();
    for column in columns {
        let result_name = column.name.strip_suffix("_result");
        let Some(name) = result_name.or(column.name.strip_suffix("_passed")) else {
            continue;
        };
        let find_member = |suffix: &str| header.find_column(&format!("outputs.{name}{suffix}"));
        let threshold = find_member("_threshold")?;
        let is_verdict = threshold.is_some() || types[column.index] != ColumnType::Text;
        if !is_verdict || used_columns.contains(&column.index) {
            continue;
        }
        let values = [find_member("_score")?, find_member("")?];
        let verdicts = [find_member("_passed")?, find_member("_result")?];
        // Some versions repeat a score as `gpt_METRIC`.
        let alias = header.find_column(&format!("outputs.{}", name.replacen('.', ".gpt_", 1)))?;
        used_columns.extend(values.into_iter().chain(verdicts).chain([alias]).flatten());
        let mut score_columns = values.into_iter().flatten();
        checks.push(CheckColumns {
            name: name.to_owned(),
            is_lower_better: is_harm_metric(name),
            value: score_columns.find(|index| types[*index] != ColumnType::Text),
            verdict: verdicts.into_iter().flatten().next(),
            evidence: find_member("_reason")?,
            status: find_member("_status")?,
            threshold,
            ..CheckColumns::default()
        });
    }
    for NamedColumn { name, index } in columns {
        let is_detail = DETAIL_SUFFIXES.iter().any(|suffix| name.ends_with(suffix));
        if !is_detail && !used_columns.contains(index) && types[*index] != ColumnType::Text {
            checks.push(CheckColumns {
                is_lower_better: is_harm_metric(name),
                ..CheckColumns::new(name, *index)
            });
        }
    }
    Ok(checks)
}

fn is_harm_metric(name: &str) -> bool {
    let (_, field) = name.split_once('.').unwrap_or_default();
    HARM_METRICS.iter().any(|metric| field.starts_with(metric))
}
