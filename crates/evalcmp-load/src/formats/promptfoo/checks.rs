//! Decodes the assertions and the verdict of a row into checks.

use evalcmp_model::{Attempt, CheckSpec, Digest, Role};

use super::assertion::Assertion;
use super::fingerprint::{Versioned, combine_digests};
use super::graders::{GraderDigests, GraderSettings, SCORING_PART};
use super::grading::{build_attempt, infer_direction, match_results};
use super::schema::{GradingResult, Row, TestCase};
use crate::redact::TextSanitizer;
use crate::syntax::json;

/// The `failureReason` of a row whose provider or grading threw. A failed assertion has 1.
const FAILURE_REASON_ERROR: u64 = 2;

/// The reason of a passed assertion that has nothing to report.
const DEFAULT_PASS_REASON: &str = "Assertion passed";

/// One attempt of one check.
pub(super) struct DecodedCheck {
    pub(super) spec: CheckSpec,
    pub(super) attempt: Attempt,
    /// Whether the grader failed, which also leaves its named scores ungraded.
    pub(super) is_grader_error: bool,
}

/// The checks of one row.
pub(super) struct DecodedChecks {
    /// The assertions and their named scores.
    pub(super) assertions: Vec<DecodedCheck>,
    /// promptfoo's verdict on the whole test.
    pub(super) verdict: DecodedCheck,
    /// The digest of the declared assertions.
    pub(super) check_set: Versioned<Digest>,
    /// The message, if the whole row is an error.
    pub(super) error: Option<String>,
}

impl DecodedChecks {
    /// Makes the verdict the only gating check, because `rule` replaces "all assertions must pass".
    ///
    /// Version 1 did not know such a rule, so it keeps the former roles.
    pub(super) fn apply_scoring_rule(&mut self, rule: Digest) {
        if self.assertions.is_empty() {
            return;
        }
        for check in &mut self.assertions {
            change_role(&mut check.spec, Role::Advisory);
        }
        let verdict = &mut self.verdict.spec;
        change_role(verdict, Role::Gating);
        let v1_rule = verdict.fingerprint.to_v1_view().get_part(SCORING_PART);
        let fingerprint = std::mem::take(&mut verdict.fingerprint);
        verdict.fingerprint = fingerprint.with_revised_part(SCORING_PART, v1_rule, Some(rule));
    }

    /// Marks the verdict as unconfirmed if it passes although a gating assertion failed.
    ///
    /// Only a scoring function that the file does not record can cause that.
    pub(super) fn flag_unknown_scoring_rule(&mut self) {
        let has_failure = self.assertions.iter().any(|check| {
            check.spec.role == Role::Gating && check.attempt.outcome().passed() == Some(false)
        });
        if has_failure && self.verdict.attempt.outcome().passed() == Some(true) {
            let fingerprint = std::mem::take(&mut self.verdict.spec.fingerprint);
            self.verdict.spec.fingerprint = fingerprint.with_withheld_content();
        }
    }
}

fn change_role(spec: &mut CheckSpec, role: Role) {
    let v1_role = spec.role;
    if v1_role != role {
        *spec = std::mem::take(spec).with_role(role).with_v1_role(v1_role);
    }
}

/// Decodes the results in `row` of the `assertions` of `test`.
pub(super) fn decode_checks(
    row: &Row,
    test: &TestCase,
    assertions: &[Assertion],
    sanitizer: &mut TextSanitizer,
) -> DecodedChecks {
    let error = decode_row_error(row, sanitizer);
    let ungraded_attempt = match &error {
        Some(message) => Attempt::error().with_evidence(message),
        None => Attempt::skipped(),
    };
    // A threshold or a scoring function replaces "all assertions must pass".
    let has_scoring_rule = !test.threshold.is_null() || !test.assert_scoring_function.is_null();
    let last_set_index = assertions.iter().rposition(|assertion| assertion.is_set());
    let settings = GraderSettings::new(test, &row.vars);
    let results = match_results(assertions, row.grading_result.as_ref());

    let mut checks = Vec::with_capacity(assertions.len());
    let mut graders = Vec::with_capacity(assertions.len());
    let mut has_ungraded_assertion = false;
    for (index, (&assertion, result)) in assertions.iter().zip(results).enumerate() {
        let grader = settings.digest_grader(assertion, result);
        let is_advisory = has_scoring_rule || assertion.has_zero_weight();
        let spec = CheckSpec::new(&assertion.build_name(sanitizer))
            .with_owner(&grader.definition.v1.to_short_hex())
            .with_role(if is_advisory {
                Role::Advisory
            } else {
                Role::Gating
            })
            .with_direction(infer_direction(assertion, result))
            .with_fingerprint(grader.build_fingerprint());
        if let Some(result) = result {
            let check = decode_result(spec, result, sanitizer);
            has_ungraded_assertion |=
                !check.attempt.outcome().is_graded() && !assertion.has_zero_weight();
            // Version 1 gave a comparison the result of a later assert-set, which has no named scores.
            let is_added_in_v2 = assertion.is_comparison() && last_set_index > Some(index);
            let named_scores = decode_named_scores(&check, result, &grader, is_added_in_v2);
            checks.push(check);
            checks.extend(named_scores);
        } else {
            checks.push(DecodedCheck {
                spec,
                attempt: ungraded_attempt.clone(),
                is_grader_error: false,
            });
        }
        graders.push(grader);
    }

    let definitions = graders.iter().map(|grader| grader.definition);
    let check_set = combine_digests(definitions, Digest::from_unordered);
    let spec = if assertions.is_empty() {
        CheckSpec::new("responded").with_role(Role::Advisory)
    } else {
        CheckSpec::new("verdict")
            .with_role(if has_scoring_rule {
                Role::Gating
            } else {
                Role::Summary
            })
            .with_fingerprint(settings.build_verdict_fingerprint(&graders, check_set))
    };
    let attempt = if error.is_some() {
        ungraded_attempt
    } else {
        decode_verdict(row, has_ungraded_assertion, sanitizer)
    };
    let verdict = DecodedCheck {
        spec,
        attempt,
        is_grader_error: false,
    };
    let mut decoded = DecodedChecks {
        assertions: checks,
        verdict,
        check_set,
        error,
    };
    if assertions
        .iter()
        .any(|assertion| assertion.is_redteam_guardrail())
    {
        decoded.apply_scoring_rule(Digest::from_content("guardrails"));
    }
    decoded
}

/// Returns the message of a row that is an error. A failed assertion also sets `error`.
fn decode_row_error(row: &Row, sanitizer: &mut TextSanitizer) -> Option<String> {
    let is_error = match row.failure_reason {
        Some(reason) => reason == FAILURE_REASON_ERROR,
        None => !row.error.is_null() && row.grading_result.is_none(),
    };
    is_error.then(|| sanitizer.sanitize_error(&json::to_plain_text(&row.error)))
}

fn decode_result(
    spec: CheckSpec,
    result: &GradingResult,
    sanitizer: &mut TextSanitizer,
) -> DecodedCheck {
    let reason = json::to_plain_text(&result.reason);
    let is_grader_error = result.is_grader_error();
    let attempt = if is_grader_error {
        Attempt::error().with_evidence(sanitizer.sanitize_error(&reason))
    } else if result.is_blocked_attack() {
        build_blocked_attack_attempt()
    } else if reason == DEFAULT_PASS_REASON {
        build_attempt(result.pass.as_bool(), result.score.as_ref())
    } else {
        build_attempt(result.pass.as_bool(), result.score.as_ref())
            .with_evidence(sanitizer.sanitize_evidence(&reason))
    };
    DecodedCheck {
        spec,
        attempt,
        is_grader_error,
    }
}

/// Decodes the further scores in `result`, whose own check is `parent`.
fn decode_named_scores(
    parent: &DecodedCheck,
    result: &GradingResult,
    grader: &GraderDigests,
    is_added_in_v2: bool,
) -> Vec<DecodedCheck> {
    let mut checks = Vec::new();
    // The named scores of an assert-set only repeat the scores of its members.
    if parent.is_grader_error || result.type_name().is_none() {
        return checks;
    }
    for (name, score) in &result.named_scores {
        if name == parent.spec.name() {
            continue;
        }
        let mut spec = CheckSpec::new(name)
            .with_owner(parent.spec.owner().unwrap_or_default())
            .with_role(parent.spec.role)
            .with_fingerprint(grader.build_named_score_fingerprint(name));
        if is_added_in_v2 {
            spec = spec.added_in_v2();
        }
        let attempt = score
            .as_f64()
            .map_or_else(Attempt::error, Attempt::measured);
        checks.push(DecodedCheck {
            spec,
            attempt,
            is_grader_error: false,
        });
    }
    checks
}

fn decode_verdict(
    row: &Row,
    has_ungraded_assertion: bool,
    sanitizer: &mut TextSanitizer,
) -> Attempt {
    let Some(result) = &row.grading_result else {
        return build_attempt(row.success, row.score.as_ref());
    };
    let attempt = if has_ungraded_assertion || result.is_script_error() {
        Attempt::error()
    } else if result.is_blocked_attack() {
        build_blocked_attack_attempt()
    } else {
        build_attempt(row.success, row.score.as_ref())
    };
    if attempt.outcome().passed() == Some(true) {
        return attempt;
    }
    attempt.with_evidence(sanitizer.sanitize_evidence(&json::to_plain_text(&result.reason)))
}

/// promptfoo averages the guardrail's 0 into the score of a blocked attack, which is a full pass.
fn build_blocked_attack_attempt() -> Attempt {
    Attempt::scored(true, 1.0)
}
