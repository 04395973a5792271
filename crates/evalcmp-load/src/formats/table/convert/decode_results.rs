//! Decodes the verdicts, scores and errors of a row.

use std::sync::Arc;

use compact_str::CompactString;
use evalcmp_model::{
    Attempt, CheckSpec, Digest, Direction, Fingerprint, FiniteF64, Lapse, VerdictSource, text,
};
use foldhash::HashMap;

use super::decoded::DecodedResult;
use super::mlflow::{Assessment, Assessments};
use crate::canonical;
use crate::error::TableError;
use crate::formats::table::cells::{
    Cell, Row, Scalar, digest_cell, is_error_message, parse_scalar, to_content,
};
use crate::formats::table::export::{parse_direction, parse_fingerprint, parse_role};
use crate::formats::table::layout::{
    CheckColumns, ExportColumns, Layout, RecordColumns, TablePlan,
};
use crate::record::DEFAULT_CHECK_NAME;
use crate::redact::TextSanitizer;

/// Collects the results of the rows of one batch.
pub(super) struct ResultDecoder<'a> {
    plan: &'a TablePlan,
    pub(super) sanitizer: TextSanitizer,
    pub(super) results: Vec<DecodedResult>,
    pub(super) unparsable_cell_count: usize,
    specs: HashMap<CheckKey, Arc<CheckSpec>>,
}

/// The parts of a `CheckSpec` that a row can state, in a form that needs no allocation.
#[derive(PartialEq, Eq, Hash)]
struct CheckKey {
    name: CompactString,
    direction: Direction,
    expected_digest: Option<Digest>,
    grader_digest: Option<Digest>,
}

impl<'a> ResultDecoder<'a> {
    pub(super) fn new(plan: &'a TablePlan, sanitizer: TextSanitizer) -> Self {
        Self {
            plan,
            sanitizer,
            results: Vec::new(),
            unparsable_cell_count: 0,
            specs: HashMap::default(),
        }
    }

    /// Adds the results of `row`, or returns the lapse that it has instead.
    pub(super) fn decode_results(
        &mut self,
        row: Row,
        expected_digest: Option<Digest>,
        assessments: &Assessments,
    ) -> Result<Option<Lapse>, TableError> {
        let error_message = self.decode_error(row.get_cell(self.plan.error));
        let mut key = CheckKey {
            name: CompactString::default(),
            direction: Direction::Unknown,
            expected_digest,
            grader_digest: None,
        };
        let attempt = match &self.plan.layout {
            Layout::Wide(_) | Layout::Mlflow { .. } if let Some(message) = error_message => {
                return Ok(Some(Lapse::error(message)));
            }
            Layout::Wide(checks) => {
                for check in checks {
                    let threshold_digest = self.digest_threshold(row.get_cell(check.threshold));
                    self.add_wide_result(row, check, threshold_digest);
                }
                return Ok(None);
            }
            Layout::Mlflow { checks, state, .. } => {
                if has_text(&row.get_cell(*state), "error") {
                    let message = self
                        .sanitizer
                        .sanitize_error("the state of the trace is ERROR");
                    return Ok(Some(Lapse::error(message)));
                }
                for check in checks {
                    if let Assessment::Feedback(scorer_digest) =
                        assessments.classify_column(&check.name)
                    {
                        self.add_wide_result(row, check, scorer_digest);
                    }
                }
                return Ok(None);
            }
            Layout::Records(columns) if let Some(export) = &columns.export => {
                return self.decode_exported_row(row, columns, export, error_message);
            }
            Layout::Long { metric, value } => {
                key.name = row.get_cell(*metric).into_text().trim().into();
                match error_message {
                    Some(message) if key.name.is_empty() => return Ok(Some(Lapse::error(message))),
                    Some(message) => Attempt::error().with_evidence(message),
                    None if key.name.is_empty() => {
                        return Err(TableError::UnnamedRow { part: "metric" });
                    }
                    None => self.decode_value(row.get_cell(*value), false),
                }
            }
            Layout::Records(columns) => {
                key.name = row.get_cell(columns.check).into_text().trim().into();
                key.direction = Direction::Higher;
                key.grader_digest = self.digest_grader(row.get_cell(columns.grader));
                let attempt = match error_message {
                    Some(message) if key.name.is_empty() => return Ok(Some(Lapse::error(message))),
                    Some(message) => Attempt::error().with_evidence(message),
                    None => self.decode_record_outcome(row, columns),
                };
                if key.name.is_empty() {
                    key.name = DEFAULT_CHECK_NAME.into();
                }
                attempt
            }
        };
        self.add_result(key, attempt);
        Ok(None)
    }

    pub(super) fn parse_cell(&self, cell: &Cell) -> Scalar {
        parse_scalar(cell, self.plan.uses_decimal_comma)
    }

    fn add_result(&mut self, key: CheckKey, attempt: Attempt) {
        let check = self.specs.entry(key).or_insert_with_key(|key| {
            let fingerprint = Fingerprint::from_parts([
                (Fingerprint::EXPECTED, key.expected_digest),
                (Fingerprint::GRADER, key.grader_digest),
            ]);
            Arc::new(
                CheckSpec::new(&key.name)
                    .with_fingerprint(fingerprint)
                    .with_direction(key.direction),
            )
        });
        let check = check.clone();
        self.results.push(DecodedResult { check, attempt });
    }

    fn add_wide_result(&mut self, row: Row, check: &CheckColumns, grader_digest: Option<Digest>) {
        let attempt = if let Some(message) = self.decode_error(row.get_cell(check.error)) {
            Attempt::error().with_evidence(message)
        } else {
            let attempt = if has_text(&row.get_cell(check.status), "skipped") {
                Attempt::skipped()
            } else if check.verdict.is_some() {
                self.decode_scored_verdict(row.get_cell(check.verdict), row.get_cell(check.value))
                    .unwrap_or_else(Attempt::error)
            } else {
                self.decode_value(row.get_cell(check.value), check.allows_labels)
            };
            self.attach_evidence(attempt, row.get_cell(check.evidence))
        };
        let key = CheckKey {
            name: check.name.as_str().into(),
            direction: check.get_direction(),
            expected_digest: None,
            grader_digest,
        };
        self.add_result(key, attempt);
    }

    /// Decodes a cell that holds a verdict or a score.
    fn decode_value(&mut self, cell: Cell, allows_labels: bool) -> Attempt {
        match self.parse_cell(&cell) {
            // As a value, a boolean follows the direction of its check: `toxic` can be lower-is-better.
            Scalar::Verdict(true) => Attempt::by_value(1.0),
            Scalar::Verdict(false) => self
                .sanitizer
                .attach_raw_value(Attempt::by_value(0.0), cell.into_text().trim()),
            Scalar::Number(score) => Attempt::measured(score),
            Scalar::Missing => Attempt::error()
                .with_evidence(self.sanitizer.sanitize_error("the cell has no value")),
            Scalar::Other if allows_labels => Attempt::labelled(self.sanitize_label(cell)),
            Scalar::Other => self.build_unparsable_attempt(cell),
        }
    }

    /// Decodes a verdict and a score, of which one may be missing. Returns `None` if both are.
    fn decode_scored_verdict(&mut self, verdict_cell: Cell, score_cell: Cell) -> Option<Attempt> {
        let verdict = self.parse_cell(&verdict_cell);
        let passed = verdict.to_verdict();
        if passed.is_none() && verdict != Scalar::Missing {
            return Some(self.build_unparsable_attempt(verdict_cell));
        }
        match (passed, self.parse_cell(&score_cell)) {
            (_, Scalar::Other) => Some(self.build_unparsable_attempt(score_cell)),
            (Some(passed), Scalar::Number(score)) => Some(Attempt::scored(passed, score)),
            (Some(passed), _) => Some(Attempt::verdict(passed)),
            (None, Scalar::Number(score)) => Some(Attempt::measured(score)),
            (None, Scalar::Verdict(_)) => Some(self.decode_value(score_cell, false)),
            (None, Scalar::Missing) => None,
        }
    }

    fn decode_record_outcome(&mut self, row: Row, columns: &RecordColumns) -> Attempt {
        let attempt =
            self.decode_scored_verdict(row.get_cell(columns.passed), row.get_cell(columns.score));
        let label_cell = row.get_cell(columns.label);
        let label = if label_cell.is_empty() {
            None
        } else if columns.export.is_some() {
            // Truncating an exported label again would change it.
            Some(label_cell.into_text().into_owned())
        } else {
            Some(self.sanitize_label(label_cell))
        };
        let attempt = match (attempt, label) {
            (Some(attempt), Some(label)) => self
                .sanitizer
                .attach_raw_value(attempt.with_label(&label), &label),
            (Some(attempt), None) => attempt,
            (None, Some(label)) => Attempt::labelled(label),
            (None, None) => self.decode_value(Cell::Null, false),
        };
        self.attach_evidence(attempt, row.get_cell(columns.evidence))
    }

    fn decode_exported_row(
        &mut self,
        row: Row,
        columns: &RecordColumns,
        export: &ExportColumns,
        error_message: Option<String>,
    ) -> Result<Option<Lapse>, TableError> {
        let get_text = |column: Option<usize>| row.get_cell(column).into_text();
        let result_columns = [
            columns.check,
            self.plan.attempt,
            self.plan.error,
            export.skipped,
            columns.passed,
            columns.score,
        ];
        if result_columns
            .iter()
            .all(|column| row.get_cell(*column).is_empty())
        {
            return Ok(None);
        }
        let is_skipped = self.parse_cell(&row.get_cell(export.skipped)).to_verdict() == Some(true);
        let mut attempt = match error_message {
            Some(message) => Attempt::error().with_evidence(message),
            None if is_skipped => {
                self.attach_evidence(Attempt::skipped(), row.get_cell(columns.evidence))
            }
            None => self.decode_record_outcome(row, columns),
        };
        let name = get_text(columns.check);
        let owner = get_text(export.owner);
        if name.is_empty() && !attempt.outcome().is_graded() {
            let message = attempt.evidence().unwrap_or_default();
            let lapse = if is_skipped {
                Lapse::skip(message)
            } else {
                Lapse::error(message)
            };
            return Ok(Some(if owner.is_empty() {
                lapse
            } else {
                lapse.with_grader(owner)
            }));
        }

        let mut check = CheckSpec::new(&name)
            .with_fingerprint(parse_fingerprint(
                &get_text(export.check_fingerprint),
                "check_fingerprint",
            )?)
            .with_direction(parse_direction(&get_text(export.direction))?)
            .with_role(parse_role(&get_text(export.role))?);
        if !owner.is_empty() {
            check = check.with_owner(&owner);
        }
        if let Some(threshold) = self.parse_cell(&row.get_cell(export.threshold)).to_number() {
            check.threshold = FiniteF64::new(threshold);
            let outcome = attempt.outcome();
            if outcome.passed() == outcome.score().map(|score| score >= threshold) {
                attempt = attempt.with_verdict_source(VerdictSource::Threshold);
            }
        }
        let check = Arc::new(check);
        self.results.push(DecodedResult { check, attempt });
        Ok(None)
    }

    fn decode_error(&mut self, cell: Cell) -> Option<String> {
        is_error_message(&cell).then(|| self.sanitizer.sanitize_error(&cell.into_text()))
    }

    fn build_unparsable_attempt(&mut self, cell: Cell) -> Attempt {
        self.unparsable_cell_count += 1;
        let text = cell.into_text();
        let value = text::quote_text(&self.sanitizer.sanitize_error(&text));
        let message = format!("{value} is neither a verdict nor a number");
        Attempt::error().with_evidence(self.sanitizer.sanitize_error(&message))
    }

    fn attach_evidence(&mut self, attempt: Attempt, cell: Cell) -> Attempt {
        if cell.is_empty() {
            return attempt;
        }
        attempt.with_evidence(self.sanitizer.sanitize_evidence(&cell.into_text()))
    }

    fn sanitize_label(&mut self, cell: Cell) -> String {
        let text = match to_content(cell.as_borrowed()) {
            structure if structure.is_array() || structure.is_object() => {
                structure.to_string().into()
            }
            _ => cell.into_text(),
        };
        self.sanitizer.sanitize_label(text.trim())
    }

    /// Hashes a number by its value, so that `0,5` equals `0.5`.
    fn digest_threshold(&self, cell: Cell) -> Option<Digest> {
        digest_cell(self.parse_cell(&cell).to_number().map_or(cell, Cell::Float))
    }

    fn digest_grader(&mut self, cell: Cell) -> Option<Digest> {
        if cell.is_empty() {
            return None;
        }
        // CSV has no types, so a version such as `2` is hashed as a number in every container.
        let grader = match self.parse_cell(&cell) {
            Scalar::Number(number)
                if number.to_string() == cell.as_borrowed().into_text().trim_suffix(".0") =>
            {
                number.into()
            }
            _ => to_content(cell),
        };
        self.sanitizer.secrets.search_value(&grader);
        Some(canonical::digest_config(&grader))
    }
}

fn has_text(cell: &Cell, expected: &str) -> bool {
    matches!(cell, Cell::Text(text) if text.trim().eq_ignore_ascii_case(expected))
}
