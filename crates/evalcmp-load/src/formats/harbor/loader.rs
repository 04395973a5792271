//! Finds and reads the files of a Harbor job.

use std::path::{Path, PathBuf};

use evalcmp_model::{Run, text};
use serde_json::Value;

use super::convert;
use super::decode::{self, DecodedTrial, TrialFiles};
use super::schema::{JobResult, TrialResult};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::format::Format;
use crate::io::{FileSignature, InputFile, get_file_name};
use crate::loader::{FormatLoader, TreeLoader};
use crate::tree::{self, TreeRoot};

const FORMAT: Format = Format::new("harbor");
const LATEST_SCHEMA_VERSION: u32 = 1;

const RESULT_FILE: &str = "result.json";
const LOCK_FILE: &str = "lock.json";
const TRIAL_LOG_FILE: &str = "trial.log";
const VERIFIER_OUTPUT_FILE: &str = "verifier/test-stdout.txt";
/// Evidence is taken from this much of the end of the verifier's output.
const VERIFIER_OUTPUT_BYTES: usize = 16 << 10;

/// Reads Harbor jobs and trials.
pub(crate) struct HarborLoader;

impl FormatLoader for HarborLoader {
    fn format(&self) -> Format {
        FORMAT
    }

    fn detect_format(&self, signature: &FileSignature) -> bool {
        is_job_result(signature) || is_trial_result(signature)
    }

    fn load_run(&self, context: &mut LoadContext, input: &mut InputFile) -> Result<Run> {
        let path = input.path.clone();
        // Under another name, the file was copied away from the directories that it belongs to.
        let path = path.as_deref().filter(|path| path.ends_with(RESULT_FILE));
        let root = TreeRoot::from_input_path(path);
        if is_trial_result(&input.signature) {
            let trial = read_trial_result(input)?;
            let mut files = TrialFiles::default();
            if let Some(root) = root {
                files = read_trial_files(context, root, root.0, &trial)?;
            }
            let trial = decode::decode_trial(trial, &files, &mut context.sanitizer);
            return convert::build_run(context, None, vec![trial]);
        }
        let job = read_job_result(input)?;
        let mut trials = Vec::new();
        if let Some(root) = root {
            trials = read_trials(context, root, &list_finished_trials(root.0)?)?;
        }
        build_job_run(context, job, trials)
    }

    fn list_sibling_files(&self, path: &Path) -> Vec<PathBuf> {
        let Some(directory) = path.parent().filter(|_| path.ends_with(RESULT_FILE)) else {
            return Vec::new();
        };
        let mut paths = Vec::new();
        for trial_directory in list_finished_trials(directory).unwrap_or_default() {
            let names = [RESULT_FILE, LOCK_FILE, VERIFIER_OUTPUT_FILE];
            paths.extend(names.map(|name| trial_directory.join(name)));
        }
        paths
    }

    fn as_tree_loader(&self) -> Option<&'static dyn TreeLoader> {
        Some(&Self)
    }
}

impl TreeLoader for HarborLoader {
    /// Detects a job, a trial, or a directory that holds only trials, as `harbor trial start` writes it.
    fn detect_tree(&self, directory: &Path) -> bool {
        let result_path = directory.join(RESULT_FILE);
        if result_path.exists() {
            return tree::has_signature(&result_path, |signature| Self.detect_format(signature));
        }
        let subdirectories = tree::list_subdirectories(directory).unwrap_or_default();
        let has_result = |path: &PathBuf| is_finished_trial(path);
        let is_trial = |path: &PathBuf| path.join(TRIAL_LOG_FILE).exists() || has_result(path);
        subdirectories.iter().all(is_trial) && subdirectories.iter().any(has_result)
    }

    fn load_tree(
        &self,
        context: &mut LoadContext,
        root: TreeRoot,
        directory: &Path,
    ) -> Result<Run> {
        let result_path = directory.join(RESULT_FILE);
        if !result_path.exists() {
            return load_trials_without_job(context, root, directory);
        }
        if is_finished_trial(directory) {
            let trials = read_trials(context, root, &[directory.to_owned()])?;
            return convert::build_run(context, None, trials);
        }
        let job = root.read_file(context, &result_path, |_, input| read_job_result(input))?;
        let trials = read_trials(context, root, &list_finished_trials(directory)?)?;
        build_job_run(context, job, trials)
    }
}

fn is_job_result(signature: &FileSignature) -> bool {
    signature.has_key("n_total_trials") && signature.has_key("stats.evals")
}

fn is_trial_result(signature: &FileSignature) -> bool {
    ["task_name", "trial_name", "agent_info.name"]
        .iter()
        .all(|key| signature.has_key(key))
}

fn is_finished_trial(directory: &Path) -> bool {
    tree::has_signature(&directory.join(RESULT_FILE), is_trial_result)
}

/// Lists the subdirectories of `directory` that have a result. A running trial has none.
fn list_finished_trials(directory: &Path) -> Result<Vec<PathBuf>> {
    let mut directories = tree::list_subdirectories(directory)?;
    directories.retain(|path| path.join(RESULT_FILE).is_file());
    Ok(directories)
}

fn build_job_run(
    context: &mut LoadContext,
    mut job: JobResult,
    mut trials: Vec<DecodedTrial>,
) -> Result<Run> {
    if trials.is_empty() {
        for trial in std::mem::take(&mut job.trial_results) {
            let files = TrialFiles::default();
            trials.push(decode::decode_trial(trial, &files, &mut context.sanitizer));
        }
    }
    if trials.is_empty() {
        return Err(LoadErrorCause::MissingTrialResults.into());
    }
    convert::build_run(context, Some(&job), trials)
}

fn load_trials_without_job(
    context: &mut LoadContext,
    root: TreeRoot,
    directory: &Path,
) -> Result<Run> {
    let (finished, running): (Vec<_>, Vec<_>) = tree::list_subdirectories(directory)?
        .into_iter()
        .partition(|path| path.join(RESULT_FILE).is_file());
    let trials = read_trials(context, root, &finished)?;
    if !running.is_empty() {
        let names = text::quote_list(running.iter().map(|path| get_file_name(path)));
        context.builder.info().unfinished = Some(format!("there is no result for {names}"));
    }
    for path in &running {
        root.record_unread_directory(context, path);
    }
    convert::build_run(context, None, trials)
}

fn read_trials(
    context: &mut LoadContext,
    root: TreeRoot,
    directories: &[PathBuf],
) -> Result<Vec<DecodedTrial>> {
    let mut trials = Vec::with_capacity(directories.len());
    for directory in directories {
        let result_path = directory.join(RESULT_FILE);
        let trial = root.read_file(context, &result_path, |_, input| read_trial_result(input))?;
        let files = read_trial_files(context, root, directory, &trial)?;
        trials.push(decode::decode_trial(trial, &files, &mut context.sanitizer));
        context.check_pending_attempts(trials.len())?;
    }
    Ok(trials)
}

/// Reads only the files that `trial` needs, because a report copies each file that is read.
fn read_trial_files(
    context: &mut LoadContext,
    root: TreeRoot,
    directory: &Path,
    trial: &TrialResult,
) -> Result<TrialFiles> {
    let mut files = TrialFiles::default();
    let needs_evidence = decode::get_valid_rewards(trial)
        .is_some_and(|rewards| rewards.values().any(|reward| reward.as_f64() != Some(1.0)));
    if needs_evidence {
        let path = resolve_verifier_directory(directory, trial).join(VERIFIER_OUTPUT_FILE);
        files.verifier_output = root.read_log(context, &path, VERIFIER_OUTPUT_BYTES)?;
    }
    let lock_path = directory.join(LOCK_FILE);
    if trial.task_checksum.is_none() && lock_path.is_file() {
        let lock: Value = root.read_file(context, &lock_path, |_, input| {
            input.read_json(|reader| reader.read_value())
        })?;
        context.sanitizer.secrets.search_value(&lock);
        files.lock_digest = lock["task"]["digest"].as_str().map(str::to_owned);
    }
    Ok(files)
}

/// Returns the directory that holds `verifier/`: that of the last step, if `trial` has steps.
fn resolve_verifier_directory(directory: &Path, trial: &TrialResult) -> PathBuf {
    let last_step = trial.iter_steps().next_back();
    match last_step.and_then(|step| Path::new(&step.step_name).file_name()) {
        Some(step_name) => directory.join("steps").join(step_name),
        None => directory.to_owned(),
    }
}

fn read_job_result(input: &mut InputFile) -> Result<JobResult> {
    let job: JobResult = input.read_json(|reader| reader.read_value())?;
    LoadErrorCause::check_version(FORMAT, job.schema_version, LATEST_SCHEMA_VERSION)?;
    Ok(job)
}

fn read_trial_result(input: &mut InputFile) -> Result<TrialResult> {
    let trial: TrialResult = input.read_json(|reader| reader.read_value())?;
    LoadErrorCause::check_version(FORMAT, trial.schema_version, LATEST_SCHEMA_VERSION)?;
    Ok(trial)
}
