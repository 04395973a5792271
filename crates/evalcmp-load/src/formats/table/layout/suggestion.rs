//! Proposes a mapping for an unknown table. It is only shown, and never applied.

use evalcmp_model::TableMapping;

use super::column_types::infer_column_types;
use super::header::Header;
use crate::error::{ColumnSummary, ColumnType, UnknownTable};
use crate::formats::table::cells::RowBatch;

const CASE_KEYS: &[&str] = &[
    "case",
    "case_id",
    "test_id",
    "example_id",
    "sample_id",
    "question_id",
    "task_id",
    "id",
    "test",
    "name",
];
const INPUT_KEYS: &[&str] = &["input", "question", "query", "user_input"];
const EXPECTED_KEYS: &[&str] = &[
    "expected",
    "expected_output",
    "expected_answer",
    "reference",
    "ground_truth",
    "target",
];
const OUTPUT_KEYS: &[&str] = &[
    "output",
    "response",
    "answer",
    "actual_output",
    "prediction",
];
const ATTEMPT_KEYS: &[&str] = &["attempt", "trial", "epoch", "repetition", "repeat"];
const ERROR_KEYS: &[&str] = &["error", "error_message", "exception"];
const METRIC_KEYS: &[&str] = &["metric", "metric_name", "check", "scorer", "evaluator"];
const VALUE_KEYS: &[&str] = &["value", "score", "passed", "result"];
/// Words in the names of numeric columns that measure no quality.
const NON_CHECK_WORDS: &[&str] = &[
    "id",
    "latency",
    "duration",
    "time",
    "timestamp",
    "seconds",
    "ms",
    "tokens",
    "cost",
    "seed",
    "temperature",
];

/// Lists the columns of a table with their types, and completes `mapping` with guesses from both.
pub(crate) fn describe_unknown_table(
    header: &Header,
    sample: Option<&RowBatch>,
    mapping: &TableMapping,
) -> UnknownTable {
    let types = infer_column_types(sample, header.names.len());
    let columns = header.names.iter().zip(&types);
    let columns = columns.map(|(name, column_type)| ColumnSummary {
        name: name.clone(),
        column_type: *column_type,
    });
    let suggestion = mapping
        .clone()
        .with_defaults(guess_mapping(header, &types, mapping));
    UnknownTable {
        columns: columns.collect(),
        suggested_mapping: suggestion.is_complete().then_some(suggestion),
    }
}

fn guess_mapping(header: &Header, types: &[ColumnType], given: &TableMapping) -> TableMapping {
    let mut is_free: Vec<bool> = (0..types.len())
        .map(|index| !header.is_row_index(index))
        .collect();
    for (_, name) in given.list_columns() {
        if let Ok(Some(index)) = header.find_column(name) {
            is_free[index] = false;
        }
    }
    let mut take_column = |keys: &[&str]| {
        let index = keys.iter().find_map(|key| {
            header
                .find_column(key)
                .ok()?
                .filter(|index| is_free[*index])
        })?;
        is_free[index] = false;
        Some(header.names[index].trim().to_owned())
    };
    let mut guess = TableMapping {
        case_columns: Vec::from_iter(take_column(CASE_KEYS)),
        input_columns: Vec::from_iter(take_column(INPUT_KEYS)),
        expected_columns: Vec::from_iter(take_column(EXPECTED_KEYS)),
        output_column: take_column(OUTPUT_KEYS),
        attempt_column: take_column(ATTEMPT_KEYS),
        error_column: take_column(ERROR_KEYS),
        ..TableMapping::default()
    };
    let has_any = |keys: &[&str]| keys.iter().any(|key| header.has_column(key));
    if has_any(METRIC_KEYS) && has_any(VALUE_KEYS) {
        guess.metric_column = take_column(METRIC_KEYS);
        guess.value_column = take_column(VALUE_KEYS);
    }

    let free_columns = (0..types.len()).filter(|index| is_free[*index]);
    let get_name = |index: usize| header.names[index].trim().to_owned();
    if !guess.has_checks() {
        let check_columns = free_columns
            .clone()
            .filter(|index| is_check_column(&header.keys[*index], types[*index]));
        guess.check_columns = check_columns.map(get_name).collect();
    }
    if guess.case_columns.is_empty() {
        let id_column = free_columns
            .clone()
            .find(|index| header.keys[*index].ends_with("_id"));
        let text_column = free_columns
            .clone()
            .find(|index| types[*index] == ColumnType::Text);
        let input_name = guess.input_columns.first().cloned();
        guess.case_columns.extend(
            id_column
                .map(get_name)
                .or(input_name)
                .or(text_column.map(get_name)),
        );
    }
    guess
}

fn is_check_column(key: &str, column_type: ColumnType) -> bool {
    let mut words = key.split(|character: char| !character.is_alphanumeric());
    match column_type {
        ColumnType::Verdict => true,
        ColumnType::Number | ColumnType::Integer => {
            !words.any(|word| NON_CHECK_WORDS.contains(&word))
        }
        ColumnType::Text | ColumnType::Empty => false,
    }
}
