//! The scales, the frame and the axis labels of a plot.

use evalcmp_model::text::format_decimal;
use maud::{Markup, html};

use crate::html::style::round_coordinate;

// The edges of the drawing area. Each plot sets its own bottom edge.
pub(super) const LEFT: f64 = 56.0;
pub(super) const RIGHT: f64 = 288.0;
pub(super) const TOP: f64 = 10.0;

/// The fraction of an axis that stays empty at each end, so that no point lies on the frame.
const MARGIN: f64 = 0.05;
const MIN_RANGE: f64 = 1e-9;

/// Maps the values from `minimum` to `maximum` to coordinates.
pub(super) struct Scale {
    pub(super) minimum: f64,
    pub(super) maximum: f64,
}

impl Scale {
    /// Covers `values`, widened to `min_range`. If all values lie between 0 and 1, so does the scale.
    pub(super) fn from_values(values: impl Iterator<Item = f64>, min_range: f64) -> Self {
        let mut minimum = f64::INFINITY;
        let mut maximum = f64::NEG_INFINITY;
        for value in values {
            minimum = minimum.min(value);
            maximum = maximum.max(value);
        }
        let padding = (min_range.max(MIN_RANGE) - (maximum - minimum)).max(0.0) / 2.0;
        let mut scale = Self {
            minimum: minimum - padding,
            maximum: maximum + padding,
        };
        if minimum >= 0.0 && maximum <= 1.0 {
            scale.minimum = scale.minimum.clamp(0.0, 1.0);
            scale.maximum = scale.maximum.clamp(0.0, 1.0);
        }
        scale
    }

    pub(super) fn compute_x(&self, value: f64) -> f64 {
        self.interpolate(value, LEFT, RIGHT)
    }

    pub(super) fn compute_y(&self, value: f64, bottom: f64) -> f64 {
        self.interpolate(value, bottom, TOP)
    }

    fn interpolate(&self, value: f64, start: f64, end: f64) -> f64 {
        // Halving first keeps the differences finite for values near `f64::MAX`.
        let fraction =
            (value / 2.0 - self.minimum / 2.0) / (self.maximum / 2.0 - self.minimum / 2.0);
        let fraction = if fraction.is_finite() { fraction } else { 0.5 };
        round_coordinate(start + (end - start) * (MARGIN + (1.0 - 2.0 * MARGIN) * fraction))
    }
}

pub(super) fn render_frame(bottom: f64) -> Markup {
    html! { rect class="axis" x=(LEFT) y=(TOP) width=(RIGHT - LEFT) height=(bottom - TOP) {} }
}

pub(super) fn render_y_labels(scale: &Scale, bottom: f64) -> Markup {
    html! {
        @for value in [scale.minimum, scale.maximum] {
            text x=(LEFT - 5.0) y=(scale.compute_y(value, bottom) + 4.0) text-anchor="end" {
                (format_decimal(value))
            }
        }
    }
}

pub(super) fn render_x_labels(left_label: &str, right_label: &str, bottom: f64) -> Markup {
    html! {
        text x=(LEFT) y=(bottom + 16.0) { (left_label) }
        text x=(RIGHT) y=(bottom + 16.0) text-anchor="end" { (right_label) }
    }
}
