//! The "Suite and slices" section: the means that got worse, and then the means of the other slices.

use evalcmp_diff::SliceDimension;
use evalcmp_diff::history::{History, MeanHistory};

use super::series::{MAX_PLOTS, build_time_series, describe_omission, draw_sparkline};
use crate::document::{Line, Plot, Status, Table, TableBuilder, Visibility};
use crate::messages::history::{
    describe_mean_coverage, describe_mean_subject, describe_mean_trend,
};
use crate::view::section::{Block, Section};

const NO_TREND: &str = "no decrease";

pub(super) fn build_slices_section(history: &History) -> Section<'_> {
    let listed_means: Vec<&MeanHistory> = history
        .means
        .iter()
        .filter(|mean| is_listed(mean))
        .collect();
    let mut featured_means = listed_means.clone();
    featured_means.retain(|mean| mean.trend.is_some() || is_requested(history, mean));

    let mut section = Section::new("Suite and slices");
    section.add_plots(
        featured_means
            .iter()
            .take(MAX_PLOTS)
            .map(|mean| build_mean_plot(history, mean))
            .collect(),
    );
    section.add_paragraph(
        Visibility::HtmlOnly,
        describe_omission(featured_means.len(), MAX_PLOTS, "plots"),
    );
    for (visibility, means) in [
        (Visibility::ExceptHtml, featured_means),
        (Visibility::HtmlOnly, listed_means),
    ] {
        let is_partial = means
            .iter()
            .any(|mean| mean.omitted_case_count > 0 || mean.error_count > 0);
        section.add_table(visibility, build_mean_table(history, means));
        if is_partial {
            let note = "Cases that were added, edited or removed are left out. An error counts as the worst result.";
            section.add_block(visibility, Block::Footnote(Line::from_text(note)));
        }
    }
    section
}

/// Other sections show the suite and the checks, so their means are listed only if they got worse.
fn is_listed(mean: &MeanHistory) -> bool {
    mean.trend.is_some()
        || mean
            .slice
            .as_ref()
            .is_some_and(|id| id.dimension != SliceDimension::Check)
}

fn is_requested(history: &History, mean: &MeanHistory) -> bool {
    let dimension = mean.slice.as_ref().map(|id| &id.dimension);
    matches!(dimension, Some(SliceDimension::Tag(key)) if history.slice_keys.contains(key))
}

fn build_mean_table<'a>(history: &'a History, means: Vec<&'a MeanHistory>) -> Table<'a> {
    TableBuilder::from_vec(means)
        .with_column("Trend", |mean| match describe_mean_trend(mean) {
            Some(text) => Line::from_status(Status::Failure, text),
            None => Line::from_text(NO_TREND),
        })
        .with_column("Pass rate or score", describe_mean_subject)
        .with_column("Cases", |mean| {
            Line::from_text(describe_mean_coverage(mean))
        })
        .with_column_in(Visibility::ExceptHtml, "Oldest to newest", |mean| {
            draw_sparkline(history, &mean.points)
        })
        .build()
}

fn build_mean_plot<'a>(history: &History, mean: &'a MeanHistory) -> Plot<'a> {
    Plot {
        title: describe_mean_subject(mean),
        caption: describe_mean_trend(mean).unwrap_or_else(|| NO_TREND.to_owned()),
        data: build_time_series(history, mean.points.clone(), &[], mean.trend.as_ref()),
    }
}
