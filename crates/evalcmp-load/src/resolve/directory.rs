//! Loads a directory as one run: shards, or several tasks.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use evalcmp_model::{Axis, Run, RunSize, text};

use super::listing::DetectedRun;
use super::series::Series;
use super::{listing, retries};
use crate::context::LoadedShard;
use crate::error::{LoadError, LoadErrorCause, Result};
use crate::io::get_file_name;
use crate::loaded::Loaded;
use crate::loader::{DirectoryLayout, FormatLoader};
use crate::options::LoadOptions;
use crate::registry::FormatRegistry;

/// The result files of a directory, each loaded on its own.
struct DirectoryContent {
    shards: Vec<LoadedShard>,
    loader: Arc<dyn FormatLoader>,
    /// About the files that were skipped or replaced.
    warnings: Vec<String>,
}

pub(super) fn load_directory(
    directory: &Path,
    registry: &FormatRegistry,
    options: &LoadOptions,
) -> Result<Loaded> {
    let content = read_shards(directory, registry, options)?;
    let mut loaded = merge_shards(content.shards, &*content.loader, directory)
        .map_err(|error| error.with_path(directory))?;
    let provenance = &mut loaded.run.info_mut().provenance;
    provenance.warnings.extend(content.warnings);
    Ok(loaded)
}

/// Loads one run for each set of axis values, or for each file if the format has no shards.
pub(super) fn load_directory_by_system(
    directory: &Path,
    registry: &FormatRegistry,
    options: &LoadOptions,
) -> Result<Vec<Loaded>> {
    let content = read_shards(directory, registry, options)?;
    let mut runs = Vec::new();
    let mut shards_by_axes: BTreeMap<BTreeSet<Axis>, Vec<LoadedShard>> = BTreeMap::new();
    for shard in content.shards {
        if content.loader.directory_layout() == DirectoryLayout::WholeRuns {
            runs.push(shard.loaded);
            continue;
        }
        let groups = shard.loaded.run.groups().iter();
        let axes = groups.flat_map(|group| group.axes.clone()).collect();
        shards_by_axes.entry(axes).or_default().push(shard);
    }
    for shards in shards_by_axes.into_values() {
        let merged = merge_shards(shards, &*content.loader, directory);
        runs.push(merged.map_err(|error| error.with_path(directory))?);
    }
    if let Some(first) = runs.first_mut() {
        let provenance = &mut first.run.info_mut().provenance;
        provenance.warnings.extend(content.warnings);
    }
    Ok(runs)
}

fn read_shards(
    directory: &Path,
    registry: &FormatRegistry,
    options: &LoadOptions,
) -> Result<DirectoryContent> {
    let mut shards = Vec::new();
    let mut total_size = RunSize::default();
    let mut loader = registry.get_snapshot_loader().clone();
    let mut skipped = listing::visit_result_files(directory, registry, options, |run| {
        let shard = match run {
            DetectedRun::Tree(tree) => {
                loader = tree.loader.clone();
                tree.load_shard(options, total_size)?
            }
            DetectedRun::File(mut file) => {
                loader = file.loader.clone();
                if loader.as_history_loader().is_some() {
                    LoadedShard::new(Series::load_last_line(*file, options)?, loader.format())
                } else {
                    file.load_shard(options, total_size)?
                }
            }
        };
        total_size = total_size + shard.size;
        shards.push(shard);
        Ok(())
    })?;
    let retry_warning = retries::remove_replaced_files(&mut shards, |shard| {
        (shard.to_summary(), get_shard_name(shard))
    });
    validate_formats(&shards)
        .and_then(|()| loader.separate_shards(&mut shards))
        .map_err(|error| error.with_path(directory))?;
    for shard in &shards {
        skipped.remove_loaded_files(&shard.loaded.run.info().provenance.sources);
    }
    let mut warnings = Vec::from_iter(retry_warning);
    warnings.extend(skipped.format_warnings());
    Ok(DirectoryContent {
        shards,
        loader,
        warnings,
    })
}

fn get_shard_name(shard: &LoadedShard) -> String {
    shard.loaded.run.info().provenance.name.clone()
}

fn validate_formats(shards: &[LoadedShard]) -> Result<()> {
    for [first, other] in shards.array_windows() {
        if first.format != other.format {
            return Err(LoadError::from(LoadErrorCause::MixedFormats {
                first_file: get_shard_name(first),
                first_format: first.format,
                other_file: get_shard_name(other),
                other_format: other.format,
            }));
        }
    }
    Ok(())
}

fn merge_shards(
    shards: Vec<LoadedShard>,
    loader: &dyn FormatLoader,
    directory: &Path,
) -> Result<Loaded> {
    if shards.len() > 1 && loader.directory_layout() == DirectoryLayout::WholeRuns {
        return Err(LoadError::from(LoadErrorCause::SeveralWholeRuns {
            directory: directory.to_owned(),
            format: loader.format(),
        }));
    }
    let holds_credential = shards.iter().any(|shard| shard.loaded.holds_credential);
    let redaction = shards.iter().map(|shard| &shard.loaded.redaction).collect();
    let mut runs = Vec::new();
    let mut originals = Vec::new();
    for shard in shards {
        runs.push(shard.loaded.run);
        originals.extend(shard.loaded.originals);
    }
    let mut run = merge_runs(runs, loader.directory_layout(), directory)?;
    run.info_mut().provenance.name = get_file_name(directory);
    Ok(Loaded {
        run,
        originals,
        is_directory: true,
        depends_on_file_names: true,
        holds_credential,
        redaction,
    })
}

fn merge_runs(mut runs: Vec<Run>, layout: DirectoryLayout, directory: &Path) -> Result<Run> {
    if runs.len() == 1 {
        return Ok(runs.remove(0));
    }
    let merged = Run::merge_shards(runs)
        .map_err(|error| LoadErrorCause::IncompatibleShards(Box::new(error)))?;
    let mut run = merged.run;
    if merged.repeated_case_names.is_empty() {
        return Ok(run);
    }
    if layout != DirectoryLayout::ShardsOrRepeats {
        return Err(LoadError::from(LoadErrorCause::RepeatedCases {
            directory: directory.to_owned(),
            case_names: Vec::from_iter(merged.repeated_case_names),
        }));
    }
    run.info_mut().provenance.warnings.push(format!(
        "These cases are in several files and count as repeated attempts, so check that no file is stale: {}.",
        text::quote_list(&merged.repeated_case_names)
    ));
    Ok(run)
}
