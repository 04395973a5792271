//! The fields that are read from the files of the harness.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

/// `<model>.<run_id>.json`.
#[derive(Deserialize)]
pub(super) struct RunReport {
    pub(super) schema_version: Option<u32>,
    pub(super) total_instances: Option<usize>,
    pub(super) resolved_ids: Vec<String>,
    pub(super) unresolved_ids: Vec<String>,
    #[serde(default)]
    pub(super) empty_patch_ids: Vec<String>,
    #[serde(default)]
    pub(super) error_ids: Vec<String>,
    /// The instances that have no prediction.
    #[serde(default)]
    pub(super) incomplete_ids: Vec<String>,
    /// Each of these is also in `unresolved_ids` or `error_ids`.
    #[serde(default)]
    pub(super) infra_failure_ids: Vec<String>,
    #[serde(default)]
    pub(super) failure_reasons: BTreeMap<String, String>,
}

/// `report.json`, which maps the id of its instance to the result.
pub(super) type InstanceReports = BTreeMap<String, InstanceReport>;

#[derive(Deserialize)]
pub(super) struct InstanceReport {
    pub(super) resolved: bool,
    pub(super) patch_exists: Option<bool>,
    #[serde(default)]
    pub(super) infra_failure: bool,
    pub(super) infra_failure_reason: Option<String>,
    /// The results by category, such as `FAIL_TO_PASS`. It is absent if no test ran.
    pub(super) tests_status: Option<BTreeMap<String, TestResults>>,
}

#[derive(Deserialize)]
pub(super) struct TestResults {
    pub(super) success: Vec<String>,
    pub(super) failure: Vec<String>,
}

/// `run.json`.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct RunFile {
    pub(super) dataset: String,
    pub(super) split: Value,
    pub(super) created_at: Option<String>,
}
