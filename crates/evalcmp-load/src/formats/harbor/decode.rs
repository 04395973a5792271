//! Converts one trial into model values, without touching the builder.

use std::collections::BTreeMap;

use evalcmp_model::{Attempt, Digest, Fingerprint, Lapse, Metric, RunInfo, Trial};
use jiff::Timestamp;
use serde_json::Value;

use super::schema::{AgentUsage, ExceptionInfo, Timing, TrialResult};
use super::settings::{self, Settings};
use super::{fingerprint, validity};
use crate::canonical;
use crate::redact::TextSanitizer;

/// The number of lines of the verifier's output that are evidence.
const EVIDENCE_LINE_COUNT: usize = 3;

pub(super) struct DecodedTrial {
    pub(super) id: Option<String>,
    pub(super) started_at: Option<Timestamp>,
    pub(super) dataset: String,
    pub(super) agent: String,
    pub(super) model: String,
    /// Distinguishes two entries of a job's `agents` that have the same name and model.
    pub(super) agent_config_digest: Digest,
    pub(super) settings: Settings,
    pub(super) task_name: String,
    pub(super) task_fingerprint: Fingerprint,
    pub(super) verifier_fingerprint: Fingerprint,
    pub(super) outcome: TrialOutcome,
    pub(super) usage: Trial,
}

pub(super) enum TrialOutcome {
    /// The attempt of each reward, by its key.
    Graded(BTreeMap<String, Attempt>),
    Ungraded(Lapse),
}

/// What the other files of a trial's directory add to its `result.json`.
#[derive(Default)]
pub(super) struct TrialFiles {
    pub(super) verifier_output: Option<String>,
    pub(super) lock_digest: Option<String>,
}

pub(super) fn decode_trial(
    trial: TrialResult,
    files: &TrialFiles,
    sanitizer: &mut TextSanitizer,
) -> DecodedTrial {
    sanitizer.secrets.search_value(&trial.config);
    let model = trial.agent_info.model_info.as_ref();
    DecodedTrial {
        started_at: trial.started_at.as_deref().and_then(RunInfo::parse_time),
        model: model.map_or_default(|model| match &model.provider {
            Some(provider) => format!("{provider}/{}", model.name),
            None => model.name.clone(),
        }),
        agent_config_digest: canonical::digest_config_without(
            &trial.config["agent"],
            &["concurrency_group", "n_concurrent"],
        ),
        settings: settings::collect_settings(&trial, sanitizer),
        task_fingerprint: fingerprint::fingerprint_task(&trial, files.lock_digest.as_deref()),
        verifier_fingerprint: fingerprint::fingerprint_verifier(&trial),
        outcome: decode_outcome(&trial, files, sanitizer),
        usage: sum_usage(&trial),
        id: trial.id,
        dataset: trial.source.unwrap_or_default(),
        agent: trial.agent_info.name,
        task_name: trial.task_name,
    }
}

/// Returns the rewards of `trial`, if it has any and they are valid.
pub(super) fn get_valid_rewards(trial: &TrialResult) -> Option<&BTreeMap<String, Value>> {
    let rewards = trial.verifier_result.as_ref()?.rewards.as_ref()?;
    (!rewards.is_empty() && validity::has_valid_reward(trial)).then_some(rewards)
}

fn decode_outcome(
    trial: &TrialResult,
    files: &TrialFiles,
    sanitizer: &mut TextSanitizer,
) -> TrialOutcome {
    let Some(rewards) = get_valid_rewards(trial) else {
        return TrialOutcome::Ungraded(build_lapse(trial, sanitizer));
    };
    let mut evidence_parts = Vec::from_iter(trial.iter_exceptions().next().map(format_exception));
    if let Some(output) = &files.verifier_output {
        evidence_parts.extend(select_evidence_lines(output).map(str::to_owned));
    }
    let evidence = sanitizer.sanitize_evidence(&evidence_parts.join("\n"));
    let mut attempts = BTreeMap::new();
    for (key, reward) in rewards {
        let attempt = reward
            .as_f64()
            .map_or_else(Attempt::error, Attempt::by_threshold);
        attempts.insert(key.clone(), attempt.with_evidence(evidence.clone()));
    }
    TrialOutcome::Graded(attempts)
}

fn build_lapse(trial: &TrialResult, sanitizer: &mut TextSanitizer) -> Lapse {
    let exception = trial
        .iter_exceptions()
        .find(|exception| validity::invalidates_reward(exception))
        .or_else(|| trial.iter_exceptions().next());
    if let Some(exception) = exception {
        Lapse::error(sanitizer.sanitize_error(&format_exception(exception)))
    } else if trial.config["verifier"]["disable"] == true {
        Lapse::skip(sanitizer.sanitize_error("the verifier is disabled"))
    } else {
        Lapse::error(sanitizer.sanitize_error("the trial has no valid reward"))
    }
}

fn format_exception(exception: &ExceptionInfo) -> String {
    let message = exception.exception_message.trim().lines().next();
    match message {
        Some(message) => format!("{}: {message}", exception.exception_type),
        None => exception.exception_type.clone(),
    }
}

/// Selects the failures of pytest's summary, which most verifiers print, or else the last lines.
fn select_evidence_lines(output: &str) -> impl Iterator<Item = &str> {
    let all_lines = output.lines().map(str::trim);
    let mut lines = Vec::from_iter(all_lines.filter(|line| !line.is_empty()));
    if lines.iter().any(|line| line.starts_with("FAILED ")) {
        lines.retain(|line| line.starts_with("FAILED "));
    }
    let skipped_count = lines.len().saturating_sub(EVIDENCE_LINE_COUNT);
    lines.into_iter().skip(skipped_count)
}

/// A trial with steps records its usage and its time on each step.
fn sum_usage(trial: &TrialResult) -> Trial {
    let mut usages: Vec<&AgentUsage> = trial.agent_result.iter().collect();
    if usages.is_empty() {
        usages.extend(trial.iter_steps().flat_map(|step| &step.agent_result));
    }
    let mut timings: Vec<&Timing> = trial.agent_execution.iter().collect();
    if timings.is_empty() {
        timings.extend(trial.iter_steps().flat_map(|step| &step.agent_execution));
    }
    let token_counts = usages
        .iter()
        .flat_map(|usage| [usage.n_input_tokens, usage.n_output_tokens])
        .flatten();
    let costs = usages.iter().filter_map(|usage| usage.cost_usd);
    let durations = timings.into_iter().filter_map(measure_seconds);
    let add = |total: f64, amount: f64| total + amount;
    let mut usage = Trial::default();
    usage.set_usage(Metric::Tokens, token_counts.reduce(add));
    usage.set_usage(Metric::Cost, costs.reduce(add));
    usage.set_usage(Metric::Duration, durations.reduce(add));
    usage
}

fn measure_seconds(timing: &Timing) -> Option<f64> {
    let start = RunInfo::parse_time(timing.started_at.as_deref()?)?;
    let end = RunInfo::parse_time(timing.finished_at.as_deref()?)?;
    Some(end.duration_since(start).as_secs_f64())
}
