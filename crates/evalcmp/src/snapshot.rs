//! Saving a run as a baseline.

use std::io::Write;
use std::path::Path;

use evalcmp_diff::CostMetric;
use evalcmp_load::snapshot::{self, Detail};
use evalcmp_model::{Case, Metric, Run};

use crate::error::OutputError;
use crate::fs::write_atomically;
use crate::{Error, Options, Result};

/// The optional content of a snapshot. It differs between reruns, so renewing such a snapshot changes most lines.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct SnapshotOptions {
    /// Whether to keep the tokens, the cost and the output digest of each trial, so that cost can be gated against the snapshot.
    pub with_usage: bool,
    /// Whether to keep the usage and the duration of each trial, so that latency can be gated against the snapshot.
    pub with_timing: bool,
}

/// Selects the content that a comparison under the options needs.
impl From<&Options> for SnapshotOptions {
    fn from(options: &Options) -> Self {
        let has_cost_gate = options.policy.max_cost_ratio.is_some();
        Self {
            with_usage: has_cost_gate || options.transcript_metrics,
            with_timing: has_cost_gate && options.policy.cost_metric == CostMetric::Duration,
        }
    }
}

impl SnapshotOptions {
    fn resolve_detail(self, run: &Run) -> Result<Detail> {
        if !self.with_timing {
            return Ok(if self.with_usage {
                Detail::Usage
            } else {
                Detail::Outcomes
            });
        }
        let mut trials = run.cases().iter().flat_map(Case::trials);
        if !trials.any(|trial| trial.get_usage(Metric::Duration).is_some()) {
            return Err(Error::MissingTiming);
        }
        Ok(Detail::Timing)
    }
}

/// Saves `run` as a snapshot to commit as a baseline. It has fingerprints and outcomes, but no text, usage or timing.
///
/// The file is replaced atomically. An unfinished run is an error, and so is one in which most cases have only errors,
/// or a `path` that is detected as results in another format.
pub fn save_snapshot(run: &Run, path: impl AsRef<Path>) -> Result<()> {
    save_snapshot_with(run, path, SnapshotOptions::default())
}

/// As [`save_snapshot`], with optional content.
pub fn save_snapshot_with(
    run: &Run,
    path: impl AsRef<Path>,
    options: SnapshotOptions,
) -> Result<()> {
    validate_baseline(run)?;
    let detail = options.resolve_detail(run)?;
    let path = path.as_ref();
    if evalcmp_load::holds_original_results(path) {
        let destination = path.to_owned();
        return Err(OutputError::OverwritesResults { destination }.into());
    }
    write_atomically(path, |file| snapshot::write(run, detail, file))
}

/// Writes the snapshot of [`save_snapshot`] to `writer`.
pub fn write_snapshot(run: &Run, writer: impl Write) -> Result<()> {
    write_snapshot_with(run, writer, SnapshotOptions::default())
}

/// As [`write_snapshot`], with optional content.
pub fn write_snapshot_with(run: &Run, writer: impl Write, options: SnapshotOptions) -> Result<()> {
    validate_baseline(run)?;
    snapshot::write(run, options.resolve_detail(run)?, writer).map_err(Error::WriteSnapshot)
}

fn validate_baseline(run: &Run) -> Result<()> {
    if let Some(reason) = &run.info().unfinished {
        return Err(Error::UnfinishedBaseline {
            reason: reason.clone(),
        });
    }
    if let Some(majority) = evalcmp_diff::find_error_majority(run) {
        return Err(Error::BaselineMostlyErrors {
            error_case_count: majority.error_case_count,
            case_count: majority.case_count,
        });
    }
    Ok(())
}
