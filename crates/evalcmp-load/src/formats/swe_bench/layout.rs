//! Where the harness writes its files: `<model>.<run_id>.json` and
//! `logs/run_evaluation/<run_id>/<model>/<instance_id>/`.

use std::path::{Path, PathBuf};

use crate::io::get_file_name;

pub(super) const LOGS_DIRECTORY: &str = "logs";
const EVALUATION_DIRECTORY: &str = "run_evaluation";
/// A file in the directory of a run id.
pub(super) const RUN_FILE: &str = "run.json";

pub(super) const INSTANCE_REPORT_FILE: &str = "report.json";
pub(super) const INSTANCE_LOG_FILE: &str = "run_instance.log";
pub(super) const PATCH_FILE: &str = "patch.diff";

/// Returns the directory of the instance logs that belong to the run report at `report_path`.
pub(super) fn find_model_directory(report_path: &Path) -> Option<PathBuf> {
    let stem = get_report_stem(report_path)?;
    let logs_directory = report_path.with_file_name(LOGS_DIRECTORY);
    // Both the model and the run id can contain dots.
    for (offset, _) in stem.rmatch_indices('.') {
        let model = &stem[..offset];
        let run_id = &stem[offset + 1..];
        if model.starts_with('.') || run_id.starts_with('.') || run_id.is_empty() {
            continue;
        }
        let directory = logs_directory
            .join(EVALUATION_DIRECTORY)
            .join(run_id)
            .join(model);
        if !model.is_empty() && directory.is_dir() {
            return Some(directory);
        }
    }
    None
}

/// Returns the model in the name of a run report, assuming that the run id has no dot.
pub(super) fn parse_report_model(report_path: &Path) -> Option<&str> {
    let (model, _) = get_report_stem(report_path)?.rsplit_once('.')?;
    Some(model)
}

/// Returns the directory of the run id, if `model_directory` is below one within `root`.
pub(super) fn find_run_directory<'a>(model_directory: &'a Path, root: &Path) -> Option<&'a Path> {
    let relative_path = model_directory.strip_prefix(root).ok()?;
    let relative_parent = relative_path.parent()?;
    let run_directory = model_directory.parent()?;
    let is_below_evaluation_directory = relative_parent
        .parent()
        .is_some_and(|path| get_file_name(path) == EVALUATION_DIRECTORY);
    (is_below_evaluation_directory || run_directory.join(RUN_FILE).is_file())
        .then_some(run_directory)
}

/// Whether `path` is the `run.json` of a run id.
pub(super) fn is_run_file(path: &Path) -> bool {
    let evaluation_directory = path.ancestors().nth(2);
    path.ends_with(RUN_FILE)
        && evaluation_directory.is_some_and(|directory| directory.ends_with(EVALUATION_DIRECTORY))
}

fn get_report_stem(report_path: &Path) -> Option<&str> {
    let name = report_path.file_name()?.to_str()?;
    name.trim_suffix(".gz").strip_suffix(".json")
}
