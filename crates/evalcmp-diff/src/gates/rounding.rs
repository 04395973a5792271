//! The gates report their figures to six decimals.

pub(super) fn round_figure(value: f64) -> f64 {
    // Adding zero converts -0.0 to 0.0.
    (value * 1e6).round() / 1e6 + 0.0
}

/// Returns `None` if `denominator` is 0.
pub(super) fn compute_fraction(numerator: usize, denominator: usize) -> Option<f64> {
    (denominator > 0).then(|| round_figure(numerator as f64 / denominator as f64))
}
