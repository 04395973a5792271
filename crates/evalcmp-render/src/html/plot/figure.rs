//! A plot with its title and its caption.

use maud::{Markup, html};

use super::{scatter, time_series};
use crate::document::{Plot, PlotData};

pub(crate) fn render_plot(plot: &Plot) -> Markup {
    let (height, content) = match &plot.data {
        PlotData::Scatter(score) => (scatter::HEIGHT, scatter::render_scatter(score)),
        PlotData::TimeSeries(series) => {
            (time_series::HEIGHT, time_series::render_time_series(series))
        }
    };
    html! {
        figure {
            p class="title" { (plot.title) }
            svg viewBox={ "0 0 300 " (height) } role="img" aria-label=(plot.caption) { (content) }
            figcaption { (plot.caption) }
        }
    }
}
