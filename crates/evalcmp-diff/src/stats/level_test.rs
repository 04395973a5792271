//! One-sided tests of whether fresh results are below a recorded level.

use statrs::distribution::{ContinuousCDF, DiscreteCDF, Hypergeometric, StudentsT};
use statrs::function::factorial::ln_binomial;

/// A number of passes among attempts with a verdict.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct PassCounts {
    pub(crate) pass_count: u32,
    pub(crate) verdict_count: u32,
}

impl PassCounts {
    pub(crate) fn compute_rate(self) -> Option<f64> {
        (self.verdict_count > 0).then(|| f64::from(self.pass_count) / f64::from(self.verdict_count))
    }

    /// Returns the p-value of Fisher's exact test that this rate is below that of `recorded`.
    /// All counts are first divided by `design_effect`, which allows for correlated attempts.
    pub(crate) fn test_below(self, recorded: Self, design_effect: f64) -> f64 {
        let scale = |count: u32| (f64::from(count) / design_effect).round() as u64;
        let total_count = scale(self.verdict_count) + scale(recorded.verdict_count);
        let pass_count = scale(self.pass_count) + scale(recorded.pass_count);
        Hypergeometric::new(total_count, pass_count, scale(self.verdict_count))
            .map_or(1.0, |distribution| distribution.cdf(scale(self.pass_count)))
    }
}

/// The count, the mean and the sum of squared deviations of scores, by Welford's method.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct ScoreMoments {
    pub(crate) count: u32,
    pub(crate) mean: f64,
    squared_deviations: f64,
}

impl ScoreMoments {
    pub(crate) fn add_score(&mut self, score: f64) {
        self.count += 1;
        let previous_mean = self.mean;
        self.mean += score / f64::from(self.count) - previous_mean / f64::from(self.count);
        self.squared_deviations += (score - previous_mean) * (score - self.mean);
    }

    /// Returns the p-value of a t test that this mean is below a mean of `recorded_count` scores with the same
    /// variance. It is at least the smallest p-value of a permutation test, since a few scores can be equal by chance.
    pub(crate) fn test_below(
        self,
        recorded_mean: f64,
        recorded_count: u32,
        design_effect: f64,
    ) -> f64 {
        let Ok(distribution) = StudentsT::new(0.0, 1.0, f64::from(self.count) - 1.0) else {
            return 1.0;
        };
        let variance = design_effect * self.squared_deviations / (f64::from(self.count) - 1.0);
        let standard_error =
            (variance * (1.0 / f64::from(self.count) + 1.0 / f64::from(recorded_count))).sqrt();
        let statistic = (self.mean - recorded_mean) / standard_error;
        if statistic.is_nan() {
            return 1.0;
        }
        let min_p_value = (-ln_binomial(
            u64::from(self.count) + u64::from(recorded_count),
            self.count.into(),
        ))
        .exp();
        distribution.cdf(statistic).max(min_p_value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn collect_moments(scores: &[f64]) -> ScoreMoments {
        let mut moments = ScoreMoments::default();
        for &score in scores {
            moments.add_score(score);
        }
        moments
    }

    #[test]
    fn total_break_has_the_probability_of_one_permutation() {
        let build_counts = |pass_count| PassCounts {
            pass_count,
            verdict_count: 5,
        };
        assert!((build_counts(0).test_below(build_counts(5), 1.0) - 1.0 / 252.0).abs() < 1e-12);
        assert!((collect_moments(&[0.0; 5]).test_below(0.5, 5, 1.0) - 1.0 / 252.0).abs() < 1e-12);
    }

    #[test]
    fn single_score_is_never_significant() {
        assert_eq!(collect_moments(&[0.0]).test_below(1.0, 100, 1.0), 1.0);
    }
}
