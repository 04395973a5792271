//! The upper tail of a sum of independent statistics, approximated from its first three cumulants.

use std::iter::Sum;
use std::ops::{Add, AddAssign, Sub};

use statrs::distribution::{ContinuousCDF, Normal};
use statrs::function::gamma::checked_gamma_ur;

/// A variance up to this value is treated as zero.
pub(super) const MIN_VARIANCE: f64 = 1e-18;
/// Up to this skewness the normal distribution is used instead of a shifted gamma distribution.
const MAX_NORMAL_SKEWNESS: f64 = 0.01;

/// Returns P(Z > `z`) for a standard normal Z.
pub(super) fn compute_normal_tail(z: f64) -> f64 {
    Normal::standard().sf(z)
}

/// The additive terms from which the tail probability of a statistic is computed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct TailTerms {
    /// The observed statistic minus its mean under the null hypothesis.
    pub(super) statistic: f64,
    pub(super) variance: f64,
    pub(super) third_cumulant: f64,
    /// The logarithm of an exact lower bound on the tail, which keeps small samples valid.
    pub(super) log_floor: f64,
}

impl TailTerms {
    pub(super) fn has_variance(&self) -> bool {
        self.variance > MIN_VARIANCE
    }

    /// Returns the probability of a statistic at least as large as the observed one.
    pub(super) fn compute_p_value(&self) -> f64 {
        if !self.has_variance() {
            return 1.0;
        }
        let deviation = self.variance.sqrt();
        let z = self.statistic / deviation;
        let skewness = self.third_cumulant / deviation.powi(3);
        let tail = if skewness > MAX_NORMAL_SKEWNESS {
            let shape = 4.0 / skewness.powi(2);
            // The function refuses an argument of 0 or less, where the tail is 1.
            checked_gamma_ur(shape, shape + z * shape.sqrt()).unwrap_or(1.0)
        } else {
            compute_normal_tail(z)
        };
        tail.max(self.log_floor.exp()).min(1.0)
    }

    fn combine(self, other: Self, sign: f64) -> Self {
        Self {
            statistic: self.statistic + sign * other.statistic,
            variance: self.variance + sign * other.variance,
            third_cumulant: self.third_cumulant + sign * other.third_cumulant,
            log_floor: self.log_floor + sign * other.log_floor,
        }
    }
}

impl Add for TailTerms {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.combine(other, 1.0)
    }
}

impl Sub for TailTerms {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.combine(other, -1.0)
    }
}

impl AddAssign for TailTerms {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for TailTerms {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        terms.fold(Self::default(), Add::add)
    }
}
