//! The "Statistics" section: the result of the noise-aware gate.

use evalcmp_diff::Diff;
use evalcmp_diff::noise::{Statistics, TestResult, Verdict};
use evalcmp_model::text::format_count;

use crate::document::{Line, Table, TableBuilder, Visibility};
use crate::messages::describe_named_check;
use crate::number_format::{format_p_value, format_two_significant_digits};
use crate::view::section::Section;

#[derive(Clone, Copy)]
struct TestRow {
    question: &'static str,
    result: TestResult,
}

pub(super) fn build_statistics_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Statistics");
    let Some(statistics) = &diff.statistics else {
        return section;
    };
    section.add_paragraph(Visibility::All, describe_test_result(statistics));
    if statistics.tests.run_level.is_some() {
        let sentence = "The baseline runs differ by more than sampling noise, so a broad drop must also exceed that drift.";
        section.add_paragraph(Visibility::All, Line::from_text(sentence));
    }
    section.add_table(Visibility::ExceptTerminal, build_test_table(statistics));
    for (title, checks) in [
        ("Named check", &statistics.named_checks),
        ("Unconfirmed check", &statistics.suspected_checks),
    ] {
        let table = TableBuilder::from_slice(checks)
            .with_label(title)
            .with_column(title, |check| describe_named_check(check));
        section.add_table(Visibility::ExceptTerminal, table.build());
    }
    section
}

fn describe_test_result(statistics: &Statistics) -> Line<'static> {
    let result = match statistics.verdict {
        Verdict::Fail => "a fall",
        Verdict::Pass | Verdict::Inconclusive => "no fall",
    };
    let mut parameters = format!("alpha {}", statistics.alpha);
    if !statistics.pooled.is_empty() {
        parameters += &format!(
            ", with {}",
            format_count(statistics.pooled.len(), "pooled run")
        );
    }
    Line::from_text(format!(
        "The noise-aware gate found {result} beyond noise ({parameters}); {} fell and {} rose.",
        format_count(statistics.decreased_case_count, "case"),
        statistics.increased_case_count
    ))
}

fn build_test_table(statistics: &Statistics) -> Table<'_> {
    let tests = statistics.tests;
    let questions = [
        ("Did the mean fall?", Some(tests.broad)),
        ("Did many cases lose passes?", Some(tests.harm)),
        ("Did a few checks break?", Some(tests.sparse)),
        ("Did one check break?", Some(tests.case)),
        ("Did one slice fall?", Some(tests.slice)),
        (
            "Is the fall larger than the drift between runs?",
            tests.run_level,
        ),
    ];
    let rows = questions.into_iter().filter_map(|(question, result)| {
        Some(TestRow {
            question,
            result: result?,
        })
    });
    TableBuilder::from_vec(rows.collect())
        .with_column("Test", |row| Line::from_text(row.question))
        .with_column("Result", |row| {
            Line::from_text(format!("p {}", format_p_value(row.result.p_value)))
        })
        .with_column("Level", |row| {
            Line::from_text(format_two_significant_digits(row.result.level))
        })
        .with_column("Significant", |row| {
            Line::from_text(if row.result.is_significant() {
                "yes"
            } else {
                "no"
            })
        })
        .build()
}
