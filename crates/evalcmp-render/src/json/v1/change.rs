//! One row of `diff.json`.

use std::borrow::Cow;

use evalcmp_diff::{ChangeSide, Waiver};
use evalcmp_model::{Attempt, Direction, Outcome, text};
use serde::Serialize;

use super::gates::Attributes;
use super::kind::Kind;
use super::run::round_interval;
use crate::messages::describe_change_note;

/// What happened to one check of one case.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Change<'a> {
    case_id: &'a str,
    check: &'a str,
    kind: Kind,
    blocking: bool,
    /// Null where the run lacks the check.
    baseline: Option<AttemptCounts>,
    current: Option<AttemptCounts>,
    /// The current mean score minus the baseline's. Null without scores, and across an edit.
    score_delta: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    lower_is_better: Option<bool>,
    within_sampling_noise: bool,
    same_output_different_verdict: bool,
    /// Every loss that applies, waived or not.
    losses: Vec<Loss<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    edit: Option<Edit<'a>>,
    /// Why it is `noted`, or what the statistics say of it.
    #[serde(skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    /// An excerpt of the question, if the case's name is not descriptive.
    #[serde(skip_serializing_if = "Option::is_none")]
    hint: Option<&'a str>,
    /// The case's name in the baseline, if it differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_case: Option<&'a str>,
    /// The check's name in the baseline, if it differs.
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_check: Option<&'a str>,
    #[serde(flatten)]
    attributes: Option<Attributes<'a>>,
    baseline_detail: Option<Vec<AttemptDetail<'a>>>,
    current_detail: Option<Vec<AttemptDetail<'a>>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct AttemptCounts {
    passed: u32,
    /// The number of attempts that passed or failed.
    assessed: u32,
    /// The number of attempts, graded or not.
    attempts: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    mean: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    interval_95: Option<[f64; 2]>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Loss<'a> {
    kind: Kind,
    /// `noise`, `error_share` or `accepted`. Absent if the loss blocks.
    #[serde(skip_serializing_if = "Option::is_none")]
    waived: Option<&'static str>,
    /// Why it was accepted.
    #[serde(skip_serializing_if = "Option::is_none")]
    reason: Option<&'a str>,
}

/// One attempt of the check.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct AttemptDetail<'a> {
    /// Null where there is no verdict.
    passed: Option<bool>,
    /// The value as the tool recorded it, or else the label or the score.
    value: Option<Value<'a>>,
    evidence: Option<Cow<'a, str>>,
    /// `error` or `skipped`.
    #[serde(skip_serializing_if = "Option::is_none")]
    ungraded: Option<&'static str>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(untagged)]
enum Value<'a> {
    Text(&'a str),
    Number(f64),
}

impl<'a> From<&'a evalcmp_diff::Change> for Change<'a> {
    fn from(change: &'a evalcmp_diff::Change) -> Self {
        let convert_attempts = |side: &'a Option<ChangeSide>| {
            side.as_ref()
                .map(|side| side.attempts.iter().map(AttemptDetail::from).collect())
        };
        Self {
            case_id: &change.case_id,
            check: &change.check,
            kind: change.kind.into(),
            blocking: change.is_blocking(),
            baseline: change.baseline.as_ref().map(|side| (&side.counts).into()),
            current: change.current.as_ref().map(|side| (&side.counts).into()),
            score_delta: change.score_delta,
            lower_is_better: (change.direction == Direction::Lower).then_some(true),
            within_sampling_noise: change.within_sampling_noise,
            same_output_different_verdict: change.same_output_different_verdict,
            losses: change.losses.iter().map(Loss::from).collect(),
            edit: change.edit.as_deref().map(Edit::from),
            note: change
                .note
                .as_ref()
                .map(|note| describe_change_note(note).to_backtick_text()),
            hint: change.hint.as_deref(),
            baseline_case: change.baseline_case.as_deref(),
            baseline_check: change.baseline_check.as_deref(),
            attributes: change.attributes.as_deref().map(Attributes::from),
            baseline_detail: convert_attempts(&change.baseline),
            current_detail: convert_attempts(&change.current),
        }
    }
}

impl From<&evalcmp_diff::AttemptCounts> for AttemptCounts {
    fn from(counts: &evalcmp_diff::AttemptCounts) -> Self {
        Self {
            passed: counts.pass_count,
            assessed: counts.verdict_count,
            attempts: counts.attempt_count,
            mean: counts.mean_score,
            interval_95: counts.compute_interval().map(round_interval),
        }
    }
}

impl<'a> From<&'a evalcmp_diff::Loss> for Loss<'a> {
    fn from(loss: &'a evalcmp_diff::Loss) -> Self {
        let (waived, reason) = match &loss.waiver {
            None => (None, None),
            Some(Waiver::Accepted(reason)) => (Some("accepted"), Some(reason.as_str())),
            Some(Waiver::Noise) => (Some("noise"), None),
            Some(Waiver::ErrorShare) => (Some("error_share"), None),
        };
        Self {
            kind: loss.kind.into(),
            waived,
            reason,
        }
    }
}

impl<'a> From<&'a Attempt> for AttemptDetail<'a> {
    fn from(attempt: &'a Attempt) -> Self {
        let outcome = attempt.outcome();
        Self {
            passed: outcome.passed(),
            value: attempt
                .value()
                .or(outcome.label())
                .map(Value::Text)
                .or(outcome.score().map(Value::Number)),
            evidence: attempt
                .evidence()
                .map(|evidence| text::truncate_text(evidence, text::MAX_EXCERPT_CHARS)),
            ungraded: match outcome {
                Outcome::Error => Some("error"),
                Outcome::Skipped => Some("skipped"),
                Outcome::Judged { .. } | Outcome::Measured(_) | Outcome::Labelled(_) => None,
            },
        }
    }
}

/// What was edited between the runs.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Edit<'a> {
    /// Whose fingerprint differs. Null for a check that changed its direction or became advisory.
    scope: Option<EditScope>,
    /// The part of the fingerprint, or `direction` or `advisory`.
    part: &'a str,
}

impl<'a> From<&'a evalcmp_diff::Edit> for Edit<'a> {
    fn from(edit: &'a evalcmp_diff::Edit) -> Self {
        Self {
            scope: edit.scope().map(EditScope::from),
            part: match edit {
                evalcmp_diff::Edit::Fingerprint { part, .. } => part,
                evalcmp_diff::Edit::Direction => "direction",
                evalcmp_diff::Edit::Advisory => "advisory",
            },
        }
    }
}

/// What an edit was made to.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "kebab-case")]
enum EditScope {
    /// The question or the expected answer.
    Case,
    /// The grader's configuration.
    Grader,
}

impl From<evalcmp_diff::EditScope> for EditScope {
    fn from(scope: evalcmp_diff::EditScope) -> Self {
        match scope {
            evalcmp_diff::EditScope::Case => Self::Case,
            evalcmp_diff::EditScope::Grader => Self::Grader,
        }
    }
}
