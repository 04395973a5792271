//! The sentences that say which slices fell.

use evalcmp_diff::summary::{MeanChange, Slice, SliceFigures, SliceScore, SliceStatus};
use evalcmp_diff::{Diff, SliceDimension, SliceId};
use evalcmp_model::text::{format_count, format_decimal};

use crate::document::Line;
use crate::number_format::{
    format_p_value, format_percent, format_points, format_points_interval, format_signed,
    format_signed_interval,
};

/// The most causes that one sentence names.
const MAX_LISTED_CAUSES: usize = 3;

/// The figure of a slice that a sentence quotes.
enum Figure<'a> {
    PassRate(MeanChange),
    Score(&'a SliceScore),
}

impl<'a> Figure<'a> {
    /// Prefers the pass rate, unless only a score has a clear decrease or the pass rate has none.
    fn from_figures(figures: &'a SliceFigures) -> Option<Self> {
        let worst_score = figures
            .find_worst_score()
            .filter(|score| score.compute_relative_gain() < 0.0);
        let Some(score) = worst_score else {
            return figures.pass_rate.map(Self::PassRate);
        };
        Some(match figures.pass_rate {
            Some(rate)
                if rate.difference < 0.0
                    && (excludes_zero(rate) || !excludes_zero(score.change)) =>
            {
                Self::PassRate(rate)
            }
            _ => Self::Score(score),
        })
    }
}

fn excludes_zero(change: MeanChange) -> bool {
    change
        .interval_95
        .is_some_and(|interval| interval.upper < 0.0 || interval.lower > 0.0)
}

pub(crate) fn describe_slice_id(id: &SliceId) -> Line<'static> {
    Line::default().with_quote(&id.to_string())
}

/// Returns the slices that are named as causes.
pub(super) fn list_causes(diff: &Diff) -> &[Slice] {
    &diff.slices[..diff.slices.partition_point(|slice| slice.status.is_cause())]
}

/// Returns a clause such as "`topic = warranty` fell from 88% to 15%; the other 5 topics are within noise".
pub(super) fn describe_slice_causes(diff: &Diff) -> Option<Line<'static>> {
    let causes = list_causes(diff);
    let first_cause = causes.first()?;
    let mut clauses = Vec::new();
    for slice in causes.iter().take(MAX_LISTED_CAUSES) {
        clauses.push(describe_slice_id(&slice.id).with_line(describe_decrease(&slice.figures)));
    }
    if causes.len() > MAX_LISTED_CAUSES {
        let other_count = format_count(causes.len() - MAX_LISTED_CAUSES, "more slice");
        clauses.push(Line::from_text(format!("{other_count} fell")));
    }
    // A broad drop is not noise, even if no single slice shows it.
    if diff
        .statistics
        .as_ref()
        .is_none_or(|statistics| statistics.broad_drop.is_none())
    {
        clauses.extend(describe_other_slices(diff, &first_cause.id));
    }
    Some(Line::join("; ", clauses))
}

/// Returns a predicate such as " fell from 88% to 15%".
pub(super) fn describe_decrease(figures: &SliceFigures) -> Line<'static> {
    match Figure::from_figures(figures) {
        Some(Figure::PassRate(MeanChange {
            means, difference, ..
        })) if difference < 0.0 => {
            let rates = if difference <= -0.05 {
                means.map(|rate| format!("{:.0}%", 100.0 * rate))
            } else {
                means.map(format_percent)
            };
            Line::from_text(format!(
                " fell from {} to {}",
                rates.baseline, rates.current
            ))
        }
        Some(Figure::Score(score)) => {
            let verb = if score.lower_is_better {
                "rose"
            } else {
                "fell"
            };
            let means = score.change.means.map(format_decimal);
            Line::from_text(format!(
                " {verb} from {} to {} in the score ",
                means.baseline, means.current
            ))
            .with_quote(&score.check)
        }
        _ => Line::from_text(" fell against the pooled runs"),
    }
}

/// Returns a phrase such as "-73.0 points over 30 cases (95% interval -85.1 to -55.2; p < 1e-6)".
pub(super) fn describe_evidence(figures: &SliceFigures, p_value: f64) -> String {
    let p_value = format_p_value(p_value);
    let (change, difference, interval) = match Figure::from_figures(figures) {
        Some(Figure::PassRate(change)) => (
            change,
            format_points(change.difference) + " points",
            change.interval_95.map(format_points_interval),
        ),
        Some(Figure::Score(&SliceScore { change, .. })) => (
            change,
            format_signed(change.difference),
            change.interval_95.map(format_signed_interval),
        ),
        None => return format!("p {p_value}"),
    };
    let interval = interval.map_or_default(|bounds| format!("95% interval {bounds}; "));
    format!(
        "{difference} over {} ({interval}p {p_value})",
        format_count(change.case_count, "case")
    )
}

/// Returns one sentence of evidence for each of the first causes.
pub(super) fn list_cause_evidence(diff: &Diff) -> Vec<Line<'static>> {
    let mut sentences = Vec::new();
    for slice in diff.slices.iter().take(MAX_LISTED_CAUSES) {
        if let SliceStatus::Cause { adjusted_p_value } = slice.status {
            let evidence = describe_evidence(&slice.figures, adjusted_p_value);
            sentences
                .push(describe_slice_id(&slice.id).with_text(format!(" changed by {evidence}.")));
        }
    }
    sentences
}

/// Counts the slices in the dimension of `cause` that are within noise.
fn describe_other_slices(diff: &Diff, cause: &SliceId) -> Option<Line<'static>> {
    let others = diff
        .slices
        .iter()
        .filter(|slice| slice.id.dimension == cause.dimension && !slice.status.is_cause());
    let other_count = others.clone().count();
    // A slice with nothing comparable is not evidence of stability.
    let stable_count = others
        .filter(|slice| slice.status == SliceStatus::WithinNoise)
        .filter(|slice| slice.figures.pass_rate.is_some() || !slice.figures.scores.is_empty())
        .count();
    if stable_count == 0 {
        return None;
    }
    let prefix = if stable_count == other_count {
        String::new()
    } else {
        format!("{stable_count} of ")
    };
    let verb = if stable_count == 1 { "is" } else { "are" };
    let noun = choose_noun(cause);
    let counted = if other_count == 1 {
        noun.to_owned()
    } else {
        format_count(other_count, noun)
    };
    Some(Line::from_text(format!(
        "{prefix}the other {counted} {verb} within noise"
    )))
}

/// Returns the key if it is a plain word with a regular plural, and otherwise "value".
fn choose_noun(id: &SliceId) -> &str {
    let key = id.key();
    let is_plain_word = key.len() > 2 && key.bytes().all(|byte| byte.is_ascii_lowercase());
    if matches!(id.dimension, SliceDimension::Tag(_))
        && (!is_plain_word || key.ends_with(['h', 's', 'x', 'y', 'z']))
    {
        return "value";
    }
    key
}
