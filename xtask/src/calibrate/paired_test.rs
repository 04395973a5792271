//! The standard one-sided paired tests, which the gates are compared with.
//! Each takes the current minus the baseline pass rate of each case.

use anyhow::Result;
use statrs::distribution::{Binomial, ContinuousCDF, DiscreteCDF, StudentsT};
use statrs::statistics::Statistics;

/// McNemar's exact test, for one verdict on each side of each case.
pub fn compute_mcnemar_p_value(differences: &[f64]) -> Result<f64> {
    let changed_count = differences
        .iter()
        .filter(|difference| **difference != 0.0)
        .count();
    let gain_count = differences
        .iter()
        .filter(|difference| **difference > 0.0)
        .count();
    Ok(Binomial::new(0.5, changed_count as u64)?.cdf(gain_count as u64))
}

pub fn compute_t_test_p_value(differences: &[f64]) -> Result<f64> {
    let sample_size = differences.len() as f64;
    let variance = differences.variance();
    if variance == 0.0 {
        return Ok(1.0);
    }
    let t_statistic = differences.mean() / (variance / sample_size).sqrt();
    Ok(StudentsT::new(0.0, 1.0, sample_size - 1.0)?.cdf(t_statistic))
}
