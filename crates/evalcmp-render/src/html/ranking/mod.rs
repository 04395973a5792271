//! Draws the parts of a ranking that only the page has.

mod axis;
mod disagreements;
mod frontier_plot;
mod interval_plot;
mod plots;

pub(super) use self::disagreements::render_disagreements;
pub(super) use self::plots::render_ranking_plots;
