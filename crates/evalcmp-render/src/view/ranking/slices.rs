//! The rankings within slices.

use evalcmp_diff::ranking::{Ranking, SliceRanking};

use super::systems::{build_interval_cell, build_rank_cell, build_value_cell, get_value_title};
use crate::document::{Line, Table, TableBuilder, Visibility};
use crate::view::section::Section;

pub(super) fn build_slice_section(ranking: &Ranking) -> Section<'_> {
    let summary = TableBuilder::from_slice(&ranking.slices)
        .with_column("Slice", build_slice_cell)
        .with_column("Cases", |slice| Line::from_number(slice.case_count))
        .with_column("Best or tied", |slice| build_leader_cell(ranking, slice));
    let mut section = Section::from_table("Slices", summary.build());
    section.add_table(Visibility::ExceptTerminal, build_standing_table(ranking));
    section
}

fn build_slice_cell(slice: &SliceRanking) -> Line<'_> {
    Line::from_code(slice.id.to_string())
}

/// Returns the indices of the systems, with the best in `slice` first.
fn sort_systems(ranking: &Ranking, slice: &SliceRanking) -> Vec<usize> {
    let sign = if ranking.lower_is_better { 1.0 } else { -1.0 };
    let get_loss = |index: &usize| sign * slice.standings[*index].value;
    let mut indices = Vec::from_iter(0..slice.standings.len());
    indices.sort_by(|first, second| get_loss(first).total_cmp(&get_loss(second)));
    indices.sort_by_key(|index| ranking.systems[*index].unfinished.is_some());
    indices
}

fn build_leader_cell<'a>(ranking: &'a Ranking, slice: &SliceRanking) -> Line<'a> {
    let mut leaders = Vec::new();
    for index in sort_systems(ranking, slice) {
        let standing = &slice.standings[index];
        if standing.is_leader() {
            let name = Line::from_code(&ranking.systems[index].name).with_text(" ");
            leaders.push(name.with_line(build_value_cell(ranking.metric, standing)));
        }
    }
    if leaders.is_empty() {
        return Line::new_placeholder();
    }
    Line::join(", ", leaders)
}

#[derive(Clone, Copy)]
struct StandingRow<'a> {
    slice: &'a SliceRanking,
    system_index: usize,
}

fn build_standing_table(ranking: &Ranking) -> Table<'_> {
    let mut rows = Vec::new();
    for slice in &ranking.slices {
        for system_index in sort_systems(ranking, slice) {
            rows.push(StandingRow {
                slice,
                system_index,
            });
        }
    }
    let get_standing = |row: StandingRow| row.slice.standings[row.system_index];
    TableBuilder::from_vec(rows)
        .with_label("Each system in each slice")
        .with_column("Slice", |row| build_slice_cell(row.slice))
        .with_column("Rank", move |row| build_rank_cell(&get_standing(row)))
        .with_column("System", |row| {
            Line::from_code(&ranking.systems[row.system_index].name)
        })
        .with_column(get_value_title(ranking.metric), move |row| {
            build_value_cell(ranking.metric, &get_standing(row))
        })
        .with_column("95% interval", move |row| {
            build_interval_cell(ranking.metric, &get_standing(row))
        })
        .build()
}
