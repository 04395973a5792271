//! Charts with a title and a caption. Only the HTML writer draws them.

use evalcmp_diff::history::MeanPoint;
use evalcmp_diff::summary::ScoreSummary;

use super::line::Line;

pub(crate) struct Plot<'a> {
    pub(crate) title: Line<'a>,
    /// The text alternative of the chart.
    pub(crate) caption: String,
    pub(crate) data: PlotData<'a>,
}

pub(crate) enum PlotData<'a> {
    /// Each case's baseline score against its current score.
    Scatter(&'a ScoreSummary),
    TimeSeries(TimeSeries<'a>),
}

/// A value by run number.
pub(crate) struct TimeSeries<'a> {
    pub(crate) points: Vec<MeanPoint>,
    /// The numbers of the runs at which the line is interrupted, in ascending order.
    pub(crate) segment_starts: &'a [usize],
    /// The number of the run at which a decrease starts. The runs from it on are shaded.
    pub(crate) decrease_start: Option<usize>,
    /// The ends of the horizontal axis.
    pub(crate) first_run_number: usize,
    pub(crate) last_run_number: usize,
}
