//! The view of one run.

use evalcmp_diff::overview::{CheckOverview, ListedCheck, Overview, SystemOverview};
use evalcmp_diff::summary::{Interval, PassRate};
use evalcmp_model::RunInfo;
use evalcmp_model::text::{format_count, format_decimal};

use super::cells::{
    build_case_and_check_cell, build_commit_cell, build_file_name_cell, build_headline_cell,
    build_pass_rate_cell, build_time_cell,
};
use super::report::View;
use super::section::Section;
use crate::document::{Line, Status, Table, TableBuilder, TableLayout, Visibility};
use crate::number_format::{format_attempt_counts, format_percent, format_percentiles};

impl<'a> From<&'a Overview> for View<'a> {
    fn from(overview: &'a Overview) -> Self {
        let info = &overview.run.info;
        let verdict = build_file_name_cell(info)
            .with_text(": ")
            .with_code(&info.format)
            .with_text(format!(
                " run with {} and {}",
                format_count(overview.run.case_count, "case"),
                format_count(overview.run.check_count, "check")
            ));
        let mut status = Status::Neutral;
        let mut explanations = Vec::new();
        if let Some(cause) = &info.unfinished {
            status = Status::Warning;
            explanations.push(Line::from_loader_message(format!(
                "The run is unfinished: {cause}."
            )));
        }
        explanations.extend(
            info.provenance
                .warnings
                .iter()
                .map(Line::from_loader_message),
        );
        let mut next_steps = Vec::new();
        if !overview.systems.is_empty() {
            next_steps.push(Line::from_code("evalcmp rank").with_text(
                " compares the systems on their shared cases, and counts errors as failures.",
            ));
        }
        Self {
            status,
            verdict,
            explanations,
            next_steps,
            blockers: None,
            full_output_name: "--json",
            sections: vec![
                build_identity_section(info),
                Section::from_table("Systems", build_system_table(&overview.systems)),
                Section::from_table("Checks", build_check_table(overview)),
                Section::from_table("Errors", build_error_table(overview)),
                Section::from_table("Flaky", build_result_table(&overview.flaky)),
                Section::from_table("Never graded", build_result_table(&overview.never_graded)),
            ],
        }
    }
}

fn build_identity_section(info: &RunInfo) -> Section<'_> {
    let short_digest = info.provenance.sha256().map(|digest| digest.to_short_hex());
    let fields = [
        ("time ", build_time_cell(info)),
        ("commit ", build_commit_cell(info)),
        ("id ", Line::from_optional_code(info.id.as_ref())),
        ("sha256 ", Line::from_optional_code(short_digest)),
        ("headline ", build_headline_cell(info)),
        (
            "threshold ",
            info.threshold
                .map_or_else(Line::new_placeholder, Line::from_number),
        ),
    ];
    let recorded_fields = fields
        .into_iter()
        .filter(|(_, value)| !value.is_placeholder())
        .map(|(name, value)| Line::from_text(name).with_line(value));
    let settings = info
        .settings
        .iter()
        .map(|(name, value)| Line::from_code(name).with_text(" ").with_code(value));
    let mut section = Section::new("Identity");
    section.add_paragraph(Visibility::All, Line::join(", ", recorded_fields));
    section.add_paragraph(Visibility::All, Line::join(", ", settings));
    section
}

fn build_system_table(systems: &[SystemOverview]) -> Table<'_> {
    TableBuilder::from_slice(systems)
        .with_layout(TableLayout::Unabridged)
        .with_column("System", |system| Line::from_code(&system.name))
        .with_column("Cases", |system| Line::from_number(system.case_count))
        .with_column("Pass rate", |system| {
            build_pass_rate_cell(&system.pass_rate)
        })
        .with_column("Errors", |system| {
            Line::from_number(
                system
                    .checks
                    .iter()
                    .map(|check| check.error_count)
                    .sum::<usize>(),
            )
        })
        .build()
}

#[derive(Clone, Copy)]
struct CheckRow<'a> {
    system_name: &'a str,
    check: &'a CheckOverview,
}

/// Lists each check of each system, or each check of the run if it has only one system.
fn build_check_table(overview: &Overview) -> Table<'_> {
    let mut rows = Vec::new();
    for system in &overview.systems {
        let system_name = &system.name;
        rows.extend(
            system
                .checks
                .iter()
                .map(|check| CheckRow { system_name, check }),
        );
    }
    let table = if rows.is_empty() {
        let system_name = "";
        rows.extend(
            overview
                .checks
                .iter()
                .map(|check| CheckRow { system_name, check }),
        );
        TableBuilder::from_vec(rows)
    } else {
        TableBuilder::from_vec(rows).with_column("System", |row| Line::from_code(row.system_name))
    };
    table
        .with_column("Check", |row| {
            Line::from_code(&row.check.name).with_text_if(row.check.is_advisory, " (advisory)")
        })
        .with_column("Cases", |row| Line::from_number(row.check.case_count))
        .with_column("Pass rate", |row| {
            build_pass_rate_cell(&row.check.pass_rate)
        })
        .with_column("95% interval", |row| {
            build_interval_cell(&row.check.pass_rate)
        })
        .with_column("Errors", |row| Line::from_number(row.check.error_count))
        .with_column("Score: mean, median (p5 to p95)", |row| {
            build_score_cell(row.check)
        })
        .build()
}

fn build_interval_cell(rate: &PassRate) -> Line<'static> {
    let Some(Interval { lower, upper }) = rate.compute_interval() else {
        return Line::new_placeholder();
    };
    Line::from_text(format!(
        "{} to {}",
        format_percent(lower),
        format_percent(upper)
    ))
}

fn build_score_cell(check: &CheckOverview) -> Line<'_> {
    let Some(score) = &check.score else {
        return Line::new_placeholder();
    };
    Line::from_text(format!(
        "{}, {}",
        format_decimal(score.mean),
        format_percentiles(score)
    ))
}

fn build_error_table(overview: &Overview) -> Table<'_> {
    TableBuilder::from_slice(&overview.error_messages)
        .with_column("Attempts", |(_, attempt_count)| {
            Line::from_number(attempt_count)
        })
        .with_column("Message", |(message, _)| {
            Line::from_optional_code((!message.is_empty()).then_some(message))
        })
        .build()
}

fn build_result_table(results: &[ListedCheck]) -> Table<'_> {
    TableBuilder::from_slice(results)
        .with_column("Case / check", |result| {
            build_case_and_check_cell(&result.case_id, &result.check)
        })
        .with_column("Result", |result| {
            Line::from_text(format_attempt_counts(&result.counts))
        })
        .build()
}
