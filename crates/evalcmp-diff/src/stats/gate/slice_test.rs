//! Whether a slice fell, on its own and compared with everything outside it.

use std::iter::Sum;
use std::ops::Sub;

use super::tail::{MIN_VARIANCE, TailTerms};

/// The losses of some cases, or of some columns, added up.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct LossSum {
    pub(super) terms: TailTerms,
    squared_loss: f64,
    pub(super) member_count: usize,
}

impl LossSum {
    /// Whether this can be tested as a slice of `total`.
    pub(super) fn is_testable_within(&self, total: &Self) -> bool {
        (2..total.member_count).contains(&self.member_count) && self.terms.has_variance()
    }

    /// Returns the z-score of this slice's loss in excess of the loss of the rest of `total`.
    pub(super) fn compute_excess_z(&self, total: &Self) -> f64 {
        let others = *total - *self;
        let member_count = self.member_count as f64;
        let other_count = others.member_count as f64;
        let other_loss = others.terms.statistic;
        let other_variance =
            (others.squared_loss - other_loss.powi(2) / other_count) / (other_count - 1.0).max(1.0);
        let size_ratio = member_count / other_count;
        let variance = (1.0 + size_ratio) * self.terms.variance.max(member_count * other_variance);
        (self.terms.statistic - size_ratio * other_loss) / variance.max(MIN_VARIANCE).sqrt()
    }
}

impl Sum<TailTerms> for LossSum {
    fn sum<I: Iterator<Item = TailTerms>>(losses: I) -> Self {
        let mut sum = Self::default();
        for loss in losses {
            sum.terms += loss;
            sum.squared_loss += loss.statistic.powi(2);
            sum.member_count += 1;
        }
        sum
    }
}

impl Sub for LossSum {
    type Output = Self;

    fn sub(self, part: Self) -> Self {
        Self {
            terms: self.terms - part.terms,
            squared_loss: self.squared_loss - part.squared_loss,
            member_count: self.member_count - part.member_count,
        }
    }
}
