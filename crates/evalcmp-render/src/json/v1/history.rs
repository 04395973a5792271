//! The JSON of `evalcmp history`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use evalcmp_diff::SliceId;
use evalcmp_diff::history::{self, History, MeanHistory};
use serde::Serialize;

use super::convert::{LazyList, convert_all};
use super::figures::SettingChange;
use super::run::Run;
use crate::json::serialize::write_document;

#[derive(Serialize)]
struct Document<'a, Checks> {
    schema_version: &'static str,
    runs_left_out: usize,
    warnings: &'a [String],
    #[serde(rename = "where", skip_serializing_if = "String::is_empty")]
    tag_filter: String,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    unmatched_slice_keys: &'a [String],
    runs: Vec<HistoryRun<'a>>,
    suite: Means<'a>,
    slices: Vec<Slice<'a>>,
    checks: Checks,
}

/// Writes successive runs, and the results of each check across them, as JSON.
pub fn write_history(history: &History, output: impl Write) -> io::Result<()> {
    let mut suite = Means::default();
    let mut slices: Vec<Slice> = Vec::new();
    let mut slice_indices: BTreeMap<&SliceId, usize> = BTreeMap::new();
    for mean in &history.means {
        let Some(id) = &mean.slice else {
            suite.add_mean(mean);
            continue;
        };
        let index = *slice_indices.entry(id).or_insert(slices.len());
        if index == slices.len() {
            slices.push(Slice {
                key: id.key(),
                value: &id.value,
                means: Means::default(),
            });
        }
        slices[index].means.add_mean(mean);
    }
    let document = Document {
        schema_version: "evalcmp.history.v1",
        runs_left_out: history.omitted_run_count,
        warnings: &history.warnings,
        tag_filter: history.tag_filter.to_string(),
        unmatched_slice_keys: &history.unmatched_slice_keys,
        runs: convert_all(&history.runs),
        suite,
        slices,
        checks: LazyList {
            values: &history.checks,
            convert: CheckHistory::from,
        },
    };
    write_document(&document, output)
}

#[derive(Serialize)]
struct HistoryRun<'a> {
    number: usize,
    #[serde(flatten)]
    run: Run<'a>,
    score_means: &'a BTreeMap<String, f64>,
}

impl<'a> From<&'a history::HistoryRun> for HistoryRun<'a> {
    fn from(run: &'a history::HistoryRun) -> Self {
        Self {
            number: run.number,
            run: Run::from(&run.summary),
            score_means: &run.scores,
        }
    }
}

#[derive(Serialize)]
struct Slice<'a> {
    key: &'a str,
    value: &'a str,
    #[serde(flatten)]
    means: Means<'a>,
}

/// The pass rate and the mean scores of the suite or of one slice.
#[derive(Default, Serialize)]
struct Means<'a> {
    trends: Vec<MeanTrend<'a>>,
    series: Vec<MeanSeries<'a>>,
}

#[derive(Serialize)]
struct MeanTrend<'a> {
    #[serde(flatten)]
    trend: Trend,
    /// `None` for the pass rate.
    score: Option<&'a str>,
    settings_changed: Vec<SettingChange<'a>>,
}

#[derive(Serialize)]
struct MeanSeries<'a> {
    /// `None` for the pass rate.
    score: Option<&'a str>,
    cases: usize,
    cases_left_out: usize,
    errors: usize,
    points: Vec<MeanPoint>,
}

#[derive(Serialize)]
struct MeanPoint {
    run: usize,
    value: f64,
}

impl<'a> Means<'a> {
    fn add_mean(&mut self, mean: &'a MeanHistory) {
        let score = mean.score_name.as_deref();
        if let Some(trend) = &mean.trend {
            self.trends.push(MeanTrend {
                trend: trend.into(),
                score,
                settings_changed: convert_all(&mean.setting_changes),
            });
        }
        self.series.push(MeanSeries {
            score,
            cases: mean.case_count,
            cases_left_out: mean.omitted_case_count,
            errors: mean.error_count,
            points: convert_all(&mean.points),
        });
    }
}

impl From<&history::MeanPoint> for MeanPoint {
    fn from(point: &history::MeanPoint) -> Self {
        Self {
            run: point.run_number,
            value: point.value,
        }
    }
}

#[derive(Serialize)]
struct CheckHistory<'a> {
    case_id: &'a str,
    check: &'a str,
    trends: Vec<Trend>,
    new_stretch_at: &'a [usize],
    points: Vec<Point>,
}

impl<'a> From<&'a history::CheckHistory> for CheckHistory<'a> {
    fn from(check: &'a history::CheckHistory) -> Self {
        Self {
            case_id: &check.case_id,
            check: &check.check,
            trends: convert_all(&check.trends),
            new_stretch_at: &check.edited_at,
            points: convert_all(&check.points),
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "trend", rename_all = "snake_case")]
enum Trend {
    Broke {
        at: usize,
    },
    Missing {
        since: usize,
    },
    Dropped {
        at: usize,
        from: f64,
        to: f64,
    },
    Drifting {
        since: usize,
        from: f64,
        to: f64,
    },
    Unconfirmed {
        at: usize,
        from: Option<f64>,
        to: Option<f64>,
    },
    Flaky {
        failed_runs: usize,
        runs: usize,
    },
    Fixed {
        at: usize,
    },
}

impl From<&history::Trend> for Trend {
    fn from(trend: &history::Trend) -> Self {
        match *trend {
            history::Trend::Broke { run_number } => Self::Broke { at: run_number },
            history::Trend::Missing { run_number } => Self::Missing { since: run_number },
            history::Trend::Dropped {
                run_number,
                from,
                to,
            } => Self::Dropped {
                at: run_number,
                from,
                to,
            },
            history::Trend::Drifting {
                run_number,
                from,
                to,
            } => Self::Drifting {
                since: run_number,
                from,
                to,
            },
            history::Trend::Unconfirmed {
                run_number,
                from,
                to,
            } => Self::Unconfirmed {
                at: run_number,
                from,
                to,
            },
            history::Trend::Flaky {
                failed_run_count,
                run_count,
            } => Self::Flaky {
                failed_runs: failed_run_count,
                runs: run_count,
            },
            history::Trend::Fixed { run_number } => Self::Fixed { at: run_number },
        }
    }
}

#[derive(Serialize)]
struct Point {
    run: usize,
    passed: u32,
    assessed: u32,
    graded: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
}

impl From<&history::Point> for Point {
    fn from(point: &history::Point) -> Self {
        Self {
            run: point.run_number,
            passed: point.pass_count,
            assessed: point.verdict_count,
            graded: point.graded_count,
            score: point.score,
        }
    }
}
