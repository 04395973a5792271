//! 95% confidence intervals: Wilson's for a proportion, and a padded t interval for paired differences.

use std::sync::LazyLock;

use statrs::distribution::{ContinuousCDF, Normal, StudentsT};

static NORMAL_QUANTILE: LazyLock<f64> = LazyLock::new(|| Normal::standard().inverse_cdf(0.975));

/// Above this sample size, the t quantile equals the normal quantile to five digits.
const MAX_STUDENT_SAMPLE_SIZE: f64 = 1e5;

/// A closed interval of real numbers.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Interval {
    /// The lower bound.
    pub lower: f64,
    /// The upper bound.
    pub upper: f64,
}

impl Interval {
    /// Applies the non-decreasing function `convert` to both bounds.
    #[must_use]
    pub fn map(self, convert: impl Fn(f64) -> f64) -> Self {
        Self {
            lower: convert(self.lower),
            upper: convert(self.upper),
        }
    }

    pub(crate) fn overlaps(self, other: Self) -> bool {
        self.lower <= other.upper && other.lower <= self.upper
    }
}

/// Returns `None` if `total_count` is 0.
pub(crate) fn compute_wilson_interval(success_count: u64, total_count: u64) -> Option<Interval> {
    if total_count == 0 {
        return None;
    }
    let successes = success_count as f64;
    let total = total_count as f64;
    let z = *NORMAL_QUANTILE;
    let center = (successes + z * z / 2.0) / (total + z * z);
    let half_width =
        z * (successes * (total - successes) / total + z * z / 4.0).sqrt() / (total + z * z);
    Some(Interval {
        lower: if success_count == 0 {
            0.0
        } else {
            center - half_width
        },
        upper: if success_count == total_count {
            1.0
        } else {
            center + half_width
        },
    })
}

/// A mean difference in pass rate, with the case as the sampling unit.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Estimate {
    /// The mean of current minus baseline, from -1 to 1.
    pub mean: f64,
    /// The 95% confidence interval of the mean.
    pub interval_95: Interval,
    /// The standard error of the mean.
    pub standard_error: f64,
    /// The number of cases in the mean.
    pub case_count: usize,
}

/// The count, sum and sum of squares of paired differences.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moments {
    pub(crate) count: usize,
    sum: f64,
    sum_of_squares: f64,
}

impl Moments {
    pub(crate) fn add_difference(&mut self, difference: f64) {
        self.count += 1;
        self.sum += difference;
        self.sum_of_squares += difference * difference;
    }

    pub(crate) fn has_negative_mean(&self) -> bool {
        self.sum < 0.0
    }

    /// Returns the t interval of the mean, for differences on any scale. It is `None` for fewer than two
    /// differences, and if their squares overflow.
    pub(crate) fn compute_t_interval(&self) -> Option<Interval> {
        if self.count < 2 || !self.sum_of_squares.is_finite() {
            return None;
        }
        let size = self.count as f64;
        let mean = self.sum / size;
        let variance = (self.sum_of_squares - self.sum * mean).max(0.0) / (size - 1.0);
        let half_width = compute_t_quantile(size)? * (variance / size).sqrt();
        Some(Interval {
            lower: mean - half_width,
            upper: mean + half_width,
        })
    }

    /// Estimates the mean of differences between -1 and 1.
    ///
    /// A plain t interval is too narrow for few cases, so the pseudo-observations +1 and -1 are added first.
    pub(crate) fn estimate_mean(&self) -> Option<Estimate> {
        if self.count == 0 {
            return None;
        }
        let mean = self.sum / self.count as f64;
        let padded_size = self.count as f64 + 2.0;
        let center = self.sum / padded_size;
        let squared_deviations = self.sum_of_squares + 2.0 - padded_size * center * center;
        let standard_error = (squared_deviations / (padded_size * (padded_size - 1.0))).sqrt();
        let half_width = compute_t_quantile(padded_size)? * standard_error;
        Some(Estimate {
            mean,
            interval_95: Interval {
                lower: (center - half_width).min(mean).max(-1.0),
                upper: (center + half_width).max(mean).min(1.0),
            },
            standard_error,
            case_count: self.count,
        })
    }
}

/// Returns the 0.975 quantile of Student's t for a sample of `size` values.
fn compute_t_quantile(size: f64) -> Option<f64> {
    if size > MAX_STUDENT_SAMPLE_SIZE {
        return Some(*NORMAL_QUANTILE);
    }
    Some(
        StudentsT::new(0.0, 1.0, size - 1.0)
            .ok()?
            .inverse_cdf(0.975),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn assert_close(actual: f64, expected: f64) {
        assert!(
            (actual - expected).abs() < 1e-6,
            "expected {expected}, got {actual}"
        );
    }

    #[track_caller]
    fn assert_bounds(actual: Interval, lower: f64, upper: f64) {
        assert_close(actual.lower, lower);
        assert_close(actual.upper, upper);
    }

    /// Each entry is a difference and its number of cases.
    fn estimate_differences(differences: &[(f64, usize)]) -> Estimate {
        let mut moments = Moments::default();
        for &(difference, case_count) in differences {
            for _ in 0..case_count {
                moments.add_difference(difference);
            }
        }
        moments.estimate_mean().unwrap()
    }

    #[test]
    fn wilson_interval_matches_statsmodels() {
        assert_bounds(compute_wilson_interval(0, 5).unwrap(), 0.0, 0.434482);
        assert_bounds(compute_wilson_interval(3, 5).unwrap(), 0.230724, 0.882379);
        assert_bounds(compute_wilson_interval(10, 10).unwrap(), 0.722467, 1.0);
        assert_eq!(compute_wilson_interval(0, 0), None);
    }

    #[test]
    fn paired_interval_matches_scipy() {
        assert_bounds(
            estimate_differences(&[(0.0, 10)]).interval_95,
            -0.270923,
            0.270923,
        );

        let small = estimate_differences(&[(-1.0, 1), (0.2, 1), (-0.4, 1), (0.0, 5)]);
        assert_close(small.mean, -0.15);
        assert_close(small.standard_error, 0.184270);
        assert_bounds(small.interval_95, -0.536848, 0.296848);

        let large = estimate_differences(&[(-1.0, 6), (1.0, 1), (0.0, 93)]);
        assert_close(large.mean, -0.05);
        assert_close(large.standard_error, 0.029152);
        assert_bounds(large.interval_95, -0.106849, 0.008810);

        assert_eq!(Moments::default().estimate_mean(), None);
    }
}
