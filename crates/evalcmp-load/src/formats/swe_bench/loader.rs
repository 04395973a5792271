//! Finds and reads the files of a run of the SWE-bench harness.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use evalcmp_model::{Headline, Run};

use super::convert::{self, Instance, RESOLVED_CHECK, Status};
use super::instance_logs::{InstanceLogs, read_instance_logs};
use super::layout::{
    self, INSTANCE_LOG_FILE, INSTANCE_REPORT_FILE, LOGS_DIRECTORY, PATCH_FILE, RUN_FILE,
};
use super::schema::{InstanceReports, RunFile, RunReport};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::format::Format;
use crate::formats::file_path::find_absolute_file_name;
use crate::io::{FileSignature, InputFile, get_file_name};
use crate::loader::{AuxiliaryFile, FormatLoader, TreeLoader};
use crate::tree::{self, TreeRoot};

const FORMAT: Format = Format::new("swe-bench");
const LATEST_SCHEMA_VERSION: u32 = 2;

const NO_RUN_REPORT_WARNING: &str =
    "There is no run report, so instances with an empty patch or no prediction are not seen.";

/// Reads the run reports and the logs of the SWE-bench harness.
pub(crate) struct SweBenchLoader;

impl FormatLoader for SweBenchLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        signature.has_key("resolved_ids") && signature.has_key("unresolved_ids")
            || is_instance_report(signature)
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        if is_instance_report(&input.signature) {
            append_instance_reports(context, input)?;
        } else {
            append_run_report(context, input)?;
        }
        Ok(context.builder.finish())
    }

    fn list_auxiliary_files(&self, entries: &[PathBuf]) -> Vec<AuxiliaryFile> {
        let run_files = entries.iter().filter(|path| layout::is_run_file(path));
        let mut paths = Vec::from_iter(run_files.cloned());
        if entries.iter().any(|path| path.ends_with(LOGS_DIRECTORY)) {
            paths.extend(
                entries
                    .iter()
                    .filter_map(|path| layout::find_model_directory(path)),
            );
        }
        paths.into_iter().map(AuxiliaryFile::Covered).collect()
    }

    fn list_sibling_files(&self, path: &Path) -> Vec<PathBuf> {
        let Some(directory) = layout::find_model_directory(path) else {
            return Vec::new();
        };
        let mut paths = vec![directory.with_file_name(RUN_FILE)];
        for instance_directory in tree::list_subdirectories(&directory).unwrap_or_default() {
            let names = [INSTANCE_REPORT_FILE, INSTANCE_LOG_FILE, PATCH_FILE];
            paths.extend(names.map(|name| instance_directory.join(name)));
        }
        paths
    }

    fn as_tree_loader(&self) -> Option<&'static dyn TreeLoader> {
        Some(&Self)
    }
}

impl TreeLoader for SweBenchLoader {
    /// Detects the directory of one model, whose subdirectories are named after their instances.
    fn detect_tree(&self, directory: &Path) -> bool {
        let subdirectories = tree::list_subdirectories(directory).unwrap_or_default();
        subdirectories.iter().any(|path| {
            path.join(INSTANCE_LOG_FILE).is_file()
                || tree::has_signature(&path.join(INSTANCE_REPORT_FILE), is_instance_report)
        })
    }

    fn load_tree(
        &self,
        context: &mut LoadContext,
        root: TreeRoot,
        directory: &Path,
    ) -> Result<Run> {
        context.add_warning(NO_RUN_REPORT_WARNING.to_owned());
        record_run_identity(context, root, directory)?;
        for instance_directory in tree::list_subdirectories(directory)? {
            let logs = read_instance_logs(context, root, &instance_directory)?;
            append_logged_instance(context, &get_file_name(&instance_directory), logs)?;
        }
        Ok(context.builder.finish())
    }
}

fn is_instance_report(signature: &FileSignature) -> bool {
    let [instance_id] = &signature.top_level_keys[..] else {
        return false;
    };
    ["patch_exists", "resolved"]
        .iter()
        .all(|key| signature.has_key(&format!("{instance_id}.{key}")))
}

/// Appends the instances of a `report.json` that is given without its directory.
fn append_instance_reports(context: &mut LoadContext, input: &mut InputFile) -> Result<()> {
    context.add_warning(NO_RUN_REPORT_WARNING.to_owned());
    let reports: InstanceReports = input.read_json(|reader| reader.read_value())?;
    for (id, report) in reports {
        let logs = InstanceLogs {
            report: Some(report),
            ..InstanceLogs::default()
        };
        append_logged_instance(context, &id, logs)?;
    }
    Ok(())
}

fn append_logged_instance(context: &mut LoadContext, id: &str, logs: InstanceLogs) -> Result<()> {
    let instance = Instance {
        id,
        status: convert::derive_status(logs.report.as_ref()),
        failure_reason: None,
        logs: Some(logs),
    };
    convert::append_instance(context, instance);
    context.check_limits()
}

/// Appends the instances of a run report, with their logs if those are beside it.
fn append_run_report(context: &mut LoadContext, input: &mut InputFile) -> Result<()> {
    let report: RunReport = input.read_json(|reader| reader.read_value())?;
    LoadErrorCause::check_version(FORMAT, report.schema_version, LATEST_SCHEMA_VERSION)?;
    let statuses = convert::collect_statuses(&report);
    record_totals(context, &report, statuses.len());

    let path = input.path.as_deref();
    let mut logs_by_id = None;
    if let Some(root) = TreeRoot::from_input_path(path)
        && let Some(directory) = path.and_then(layout::find_model_directory)
    {
        logs_by_id = read_evaluated_instances(context, root, &directory, &statuses)?;
    }
    if logs_by_id.is_none()
        && let Some(model) = path.and_then(layout::parse_report_model)
    {
        record_model(context, model);
    }
    for (id, status) in statuses {
        let instance = Instance {
            id,
            status,
            failure_reason: report.failure_reasons.get(id).map(String::as_str),
            logs: logs_by_id
                .as_mut()
                .map(|logs| logs.remove(id).unwrap_or_default()),
        };
        convert::append_instance(context, instance);
        context.check_limits()?;
    }
    Ok(())
}

/// Reads the logs of the instances that the run evaluated. Returns `None` if there are none.
///
/// Any other subdirectory of `directory` remains from an earlier run with the same run id.
fn read_evaluated_instances(
    context: &mut LoadContext,
    root: TreeRoot,
    directory: &Path,
    statuses: &BTreeMap<&str, Status>,
) -> Result<Option<BTreeMap<String, InstanceLogs>>> {
    let mut logs_by_id = BTreeMap::new();
    for instance_directory in tree::list_subdirectories(directory)? {
        let id = get_file_name(&instance_directory);
        if let Some(Status::Resolved | Status::Unresolved | Status::Error) = statuses.get(&*id) {
            logs_by_id.insert(id, read_instance_logs(context, root, &instance_directory)?);
        }
    }
    if logs_by_id.is_empty() {
        return Ok(None);
    }
    record_run_identity(context, root, directory)?;
    Ok(Some(logs_by_id))
}

fn record_totals(context: &mut LoadContext, report: &RunReport, listed_count: usize) {
    let total_count = report.total_instances.unwrap_or(listed_count);
    let info = context.builder.info();
    if listed_count < total_count {
        info.unfinished = Some(format!(
            "the report lists {listed_count} of its {total_count} instances"
        ));
    }
    if total_count > 0 {
        info.headline = Some(Headline {
            name: RESOLVED_CHECK.to_owned(),
            value: report.resolved_ids.len() as f64 / total_count as f64,
        });
    }
}

/// Records the model and the content of `run.json`, if `model_directory` is in the harness's layout.
fn record_run_identity(
    context: &mut LoadContext,
    root: TreeRoot,
    model_directory: &Path,
) -> Result<()> {
    let Some(run_directory) = layout::find_run_directory(model_directory, root.0) else {
        return Ok(());
    };
    record_model(context, &get_file_name(model_directory));
    let run_path = run_directory.join(RUN_FILE);
    if !run_path.is_file() {
        return Ok(());
    }
    let run_file: RunFile = root.read_file(context, &run_path, |_, input| {
        input.read_json(|reader| reader.read_value())
    })?;
    let dataset = find_absolute_file_name(&run_file.dataset).unwrap_or(&run_file.dataset);
    context.record_setting("dataset", &dataset.into());
    context.record_setting("split", &run_file.split);
    // Users repeat a run id, so the time identifies a run.
    let info = context.builder.info();
    info.id.clone_from(&run_file.created_at);
    info.time = run_file.created_at;
    Ok(())
}

/// `file_name` is the name of the model with `__` in place of each slash.
fn record_model(context: &mut LoadContext, file_name: &str) {
    context.record_setting("model", &file_name.replace("__", "/").into());
}
