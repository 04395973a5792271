//! Writes a comparison and its inputs to a report directory.

use std::path::Path;

use evalcmp_load::snapshot::{self, Detail};
use evalcmp_load::{Loaded, Original};
use evalcmp_model::Paired;

use super::layout::{
    CASES_JSON, RERUN_STEMS, SNAPSHOT_EXTENSION, SPLIT_JSON, get_extension, get_run_stem,
};
use super::manifest::serialize_with_checksum;
use super::manifest_v1::{ReportManifest, StoredRun};
use super::rendering::{WriteContent, render_reports};
use super::replacement::replace_report;
use super::staging::{InputCopy, StagingDirectory};
use crate::comparison::ComparisonInputs;
use crate::error::FileError;
use crate::fs::SmallFile;
use crate::parallel::try_join;
use crate::{Comparison, ReportError, Result};

impl Comparison {
    /// Writes `diff.json`, `summary.md`, `index.html` and the inputs to `directory`.
    ///
    /// `directory` may be missing or empty, or hold an earlier report, whose files are replaced.
    /// A failure leaves the earlier report. Concurrent writers take turns.
    /// A run is stored as a snapshot instead of a copy if any of its bytes holds a credential.
    pub fn write_report(&self, directory: impl AsRef<Path>) -> Result<()> {
        let uncopyable_runs = self.inputs.find_uncopyable_runs()?;
        if uncopyable_runs.is_empty() {
            return replace_report(directory.as_ref(), |staging| self.stage_report(staging));
        }
        // The reports must say which runs are not copied, so they are computed again.
        let mut inputs = self.inputs.clone();
        inputs.mark_uncopyable_runs(uncopyable_runs);
        inputs.into_comparison()?.write_report(directory)
    }

    /// Writes every file but the manifest, and returns the manifest's text.
    fn stage_report(&self, staging: &StagingDirectory) -> Result<String> {
        let inputs = &self.inputs;
        let write_report =
            |name, write_content: WriteContent| staging.write_content(name, write_content);
        let stage_run = |run_index, loaded| stage_run(staging, inputs, run_index, loaded);
        let ((), (baseline, current)) = try_join(
            || render_reports(self.diff(), &inputs.options.command_line, write_report),
            || {
                try_join(
                    || stage_run(0, &inputs.runs.baseline),
                    || stage_run(1, &inputs.runs.current),
                )
            },
        )?;
        let mut stored_runs = vec![baseline, current];
        for loaded in &inputs.pooled_runs {
            stored_runs.push(stage_run(stored_runs.len(), loaded)?);
        }
        let mut stored_reruns = Vec::new();
        for (loaded, stem) in inputs.reruns.iter().flat_map(Paired::iter).zip(RERUN_STEMS) {
            let path = stage_snapshot(staging, loaded, stem)?;
            let provenance = (&loaded.run.info().provenance).into();
            stored_reruns.push(StoredRun { path, provenance });
        }
        if let Some(split) = &inputs.split {
            stage_gate_file(staging, SPLIT_JSON, &split.file)?;
        }
        if let Some(cases) = &inputs.manifest {
            stage_gate_file(staging, CASES_JSON, &cases.file)?;
        }
        let mut manifest = ReportManifest::new(inputs, stored_runs, staging.list_file_digests());
        manifest.reruns = stored_reruns.try_into().ok();
        Ok(serialize_with_checksum(&manifest))
    }
}

/// Stores a run as a copy of its files if possible, and otherwise as a snapshot.
fn stage_run(
    staging: &StagingDirectory,
    inputs: &ComparisonInputs,
    run_index: usize,
    loaded: &Loaded,
) -> Result<StoredRun> {
    let stem = get_run_stem(run_index);
    let mut copy_path = None;
    if inputs.copies_originals() {
        copy_path = stage_copy(staging, loaded, &stem)?;
    }
    let path = match copy_path {
        Some(path) => path,
        None => stage_snapshot(staging, loaded, &stem)?,
    };
    let provenance = (&loaded.run.info().provenance).into();
    Ok(StoredRun { path, provenance })
}

/// Copies the files of a run and returns the path to load, or `None` if they are not available for copying.
fn stage_copy(staging: &StagingDirectory, loaded: &Loaded, stem: &str) -> Result<Option<String>> {
    if let [Original::Line(line)] = &loaded.originals[..] {
        let name = format!("{stem}.jsonl");
        staging.write_file(&name, line)?;
        return Ok(Some(name));
    }
    let sources = &loaded.run.info().provenance.sources;
    let mut inputs = Vec::new();
    for (source, original) in sources.iter().zip(&loaded.originals) {
        let Original::File(path) = original else {
            return Ok(None);
        };
        let name = if loaded.depends_on_file_names {
            format!("{stem}/{}", source.name)
        } else {
            format!("{stem}{}", get_extension(&source.name))
        };
        inputs.push(InputCopy {
            name,
            path,
            expected_digest: source.sha256,
        });
    }
    staging.copy_files(&inputs)?;
    if loaded.is_directory {
        return Ok(Some(stem.to_owned()));
    }
    Ok(inputs.into_iter().next().map(|input| input.name))
}

/// Writes a run as a snapshot with its redacted text, and returns the file's name.
fn stage_snapshot(staging: &StagingDirectory, loaded: &Loaded, stem: &str) -> Result<String> {
    let name = format!("{stem}{SNAPSHOT_EXTENSION}");
    let mut bytes = Vec::new();
    snapshot::write(&loaded.run, Detail::Everything, &mut bytes)
        .map_err(FileError::wrap_write(Path::new(&name)))?;
    staging.write_file(&name, &bytes)?;
    Ok(name)
}

/// Copies a split or a case manifest, which verification needs unchanged.
fn stage_gate_file(staging: &StagingDirectory, name: &str, file: &SmallFile) -> Result<()> {
    let source_name = &file.source.name;
    if evalcmp_load::search_bytes(&file.bytes)
        .map_err(FileError::wrap_read(source_name.as_ref()))?
    {
        let name = source_name.clone();
        return Err(ReportError::CredentialInGateFile { name }.into());
    }
    staging.write_file(name, &file.bytes)
}
