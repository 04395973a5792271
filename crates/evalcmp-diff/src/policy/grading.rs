//! Applies the rename rules, thresholds and directions of a policy to a run.

use evalcmp_model::Run;

use super::check_rules::CheckRules;
use super::settings::Policy;

impl Policy {
    /// Applies this policy's rename rules, thresholds and directions to `run`, and records them in it.
    /// A run that already records a threshold keeps it.
    pub fn grade(&self, run: &mut Run) {
        self.apply_renames(run);
        let rules = CheckRules::new(self, &[run]);
        rules.grade_run(run, self.threshold.unwrap_or(Self::DEFAULT_THRESHOLD));
    }
}
