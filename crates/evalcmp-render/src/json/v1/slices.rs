//! The figures of groups, tag values and check names.

use evalcmp_diff::{SliceDimension, summary};
use serde::Serialize;

use super::convert::{convert_all, convert_interval};

/// One group, tag value or check name.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Slice<'a> {
    /// `tag`, `group` or `check`.
    dimension: &'static str,
    /// The key of the tag, `group` or `check`.
    key: &'a str,
    /// The value of the tag, the label of the group or the name of the check.
    value: &'a str,
    #[serde(flatten)]
    figures: SliceFigures<'a>,
    /// True only for a slice that is named as a cause.
    significant: bool,
    /// The p-value of a cause, multiplied by the number of slices. Null for other slices.
    adjusted_p: Option<f64>,
}

impl<'a> From<&'a summary::Slice> for Slice<'a> {
    fn from(slice: &'a summary::Slice) -> Self {
        Self {
            dimension: match slice.id.dimension {
                SliceDimension::Tag(_) => "tag",
                SliceDimension::Group => "group",
                SliceDimension::Check => "check",
            },
            key: slice.id.key(),
            value: &slice.id.value,
            figures: SliceFigures::from(&slice.figures),
            significant: slice.status.is_cause(),
            adjusted_p: match slice.status {
                summary::SliceStatus::Cause { adjusted_p_value } => Some(adjusted_p_value),
                summary::SliceStatus::Decreased | summary::SliceStatus::WithinNoise => None,
            },
        }
    }
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct SliceFigures<'a> {
    /// The number of cases, comparable or not.
    case_count: usize,
    /// The pass rate, averaged within each case first. Null if no verdict is comparable.
    pass_rate: Option<MeanChange>,
    /// The mean of each numeric score.
    scores: Vec<SliceScore<'a>>,
}

impl<'a> From<&'a summary::SliceFigures> for SliceFigures<'a> {
    fn from(figures: &'a summary::SliceFigures) -> Self {
        Self {
            case_count: figures.case_count,
            pass_rate: figures.pass_rate.map(MeanChange::from),
            scores: convert_all(&figures.scores),
        }
    }
}

/// One numeric score within a slice.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct SliceScore<'a> {
    /// The name of the check.
    check: &'a str,
    /// Whether a decrease in the score is a gain.
    lower_is_better: bool,
    #[serde(flatten)]
    change: MeanChange,
}

impl<'a> From<&'a summary::SliceScore> for SliceScore<'a> {
    fn from(score: &'a summary::SliceScore) -> Self {
        Self {
            check: &score.check,
            lower_is_better: score.lower_is_better,
            change: score.change.into(),
        }
    }
}

/// A mean over paired cases in both runs.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct MeanChange {
    /// The mean in the baseline.
    baseline: f64,
    /// The mean in the current run.
    current: f64,
    /// The current mean minus the baseline's.
    delta: f64,
    /// The 95% interval of `delta`. Null for the score of a single case.
    interval_95: Option<[f64; 2]>,
    /// The number of cases in each mean.
    cases: usize,
}

impl From<summary::MeanChange> for MeanChange {
    fn from(change: summary::MeanChange) -> Self {
        Self {
            baseline: change.means.baseline,
            current: change.means.current,
            delta: change.difference,
            interval_95: change.interval_95.map(convert_interval),
            cases: change.case_count,
        }
    }
}
