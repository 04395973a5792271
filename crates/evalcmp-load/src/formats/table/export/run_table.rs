//! A run as a tidy table: one row for each attempt of each check, and one for each lapse.

use std::io::{self, Write};

use evalcmp_model::{
    Attempt, Case, Check, CheckSpec, FiniteF64, Metric, Outcome, Run, Trial, VerdictSource,
};
use serde_json::Value;

use super::cell_text::{
    format_axes, format_digest, format_direction, format_fingerprint, format_role,
};
use super::schema::{ColumnSpec, TableContainer};
use super::writer::write_table;
use crate::error::ColumnType::{Integer, Number, Text, Verdict};
use crate::formats::table::cells::{Cell, is_error_message};
use crate::formats::table::layout::SOURCE_FORMAT_COLUMN;

/// The columns, in the order of the cells that `RowSource::build_row` returns.
const COLUMNS: [ColumnSpec; COLUMN_COUNT] = [
    (SOURCE_FORMAT_COLUMN, Text),
    ("group", Text),
    ("case", Text),
    ("check", Text),
    ("attempt", Integer),
    ("passed", Verdict),
    ("score", Number),
    ("label", Text),
    ("skipped", Verdict),
    ("error", Text),
    ("evidence", Text),
    ("input", Text),
    ("expected", Text),
    ("output", Text),
    ("tokens", Number),
    ("cost", Number),
    ("seconds", Number),
    ("cached", Verdict),
    ("tags", Text),
    ("axes", Text),
    ("direction", Text),
    ("role", Text),
    ("threshold", Number),
    ("owner", Text),
    ("case_fingerprint", Text),
    ("check_fingerprint", Text),
    ("check_set", Text),
    ("unfinished", Text),
];
const COLUMN_COUNT: usize = 28;

/// Writes `run` as a table that loads with the same outcomes and fingerprints.
pub fn write_run_table(run: &Run, container: TableContainer, writer: impl Write) -> io::Result<()> {
    let rows = run.cases().iter().flat_map(|case| {
        let check_rows = case.checks().iter().flat_map(move |check| {
            let threshold = find_threshold(run, check);
            check.attempts().iter().map(move |attempt| RowSource {
                attempt: Some(attempt),
                check: Some(check.spec()),
                owner: check.spec().owner(),
                threshold,
            })
        });
        let lapse_rows = case.lapses().iter().map(|lapse| RowSource {
            attempt: Some(lapse.attempt()),
            check: None,
            owner: lapse.grader(),
            threshold: None,
        });
        let has_no_result = case.checks().is_empty() && case.lapses().is_empty();
        check_rows
            .chain(lapse_rows)
            .chain(has_no_result.then(RowSource::default))
            .map(move |source| source.build_row(run, case).into())
    });
    write_table(container, &COLUMNS, rows, writer)
}

/// Returns the pass threshold of `check`, if any of its verdicts depends on one.
fn find_threshold(run: &Run, check: &Check) -> Option<f64> {
    let mut sources = check.attempts().iter().map(Attempt::verdict_source);
    if !sources.any(|source| source == VerdictSource::Threshold) {
        return None;
    }
    check
        .spec()
        .threshold
        .map(FiniteF64::get)
        .or(run.info().threshold)
}

#[derive(Default)]
struct RowSource<'a> {
    /// `None` for a case that has no result at all.
    attempt: Option<&'a Attempt>,
    /// `None` for a lapse.
    check: Option<&'a CheckSpec>,
    owner: Option<&'a str>,
    threshold: Option<f64>,
}

impl<'a> RowSource<'a> {
    fn build_row(&self, run: &'a Run, case: &'a Case) -> [Cell<'a>; COLUMN_COUNT] {
        let group = &run.groups()[case.group().index()];
        let outcome = self.attempt.map(Attempt::outcome);
        let trial = self
            .attempt
            .and_then(|attempt| case.find_trial(attempt.index()));
        let get_usage = |metric| trial.and_then(|trial| trial.get_usage(metric));
        let join_texts = |texts: &[String]| (!texts.is_empty()).then(|| texts.join("\n"));
        let tags = Value::from_iter(case.tags().map(|tag| (tag.key(), tag.value())));
        let mut evidence = self.attempt.and_then(Attempt::evidence);
        let mut error = None;
        if outcome == Some(Outcome::Error) {
            let message = evidence.take_if(|message| is_error_message(&(*message).into()));
            error = message.or(Some("error"));
        }
        [
            run.info().format.as_str().into(),
            (!group.task.is_empty())
                .then_some(group.task.as_str())
                .into(),
            case.name().into(),
            self.check.map(CheckSpec::name).into(),
            self.attempt.map(Attempt::index).into(),
            outcome.and_then(Outcome::passed).into(),
            outcome.and_then(Outcome::score).into(),
            self.attempt
                .and_then(|attempt| attempt.outcome().label().or(attempt.label()))
                .into(),
            (outcome == Some(Outcome::Skipped)).then_some(true).into(),
            error.into(),
            evidence.into(),
            case.text().and_then(|text| join_texts(&text.input)).into(),
            case.text()
                .and_then(|text| join_texts(&text.expected))
                .into(),
            trial.and_then(Trial::output).into(),
            get_usage(Metric::Tokens).into(),
            get_usage(Metric::Cost).into(),
            get_usage(Metric::Duration).into(),
            trial.is_some_and(Trial::is_cached).then_some(true).into(),
            (case.tags().len() > 0).then_some(tags).into(),
            format_axes(&group.axes).into(),
            self.check
                .and_then(|check| format_direction(check.direction))
                .into(),
            self.check.and_then(|check| format_role(check.role)).into(),
            self.threshold.into(),
            self.owner.into(),
            format_fingerprint(case.fingerprint()).into(),
            self.check
                .and_then(|check| format_fingerprint(&check.fingerprint))
                .into(),
            case.check_set().map(format_digest).into(),
            run.info().unfinished.as_deref().into(),
        ]
    }
}
