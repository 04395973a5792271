//! Chooses the metric, and the scale of its values, from what the shared checks record.

use evalcmp_model::{Direction, VerdictSource};
use foldhash::HashMap;

use super::options::{RankError, RankMetric};
use crate::pairing::CheckEvidence;
use crate::policy::Policy;
use crate::stats::Interval;

/// What the shared checks of one name record, over all cases and systems.
#[derive(Default)]
pub(super) struct CheckProfile<'a> {
    pub(super) name: &'a str,
    is_graded: bool,
    has_verdict: bool,
    /// Whether some verdict is anything but the result of comparing a number with the run's threshold.
    has_own_verdict: bool,
    has_own_score: bool,
    is_lower_better: bool,
    score_range: Option<Interval>,
}

impl CheckProfile<'_> {
    /// Whether an errored attempt of this check has a value in `metric`.
    pub(super) fn supports_metric(&self, metric: RankMetric) -> bool {
        match metric {
            RankMetric::PassRate => self.has_verdict || !self.is_graded,
            RankMetric::MeanScore => self.score_range.is_some(),
        }
    }

    /// Returns the worst score that any system got.
    pub(super) fn get_worst_score(&self) -> f64 {
        match self.score_range {
            Some(range) if self.is_lower_better => range.upper,
            Some(range) => range.lower,
            None => 0.0,
        }
    }
}

#[derive(Default)]
pub(super) struct CheckProfiles<'a> {
    profiles: Vec<CheckProfile<'a>>,
    indices_by_name: HashMap<&'a str, usize>,
}

impl<'a> CheckProfiles<'a> {
    pub(super) fn get_profile(&self, index: usize) -> &CheckProfile<'a> {
        &self.profiles[index]
    }

    pub(super) fn get_or_add_index(&mut self, name: &'a str) -> usize {
        *self.indices_by_name.entry(name).or_insert_with(|| {
            self.profiles.push(CheckProfile {
                name,
                ..CheckProfile::default()
            });
            self.profiles.len() - 1
        })
    }

    pub(super) fn add_evidence(&mut self, index: usize, evidence: &CheckEvidence) {
        let profile = &mut self.profiles[index];
        let Some(spec) = evidence.spec() else {
            return;
        };
        profile.is_graded |= evidence.counts.graded_count() > 0;
        profile.has_own_score |= evidence.counts.has_own_score;
        profile.is_lower_better |= spec.direction == Direction::Lower;
        for attempt in evidence.attempts.iter() {
            if attempt.outcome().passed().is_some() {
                profile.has_verdict = true;
                profile.has_own_verdict |= spec.threshold.is_some()
                    || attempt.verdict_source() != VerdictSource::Threshold;
            }
            if let Some(score) = attempt.outcome().score() {
                profile.score_range = Some(extend_range(profile.score_range, score));
            }
        }
    }

    /// Whether some attempt of any check is graded.
    pub(super) fn is_graded(&self) -> bool {
        self.profiles.iter().any(|profile| profile.is_graded)
    }

    /// Returns the mean score if the only verdicts compare continuous scores with a threshold that nobody chose.
    pub(super) fn choose_metric(&self, policy: &Policy) -> RankMetric {
        let has_meaningful_verdict = self.profiles.iter().any(|profile| {
            profile.has_verdict
                && (profile.has_own_verdict || !profile.has_own_score || policy.threshold.is_some())
        });
        if has_meaningful_verdict {
            RankMetric::PassRate
        } else {
            RankMetric::MeanScore
        }
    }

    pub(super) fn build_scale(&self, metric: RankMetric) -> Result<Scale, RankError> {
        let mut scale = Scale {
            minimum: 0.0,
            half_width: 0.5,
            lower_is_better: false,
        };
        if metric == RankMetric::PassRate {
            return Ok(scale);
        }
        let mut total_range = None;
        let mut higher_check = None;
        let mut lower_check = None;
        for profile in &self.profiles {
            let Some(range) = profile.score_range else {
                continue;
            };
            total_range = Some(extend_range(total_range, range.lower));
            total_range = Some(extend_range(total_range, range.upper));
            if profile.is_lower_better {
                lower_check.get_or_insert(profile.name);
            } else {
                higher_check.get_or_insert(profile.name);
            }
        }
        if let (Some(higher_check), Some(lower_check)) = (higher_check, lower_check) {
            return Err(RankError::MixedDirections {
                higher_check: higher_check.to_owned(),
                lower_check: lower_check.to_owned(),
            });
        }
        scale.lower_is_better = lower_check.is_some();
        if let Some(Interval { lower, upper }) = total_range
            && (lower < 0.0 || upper > 1.0)
        {
            scale.minimum = lower;
            scale.half_width = (upper / 2.0 - lower / 2.0).max(0.5);
        }
        Ok(scale)
    }
}

fn extend_range(range: Option<Interval>, value: f64) -> Interval {
    Interval {
        lower: range.map_or(value, |range| range.lower.min(value)),
        upper: range.map_or(value, |range| range.upper.max(value)),
    }
}

/// Maps the values of the metric to fractions between 0 and 1, which the statistics require.
#[derive(Clone, Copy)]
pub(super) struct Scale {
    minimum: f64,
    /// Half of the range, which stays finite for scores near `f64::MAX`.
    half_width: f64,
    pub(super) lower_is_better: bool,
}

impl Scale {
    pub(super) fn convert_to_fraction(self, value: f64) -> f64 {
        ((value / 2.0 - self.minimum / 2.0) / self.half_width).clamp(0.0, 1.0)
    }

    pub(super) fn convert_to_value(self, fraction: f64) -> f64 {
        2.0 * (self.minimum / 2.0 + fraction * self.half_width)
    }

    /// Converts a difference of two fractions to a difference of values.
    pub(super) fn convert_difference(self, difference: f64) -> f64 {
        (2.0 * difference * self.half_width).clamp(f64::MIN, f64::MAX)
    }

    /// Returns `value` with the sign that makes higher better.
    pub(super) fn convert_to_gain(self, value: f64) -> f64 {
        if self.lower_is_better { -value } else { value }
    }
}
