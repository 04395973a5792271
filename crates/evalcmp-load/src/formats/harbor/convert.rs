//! Builds a run from the decoded trials of a job.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Axis, CaseKey, CheckSpec, Digest, Group, Headline, Run, text};
use foldhash::{HashMap, HashSet};

use super::decode::{DecodedTrial, TrialOutcome};
use super::schema::JobResult;
use crate::context::LoadContext;
use crate::error::Result;
use crate::tags;

/// Builds the run of `trials`. `job` is `None` if there is no job result.
pub(super) fn build_run(
    context: &mut LoadContext,
    job: Option<&JobResult>,
    mut trials: Vec<DecodedTrial>,
) -> Result<Run> {
    // A copy of a trial's directory is not another attempt.
    let mut seen_ids = HashSet::default();
    trials.retain(|trial| trial.id.clone().is_none_or(|id| seen_ids.insert(id)));
    // Harbor records no attempt index.
    trials.sort_by_key(|trial| trial.started_at);

    let info = context.builder.info();
    info.time = trials
        .iter()
        .find_map(|trial| trial.started_at)
        .map(|time| time.to_string());
    if let Some(job) = job {
        record_job(context, job, trials.len());
    } else {
        let ids = trials
            .iter()
            .map(|trial| trial.id.as_ref().map(Digest::from_content));
        let ids: Option<Vec<Digest>> = ids.collect();
        info.id = ids.map(|ids| Digest::from_unordered(ids).to_short_hex());
        context.add_warning(
            "There is no `result.json` of a job, so trials that did not start cannot be detected."
                .to_owned(),
        );
    }
    record_settings(context, &trials);
    separate_agent_configs(&mut trials);
    for trial in trials {
        append_trial(context, trial);
        context.check_limits()?;
    }
    context.skip_absent_attempts()?;
    Ok(context.builder.finish())
}

fn record_job(context: &mut LoadContext, job: &JobResult, trial_count: usize) {
    let expected_count = job.n_total_trials;
    let info = context.builder.info();
    info.id.clone_from(&job.id);
    if info.time.is_none() {
        info.time.clone_from(&job.started_at);
    }
    if trial_count < expected_count {
        info.unfinished = Some(format!(
            "the job has results for {trial_count} of its {expected_count} trials"
        ));
    } else if job.finished_at.is_none() {
        info.unfinished = Some("the job has no `finished_at`".to_owned());
    }
    if job.stats.evals.len() == 1 {
        let mut evals = job.stats.evals.values();
        let mean = evals.find_map(|stats| stats.metrics[0]["mean"].as_f64());
        info.headline = mean.map(|value| Headline {
            name: "mean".to_owned(),
            value,
        });
    }
    if trial_count > expected_count {
        context.add_warning(format!(
            "The job declares {} but has results for {trial_count}, so check that no trial directory is stale.",
            text::format_count(expected_count, "trial")
        ));
    }
    if job.stats.n_retries > 0 {
        context.add_warning(format!(
            "Harbor discarded and retried {}; only the last result of each trial is compared.",
            text::format_count(job.stats.n_retries, "failed attempt")
        ));
    }
}

/// Records each setting. One that differs between trials lists its values.
fn record_settings(context: &mut LoadContext, trials: &[DecodedTrial]) {
    let mut values_by_name = BTreeMap::<&str, BTreeSet<&str>>::new();
    for trial in trials {
        let settings = trial.settings.iter();
        let identity = [
            ("agent", &trial.agent),
            ("dataset", &trial.dataset),
            ("model", &trial.model),
        ];
        for (name, value) in settings
            .map(|(name, value)| (name.as_str(), value))
            .chain(identity)
        {
            if !value.is_empty() {
                values_by_name.entry(name).or_default().insert(value);
            }
        }
    }
    for (name, values) in values_by_name {
        let text = context
            .sanitizer
            .sanitize_label(&Vec::from_iter(values).join(", "));
        context.builder.info().set_setting(name, Some(text));
    }
}

/// Appends a digest to the name of each agent that the job runs in several configurations on one
/// model. As attempts of one agent, a loss of one configuration would cancel a gain of another.
fn separate_agent_configs(trials: &mut [DecodedTrial]) {
    let mut digests_by_agent = HashMap::<_, HashSet<Digest>>::default();
    for trial in trials.iter() {
        let key = (trial.agent.clone(), trial.model.clone());
        digests_by_agent
            .entry(key)
            .or_default()
            .insert(trial.agent_config_digest);
    }
    for trial in trials {
        if digests_by_agent[&(trial.agent.clone(), trial.model.clone())].len() > 1 {
            trial.agent = format!(
                "{}#{}",
                trial.agent,
                trial.agent_config_digest.to_short_hex()
            );
        }
    }
}

fn append_trial(context: &mut LoadContext, trial: DecodedTrial) {
    let dataset_tag = tags::create_tag("dataset", &trial.dataset);
    let group = Group::from_task(trial.dataset)
        .with_axis(Axis::new("agent", trial.agent))
        .with_axis(Axis::new("model", trial.model));
    let key = CaseKey::new(&trial.task_name)
        .in_group(context.builder.add_group(group))
        .with_fingerprint(trial.task_fingerprint);
    let mut case = context.builder.case(key);
    if let Some(tag) = dataset_tag {
        case.set_tag(tag.key(), tag.value());
    }
    let index = case.get_next_index();
    match trial.outcome {
        TrialOutcome::Graded(attempts) => {
            for (name, attempt) in attempts {
                let check =
                    CheckSpec::new(&name).with_fingerprint(trial.verifier_fingerprint.clone());
                case.record_at(index, &check, attempt);
            }
        }
        TrialOutcome::Ungraded(lapse) => {
            case.record_lapse_at(index, lapse);
        }
    }
    case.set_trial(index, trial.usage);
}
