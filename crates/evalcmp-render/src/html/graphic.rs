//! Draws the inline graphics of table cells as SVG.

use maud::{Markup, html};

use super::style::{get_status_class, round_coordinate};
use crate::document::{Graphic, Status};

const WIDTH: f64 = 200.0;
const CENTER_X: f64 = WIDTH / 2.0;
/// The distance from the center to each end of an interval's axis.
const AXIS_RADIUS: f64 = 95.0;
const MIN_BAR_WIDTH: f64 = 2.0;

pub(super) fn render_graphic(graphic: Graphic) -> Markup {
    let content = match graphic {
        Graphic::Bar { status, fraction } => render_bar(status, fraction),
        Graphic::Interval { lower, mean, upper } => render_interval(lower, mean, upper),
    };
    html! { svg class="mini" viewBox={ "0 0 " (WIDTH) " 16" } aria-hidden="true" { (content) } }
}

fn render_bar(status: Status, fraction: f64) -> Markup {
    let width = round_coordinate((WIDTH * fraction).max(MIN_BAR_WIDTH));
    html! { rect class=(get_status_class(status)) x="0" y="3" height="10" rx="2" width=(width) {} }
}

fn render_interval(lower: f64, mean: f64, upper: f64) -> Markup {
    let to_x = |value: f64| round_coordinate(CENTER_X + AXIS_RADIUS * value);
    let class = get_status_class(if to_x(lower) > CENTER_X {
        Status::Success
    } else if to_x(upper) < CENTER_X {
        Status::Failure
    } else {
        Status::Neutral
    });
    html! {
        path class="axis" d={ "M" (to_x(-1.0)) " 8H" (to_x(1.0)) "M" (CENTER_X) " 0V16" } {}
        path class={ "range " (class) } d={ "M" (to_x(lower)) " 8H" (to_x(upper)) } {}
        circle class=(class) cx=(to_x(mean)) cy="8" r="4.5" {}
    }
}
