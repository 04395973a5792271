//! Turns the finding about a score or a mean into a trend.

use super::point::MeanPoint;
use super::trend::Trend;
use crate::policy::ScoreDrop;
use crate::stats::change_point::{SeriesFinding, Shift};

/// Decides when a score has become worse.
#[derive(Clone, Copy, Debug)]
pub(super) struct ScoreRule {
    /// 1 if higher is better, and -1 if lower is.
    pub(super) gain_sign: f64,
    pub(super) score_drop: ScoreDrop,
}

impl ScoreRule {
    /// Returns the smallest decrease from any of `points` that can count.
    pub(super) fn compute_min_decrease(self, points: &[MeanPoint]) -> f64 {
        let decreases = points
            .iter()
            .map(|point| self.score_drop.to_absolute(point.value));
        decreases.fold(f64::INFINITY, f64::min)
    }

    /// `finding` is about the values of `points`, multiplied by `gain_sign`.
    pub(super) fn find_trend(self, points: &[MeanPoint], finding: SeriesFinding) -> Option<Trend> {
        match finding {
            SeriesFinding::Deterministic => self.find_exact_trend(points),
            SeriesFinding::Unconfirmed => match self.find_exact_trend(points)? {
                Trend::Dropped {
                    run_number,
                    from,
                    to,
                }
                | Trend::Drifting {
                    run_number,
                    from,
                    to,
                } => Some(Trend::Unconfirmed {
                    run_number,
                    from: Some(from),
                    to: Some(to),
                }),
                _ => None,
            },
            SeriesFinding::Shifted(Shift::Step { index, from, to }) => {
                let [from, to] = [from, to].map(|value| self.gain_sign * value);
                let run_number = points[index].run_number;
                self.is_worse(from, to).then_some(Trend::Dropped {
                    run_number,
                    from,
                    to,
                })
            }
            SeriesFinding::Shifted(Shift::Drift { from, to }) => {
                // A fitted line can leave the range of the values.
                let minimum = points.iter().map(|point| point.value).reduce(f64::min)?;
                let maximum = points.iter().map(|point| point.value).reduce(f64::max)?;
                let [from, to] =
                    [from, to].map(|value| (self.gain_sign * value).clamp(minimum, maximum));
                let run_number = points[0].run_number;
                self.is_worse(from, to).then_some(Trend::Drifting {
                    run_number,
                    from,
                    to,
                })
            }
            SeriesFinding::Shifted(_) | SeriesFinding::Steady => None,
        }
    }

    /// Returns the trend of values that have no noise.
    fn find_exact_trend(self, points: &[MeanPoint]) -> Option<Trend> {
        let to = points.last()?.value;
        let last_step = points
            .array_windows()
            .rposition(|[before, after]| self.is_worse(before.value, after.value));
        let (earlier_points, recent_points) =
            points.split_at(last_step.map_or(0, |index| index + 1));
        if let Some(&MeanPoint { value: from, .. }) = earlier_points.last()
            && recent_points
                .iter()
                .all(|point| self.is_worse(from, point.value))
        {
            return Some(Trend::Dropped {
                run_number: recent_points[0].run_number,
                from,
                to,
            });
        }
        let best = recent_points
            .iter()
            .max_by(|a, b| (self.gain_sign * a.value).total_cmp(&(self.gain_sign * b.value)))?;
        self.is_worse(best.value, to).then_some(Trend::Drifting {
            run_number: best.run_number,
            from: best.value,
            to,
        })
    }

    fn is_worse(self, from: f64, to: f64) -> bool {
        self.score_drop
            .is_reached(from, self.gain_sign * (from - to))
    }
}
