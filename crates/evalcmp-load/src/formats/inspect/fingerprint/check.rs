//! The fingerprint of each check, from the scorers that the header lists and the models they called.

use std::collections::BTreeMap;

use evalcmp_model::{CheckSpec, Digest, Fingerprint, Run, text};
use serde_json::Value;

use super::judge::{self, Judges};
use super::judge_calls::JudgeCalls;
use super::scorer_index::{Scorer, ScorerIndex};
use crate::canonical;
use crate::formats::grader_options::OptionNormalizer;
use crate::formats::inspect::schema::{EvalSpec, Results};
use crate::syntax::json;
use crate::unknown_fields::UnknownFields;

/// What all the checks of one scorer share.
struct ScorerFingerprint {
    parts: Fingerprint,
    is_self_graded: bool,
}

/// Gives each check of `run` its fingerprint, and warns of scorers in which the model grades itself.
pub(crate) fn fingerprint_checks(
    run: &mut Run,
    eval: &EvalSpec,
    results: &Results,
    judge_calls: &JudgeCalls,
) {
    let scorers = ScorerIndex::new(eval, results);
    let mut scorer_fingerprints = BTreeMap::new();
    run.update_checks(|spec| {
        let recorded_key = spec.owner().unwrap_or_default();
        let leaf_path = spec.name().strip_prefix(recorded_key).unwrap_or_default();
        let score_key = scorers.resolve_score_key(recorded_key);
        let scorer = scorers.get_scorer(score_key);
        let shared = scorer_fingerprints
            .entry(score_key.to_owned())
            .or_insert_with(|| fingerprint_scorer(score_key, &scorer, eval, judge_calls));
        let measure_digest = Digest::from_content(format!("{}{leaf_path}", scorer.name));
        let mut fingerprint =
            Fingerprint::from_parts([(Fingerprint::MEASURE, Some(measure_digest))]);
        fingerprint.merge_missing_parts(&shared.parts);
        *spec = CheckSpec::new(&format!("{score_key}{leaf_path}"))
            .with_owner(score_key)
            .with_fingerprint(fingerprint);
    });

    scorer_fingerprints.retain(|_, scorer| scorer.is_self_graded);
    if !scorer_fingerprints.is_empty() {
        let scorer_list = text::quote_list(scorer_fingerprints.keys());
        run.info_mut().provenance.warnings.push(format!(
            "The model under test grades itself in {scorer_list}, so a new model is also a new grader. Set the `grader` model role."
        ));
    }
}

fn fingerprint_scorer(
    score_key: &str,
    scorer: &Scorer,
    eval: &EvalSpec,
    judge_calls: &JudgeCalls,
) -> ScorerFingerprint {
    let mut judges = Judges::from_scorer(scorer, eval);
    for call in judge_calls.iter_calls(score_key) {
        judges.add_call(call);
    }
    if !judge_calls.has_scorer_span {
        judges.assume_roles(scorer);
    }

    let mut normalizer = OptionNormalizer::default();
    let grader_digest = scorer
        .options
        .map(|options| digest_grader(scorer, options, &mut normalizer));
    let judge_digest = judges.digest_models(&mut normalizer);
    if let Some(digest) = judges.digest_call_configs() {
        normalizer.add_advisory_digest(digest);
    }
    let has_version = !eval.task_version.is_null();
    let version_digest =
        has_version.then(|| Digest::from_content(&*json::to_plain_text(&eval.task_version)));

    let parts = Fingerprint::from_parts([("version", version_digest)])
        .with_revised_part(
            Fingerprint::GRADER,
            scorer.options.map(canonical::digest_config),
            grader_digest,
        )
        .with_revised_part("judge", judge::digest_v1_judge(scorer, eval), judge_digest);
    ScorerFingerprint {
        parts: normalizer.add_advisory_parts(parts),
        is_self_graded: judges.is_self_graded(),
    }
}

/// Hashes the normalized `options` and the other fields of `scorer`, except `metrics`, which only aggregate.
fn digest_grader(scorer: &Scorer, options: &Value, normalizer: &mut OptionNormalizer) -> Digest {
    let mut unknown_fields = UnknownFields::default();
    for (name, value) in scorer.other_fields.into_iter().flatten() {
        if name != "metrics" {
            unknown_fields.add_config(name, value);
        }
    }
    unknown_fields.extend_digest(canonical::digest_config(
        &normalizer.normalize_options(options),
    ))
}
