//! Converts one history line into a run.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{
    Attempt, CaseKey, CheckSpec, Digest, Fingerprint, Group, GroupId, Lapse, Metric, Role, Run,
    text,
};
use serde_json::Value;

use super::schema::{Case, Line};
use crate::canonical;
use crate::context::LoadContext;
use crate::error::Result;
use crate::redact::TextSanitizer;
use crate::syntax::json::{self, Map};
use crate::syntax::number::parse_decimal;

const JUDGE_PART: &str = "judge";

pub(super) fn convert_line(context: &mut LoadContext, line: &Line<Map<Case>>) -> Result<Run> {
    record_run_info(context, line);
    // `eval_hash` does not cover the judge.
    let judge_digest = canonical::digest_config(&line.evals["judge"]);
    for (suite_name, suite) in &line.suites {
        let case_count = suite.cases.len();
        if let Some(result_count) = suite.total_cases
            && result_count > case_count
        {
            context.builder.info().unfinished = Some(format!(
                "case names collide in {}, which kept {case_count} of {result_count} results; give each case its own name",
                text::quote_text(suite_name)
            ));
        }
        let group = Group::from_task(suite_name.as_str()).with_task_shown();
        let group = context.builder.add_group(group);
        for (case_name, case) in &suite.cases {
            append_case(context, group, case_name, case, judge_digest);
            context.check_limits()?;
        }
    }
    Ok(context.builder.finish())
}

fn record_run_info(context: &mut LoadContext, line: &Line<Map<Case>>) {
    let metadata = line.to_metadata();
    let info = context.builder.info();
    info.id = metadata.id;
    info.time = metadata.time;
    info.commit = metadata.commit;
    info.omits_crashes = true;

    let suites = line.suites.values();
    let models: BTreeSet<&str> = suites.filter_map(|suite| suite.model.as_deref()).collect();
    context.record_setting("model", &Vec::from_iter(models).join(", ").into());
    context.record_setting("judge", &line.evals["judge"]["name"]);
    context.record_setting("protest", &line.environment["protest_version"]);
    context.sanitizer.secrets.merge_from(&line.metadata);
}

fn append_case(
    context: &mut LoadContext,
    group: GroupId,
    case_name: &str,
    case: &Case,
    judge_digest: Digest,
) {
    let input_digest = case.case_hash.as_ref().map(Digest::from_content);
    let evaluators_digest = case.eval_hash.as_ref().map(Digest::from_content);
    let key = CaseKey::new(case_name)
        .in_group(group)
        .with_fingerprint(Fingerprint::from_parts([(
            Fingerprint::INPUT,
            input_digest,
        )]))
        .with_check_set(evaluators_digest);
    let mut builder = context.builder.case(key);

    let check_fingerprint = Fingerprint::from_parts([
        (Fingerprint::GRADER, evaluators_digest),
        (JUDGE_PART, evaluators_digest.and(Some(judge_digest))),
    ]);
    let build_spec = |name: &str| CheckSpec::new(name).with_fingerprint(check_fingerprint.clone());
    let evidence_by_evaluator = collect_evidence(&case.labels, &mut context.sanitizer);
    let verdicts = case
        .assertions
        .iter()
        .map(|(name, passed)| (name, Attempt::verdict(*passed)));
    let scores = case
        .scores
        .iter()
        .map(|(name, score)| (name, convert_score(score)));
    for (name, mut attempt) in verdicts.chain(scores) {
        if let Some(evidence) = evidence_by_evaluator.get(get_evaluator_name(name)) {
            attempt = attempt.with_evidence(evidence);
        }
        builder.record_at(0, &build_spec(name), attempt);
    }

    // An eval with no evaluator passes without having been graded.
    let is_ungraded = evaluators_digest.is_some()
        && case.assertions.is_empty()
        && case.scores.is_empty()
        && case.passed;
    let role = if is_ungraded {
        Role::Advisory
    } else {
        Role::Gating
    };
    builder.record_at(
        0,
        &build_spec("passed").with_role(role),
        Attempt::verdict(case.passed),
    );
    if case.is_error {
        builder.record_lapse_at(0, Lapse::error(""));
    }
    builder
        .trial_mut(0)
        .set_usage(Metric::Duration, case.duration);
}

/// A score that is NaN or not a number is an error.
fn convert_score(score: &Value) -> Attempt {
    let number = score.as_f64().or_else(|| parse_decimal(score.as_str()?));
    number.map_or_else(Attempt::error, Attempt::measured)
}

/// Joins the reasons of each evaluator, and returns them by evaluator name.
fn collect_evidence<'a>(
    labels: &'a Map<Value>,
    sanitizer: &mut TextSanitizer,
) -> BTreeMap<&'a str, String> {
    let mut reasons_by_evaluator = BTreeMap::<_, Vec<_>>::new();
    for (name, reason) in labels {
        let reasons = reasons_by_evaluator.entry(get_evaluator_name(name));
        reasons.or_default().push(json::to_plain_text(reason));
    }
    reasons_by_evaluator
        .into_iter()
        .map(|(evaluator, reasons)| (evaluator, sanitizer.sanitize_evidence(&reasons.join("; "))))
        .collect()
}

/// A result is named `evaluator` or `evaluator.field`.
fn get_evaluator_name(result_name: &str) -> &str {
    result_name
        .split_once('.')
        .map_or(result_name, |(name, _)| name)
}
