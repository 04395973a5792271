//! The test of each pair of systems, as a list and as a matrix.

use evalcmp_diff::ranking::{PairComparison, RankMetric, Ranking};
use evalcmp_model::text::format_decimal;

use crate::document::{Line, Status, Table, TableBuilder, TableLayout, Visibility};
use crate::messages::ranking::format_rank_difference;
use crate::view::section::{Block, Section};

const MIN_SHOWN_P_VALUE: f64 = 0.001;

pub(super) fn build_pair_section(ranking: &Ranking) -> Section<'_> {
    let unit = match ranking.metric {
        RankMetric::PassRate => "percentage points",
        RankMetric::MeanScore => "units of the score",
    };
    let mut section = Section::new("Pairwise comparison");
    let legend = format!(
        "Each cell is the row's value minus the column's, in {unit}. \
         ✓ marks a row that is significantly better, and ✗ one that is significantly worse."
    );
    section.add_paragraph(Visibility::HtmlOnly, Line::from_text(legend));
    section.add_table(Visibility::HtmlOnly, build_matrix(ranking));
    section.add_table(Visibility::All, build_pair_table(ranking));
    let method = format!(
        "Differences are in {unit}. Each pair has a paired t test over cases; \
         p is adjusted by Holm's method for all pairs, and is significant at {} or less.",
        format_decimal(ranking.alpha)
    );
    section.add_block(
        Visibility::ExceptTerminal,
        Block::Footnote(Line::from_text(method)),
    );
    section
}

fn build_pair_table(ranking: &Ranking) -> Table<'_> {
    let format_difference = |difference| format_rank_difference(ranking.metric, difference);
    TableBuilder::from_slice(&ranking.pairs)
        .with_column("System", |pair| {
            Line::from_code(&ranking.systems[pair.first_index].name)
        })
        .with_column("Against", |pair| {
            Line::from_code(&ranking.systems[pair.second_index].name)
        })
        .with_column("Difference", move |pair| {
            Line::from_text(format_difference(pair.difference))
        })
        .with_column("95% interval", move |pair| {
            Line::from_text(format!(
                "{} to {}",
                format_difference(pair.interval_95.lower),
                format_difference(pair.interval_95.upper)
            ))
        })
        .with_column("Adjusted p", |pair| {
            Line::from_text(format_p_value(pair.adjusted_p_value))
        })
        .with_column("Result", |pair| {
            match get_pair_status(pair, pair.first_index) {
                Status::Success => Line::from_status(Status::Success, "better"),
                Status::Failure => Line::from_status(Status::Failure, "worse"),
                Status::Warning | Status::Neutral => Line::from_text("tied"),
            }
        })
        .build()
}

fn build_matrix(ranking: &Ranking) -> Table<'_> {
    let mut table = TableBuilder::from_fn(ranking.systems.len(), |row_index| row_index)
        .with_label("Differences between systems")
        .with_layout(TableLayout::Grid)
        .with_column("System", |row_index| {
            Line::from_text(format!("#{} ", row_index + 1))
                .with_code(&ranking.systems[row_index].name)
        });
    for column_index in 0..ranking.systems.len() {
        table = table.with_column(format!("#{}", column_index + 1), move |row_index| {
            build_matrix_cell(ranking, row_index, column_index)
        });
    }
    table.build()
}

fn build_matrix_cell(ranking: &Ranking, row_index: usize, column_index: usize) -> Line<'static> {
    let Some(pair) = ranking.find_pair(row_index, column_index) else {
        return Line::new_placeholder();
    };
    let sign = if pair.first_index == row_index {
        1.0
    } else {
        -1.0
    };
    let text = format_rank_difference(ranking.metric, sign * pair.difference);
    match get_pair_status(pair, row_index) {
        Status::Neutral => Line::from_text(text),
        status => Line::from_status(status, text),
    }
}

/// Returns the result of `pair` for the system at `system_index`.
fn get_pair_status(pair: &PairComparison, system_index: usize) -> Status {
    match pair.winner_index {
        Some(winner_index) if winner_index == system_index => Status::Success,
        Some(_) => Status::Failure,
        None => Status::Neutral,
    }
}

fn format_p_value(p_value: f64) -> String {
    if p_value < MIN_SHOWN_P_VALUE {
        return format!("<{MIN_SHOWN_P_VALUE}");
    }
    format!("{p_value:.3}")
}
