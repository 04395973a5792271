//! The digest that stands for the trials which a snapshot omits.

use crate::case::Case;
use crate::digest::Digest;
use crate::run::Run;
use crate::trial::{Metric, Trial};

impl Run {
    /// Returns a digest of the outputs, tokens and cost of all trials, which distinguishes two executions
    /// that have the same outcomes. It is `None` if the run has lost both its trials and their digest.
    ///
    /// Snapshots store it, so the recipe must not change. It depends on no name and no order.
    pub fn digest_trials(&self) -> Option<Digest> {
        if self.info().omits_trials {
            return self.info().omitted_trials_digest;
        }
        let trials = self.cases().iter().flat_map(Case::trials);
        Some(Digest::from_unordered(trials.filter_map(digest_trial)))
    }
}

fn digest_trial(trial: &Trial) -> Option<Digest> {
    let amounts = [Metric::Cost, Metric::Tokens].map(|metric| trial.get_usage(metric));
    if amounts == [None, None] {
        return trial.output_digest();
    }
    // Usage is never negative.
    let bytes = amounts.map(|amount| amount.unwrap_or(-1.0).to_be_bytes());
    let usage_digest = Digest::from_content(bytes.as_flattened());
    let digests = trial.output_digest().into_iter().chain([usage_digest]);
    Some(Digest::from_sequence(digests))
}
