//! The first lines and the sections of a ranking.

use evalcmp_diff::ranking::Ranking;
use evalcmp_model::text::format_count;

use super::pairs::build_pair_section;
use super::slices::build_slice_section;
use super::systems::build_system_section;
use crate::document::{Line, TableBuilder, Visibility};
use crate::messages::ranking::{
    describe_cheapest_leader, describe_leaders, describe_omission_cause, describe_ranking_basis,
    list_ranking_caveats, list_ranking_warnings,
};
use crate::view::cells::{build_commit_cell, build_file_name_cell, build_time_cell};
use crate::view::report::View;
use crate::view::section::{Block, Section};

impl<'a> From<&'a Ranking> for View<'a> {
    fn from(ranking: &'a Ranking) -> Self {
        let (status, verdict) = describe_leaders(ranking);
        let mut explanations = Vec::from_iter(describe_cheapest_leader(ranking));
        explanations.push(describe_ranking_basis(ranking));
        explanations.extend(list_ranking_caveats(ranking));
        let mut warning_section = Section::new("Warnings");
        warning_section.add_list(Visibility::All, list_ranking_warnings(ranking));
        Self {
            status,
            verdict,
            explanations,
            next_steps: Vec::new(),
            blockers: None,
            full_output_name: "--json",
            sections: vec![
                build_system_section(ranking),
                build_omission_section(ranking),
                warning_section,
                build_slice_section(ranking),
                build_pair_section(ranking),
                build_disagreement_section(ranking),
                build_input_section(ranking),
            ],
        }
    }
}

fn build_omission_section(ranking: &Ranking) -> Section<'_> {
    let table = TableBuilder::from_slice(&ranking.omissions)
        .with_column("Cases", |omission| Line::from_number(omission.cases.count))
        .with_column("Check", |omission| match &omission.check {
            Some(check) => Line::from_code(check),
            None => Line::from_text("all"),
        })
        .with_column("Cause", |omission| {
            describe_omission_cause(omission, ranking.metric)
        })
        .with_column("Examples", |omission| {
            Line::default().with_quote_list(&omission.cases.first)
        });
    Section::from_table("Left out", table.build())
}

fn build_disagreement_section(ranking: &Ranking) -> Section<'_> {
    let mut section = Section::new("Disagreements");
    if ranking.disagreements.is_empty() {
        return section;
    }
    let count = format!(
        "The systems disagree on {} of {}",
        ranking.disagreement_count,
        format_count(ranking.case_count, "case")
    );
    let case_ids = ranking
        .disagreements
        .iter()
        .take(3)
        .map(|case| &case.case_id);
    let summary = Line::from_text(format!("{count}, most of all on "))
        .with_quote_list(case_ids)
        .with_text(". The page of ")
        .with_code("--output")
        .with_text(" shows their outputs side by side.");
    section.add_paragraph(Visibility::ExceptHtml, summary);
    let shown_count = ranking.disagreements.len();
    let introduction = if ranking.disagreement_count > shown_count {
        format!("{count}. The {shown_count} with the widest differences are shown.")
    } else {
        format!("{count}. The widest differences come first.")
    };
    section.add_paragraph(Visibility::HtmlOnly, Line::from_text(introduction));
    section.add_block(Visibility::HtmlOnly, Block::Disagreements(ranking));
    section
}

fn build_input_section(ranking: &Ranking) -> Section<'_> {
    let table = TableBuilder::from_fn(ranking.runs.len(), |index| (index, &ranking.runs[index]))
        .with_column("Input", |(_, info)| build_file_name_cell(info))
        .with_column("Systems", |(run_index, _)| {
            let systems = ranking.systems.iter();
            let systems = systems.filter(|system| system.run_indices.contains(&run_index));
            Line::default().with_quote_list(systems.map(|system| &system.name))
        })
        .with_column("Time", |(_, info)| build_time_cell(info))
        .with_column("Commit", |(_, info)| build_commit_cell(info))
        .with_column("SHA-256", |(_, info)| {
            Line::from_optional_code(info.provenance.sha256().map(|digest| digest.to_short_hex()))
        })
        .without_empty_columns();
    let mut section = Section::new("Inputs");
    section.add_table(Visibility::ExceptTerminal, table.build());
    section
}
