//! Each system's value and its interval, on a shared axis.

use evalcmp_diff::ranking::{RankedSystem, Ranking};
use maud::{Markup, html};

use super::axis::{Axis, format_value_tick, get_system_class};
use crate::document::Line;
use crate::messages::ranking::{format_rank_value, get_rank_metric_name};

pub(super) fn render_interval_plot(ranking: &Ranking) -> Markup {
    let axis = Axis::from_intervals(ranking);
    html! {
        figure {
            p class="title" { "The " (get_rank_metric_name(ranking.metric)) " and its 95% interval" }
            div class="intervals" {
                @for (index, system) in ranking.systems.iter().enumerate() {
                    span { "#" (index + 1) " " (Line::from_code(&system.name)) }
                    (render_interval(system, &axis))
                    span class={ "tone " (get_system_class(system)) } {
                        (format_rank_value(ranking.metric, system.standing.value))
                        @if system.standing.is_leader() { " ✓" }
                        @if system.unfinished.is_some() { " !" }
                    }
                }
                span {}
                svg aria-hidden="true" {
                    @for &tick in &axis.ticks {
                        text x=(axis.format_x(tick)) y="14" text-anchor="middle" {
                            (format_value_tick(ranking.metric, tick))
                        }
                    }
                }
            }
            figcaption {
                "✓ marks a system that is best or tied. The tests pair the cases, \
                 so systems whose intervals overlap can still differ significantly."
            }
        }
    }
}

fn render_interval(system: &RankedSystem, axis: &Axis) -> Markup {
    let interval = system.standing.interval_95;
    html! {
        svg class=(get_system_class(system)) aria-hidden="true" {
            @for &tick in &axis.ticks {
                line class="axis" x1=(axis.format_x(tick)) x2=(axis.format_x(tick)) y1="0" y2="100%" {}
            }
            line class="range" x1=(axis.format_x(interval.lower)) x2=(axis.format_x(interval.upper))
                y1="50%" y2="50%" {}
            circle cx=(axis.format_x(system.standing.value)) cy="50%" r="5" {}
        }
    }
}
