//! Draws plots as inline SVG.

mod axes;
mod figure;
mod scatter;
mod time_series;

pub(super) use self::figure::render_plot;
