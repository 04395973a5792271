//! Numerical routines. They take plain numbers and know nothing of runs.

pub(crate) mod change_point;
mod distribution;
pub(crate) mod gate;
mod interval;
mod level_test;
mod ranking;
mod tolerance;

pub use self::distribution::Distribution;
pub use self::interval::{Estimate, Interval};
pub(crate) use self::interval::{Moments, compute_wilson_interval};
pub(crate) use self::level_test::{PassCounts, ScoreMoments};
pub(crate) use self::ranking::{
    adjust_by_holm, compute_mean_interval, compute_p_value, estimate_difference,
};
pub(crate) use self::tolerance::FLOAT_TOLERANCE;
