//! Builds a run from decoded samples and the header.

use evalcmp_model::{CaseFilterSyntax, CaseKey, Group, GroupId, Headline, Run};
use serde_json::Value;

use super::sample::DecodedSample;
use super::{direction, score_text, settings, status, sweep};
use crate::context::LoadContext;
use crate::error::{LoadErrorCause, Result};
use crate::formats::inspect::fingerprint::{self, JudgeCalls};
use crate::formats::inspect::schema::{Header, Results};
use crate::metadata::{RunMetadata, RunSummary};
use crate::redact;
use crate::syntax::json;

/// Appends samples to the run builder. The header may follow them, so it is applied in `finish`.
pub(crate) struct RunConverter {
    group_id: GroupId,
    attempt_count: usize,
    judge_calls: JudgeCalls,
}

impl RunConverter {
    pub(crate) fn new(context: &mut LoadContext) -> Self {
        Self {
            group_id: context.builder.add_group(Group::default()),
            attempt_count: 0,
            judge_calls: JudgeCalls::default(),
        }
    }

    pub(crate) fn append_record(&mut self, context: &mut LoadContext, sample: DecodedSample) {
        self.attempt_count += 1;
        self.judge_calls.merge_from(sample.judge_calls);
        let key = CaseKey::new(&sample.name)
            .in_group(self.group_id)
            .with_fingerprint(sample.fingerprint);
        let mut case = context.builder.case(key);
        if case.is_new() {
            case.set_text(sample.text);
        }
        for tag in &sample.tags {
            case.set_tag(tag.key(), tag.value());
        }
        let is_duplicate_epoch = case.as_case().find_trial(sample.epoch_index).is_some();
        let index = if is_duplicate_epoch {
            case.get_next_index()
        } else {
            sample.epoch_index
        };
        for result in sample.scores.results {
            case.record_at(index, &result.check, result.attempt);
        }
        for lapse in sample.scores.scorer_lapses.into_iter().chain(sample.lapse) {
            case.record_lapse_at(index, lapse);
        }
        case.set_trial(index, sample.trial);
    }

    pub(crate) fn finish(self, context: &mut LoadContext, header: &Header) -> Result<Run> {
        let eval = header.get_eval_spec()?;
        if self.attempt_count == 0 && eval.config["log_samples"] == false {
            return Err(LoadErrorCause::SamplesNotLogged.into());
        }
        settings::record_settings(context, eval, &header.plan);
        context.job_id.clone_from(&eval.task_id);
        context.shard_config =
            sweep::build_shard_config(eval, &header.plan, &mut context.sanitizer);
        let unfinished_reason =
            status::find_unfinished_reason(context, header, eval, self.attempt_count);

        let info = context.builder.info();
        info.unfinished = unfinished_reason;
        info.id.clone_from(&eval.eval_id);
        info.time.clone_from(&eval.created);
        info.commit = eval.get_commit();
        info.headline = find_headline(&header.results);
        info.selector = Some(CaseFilterSyntax::List("--sample-id".to_owned()));

        let group = settings::build_group(eval, &mut context.sanitizer);
        context.skip_absent_attempts()?;
        let mut run = context.builder.finish();
        run.update_groups(|placeholder| placeholder.clone_from(&group));
        fingerprint::fingerprint_checks(&mut run, eval, &header.results, &self.judge_calls);
        direction::assign_directions(&mut run);
        score_text::convert_unparsable_scores(&mut run);
        Ok(run)
    }
}

/// Returns what a series needs to order and select a log.
pub(crate) fn summarize_header(header: &Header) -> Result<RunSummary> {
    let eval = header.get_eval_spec()?;
    let task = redact::redact_credentials(&eval.task).into_owned();
    let model = redact::redact_credentials(&json::to_plain_text(&eval.model)).into_owned();
    let metadata = RunMetadata {
        id: eval.eval_id.clone(),
        time: eval.created.clone(),
        commit: eval.get_commit(),
        suites: vec![(task, Some(model))],
    };
    Ok(RunSummary {
        metadata,
        job_id: eval.task_id.clone(),
        is_unfinished: header.get_status() != "success",
    })
}

/// Returns the metric that `results.headline` selects, or else the usual metric of the first score.
fn find_headline(results: &Results) -> Option<Headline> {
    let is_selected = |score: &&Value| score["name"] == results.headline["score"];
    let score = results
        .scores
        .iter()
        .find(is_selected)
        .or(results.scores.first())
        .unwrap_or(&results.scorer);
    let metrics = score["metrics"]
        .as_object()
        .or(results.metrics.as_object())?;
    let preferred_name = results.headline["metric"].as_str().unwrap_or("accuracy");
    let (metric_name, metric) = metrics
        .get_key_value(preferred_name)
        .or_else(|| metrics.get_key_value("mean"))
        .or_else(|| metrics.iter().min_by_key(|(name, _)| *name))?;
    Some(Headline {
        name: format!("{} {metric_name}", json::to_plain_text(&score["name"])),
        value: metric["value"].as_f64()?,
    })
}
