//! Checks that a report directory is unedited, and that its reports follow from its inputs.

use std::io;
use std::path::Path;

use evalcmp_diff::gates::LeakScan;
use evalcmp_load::{Loaded, Original, REPORT_MANIFEST};
use evalcmp_model::{Paired, Provenance, Sha256};
use walkdir::WalkDir;

use super::hashing_writer::write_with_digest;
use super::layout::{
    CASES_JSON, DIFF_JSON, INDEX_HTML, SNAPSHOT_EXTENSION, SPLIT_JSON, SUMMARY_MARKDOWN,
    resolve_listed_path,
};
use super::manifest::ManifestFile;
use super::manifest_v1::{EVALCMP_VERSION, ReportManifest, StoredRun};
use super::rendering::render_reports;
use super::stored_findings::StoredFindings;
use crate::comparison::{Comparison, ComparisonInputs};
use crate::error::{FileError, ReportError};
use crate::gate_file::{GateFile, GateFileSchema};
use crate::parallel::{try_for_each, try_join};
use crate::render::json::Verification;
use crate::{Diff, Error, Options, Result, TextRetention};

/// Releases whose loaders or gates give other findings than this version for some inputs.
const VERSIONS_WITH_OTHER_RULES: [&str; 1] = ["0.1.0"];
/// Most of the bytes in a report are in the files of its two runs.
const HASH_THREAD_COUNT: usize = 2;

/// A report directory that is consistent. Its gate may still have failed.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Verified {
    /// The comparison of the stored inputs, by this version. It is `None` only with a `refusal`.
    pub diff: Option<Diff>,
    /// The error message, if this version refuses to compare inputs that `other_version` accepted.
    pub refusal: Option<String>,
    /// The files whose digests were checked.
    pub files: Vec<String>,
    /// The version that wrote the report, if it is not this one. The wording was then not compared.
    pub other_version: Option<String>,
    /// The verdict that the stored reports state.
    pub stored_gate_passed: bool,
    /// Whether `diff` differs from the stored findings, because `other_version` had other rules.
    pub findings_differ: bool,
}

impl Verified {
    /// Whether the gate passed both in the stored report and in this version's comparison.
    pub fn is_passed(&self) -> bool {
        self.stored_gate_passed && self.diff.as_ref().is_some_and(Diff::passed)
    }

    /// Returns the input of [`write_verification`](crate::render::json::write_verification).
    pub fn to_verification(&self) -> Verification<'_> {
        Verification {
            diff: self.diff.as_ref(),
            refusal: self.refusal.as_deref(),
            gate_passed: self.is_passed(),
            stored_gate_passed: self.stored_gate_passed,
            findings_differ: self.findings_differ,
            files: &self.files,
            other_version: self.other_version.as_deref(),
        }
    }
}

/// Checks every file's digest, then compares again from `directory` alone and checks the three reports.
///
/// This detects edits, not forgery: anyone can write a consistent report from inputs of their choice.
pub fn verify(directory: impl AsRef<Path>) -> Result<Verified> {
    let directory = directory.as_ref();
    let manifest = ManifestFile::read(directory)?.parse_checked()?;
    check_file_digests(directory, &manifest)?;
    let comparison = load_inputs(directory, &manifest).and_then(ComparisonInputs::into_comparison);
    let recomputed = comparison.map(Comparison::into_diff);
    if manifest.evalcmp_version != EVALCMP_VERSION {
        return verify_other_version(directory, manifest, recomputed);
    }
    let diff = recomputed?;
    check_report_digests(directory, &manifest, &diff)?;
    Ok(Verified {
        stored_gate_passed: diff.passed(),
        diff: Some(diff),
        refusal: None,
        files: manifest.files.into_keys().collect(),
        other_version: None,
        findings_differ: false,
    })
}

/// Compares the findings instead of the wording. They may differ only for `VERSIONS_WITH_OTHER_RULES`.
fn verify_other_version(
    directory: &Path,
    manifest: ReportManifest,
    recomputed: Result<Diff>,
) -> Result<Verified> {
    let had_other_rules = VERSIONS_WITH_OTHER_RULES.contains(&manifest.evalcmp_version.as_str());
    let stored_findings = StoredFindings::read(directory)?;
    let mut verified = Verified {
        diff: None,
        refusal: None,
        files: manifest.files.into_keys().collect(),
        other_version: Some(manifest.evalcmp_version),
        stored_gate_passed: stored_findings.gate_passed,
        findings_differ: true,
    };
    match recomputed {
        Ok(diff) => {
            verified.findings_differ = !stored_findings.matches_diff(&diff);
            verified.diff = Some(diff);
        }
        Err(error @ (Error::Load(_) | Error::Compare(_))) if had_other_rules => {
            verified.refusal = Some(error.to_string());
        }
        Err(error) => return Err(error),
    }
    if verified.findings_differ && !had_other_rules {
        let path = directory.join(DIFF_JSON);
        return Err(ReportError::FindingsMismatch { path }.into());
    }
    Ok(verified)
}

fn check_file_digests(directory: &Path, manifest: &ReportManifest) -> Result<()> {
    for name in [DIFF_JSON, SUMMARY_MARKDOWN, INDEX_HTML] {
        check_is_listed(directory, name, manifest)?;
    }
    let files = Vec::from_iter(&manifest.files);
    try_for_each(&files, HASH_THREAD_COUNT, &|(name, expected)| {
        Ok(check_file_digest(directory, name, expected)?)
    })
}

fn check_file_digest(directory: &Path, name: &str, expected: &Sha256) -> Result<(), ReportError> {
    let path = resolve_listed_path(directory, name)?;
    match evalcmp_load::compute_file_digest(&path) {
        Ok(actual) if actual == *expected => Ok(()),
        Ok(actual) => Err(ReportError::DigestMismatch { path, actual }),
        Err(source) => Err(ReportError::MissingFile { path, source }),
    }
}

/// Checks that each stored report has the digest of the one rendered from `diff`.
fn check_report_digests(directory: &Path, manifest: &ReportManifest, diff: &Diff) -> Result<()> {
    render_reports(
        diff,
        &manifest.to_options().command_line,
        |name, write_content| {
            let expected = write_with_digest(io::sink(), write_content)
                .map_err(FileError::wrap_write(Path::new(name)))?;
            let actual = manifest.files[name];
            if actual != expected {
                return Err(ReportError::ReportMismatch {
                    path: directory.join(name),
                    actual,
                    expected,
                }
                .into());
            }
            Ok(())
        },
    )
}

fn load_inputs(directory: &Path, manifest: &ReportManifest) -> Result<ComparisonInputs> {
    let options = manifest.to_options();
    let [stored_baseline, stored_current, stored_pool @ ..] = &manifest.runs[..] else {
        return Err(ReportError::MissingRuns {
            path: directory.join(REPORT_MANIFEST),
            run_count: manifest.runs.len(),
        }
        .into());
    };
    let load_run = |stored_run, retention| {
        load_stored_run(directory, manifest, stored_run, &options, retention)
    };
    let (baseline, current) = try_join(
        || load_run(stored_baseline, options.text_retention),
        || load_run(stored_current, options.text_retention),
    )?;
    let mut pooled_runs = Vec::new();
    for stored_run in stored_pool {
        pooled_runs.push(load_run(stored_run, TextRetention::Nothing)?);
    }
    let mut reruns = None;
    if let Some([baseline_rerun, current_rerun]) = &manifest.reruns {
        reruns = Some(Paired::new(
            load_run(baseline_rerun, TextRetention::Nothing)?,
            load_run(current_rerun, TextRetention::Nothing)?,
        ));
    }
    let mut inputs = ComparisonInputs {
        options,
        runs: Paired::new(baseline, current),
        pooled_runs,
        reruns,
        split: None,
        manifest: None,
        leaks: manifest.leaks.as_ref().map(LeakScan::from),
        are_originals_searched: false,
    };
    if let Some(source) = &manifest.split {
        let mut split = read_gate_file(directory, SPLIT_JSON, manifest)?;
        GateFileSchema::set_source(&mut split.content, source.into());
        inputs.split = Some(split);
    }
    if let Some(source) = &manifest.cases {
        let mut cases = read_gate_file(directory, CASES_JSON, manifest)?;
        GateFileSchema::set_source(&mut cases.content, source.into());
        inputs.manifest = Some(cases);
    }
    Ok(inputs)
}

fn load_stored_run(
    directory: &Path,
    manifest: &ReportManifest,
    stored_run: &StoredRun,
    options: &Options,
    retention: TextRetention,
) -> Result<Loaded> {
    check_run_files_are_listed(directory, &stored_run.path, manifest)?;
    let path = resolve_listed_path(directory, &stored_run.path)?;
    let mut loaded = options.load_graded(&(&path).into(), retention)?;
    let provenance = Provenance::from(&stored_run.provenance);
    // A snapshot and a line of a history do not have the digest of the file that they came from.
    let is_copy = !stored_run.path.ends_with(SNAPSHOT_EXTENSION)
        && !matches!(loaded.originals[..], [Original::Line(_)]);
    if is_copy {
        check_copy_digests(&path, &loaded.run.info().provenance, &provenance)?;
    }
    loaded.run.info_mut().provenance = provenance;
    Ok(loaded)
}

/// Checks that each file of the `copy` at `path` has the digest of a file of the `original`.
fn check_copy_digests(
    path: &Path,
    copy: &Provenance,
    original: &Provenance,
) -> Result<(), ReportError> {
    let original_digests: foldhash::HashSet<Sha256> = original
        .sources
        .iter()
        .map(|source| source.sha256)
        .collect();
    for source in &copy.sources {
        if !original_digests.contains(&source.sha256) {
            return Err(ReportError::DigestMismatch {
                path: path.to_owned(),
                actual: source.sha256,
            });
        }
    }
    Ok(())
}

/// Loading a run can read any file in its subdirectory, so the manifest must list all of them.
fn check_run_files_are_listed(
    directory: &Path,
    run_path: &str,
    manifest: &ReportManifest,
) -> Result<()> {
    let top_level_name = run_path.split('/').next().unwrap_or_default();
    let root = resolve_listed_path(directory, top_level_name)?;
    for entry in WalkDir::new(&root) {
        let entry = entry.map_err(|error| FileError::wrap_read(&root)(error.into()))?;
        if entry.file_type().is_dir() {
            continue;
        }
        let relative_path = entry.path().strip_prefix(directory).unwrap_or(entry.path());
        let components = relative_path.iter().map(|part| part.to_string_lossy());
        check_is_listed(directory, &Vec::from_iter(components).join("/"), manifest)?;
    }
    Ok(())
}

fn check_is_listed(directory: &Path, name: &str, manifest: &ReportManifest) -> Result<()> {
    if !manifest.files.contains_key(name) {
        let path = directory.join(name);
        return Err(ReportError::UnlistedFile { path }.into());
    }
    Ok(())
}

fn read_gate_file<T: GateFileSchema>(
    directory: &Path,
    name: &str,
    manifest: &ReportManifest,
) -> Result<GateFile<T>> {
    check_is_listed(directory, name, manifest)?;
    GateFile::read(&resolve_listed_path(directory, name)?)
}
