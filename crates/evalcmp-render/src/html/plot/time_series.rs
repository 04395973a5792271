//! A line plot of a value by run number.

use evalcmp_diff::history::MeanPoint;
use maud::{Markup, html};

use super::axes::{LEFT, RIGHT, Scale, TOP, render_frame, render_x_labels, render_y_labels};
use crate::document::TimeSeries;
use crate::html::style::round_coordinate;

pub(super) const HEIGHT: u32 = 140;
const BOTTOM: f64 = 118.0;
/// The vertical axis spans at least this fraction of the largest value, so that noise looks small.
const MIN_RANGE_FRACTION: f64 = 0.1;
/// A longer series is drawn as a line without markers.
const MAX_MARKERS: usize = 60;

pub(super) fn render_time_series(series: &TimeSeries) -> Markup {
    let points = &series.points;
    let x_scale = Scale {
        minimum: series.first_run_number as f64,
        maximum: series.last_run_number as f64,
    };
    let values = points.iter().map(|point| point.value);
    let magnitude = values
        .clone()
        .map(f64::abs)
        .filter(|value| *value > 0.0)
        .reduce(f64::max);
    let y_scale = Scale::from_values(values, MIN_RANGE_FRACTION * magnitude.unwrap_or(1.0));
    let format_position = |point: &MeanPoint| {
        let x = x_scale.compute_x(point.run_number as f64);
        let y = y_scale.compute_y(point.value, BOTTOM);
        format!("{x} {y}")
    };
    let get_segment_index = |point: &MeanPoint| {
        series
            .segment_starts
            .partition_point(|start| *start <= point.run_number)
    };
    let segments =
        points.chunk_by(|left, right| get_segment_index(left) == get_segment_index(right));
    let left_label = format!("run {}", series.first_run_number);
    let right_label = format!("run {}", series.last_run_number);
    html! {
        @if let Some(start) = series.decrease_start {
            @let x = x_scale.compute_x(start as f64 - 0.5).max(LEFT);
            rect class="decrease" x=(x) y=(TOP) width=(round_coordinate(RIGHT - x)) height=(BOTTOM - TOP) {}
        }
        (render_frame(BOTTOM))
        @for start in series.segment_starts {
            path class="break" d={ "M" (x_scale.compute_x(*start as f64 - 0.5)) " " (TOP) "V" (BOTTOM) } {}
        }
        @for segment in segments {
            @let positions: Vec<String> = segment.iter().map(format_position).collect();
            path class="line" d={ "M" (positions.join("L")) } {}
        }
        @if points.len() <= MAX_MARKERS {
            path class="dots accent" d={ @for point in points { "M" (format_position(point)) "h0" } } {}
        }
        @if !points.is_empty() { (render_y_labels(&y_scale, BOTTOM)) }
        (render_x_labels(&left_label, &right_label, BOTTOM))
    }
}
