//! The two plots of a ranking, side by side.

use evalcmp_diff::ranking::Ranking;
use maud::{Markup, html};

use super::frontier_plot::render_frontier_plot;
use super::interval_plot::render_interval_plot;

pub(in crate::html) fn render_ranking_plots(ranking: &Ranking) -> Markup {
    html! {
        div class="rank-plots" {
            (render_interval_plot(ranking))
            @if let Some(metric) = ranking.cost_metric { (render_frontier_plot(ranking, metric)) }
        }
    }
}
