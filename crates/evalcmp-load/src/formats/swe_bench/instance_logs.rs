//! Reads the log directory of one instance.

use std::path::Path;

use evalcmp_model::{Metric, Trial};

use super::layout::{INSTANCE_LOG_FILE, INSTANCE_REPORT_FILE, PATCH_FILE};
use super::schema::{InstanceReport, InstanceReports};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::io::InputFile;
use crate::tree::TreeRoot;

/// This much of the end of a log or a patch is read.
const MAX_LOG_BYTES: usize = 4 << 20;

/// What the log directory of an instance holds.
#[derive(Default)]
pub(super) struct InstanceLogs {
    /// `None` if `report.json` is missing or torn.
    pub(super) report: Option<InstanceReport>,
    /// Why the evaluation failed, according to `run_instance.log`.
    pub(super) error_message: Option<String>,
    /// The patch and the runtime of the tests.
    pub(super) trial: Trial,
}

/// Reads the files in `directory`, any of which may be missing.
pub(super) fn read_instance_logs(
    context: &mut LoadContext,
    root: TreeRoot,
    directory: &Path,
) -> Result<InstanceLogs> {
    let mut logs = InstanceLogs::default();
    let report_path = directory.join(INSTANCE_REPORT_FILE);
    let has_report = report_path.is_file();
    if has_report {
        logs.report = root.read_file(context, &report_path, |_, input| read_report(input))?;
    }
    let log = root.read_log(context, &directory.join(INSTANCE_LOG_FILE), MAX_LOG_BYTES)?;
    let patch = root.read_log(context, &directory.join(PATCH_FILE), MAX_LOG_BYTES)?;
    if !has_report && log.is_none() && patch.is_none() {
        root.record_unread_directory(context, directory);
    }
    if let Some(log) = log {
        logs.error_message = find_error_message(&log).map(str::to_owned);
        logs.trial
            .set_usage(Metric::Duration, parse_test_runtime(&log));
    }
    if let Some(patch) = patch {
        context
            .sanitizer
            .record_output(&mut logs.trial, &patch.into());
    }
    Ok(logs)
}

/// Returns `None` for an empty or torn file, which the harness also counts as an error of the instance.
fn read_report(input: &mut InputFile) -> Result<Option<InstanceReport>> {
    match input.read_json(|reader| reader.read_value::<InstanceReports>()) {
        Ok(reports) => Ok(reports.into_values().next()),
        Err(error)
            if matches!(
                error.cause(),
                LoadErrorCause::Io(_) | LoadErrorCause::Limit(_)
            ) =>
        {
            Err(error)
        }
        Err(_) => Ok(None),
    }
}

fn find_error_message(log: &str) -> Option<&str> {
    if log.contains(">>>>> Patch Apply Failed") {
        return Some("the patch does not apply");
    }
    // Each prefix is followed by the instance id, a colon and the message of the exception.
    let (_, rest) = ["Error in evaluation for ", "Error in evaluating model for "]
        .into_iter()
        .find_map(|prefix| log.rsplit_once(prefix))?;
    let (_, message) = rest.lines().next()?.split_once(": ")?;
    Some(message)
}

/// Parses a line such as `Test runtime: 1_234.50 seconds`.
fn parse_test_runtime(log: &str) -> Option<f64> {
    let (_, rest) = log.split_once(" - INFO - Test runtime: ")?;
    let (seconds, _) = rest.split_once(' ')?;
    seconds.replace('_', "").parse().ok()
}
