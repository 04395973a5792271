//! Assembles the view of successive runs.

use evalcmp_diff::history::{History, MeanHistory, Trend};
use evalcmp_model::text::format_count;

use super::grid::build_grid_section;
use super::overall::build_overall_section;
use super::runs::build_runs_section;
use super::slices::build_slices_section;
use super::trends::build_trends_section;
use crate::document::{Line, Status};
use crate::messages::history::{
    describe_check_counts, describe_decrease, describe_setting_changes,
};
use crate::view::report::View;

/// The first lines describe at most this many means that got worse.
const MAX_LEADING_MEANS: usize = 3;

impl<'a> From<&'a History> for View<'a> {
    fn from(history: &'a History) -> Self {
        let mut explanations = list_decreases(history);
        explanations
            .push(describe_check_counts(history).with_text_if(!explanations.is_empty(), "."));
        let verdict = explanations.remove(0);
        explanations.extend(list_caveats(history));
        Self {
            status: get_status(history),
            verdict,
            explanations,
            next_steps: Vec::new(),
            blockers: None,
            full_output_name: "--json",
            sections: vec![
                build_slices_section(history),
                build_overall_section(history),
                build_trends_section(history),
                build_runs_section(history),
                build_grid_section(history),
            ],
        }
    }
}

fn get_status(history: &History) -> Status {
    let check_trends = history
        .checks
        .iter()
        .flat_map(|check| check.iter_current_trends());
    let mut trends = check_trends.chain(history.means.iter().flat_map(|mean| &mean.trend));
    if trends.all(|trend| matches!(trend, Trend::Fixed { .. })) {
        Status::Success
    } else {
        Status::Warning
    }
}

/// Describes the means that got worse the most, each with the settings that changed at its run.
fn list_decreases(history: &History) -> Vec<Line<'_>> {
    let decreased_count = history.means.partition_point(|mean| mean.trend.is_some());
    let leading_means = &history.means[..decreased_count.min(MAX_LEADING_MEANS)];
    let mut lines = Vec::new();
    for (index, mean) in leading_means.iter().enumerate() {
        if let Some(line) = describe_decrease(history, mean) {
            lines.push(line.with_text_if(index > 0, "."));
        }
        let has_same_changes =
            |earlier: &MeanHistory| earlier.setting_changes == mean.setting_changes;
        if !leading_means[..index].iter().any(has_same_changes) {
            lines.extend(describe_setting_changes(mean));
        }
        if index == 0 && mean.error_count > 0 {
            let errors = format_count(mean.error_count, "error");
            lines.push(Line::from_text(format!(
                "That includes {errors} since then. An error counts as the worst result."
            )));
        }
    }
    lines
}

/// States what the history omits.
fn list_caveats(history: &History) -> Vec<Line<'_>> {
    let mut lines = Vec::new();
    if history.omitted_run_count > 0 {
        let omitted_runs = format_count(history.omitted_run_count, "older run");
        lines.push(
            Line::from_text(format!("{omitted_runs} left out; "))
                .with_code("--tail")
                .with_text(" takes more."),
        );
    }
    if !history.tag_filter.is_empty() {
        let conditions = history.tag_filter.to_string();
        lines.push(
            Line::from_text("Only the cases with ")
                .with_code(conditions)
                .with_text(" are included."),
        );
    }
    if !history.unmatched_slice_keys.is_empty() {
        lines.push(Line::from_list_sentence(
            "No case has the tag key ",
            &history.unmatched_slice_keys,
        ));
    }
    lines.extend(history.warnings.iter().map(Line::from_loader_message));
    lines
}
