//! The fields that are read from the `result.json` of a job and of a trial.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::Value;

use crate::syntax::json::deserialize_lenient_number;

#[derive(Deserialize)]
pub(super) struct JobResult {
    pub(super) schema_version: Option<u32>,
    pub(super) id: Option<String>,
    /// Local time with no zone.
    pub(super) started_at: Option<String>,
    pub(super) finished_at: Option<String>,
    pub(super) n_total_trials: usize,
    #[serde(default)]
    pub(super) stats: JobStats,
    /// Harbor omits these from the file that it writes. A program that saves a `JobResult` has them.
    #[serde(default)]
    pub(super) trial_results: Vec<TrialResult>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct JobStats {
    pub(super) n_retries: usize,
    pub(super) evals: BTreeMap<String, EvalStats>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct EvalStats {
    pub(super) metrics: Value,
}

#[derive(Deserialize)]
pub(super) struct TrialResult {
    pub(super) schema_version: Option<u32>,
    pub(super) id: Option<String>,
    pub(super) task_name: String,
    /// The dataset.
    pub(super) source: Option<String>,
    pub(super) task_checksum: Option<String>,
    #[serde(default)]
    pub(super) config: Value,
    #[serde(default)]
    pub(super) agent_info: AgentInfo,
    pub(super) agent_result: Option<AgentUsage>,
    pub(super) verifier_result: Option<VerifierResult>,
    pub(super) exception_info: Option<ExceptionInfo>,
    pub(super) started_at: Option<String>,
    pub(super) agent_execution: Option<Timing>,
    pub(super) step_results: Option<Vec<StepResult>>,
    pub(super) reward_valid: Option<bool>,
}

impl TrialResult {
    pub(super) fn iter_steps(&self) -> impl DoubleEndedIterator<Item = &StepResult> {
        self.step_results.iter().flatten()
    }

    /// Iterates over the exception of the trial, and then those of its steps.
    pub(super) fn iter_exceptions(&self) -> impl Iterator<Item = &ExceptionInfo> {
        let step_exceptions = self.iter_steps().flat_map(|step| &step.exception_info);
        self.exception_info.iter().chain(step_exceptions)
    }
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct AgentInfo {
    pub(super) name: String,
    pub(super) version: Value,
    pub(super) model_info: Option<ModelInfo>,
}

#[derive(Deserialize)]
pub(super) struct ModelInfo {
    pub(super) name: String,
    pub(super) provider: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct AgentUsage {
    /// Includes the cached tokens.
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) n_input_tokens: Option<f64>,
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) n_output_tokens: Option<f64>,
    #[serde(deserialize_with = "deserialize_lenient_number")]
    pub(super) cost_usd: Option<f64>,
}

#[derive(Deserialize)]
pub(super) struct VerifierResult {
    pub(super) rewards: Option<BTreeMap<String, Value>>,
}

#[derive(Deserialize)]
pub(super) struct ExceptionInfo {
    pub(super) exception_type: String,
    #[serde(default)]
    pub(super) exception_message: String,
    pub(super) policy: Option<ErrorPolicy>,
}

#[derive(Deserialize)]
pub(super) struct ErrorPolicy {
    pub(super) has_valid_reward: bool,
}

#[derive(Deserialize)]
pub(super) struct Timing {
    pub(super) started_at: Option<String>,
    pub(super) finished_at: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct StepResult {
    #[serde(default)]
    pub(super) step_name: String,
    pub(super) agent_result: Option<AgentUsage>,
    pub(super) exception_info: Option<ExceptionInfo>,
    pub(super) agent_execution: Option<Timing>,
}
