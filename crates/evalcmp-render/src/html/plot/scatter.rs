//! A scatter plot of each case's baseline score against its current score.

use std::cmp::Ordering;
use std::collections::BTreeSet;

use evalcmp_diff::summary::ScoreSummary;
use evalcmp_model::Paired;
use evalcmp_model::text::format_decimal;
use maud::{Markup, html};

use super::axes::{LEFT, RIGHT, Scale, TOP, render_frame, render_x_labels, render_y_labels};
use crate::document::Status;
use crate::html::style::{get_status_class, round_coordinate};

pub(super) const HEIGHT: u32 = 280;
/// The drawing area is square.
const BOTTOM: f64 = TOP + RIGHT - LEFT;
/// Points in one grid cell are drawn once, so that the page does not grow with the number of cases.
const GRID_CELL_SIZE: i32 = 2;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Marker {
    /// `Less` if the score got worse by the score drop or more, and `Greater` if it got better by that much.
    direction: Ordering,
    x: i32,
    y: i32,
}

pub(super) fn render_scatter(score: &ScoreSummary) -> Markup {
    let scale = Scale::from_values(
        score.points.iter().copied().flatten(),
        4.0 * score.score_drop,
    );
    let mut markers = BTreeSet::new();
    for point in &score.points {
        let Paired { baseline, current } = *point;
        markers.insert(Marker {
            direction: score.classify_point(*point),
            x: snap_to_grid(scale.compute_x(baseline)),
            y: snap_to_grid(scale.compute_y(current, BOTTOM)),
        });
    }
    html! {
        (render_tolerance_band(&scale, score.score_drop))
        path class="axis" d={ "M" (LEFT) " " (BOTTOM) "L" (RIGHT) " " (TOP) } {}
        (render_frame(BOTTOM))
        (render_markers(&markers, Ordering::Equal, Status::Neutral))
        (render_markers(&markers, Ordering::Greater, Status::Success))
        (render_markers(&markers, Ordering::Less, Status::Failure))
        (render_y_labels(&scale, BOTTOM))
        (render_x_labels(&format_decimal(scale.minimum), &format_decimal(scale.maximum), BOTTOM))
        text x=(LEFT.midpoint(RIGHT)) y=(BOTTOM + 28.0) text-anchor="middle" { "baseline" }
        text transform={ "translate(" (LEFT - 20.0) " " (TOP.midpoint(BOTTOM)) ") rotate(-90)" }
            text-anchor="middle" { "current" }
    }
}

fn snap_to_grid(coordinate: f64) -> i32 {
    (coordinate / f64::from(GRID_CELL_SIZE)).round() as i32 * GRID_CELL_SIZE
}

fn render_markers(markers: &BTreeSet<Marker>, direction: Ordering, status: Status) -> Markup {
    let markers = markers
        .iter()
        .filter(|marker| marker.direction == direction);
    html! {
        path class={ "dots " (get_status_class(status)) }
            d={ @for marker in markers { "M" (marker.x) " " (marker.y) "h0" } } {}
    }
}

/// Draws the band around the diagonal in which a change is smaller than `score_drop`.
fn render_tolerance_band(scale: &Scale, score_drop: f64) -> Markup {
    let width = scale.compute_x(scale.minimum + score_drop) - scale.compute_x(scale.minimum);
    let width = width.min(RIGHT - LEFT);
    let corners = [
        (LEFT, BOTTOM),
        (LEFT, BOTTOM - width),
        (RIGHT - width, TOP),
        (RIGHT, TOP),
        (RIGHT, TOP + width),
        (LEFT + width, BOTTOM),
    ];
    let points = corners.map(|(x, y)| format!("{},{}", round_coordinate(x), round_coordinate(y)));
    html! { polygon class="band" points=(points.join(" ")) {} }
}
