//! The table and the plots of the systems.

use evalcmp_diff::ranking::{RankMetric, RankedSystem, Ranking, Standing, UsageMean};

use crate::document::{Line, Span, Status, TableBuilder, TableLayout, Visibility};
use crate::messages::ranking::{
    format_missing_attempts, format_rank_interval, format_rank_value, format_usage_amount,
};
use crate::view::section::{Block, Section};

pub(super) fn build_system_section(ranking: &Ranking) -> Section<'_> {
    let metric = ranking.metric;
    let table = TableBuilder::from_slice(&ranking.systems)
        .with_layout(TableLayout::Unabridged)
        .with_column("Rank", |system| build_rank_cell(&system.standing))
        .with_column("System", build_name_cell)
        .with_column(get_value_title(metric), move |system| {
            build_value_cell(metric, &system.standing)
        })
        .with_column("95% interval", move |system| {
            build_interval_cell(metric, &system.standing)
        })
        .with_column("Cost", |system| build_usage_cell(system.cost))
        .with_column("Tokens", |system| build_usage_cell(system.tokens))
        .with_column("Median latency", |system| {
            Line::from_optional_text(system.latency.map(|latency| format_seconds(latency.median)))
        })
        .with_column("p95", |system| {
            Line::from_optional_text(system.latency.map(|latency| format_seconds(latency.p95)))
        })
        .without_empty_columns();
    let mut section = Section::new("Systems");
    section.add_table(Visibility::All, table.build());
    let method = "A rank is the range that the pairwise tests cannot exclude. \
        Cost, tokens and latency are per attempt, without errored or cached attempts.";
    section.add_block(
        Visibility::ExceptTerminal,
        Block::Footnote(Line::from_text(method)),
    );
    section.add_block(Visibility::HtmlOnly, Block::RankingPlots(ranking));
    section
}

pub(super) fn get_value_title(metric: RankMetric) -> &'static str {
    match metric {
        RankMetric::PassRate => "Pass rate",
        RankMetric::MeanScore => "Mean score",
    }
}

pub(super) fn build_rank_cell(standing: &Standing) -> Line<'static> {
    let text = format_rank_interval(standing);
    if standing.is_leader() {
        Line::from_status(Status::Success, text)
    } else {
        Line::from_text(text)
    }
}

fn build_name_cell(system: &RankedSystem) -> Line<'_> {
    let name = Line::from_code(&system.name);
    if system.unfinished.is_none() {
        return name;
    }
    let marker = Span::Status(Status::Warning, "unfinished".into());
    name.with_text(" ").with_line(marker.into())
}

/// Shows the value, followed by the missing attempts that it includes.
pub(super) fn build_value_cell(metric: RankMetric, standing: &Standing) -> Line<'static> {
    let value = format_rank_value(metric, standing.value);
    let missing = format_missing_attempts(standing);
    if missing.is_empty() {
        return Line::from_text(value);
    }
    Line::from_text(format!("{value} ({missing})"))
}

pub(super) fn build_interval_cell(metric: RankMetric, standing: &Standing) -> Line<'static> {
    Line::from_text(format!(
        "{} to {}",
        format_rank_value(metric, standing.interval_95.lower),
        format_rank_value(metric, standing.interval_95.upper)
    ))
}

fn build_usage_cell(usage: Option<UsageMean>) -> Line<'static> {
    let Some(usage) = usage else {
        return Line::new_placeholder();
    };
    Line::from_text(format_usage_amount(usage.mean))
        .with_text_if(!usage.is_complete, " (partly recorded)")
}

fn format_seconds(seconds: f64) -> String {
    format!("{} s", format_usage_amount(seconds))
}
