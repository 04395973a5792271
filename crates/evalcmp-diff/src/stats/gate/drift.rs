//! Drift: noise that all cases of one run share, estimated from several baseline runs.

use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

use super::column::{Observation, compute_mean, sum_powers};
use super::tail::MIN_VARIANCE;

/// The level of the test for drift between the baseline runs.
const DRIFT_LEVEL: f64 = 0.1;

/// How far one baseline run is from the mean of all of them, summed over cases.
#[derive(Clone, Copy, Debug, Default)]
struct RunDeviation {
    sum: f64,
    variance: f64,
}

#[derive(Debug)]
pub(super) struct DriftAccumulator {
    deviations: Vec<RunDeviation>,
}

impl DriftAccumulator {
    pub(super) fn new(baseline_run_count: usize) -> Self {
        Self {
            deviations: vec![RunDeviation::default(); baseline_run_count],
        }
    }

    /// Adds the baseline side of a case column, unless some run lacks the case.
    pub(super) fn add_case(&mut self, baseline: &[Observation]) {
        let runs = baseline.chunk_by(|a, b| a.slot.run == b.slot.run);
        if self.deviations.len() < 2 || runs.clone().count() < self.deviations.len() {
            return;
        }
        let count = baseline.len() as f64;
        let mean = compute_mean(baseline);
        let sample_variance = sum_powers(baseline, mean, 2) / (count - 1.0);
        for (deviation, run) in self.deviations.iter_mut().zip(runs) {
            deviation.sum += compute_mean(run) - mean;
            deviation.variance += sample_variance * (1.0 / run.len() as f64 - 1.0 / count);
        }
    }

    /// Returns the p-value of `total_loss` with runs as the unit, or `None` if there is no drift.
    pub(super) fn compute_run_p_value(&self, total_loss: f64) -> Option<f64> {
        self.estimate_drift()
            .map(|drift| drift.distribution.sf(total_loss / drift.deviation))
    }

    /// Returns `None` if the baseline runs differ no more than their attempts explain.
    pub(super) fn estimate_drift(&self) -> Option<Drift> {
        if self
            .deviations
            .iter()
            .any(|deviation| deviation.variance <= MIN_VARIANCE)
        {
            return None;
        }
        let run_count = self.deviations.len() as f64;
        let freedom = run_count - 1.0;
        let standardized: f64 = self
            .deviations
            .iter()
            .map(|run| run.sum.powi(2) / run.variance)
            .sum();
        if ChiSquared::new(freedom)
            .ok()?
            .sf(freedom / run_count * standardized)
            > DRIFT_LEVEL
        {
            return None;
        }
        let mean = self.deviations.iter().map(|run| run.sum).sum::<f64>() / run_count;
        let variance = self
            .deviations
            .iter()
            .map(|run| (run.sum - mean).powi(2))
            .sum::<f64>()
            / freedom;
        Some(Drift {
            deviation: (variance.max(MIN_VARIANCE) * (1.0 + 1.0 / run_count)).sqrt(),
            distribution: StudentsT::new(0.0, 1.0, freedom).ok()?,
        })
    }
}

/// The distribution of the total loss of a new run of the baseline system.
pub(super) struct Drift {
    deviation: f64,
    /// The distribution of the total loss divided by `deviation`.
    distribution: StudentsT,
}

impl Drift {
    /// Returns the total loss that the run-level test at `level` detects with about probability `power`.
    pub(super) fn compute_detectable_loss(&self, level: f64, power: f64) -> f64 {
        self.deviation
            * (self.distribution.inverse_cdf(1.0 - level) + self.distribution.inverse_cdf(power))
    }
}
