//! Builds a run from a results file and its samples files, starting from either kind.

use evalcmp_model::text;
use serde_json::Value;

use super::files::{FileName, RunFileIndex};
use super::results::ResultsFile;
use super::{fingerprint, settings, task};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::io::InputFile;

/// Loads the one task of `samples`.
pub(super) fn load_from_samples(
    context: &mut LoadContext,
    samples: &mut InputFile,
    index: &RunFileIndex,
) -> Result<()> {
    let task_name = FileName::parse(&samples.name)
        .task
        .unwrap_or_default()
        .to_owned();
    let results = match samples
        .path
        .as_deref()
        .and_then(|path| index.find_results_file(path))
    {
        Some(path) => context.read_sibling(&path, read_results_file)?,
        None => {
            context.add_warning(
                "The samples have no results file in their directory, so edits to metrics and filters cannot be detected."
                    .to_owned(),
            );
            ResultsFile::default()
        }
    };
    task::load_task(context, samples, &task_name, &results)
}

/// Loads every task of the results file `input`.
pub(super) fn load_from_results(
    context: &mut LoadContext,
    input: &mut InputFile,
    index: &RunFileIndex,
) -> Result<()> {
    let results = read_results_file(context, input)?;
    let samples_paths = input
        .path
        .as_deref()
        .map_or_default(|path| index.find_samples_files(path));
    if samples_paths.is_empty() {
        return Err(LoadErrorCause::MissingSamplesFile.into());
    }
    for (task_name, path) in &samples_paths {
        context.read_sibling(path, |context, samples| {
            task::load_task(context, samples, task_name, &results)
        })?;
    }
    let missing_tasks: Vec<&str> = results
        .iter_task_names()
        .filter(|name| !samples_paths.contains_key(*name))
        .collect();
    if !missing_tasks.is_empty() {
        let names = text::quote_list(missing_tasks);
        context.builder.info().unfinished = Some(format!("there is no samples file for {names}"));
    }
    Ok(())
}

fn read_results_file(context: &mut LoadContext, input: &mut InputFile) -> Result<ResultsFile> {
    let mut content: Value = input.read_json(|reader| reader.read_value())?;
    context.sanitizer.secrets.search_value(&content["config"]);
    context.sanitizer.secrets.search_value(&content["configs"]);
    if let Some(configs) = content.get_mut("configs") {
        fingerprint::strip_config_addresses(configs);
    }
    settings::record_run_info(context, &content);
    let results = ResultsFile::new(content);
    context.builder.info().headline = results.build_headline();
    Ok(results)
}
