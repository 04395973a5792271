//! Harbor jobs, which have one directory for each trial.

use std::fs;
use std::path::Path;

use anyhow::Result;
use evalcmp::model::RunSide;
use serde_json::json;

use super::files::{format_indented, read_fixture};
use super::workload::Sample;

const TEMPLATE_DIRECTORY: &str = "harbor/killed-job/current";

pub fn write_job(path: &Path, samples: impl Iterator<Item = Sample>, side: RunSide) -> Result<()> {
    let mut trial = read_fixture(&format!(
        "{TEMPLATE_DIRECTORY}/fix-cron__JPxkHEB/result.json"
    ))?;
    let mut trial_count = 0;
    for sample in samples {
        let trial_name = format!("{}__{}", sample.name, sample.attempt_index);
        let directory = path.join(&trial_name);
        trial["id"] = json!(trial_name);
        trial["trial_name"] = json!(trial_name);
        trial["task_name"] = json!(sample.name);
        trial["task_checksum"] = json!(format!("{:064x}", sample.case_index));
        trial["verifier_result"]["rewards"] = json!({"reward": f64::from(sample.passed)});
        fs::create_dir_all(directory.join("verifier"))?;
        fs::write(directory.join("result.json"), format_indented(&trial))?;
        fs::write(directory.join("verifier/test-stdout.txt"), sample.output)?;
        trial_count += 1;
    }
    let mut job = read_fixture(&format!("{TEMPLATE_DIRECTORY}/result.json"))?;
    job["id"] = json!(format!("{side:?}"));
    job["finished_at"] = job["updated_at"].clone();
    job["n_total_trials"] = json!(trial_count);
    Ok(fs::write(path.join("result.json"), format_indented(&job))?)
}
