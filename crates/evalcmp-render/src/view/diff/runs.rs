//! The "Runs" section: which runs were compared, and how their settings differ.

use evalcmp_diff::summary::SettingChange;
use evalcmp_diff::{Diff, RunSummary};

use super::policy::describe_policy;
use crate::document::{Line, Table, TableBuilder, Visibility};
use crate::view::cells::{
    build_commit_cell, build_file_name_cell, build_headline_cell, build_pass_rate_cell,
    build_time_cell,
};
use crate::view::section::Section;

/// The terminal shows only the name of a setting whose two values together are at least this long.
const MAX_INLINE_VALUE_BYTES: usize = 60;

/// One run of a comparison, with the name of its side.
#[derive(Clone, Copy)]
pub(super) struct TitledRun<'a> {
    pub(super) title: &'static str,
    pub(super) summary: &'a RunSummary,
}

pub(super) fn list_runs(diff: &Diff) -> Vec<TitledRun<'_>> {
    vec![
        TitledRun {
            title: "Baseline",
            summary: &diff.baseline,
        },
        TitledRun {
            title: "Current",
            summary: &diff.current,
        },
    ]
}

pub(super) fn build_runs_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::new("Runs");
    section.add_table(Visibility::ExceptTerminal, build_run_table(diff));
    section.add_table(
        Visibility::ExceptTerminal,
        build_settings_table(&diff.settings_changed),
    );

    for run in list_runs(diff) {
        section.add_paragraph(Visibility::TerminalOnly, describe_run(run));
    }
    if !diff.settings_changed.is_empty() {
        let settings = diff.settings_changed.iter().map(format_setting_change);
        section.add_paragraph(
            Visibility::TerminalOnly,
            Line::from_list_sentence("Settings that differ: ", settings),
        );
    }
    section.add_paragraph(
        Visibility::TerminalOnly,
        describe_policy(diff).unwrap_or_default(),
    );
    section
}

fn build_run_table(diff: &Diff) -> Table<'_> {
    TableBuilder::from_vec(list_runs(diff))
        .with_column("Run", |run| Line::from_text(run.title))
        .with_column("File", |run| build_file_name_cell(&run.summary.info))
        .with_column("Time", |run| build_time_cell(&run.summary.info))
        .with_column("Commit", |run| build_commit_cell(&run.summary.info))
        .with_column("Pass rate", |run| {
            build_pass_rate_cell(&run.summary.pass_rate)
        })
        .with_column("Tool's headline", |run| {
            build_headline_cell(&run.summary.info)
        })
        .without_empty_columns()
        .build()
}

/// The row of `build_run_table` as one line.
fn describe_run(run: TitledRun<'_>) -> Line<'_> {
    let info = &run.summary.info;
    let cells = [
        Line::from_text(format!("{:8}", run.title)),
        build_file_name_cell(info),
        build_time_cell(info),
        build_commit_cell(info),
        build_pass_rate_cell(&run.summary.pass_rate),
        build_headline_cell(info),
    ];
    Line::join(
        "  ",
        cells.into_iter().filter(|cell| !cell.is_placeholder()),
    )
}

fn build_settings_table(changes: &[SettingChange]) -> Table<'_> {
    TableBuilder::from_slice(changes)
        .with_label("Settings that differ")
        .with_column("Setting that differs", |change| {
            Line::from_code(&change.name)
        })
        .with_column("Baseline", |change| {
            Line::from_optional_code(change.baseline.as_ref())
        })
        .with_column("Current", |change| {
            Line::from_optional_code(change.current.as_ref())
        })
        .build()
}

fn format_setting_change(change: &SettingChange) -> String {
    if let Some(baseline) = &change.baseline
        && let Some(current) = &change.current
        && baseline.len() + current.len() < MAX_INLINE_VALUE_BYTES
    {
        return format!("{} {baseline} → {current}", change.name);
    }
    change.name.clone()
}
