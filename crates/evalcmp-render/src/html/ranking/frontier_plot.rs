//! Quality against cost, with the frontier of the systems that no other system dominates.

use evalcmp_diff::ranking::{RankedSystem, Ranking};
use evalcmp_model::Metric;
use maud::{Markup, html};

use super::axis::{Axis, format_value_tick, get_system_class};
use crate::document::Line;
use crate::escape::to_single_line;
use crate::messages::ranking::{format_usage_amount, get_cost_metric_name, get_rank_metric_name};

struct Point<'a> {
    system: &'a RankedSystem,
    /// The position of the system in the ranking, from 1.
    number: usize,
    cost: f64,
}

struct Axes {
    cost: Axis,
    value: Axis,
}

pub(super) fn render_frontier_plot(ranking: &Ranking, cost_metric: Metric) -> Markup {
    let mut points = Vec::new();
    let mut unknown_names = Vec::new();
    for (number, system) in (1..).zip(&ranking.systems) {
        match system.get_complete_usage(cost_metric) {
            Some(cost) => points.push(Point {
                system,
                number,
                cost,
            }),
            None => unknown_names.push(&system.name),
        }
    }
    let axes = Axes {
        cost: Axis::from_amounts(points.iter().map(|point| point.cost)),
        value: Axis::from_intervals(ranking),
    };
    let mut frontier = Vec::from_iter(points.iter().filter(|point| point.system.is_on_frontier));
    frontier.sort_by(|first, second| first.cost.total_cmp(&second.cost));
    let cost_name = get_cost_metric_name(cost_metric);
    let title = format!(
        "The {} against {cost_name} per attempt{}",
        get_rank_metric_name(ranking.metric),
        if axes.cost.is_logarithmic {
            " (log scale)"
        } else {
            ""
        }
    );
    html! {
        figure {
            p class="title" { (title) }
            div class="frontier" {
                svg role="img" aria-label=(title) {
                    (render_grid(ranking, &axes))
                    @for [from, to] in frontier.array_windows() { (render_frontier_step(from, to, &axes)) }
                    // The best system is drawn last, so that no other covers it.
                    @for point in points.iter().rev() { (render_point(point, &axes)) }
                }
            }
            figcaption {
                @if !frontier.is_empty() {
                    (Line::from_list_sentence(
                        "The frontier has the systems that no cheaper system matches, cheapest first: ",
                        frontier.iter().map(|point| &point.system.name),
                    ))
                }
                @if !unknown_names.is_empty() {
                    (Line::from_list_sentence(format!(" Not shown for lack of {cost_name} records: "), unknown_names))
                }
            }
        }
    }
}

fn render_grid(ranking: &Ranking, axes: &Axes) -> Markup {
    html! {
        @for &tick in &axes.cost.ticks {
            @let x = axes.cost.format_x(tick);
            line class="axis" x1=(x) x2=(x) y1="0" y2="100%" {}
            text x=(x) y="100%" dy="18" text-anchor="middle" { (format_usage_amount(tick)) }
        }
        @for &tick in &axes.value.ticks {
            @let y = axes.value.format_y(tick);
            line class="axis" x1="0" x2="100%" y1=(y) y2=(y) {}
            text x="-12" y=(y) dy="4" text-anchor="end" { (format_value_tick(ranking.metric, tick)) }
        }
    }
}

fn render_frontier_step(from: &Point, to: &Point, axes: &Axes) -> Markup {
    html! {
        line class="line"
            x1=(axes.cost.format_x(from.cost)) y1=(axes.value.format_y(from.system.standing.value))
            x2=(axes.cost.format_x(to.cost)) y2=(axes.value.format_y(to.system.standing.value)) {}
    }
}

fn render_point(point: &Point, axes: &Axes) -> Markup {
    let standing = &point.system.standing;
    let x = axes.cost.format_x(point.cost);
    let y = axes.value.format_y(standing.value);
    html! {
        g class=(get_system_class(point.system)) {
            title { (to_single_line(&point.system.name)) }
            line class="whisker" x1=(x) x2=(x) y1=(axes.value.format_y(standing.interval_95.lower))
                y2=(axes.value.format_y(standing.interval_95.upper)) {}
            circle cx=(x) cy=(y) r="10" {}
            text class="number" x=(x) y=(y) dy="4" text-anchor="middle" { (point.number) }
        }
    }
}
