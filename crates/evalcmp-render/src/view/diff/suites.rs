//! The "Suites" section: pass@k and pass^k for each suite of the case manifest.

use evalcmp_diff::Diff;
use evalcmp_diff::gates::{PassAtK, RegressionFailure, SuiteKind, Suites};
use evalcmp_model::Paired;

use crate::document::{Line, Table, TableBuilder, Visibility};
use crate::messages::describe_regression_failure;
use crate::view::cells::build_rate_change_cell;
use crate::view::section::Section;

#[derive(Clone, Copy)]
struct SuiteRow<'a> {
    kind: SuiteKind,
    case_count: usize,
    trial_count: usize,
    /// `None` for a run in which no case has `trial_count` trials.
    estimates: Paired<Option<&'a PassAtK>>,
}

pub(super) fn build_suites_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Suites");
    let Some(suites) = &diff.gates.suites else {
        return section;
    };
    section.add_table(Visibility::All, build_suite_table(suites));
    section.add_table(
        Visibility::All,
        build_failure_table(&suites.regression_failures),
    );
    if !suites.undeclared_cases.is_empty() {
        let sentence = Line::from_list_sentence("In no suite: ", &suites.undeclared_cases);
        section.add_paragraph(Visibility::ExceptTerminal, sentence);
    }
    section
}

fn build_suite_table(suites: &Suites) -> Table<'_> {
    let mut rows = Vec::new();
    for (kind, suite) in &suites.suites {
        let estimates = Paired::new(&suite.baseline.by_k, &suite.current.by_k);
        let row_count = estimates.baseline.len().max(estimates.current.len()).max(1);
        for index in 0..row_count {
            rows.push(SuiteRow {
                kind: *kind,
                case_count: suite.case_count,
                trial_count: index + 1,
                estimates: estimates.map(|estimates| estimates.get(index)),
            });
        }
    }
    TableBuilder::from_vec(rows)
        .with_column("Suite", |row| Line::from_text(get_suite_name(row.kind)))
        .with_column("Cases", |row| Line::from_number(row.case_count))
        .with_column("k", |row| Line::from_number(row.trial_count))
        .with_column("pass@k", |row| {
            build_rate_change_cell(row.estimates.map(|estimate| Some(estimate?.pass_at_k)))
        })
        .with_column("pass^k", |row| {
            build_rate_change_cell(row.estimates.map(|estimate| Some(estimate?.pass_hat_k)))
        })
        .build()
}

fn get_suite_name(kind: SuiteKind) -> &'static str {
    match kind {
        SuiteKind::Capability => "capability",
        SuiteKind::Regression => "regression",
    }
}

fn build_failure_table(failures: &[RegressionFailure]) -> Table<'_> {
    TableBuilder::from_slice(failures)
        .with_label("Regression cases that do not pass")
        .with_column("Regression case", |failure| {
            Line::from_code(&failure.case_id)
        })
        .with_column("Current run", |failure| {
            Line::from_text(describe_regression_failure(failure))
        })
        .build()
}
