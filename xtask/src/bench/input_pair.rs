//! A baseline and a current run, with the number of planted changes of each kind.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use evalcmp::model::Paired;
use serde_json::Value;
use walkdir::WalkDir;

use super::job::Job;

/// The file beside a pair that holds `{"counts": {"regressed": 20}}`, and optionally the counts of other kinds.
pub const TRUTH_FILE_NAME: &str = "truth.json";

pub struct InputPair {
    pub name: String,
    pub directory: PathBuf,
    /// The name of each run in `directory`, where it is a file or a directory.
    pub run_names: Paired<String>,
    counts: BTreeMap<String, usize>,
}

impl InputPair {
    /// Lists each `baseline.EXTENSION` and `current.EXTENSION` in `directory`, if it has a truth file.
    pub fn list_pairs(directory: &Path) -> Result<Vec<Self>> {
        let truth_path = directory.join(TRUTH_FILE_NAME);
        if !truth_path.exists() {
            return Ok(Vec::new());
        }
        let mut truth: Value = serde_json::from_slice(&fs::read(&truth_path)?)?;
        let counts: BTreeMap<String, usize> = serde_json::from_value(truth["counts"].take())
            .ok()
            .filter(|counts: &BTreeMap<_, _>| counts.contains_key("regressed"))
            .with_context(|| format!("{} has no `counts.regressed`", truth_path.display()))?;
        let directory_name = directory.file_name().unwrap_or_default().display();
        let mut pairs = Vec::new();
        for entry in WalkDir::new(directory)
            .min_depth(1)
            .max_depth(1)
            .sort_by_file_name()
        {
            let file_name = entry?.file_name().to_string_lossy().into_owned();
            if let Some(suffix) = file_name.strip_prefix("baseline") {
                pairs.push(Self {
                    name: format!("{directory_name} ({suffix})"),
                    directory: directory.to_owned(),
                    run_names: Paired::new(file_name.clone(), format!("current{suffix}")),
                    counts: counts.clone(),
                });
            }
        }
        Ok(pairs)
    }

    pub fn get_paths(&self) -> Paired<PathBuf> {
        self.run_names
            .as_ref()
            .map(|name| self.directory.join(name))
    }

    pub fn get_regressed_count(&self) -> usize {
        self.counts["regressed"]
    }

    /// Formats the arguments `BASELINE CURRENT`.
    pub fn format_runs(&self) -> String {
        format!("{} {}", self.run_names.baseline, self.run_names.current)
    }

    /// Builds `diff --json FLAGS`, which must print every planted count.
    pub fn build_json_job(&self, flags: &str) -> Job {
        let mut job = Job::new(&format!("diff {} --json {flags}", self.format_runs()));
        for (kind, count) in &self.counts {
            job = job.with_count(kind, *count);
        }
        job
    }

    /// Builds `diff --output DIRECTORY`.
    pub fn build_report_job(&self, directory: &'static str) -> Job {
        Job::new(&format!("diff {} --output {directory}", self.format_runs()))
            .with_output(directory)
            .with_text(format!("{} regressed", self.get_regressed_count()))
    }

    /// Returns the size of the current run on disk.
    pub fn measure_megabytes(&self) -> Result<f64> {
        let mut byte_count = 0;
        for entry in WalkDir::new(self.get_paths().current) {
            let metadata = entry?.metadata()?;
            if metadata.is_file() {
                byte_count += metadata.len();
            }
        }
        Ok(byte_count as f64 / 1e6)
    }
}
