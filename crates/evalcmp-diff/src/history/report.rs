//! The result of following checks across runs.

use std::collections::BTreeMap;

use super::point::{MeanPoint, Point};
use super::trend::Trend;
use crate::summary::{RunSummary, SettingChange};
use crate::tags::{SliceId, TagFilter};

/// Successive runs, and the results of each check across them.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct History {
    /// The runs, oldest first.
    pub runs: Vec<HistoryRun>,
    /// The pass rate and the mean scores of the suite and of each slice. Those with a trend come first, most severe first.
    pub means: Vec<MeanHistory>,
    /// Each check of each case. Those with a trend come first, most severe first, then those with an edit, and then the rest.
    pub checks: Vec<CheckHistory>,
    /// The number of older runs that were not read.
    pub omitted_run_count: usize,
    /// The conditions on tags that selected the cases.
    pub tag_filter: TagFilter,
    /// The tag keys by which slices were requested. Empty means the default keys.
    pub slice_keys: Vec<String>,
    /// The requested slice keys that no case has.
    pub unmatched_slice_keys: Vec<String>,
    /// The warnings of the loader about the files.
    pub warnings: Vec<String>,
}

/// One run of a [`History`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HistoryRun {
    /// The position among all the runs that were found, from 1.
    pub number: usize,
    /// The size and the pass rate of the part that the filter includes.
    pub summary: RunSummary,
    /// The mean of each numeric score, by the name of its check.
    pub scores: BTreeMap<String, f64>,
}

/// The pass rate or one mean score of the suite or a slice, over the cases that the runs share unedited.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MeanHistory {
    /// The slice, or `None` for the whole suite.
    pub slice: Option<SliceId>,
    /// The name of the check whose score is averaged, or `None` for the pass rate.
    pub score_name: Option<String>,
    /// [`Trend::Dropped`] or [`Trend::Drifting`], if the mean got worse.
    pub trend: Option<Trend>,
    /// For a drop, the settings that differ between its run and the run before it.
    pub setting_changes: Vec<SettingChange>,
    /// The number of cases in the mean.
    pub case_count: usize,
    /// The number of checks in the mean.
    pub check_count: usize,
    /// The number of cases that are not in the mean because they were added, edited or removed.
    pub omitted_case_count: usize,
    /// The number of errors since the trend started, or else in all runs. Each counts as the worst result.
    pub error_count: usize,
    /// The mean in each run that has at least half of the checks.
    pub points: Vec<MeanPoint>,
}

/// One check of one case across the runs.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckHistory {
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// The name of the check.
    pub check: String,
    /// The trends since the latest edit.
    pub trends: Vec<Trend>,
    /// The numbers of the runs in which the case or the check was edited. No trend crosses an edit.
    pub edited_at: Vec<usize>,
    /// The result in each run that has the check.
    pub points: Vec<Point>,
    /// Whether some score is more than a restated verdict.
    pub has_own_score: bool,
}

impl CheckHistory {
    /// Iterates over the trends that still hold, which omits a break or a fix that a later one reversed.
    pub fn iter_current_trends(&self) -> impl Iterator<Item = &Trend> {
        let is_reversible =
            |trend: &Trend| matches!(trend, Trend::Broke { .. } | Trend::Fixed { .. });
        let latest = self.trends.iter().rfind(|trend| is_reversible(trend));
        self.trends
            .iter()
            .filter(move |trend| !is_reversible(trend) || Some(*trend) == latest)
    }

    /// Returns the most severe of the trends that still hold.
    pub fn find_worst_trend(&self) -> Option<&Trend> {
        self.iter_current_trends()
            .min_by_key(|trend| trend.get_severity_rank())
    }
}
