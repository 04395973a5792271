//! Infers how many attempts a system was meant to have, so that a dropped attempt counts against it.

use evalcmp_model::Case;

/// The number of trials for each case of one system in one task.
#[derive(Clone, Copy)]
pub(super) struct TrialProfile {
    median: u32,
    maximum: u32,
}

impl TrialProfile {
    pub(super) fn new(cases: &[&Case]) -> Self {
        let mut counts: Vec<u32> = cases
            .iter()
            .map(|case| case.collect_attempt_indices().len().max(1) as u32)
            .collect();
        counts.sort_unstable();
        Self {
            median: counts.get(counts.len() / 2).copied().unwrap_or(1),
            maximum: counts.last().copied().unwrap_or(1),
        }
    }
}

/// What the systems' records of one check of one case say about its planned number of trials.
#[derive(Default)]
pub(super) struct TrialPlan {
    /// The largest fraction of its own maximum that any system has recorded.
    fraction: f64,
    /// The largest number of trials that any system has recorded.
    maximum: u32,
}

impl TrialPlan {
    pub(super) fn add_system(&mut self, profile: TrialProfile, trial_count: u32) {
        let fraction = f64::from(trial_count) / f64::from(profile.maximum);
        self.fraction = self.fraction.max(fraction);
        self.maximum = self.maximum.max(trial_count);
    }

    /// Returns the planned number of trials of a system that recorded `trial_count`.
    ///
    /// Systems may differ in their number of epochs, and cases in their number of repeats, so the plan scales
    /// with both. The cap keeps one case with extra trials from raising the plan of all others.
    pub(super) fn compute_expected_count(&self, profile: TrialProfile, trial_count: u32) -> u32 {
        let scaled_count = (self.fraction * f64::from(profile.maximum)).round() as u32;
        let cap = self.maximum.max(profile.median);
        scaled_count.min(cap).max(trial_count).max(1)
    }
}
