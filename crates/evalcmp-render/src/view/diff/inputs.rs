//! The "Inputs" section: each file that was read, with its digest.

use evalcmp_diff::Diff;
use evalcmp_model::Source;

use super::policy::describe_policy;
use super::runs::{TitledRun, list_runs};
use crate::document::{Line, TableBuilder, Visibility};
use crate::view::cells::build_file_name_cell;
use crate::view::section::Section;

#[derive(Clone)]
struct InputRow<'a> {
    role: &'static str,
    name: Line<'a>,
    sha256: Option<String>,
}

impl<'a> InputRow<'a> {
    fn from_run(run: TitledRun<'a>) -> Self {
        let provenance = &run.summary.info.provenance;
        let mut name = build_file_name_cell(&run.summary.info);
        if provenance.sources.len() > 1 {
            name = name.with_text(format!(" ({} files)", provenance.sources.len()));
        }
        Self {
            role: run.title,
            name,
            sha256: provenance.sha256().map(|digest| digest.to_string()),
        }
    }

    fn from_source(role: &'static str, source: &'a Source) -> Self {
        Self {
            role,
            name: Line::from_code(&source.name),
            sha256: Some(source.sha256.to_string()),
        }
    }
}

pub(super) fn build_inputs_section(diff: &Diff) -> Section<'_> {
    let table = TableBuilder::from_vec(list_inputs(diff))
        .with_column("Input", |input| Line::from_text(input.role))
        .with_column("Name", |input| input.name)
        .with_column("SHA-256", |input| Line::from_optional_code(input.sha256))
        .without_empty_columns()
        .build();
    let policy = describe_policy(diff).unwrap_or_else(|| Line::from_text("Policy: the defaults."));
    let format_and_policy = Line::from_text("Format: ")
        .with_code(&diff.current.info.format)
        .with_text(". ")
        .with_line(policy);
    let mut section = Section::new("Inputs");
    section.add_table(Visibility::ExceptTerminal, table);
    section.add_paragraph(Visibility::ExceptTerminal, format_and_policy);
    section
}

fn list_inputs(diff: &Diff) -> Vec<InputRow<'_>> {
    let mut inputs: Vec<InputRow> = list_runs(diff)
        .into_iter()
        .map(InputRow::from_run)
        .collect();
    if let Some(statistics) = &diff.statistics {
        for digest in &statistics.pooled {
            inputs.push(InputRow {
                role: "Pooled",
                name: Line::new_placeholder(),
                sha256: Some(digest.clone()),
            });
        }
    }
    if let Some(stage) = &diff.second_stage {
        for (role, rerun) in ["Baseline rerun", "Current rerun"]
            .into_iter()
            .zip(stage.reruns.iter())
        {
            inputs.push(InputRow {
                role,
                name: Line::from_code(&rerun.name),
                sha256: rerun.sha256().map(|digest| digest.to_string()),
            });
        }
    }
    if let Some(generalization) = &diff.gates.generalization
        && let Some(source) = &generalization.split.source
    {
        inputs.push(InputRow::from_source("Split", source));
    }
    if let Some(source) = find_manifest_source(diff) {
        inputs.push(InputRow::from_source("Case manifest", source));
    }
    inputs
}

fn find_manifest_source(diff: &Diff) -> Option<&Source> {
    match &diff.gates.suites {
        Some(suites) => suites.manifest.as_ref(),
        None => diff.gates.attributes.as_ref()?.manifest.as_ref(),
    }
}

/// Names both runs with their short digests, on one line.
pub(super) fn describe_input_digests(diff: &Diff) -> Line<'_> {
    let mut parts = Vec::new();
    for run in list_runs(diff) {
        let info = &run.summary.info;
        let mut part =
            Line::from_text(run.title.to_lowercase() + " ").with_line(build_file_name_cell(info));
        if let Some(digest) = info.provenance.sha256() {
            part = part.with_text(" sha256 ").with_code(digest.to_short_hex());
        }
        parts.push(part);
    }
    Line::from_text("Inputs: ").with_line(Line::join(", ", parts))
}
