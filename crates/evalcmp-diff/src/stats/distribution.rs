//! The mean and percentiles of a list of numbers.

/// The mean and percentiles of a list of numbers. Percentiles are interpolated linearly.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Distribution {
    /// The mean.
    pub mean: f64,
    /// The median.
    pub median: f64,
    /// The 5th percentile.
    pub p5: f64,
    /// The 95th percentile.
    pub p95: f64,
}

impl Distribution {
    /// Returns `None` if `values` is empty.
    pub(crate) fn from_values(mut values: Vec<f64>) -> Option<Self> {
        values.sort_unstable_by(f64::total_cmp);
        let minimum = *values.first()?;
        let maximum = *values.last()?;
        // Each value is divided first, because the sum of finite values can overflow.
        let mean: f64 = values.iter().map(|value| value / values.len() as f64).sum();
        Some(Self {
            mean: mean.clamp(minimum, maximum),
            median: interpolate_quantile(&values, 0.5),
            p5: interpolate_quantile(&values, 0.05),
            p95: interpolate_quantile(&values, 0.95),
        })
    }
}

fn interpolate_quantile(sorted_values: &[f64], probability: f64) -> f64 {
    let position = probability * (sorted_values.len() - 1) as f64;
    let lower = sorted_values[position.floor() as usize];
    let upper = sorted_values[position.ceil() as usize];
    if lower == upper {
        return lower;
    }
    lower * (1.0 - position.fract()) + upper * position.fract()
}
