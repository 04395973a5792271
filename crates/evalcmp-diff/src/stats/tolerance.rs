//! The tolerance of floating-point comparisons.

/// Applies to every comparison with a limit, because 0.95 - 0.90 is slightly below 0.05 in binary.
pub(crate) const FLOAT_TOLERANCE: f64 = 1e-9;

/// Whether `value <= limit`, with [`FLOAT_TOLERANCE`] relative to a non-negative `limit`.
pub(super) fn is_at_most(value: f64, limit: f64) -> bool {
    value <= limit * (1.0 + FLOAT_TOLERANCE)
}
