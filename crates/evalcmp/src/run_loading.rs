//! Loading one run and grading it.

use evalcmp_diff::Policy;
use evalcmp_load::{Input, Loaded, Record, RunStart, TextRetention};
use evalcmp_model::Run;

use crate::Result;
use crate::config::Options;

/// Reads a file, a directory or `PATH@REF`, and applies the thresholds and directions of `policy`.
pub fn load(input: impl Into<Input>, policy: &Policy) -> Result<Run> {
    Options::from(policy.clone()).load_run(input)
}

/// Returns the run that a file with `records` would hold, with the thresholds and directions of `policy`.
///
/// ```
/// use evalcmp::{Policy, Record, build_run, compare};
///
/// let policy = Policy::default();
/// let baseline = build_run([Record::new("refund", "exact").with_verdict(true)], &policy)?;
/// let current = build_run([Record::new("refund", "exact").with_verdict(false)], &policy)?;
/// assert!(!compare(&baseline, &current, &policy)?.passed());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn build_run(records: impl IntoIterator<Item = Record>, policy: &Policy) -> Result<Run> {
    Options::from(policy.clone()).build_run(&RunStart::default(), records)
}

impl Options {
    /// Builds a run as [`build_run`] does, with the properties in `start` and the text retention of these options.
    pub fn build_run(
        &self,
        start: &RunStart,
        records: impl IntoIterator<Item = Record>,
    ) -> Result<Run> {
        self.policy.validate()?;
        let load_options = self.to_load_options(self.text_retention);
        let mut run = evalcmp_load::load_records(start, records, &load_options)?.run;
        self.policy.grade(&mut run);
        Ok(run)
    }

    /// Reads a run as [`load`] does, with the format and the text retention of these options.
    pub fn load_run(&self, input: impl Into<Input>) -> Result<Run> {
        self.policy.validate()?;
        Ok(self.load_graded(&input.into(), self.text_retention)?.run)
    }

    pub(crate) fn load_graded(&self, input: &Input, retention: TextRetention) -> Result<Loaded> {
        let mut loaded = evalcmp_load::load(input, &self.to_load_options(retention))?;
        self.policy.grade(&mut loaded.run);
        Ok(loaded)
    }
}
