//! The size of a change, and the order of changes by severity.

use std::cmp::Ordering;

use evalcmp_model::Paired;

use crate::change::Change;
use crate::kind::Kind;
use crate::policy::get_gain_sign;

impl Change {
    /// Returns the current pass rate minus the baseline's, if the kind is a loss or a gain in pass rate.
    pub fn compute_rate_delta(&self) -> Option<f64> {
        if !matches!(
            self.kind,
            Kind::Regressed | Kind::LessReliable | Kind::Improved
        ) {
            return None;
        }
        let rates = self.sides().transpose()?.map(|side| {
            f64::from(side.counts.pass_count) / f64::from(side.counts.verdict_count.max(1))
        });
        Some(rates.current - rates.baseline)
    }

    /// Returns the size of a loss or a gain in pass rate or score. It is negative for a loss. The change
    /// in a score beyond -1 to 1 is divided by the larger mean, so that scores in any unit can be ranked.
    pub fn compute_relative_gain(&self) -> Option<f64> {
        if !matches!(self.kind, Kind::ScoreRegression | Kind::ScoreImprovement) {
            return self.compute_rate_delta();
        }
        let means = self.sides().map(|side| side?.counts.mean_score);
        let Paired { baseline, current } = means.transpose()?;
        let scale = baseline.abs().max(current.abs()).max(1.0);
        Some(get_gain_sign(self.direction) * self.score_delta? / scale)
    }

    /// Returns the indices of the `limit` most severe `changes`, in that order: blocking changes first, then
    /// by kind, then those outside sampling noise, then by size.
    pub fn rank_by_severity(changes: &[Self], limit: usize) -> Vec<usize> {
        let mut keys: Vec<SeverityKey> = changes.iter().enumerate().map(SeverityKey::new).collect();
        if keys.len() > limit {
            keys.select_nth_unstable_by(limit, SeverityKey::compare);
            keys.truncate(limit);
        }
        keys.sort_unstable_by(SeverityKey::compare);
        keys.iter().map(|key| key.change_index).collect()
    }
}

struct SeverityKey {
    is_blocking: bool,
    kind: Kind,
    is_within_noise: bool,
    size: f64,
    change_index: usize,
}

impl SeverityKey {
    fn new((change_index, change): (usize, &Change)) -> Self {
        Self {
            is_blocking: change.is_blocking(),
            kind: change.kind,
            is_within_noise: change.is_rate_change_within_noise(),
            size: change.compute_relative_gain().map_or(0.0, f64::abs),
            change_index,
        }
    }

    fn compare(&self, other: &Self) -> Ordering {
        let get_category = |key: &Self| (!key.is_blocking, key.kind, key.is_within_noise);
        get_category(self)
            .cmp(&get_category(other))
            .then(other.size.total_cmp(&self.size))
            .then(self.change_index.cmp(&other.change_index))
    }
}
