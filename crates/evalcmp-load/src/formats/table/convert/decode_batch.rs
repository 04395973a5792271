//! Decodes one batch without touching the builder, so that any thread can do it.

use evalcmp_model::{Digest, Trial};
use serde_json::Value;

use super::decode_case::decode_case;
use super::decode_results::ResultDecoder;
use super::decoded::{AttemptKey, DecodedBatch, DecodedCase, DecodedRow};
use super::mlflow::Assessments;
use crate::error::TableError;
use crate::formats::table::cells::{Cell, Row, RowBatch, to_content};
use crate::formats::table::layout::{Layout, NamedColumn, TablePlan};
use crate::options::TextRetention;
use crate::redact::TextSanitizer;

pub(super) fn decode_batch(
    plan: &TablePlan,
    source: RowBatch,
    retention: TextRetention,
) -> DecodedBatch {
    let mut decoder = BatchDecoder {
        plan,
        columns: plan.list_columns(),
        case_columns: plan.list_case_columns(),
        case_cells: Vec::new(),
        assessments: Assessments::default(),
        previous_output: None,
        cases: Vec::new(),
        rows: Vec::with_capacity(source.range.len()),
        result_decoder: ResultDecoder::new(plan, TextSanitizer::new(retention)),
    };
    let status = source.range.clone().try_for_each(|index| {
        decoder
            .decode_row(source.get_row(index), index)
            .map_err(|error| source.locate_error(index, error))
    });
    DecodedBatch {
        cases: decoder.cases,
        rows: decoder.rows,
        results: decoder.result_decoder.results,
        sanitizer: decoder.result_decoder.sanitizer,
        unparsable_cell_count: decoder.result_decoder.unparsable_cell_count,
        status,
        source,
    }
}

struct BatchDecoder<'a> {
    plan: &'a TablePlan,
    columns: Vec<usize>,
    case_columns: Vec<usize>,
    /// The cells of `case_columns` from which the last of `cases` was decoded.
    case_cells: Vec<Cell<'a>>,
    /// The MLflow assessments among those cells.
    assessments: Assessments,
    /// The latest output with its trial. The rows of one attempt repeat it.
    previous_output: Option<(Cell<'a>, Trial)>,
    cases: Vec<DecodedCase>,
    rows: Vec<DecodedRow>,
    result_decoder: ResultDecoder<'a>,
}

impl<'a> BatchDecoder<'a> {
    fn decode_row(&mut self, row: Row<'a>, row_index: usize) -> Result<(), TableError> {
        if !self.continues_case(row) {
            if self
                .columns
                .iter()
                .all(|column| row.get_cell(*column).is_empty())
            {
                return Ok(());
            }
            self.start_case(row, row_index)?;
        }
        let case_index = self.cases.len() - 1;
        let expected_digest = self.cases[case_index].expected_digest;
        let earlier_result_count = self.result_decoder.results.len();
        let lapse = self
            .result_decoder
            .decode_results(row, expected_digest, &self.assessments)?;
        let decoded_row = DecodedRow {
            attempt_key: self.decode_attempt_key(row.get_cell(self.plan.attempt)),
            trial: self.decode_trial(row),
            lapse: lapse.map(Box::new),
            result_count: self.result_decoder.results.len() - earlier_result_count,
        };
        self.rows.push(decoded_row);
        self.cases[case_index].row_count += 1;
        Ok(())
    }

    fn continues_case(&self, row: Row) -> bool {
        let mut cells = self.case_columns.iter().zip(&self.case_cells);
        !self.cases.is_empty() && cells.all(|(column, cell)| row.get_cell(*column) == *cell)
    }

    fn start_case(&mut self, row: Row<'a>, row_index: usize) -> Result<(), TableError> {
        self.case_cells.clear();
        self.case_cells
            .extend(self.case_columns.iter().map(|column| row.get_cell(*column)));
        if let Layout::Mlflow { assessments, .. } = self.plan.layout {
            self.assessments = Assessments::from_cell(&row.get_cell(assessments));
        }
        let mut case = decode_case(
            self.plan,
            row,
            &self.assessments,
            &mut self.result_decoder.sanitizer,
        )?;
        case.first_row_index = row_index;
        self.cases.push(case);
        Ok(())
    }

    fn decode_attempt_key(&self, cell: Cell) -> AttemptKey {
        if cell.is_empty() {
            return AttemptKey::Absent;
        }
        match self.result_decoder.parse_cell(&cell).to_number() {
            Some(number) if f64::from(number as u32) == number => AttemptKey::Index(number as u32),
            _ => AttemptKey::Name(cell.into_text().trim().into()),
        }
    }

    /// Returns `None` if the row has neither an output nor usage.
    fn decode_trial(&mut self, row: Row<'a>) -> Option<Trial> {
        let mut trial = self.decode_output(row);
        for column in &self.plan.usage {
            if let Some(amount) = self
                .result_decoder
                .parse_cell(&row.get_cell(column.index))
                .to_number()
            {
                trial
                    .get_or_insert_default()
                    .set_usage(column.metric, amount / column.divisor);
            }
        }
        if let Some(export) = self.plan.get_export_columns()
            && self
                .result_decoder
                .parse_cell(&row.get_cell(export.cached))
                .to_verdict()
                == Some(true)
        {
            trial.get_or_insert_default().set_cached(true);
        }
        trial
    }

    fn decode_output(&mut self, row: Row<'a>) -> Option<Trial> {
        let output = match &self.plan.output[..] {
            [column] => row.get_cell(column.index),
            columns => combine_outputs(row, columns),
        };
        if output.is_empty() {
            return None;
        }
        if let Some((previous_output, trial)) = &self.previous_output
            && *previous_output == output
        {
            return Some(trial.clone());
        }

        let sanitizer = &mut self.result_decoder.sanitizer;
        let mut trial = Trial::default();
        match &output {
            Cell::Text(text)
                if !sanitizer.retains(TextRetention::Text) && !text.starts_with(['[', '{']) =>
            {
                trial.set_output(Digest::from_content(&**text), None);
            }
            _ => sanitizer.record_output(&mut trial, &to_content(output.as_borrowed())),
        }
        self.previous_output = Some((output, trial.clone()));
        Some(trial)
    }
}

/// Returns the only cell of `columns` that is not empty, or a dictionary if there are several.
fn combine_outputs<'a>(row: Row<'a>, columns: &[NamedColumn]) -> Cell<'a> {
    let cells = columns
        .iter()
        .map(|column| (column, row.get_cell(column.index)));
    let mut outputs = Vec::from_iter(cells.filter(|(_, cell)| !cell.is_empty()));
    if outputs.len() <= 1 {
        return outputs.pop().map_or_default(|(_, cell)| cell);
    }
    let fields = outputs
        .into_iter()
        .map(|(column, cell)| (column.name.clone(), to_content(cell)));
    Value::from_iter(fields).into()
}
