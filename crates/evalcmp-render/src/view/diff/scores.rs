//! The "Scores" section.

use std::cmp::{Ordering, Reverse};

use evalcmp_diff::Diff;
use evalcmp_diff::summary::ScoreSummary;
use evalcmp_model::text::{format_count, format_decimal};

use crate::document::{Line, Plot, PlotData, Table, TableBuilder, Visibility};
use crate::number_format::{
    format_case_count, format_percentiles, format_signed, format_signed_interval,
};
use crate::view::section::{Block, Section};

const MAX_PLOTTED_SCORES: usize = 12;

pub(super) fn build_scores_section(diff: &Diff) -> Section<'_> {
    let mut section = Section::from_table("Scores", build_score_table(&diff.scores));
    let mut scores = Vec::from_iter(&diff.scores);
    scores.sort_by_cached_key(|score| Reverse(count_cases(score, Ordering::Less)));
    scores.truncate(MAX_PLOTTED_SCORES);
    section.add_plots(scores.into_iter().map(build_scatter_plot).collect());
    if diff.scores.len() > MAX_PLOTTED_SCORES {
        let note = format!(
            "Of {} scores, the {MAX_PLOTTED_SCORES} that are worse on the most cases are plotted.",
            diff.scores.len()
        );
        section.add_block(Visibility::HtmlOnly, Block::Footnote(Line::from_text(note)));
    }
    section
}

fn build_score_table(scores: &[ScoreSummary]) -> Table<'_> {
    TableBuilder::from_slice(scores)
        .with_column("Score", |score| {
            Line::from_code(&score.check).with_text_if(score.lower_is_better, " (lower is better)")
        })
        .with_column("Baseline mean", |score| {
            Line::from_text(format_decimal(score.baseline.mean))
        })
        .with_column("Current mean", |score| {
            Line::from_text(format_decimal(score.current.mean))
        })
        .with_column("Change", |score| {
            Line::from_text(format_signed(score.delta))
        })
        .with_column("95% interval", |score| {
            Line::from_optional_text(score.interval_95.map(format_signed_interval))
        })
        .with_column_in(
            Visibility::HtmlOnly,
            "Baseline median (p5 to p95)",
            |score| Line::from_text(format_percentiles(&score.baseline)),
        )
        .with_column_in(
            Visibility::HtmlOnly,
            "Current median (p5 to p95)",
            |score| Line::from_text(format_percentiles(&score.current)),
        )
        .with_column("Cases", |score| {
            Line::from_text(format_case_count(
                score.case_count,
                score.omitted_case_count,
            ))
        })
        .build()
}

/// Counts the cases that are worse (`Less`) or better (`Greater`) by the score drop or more.
fn count_cases(score: &ScoreSummary, movement: Ordering) -> usize {
    let points = score.points.iter();
    points
        .filter(|point| score.classify_point(**point) == movement)
        .count()
}

fn build_scatter_plot(score: &ScoreSummary) -> Plot<'_> {
    let worse_count = count_cases(score, Ordering::Less);
    let better_count = count_cases(score, Ordering::Greater);
    Plot {
        title: Line::from_code(&score.check),
        caption: format!(
            "Of {}, {worse_count} worse and {better_count} better by {} or more (outside the band).",
            format_count(score.case_count, "case"),
            format_decimal(score.score_drop)
        ),
        data: PlotData::Scatter(score),
    }
}
