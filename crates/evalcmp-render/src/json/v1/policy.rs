//! The policy of a comparison, with the setting names of a policy file.

use std::collections::BTreeMap;

use evalcmp_diff::{CostMetric, Diff, EditScope, Gate, PendingPolicyChange, SliceAcceptance};
use evalcmp_model::Direction;
use serde::Serialize;
use serde_json::{Value, json};

use super::convert::convert_all;
use super::kind::Kind;
use super::source::Source;

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Policy<'a> {
    source: Option<Source<'a>>,
    /// Each setting that is not the default.
    settings: BTreeMap<String, Value>,
    stale_acceptances: Vec<Value>,
    /// With `--base-ref`, the commit that the policy was read from.
    #[serde(skip_serializing_if = "Option::is_none")]
    base_commit: Option<&'a str>,
    /// With `--base-ref`, the settings that differ in the working tree and apply after the merge.
    #[serde(skip_serializing_if = "Option::is_none")]
    pending_changes: Option<Vec<PendingChange<'a>>>,
}

/// A setting that differs between the base revision and the working tree.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct PendingChange<'a> {
    setting: &'a str,
    /// Null if the base revision does not set it.
    base_value: Option<&'a str>,
    /// Null if the working tree does not set it.
    proposed_value: Option<&'a str>,
}

impl<'a> From<&'a PendingPolicyChange> for PendingChange<'a> {
    fn from(change: &'a PendingPolicyChange) -> Self {
        Self {
            setting: &change.setting,
            base_value: change.base_value.as_deref(),
            proposed_value: change.proposed_value.as_deref(),
        }
    }
}

impl<'a> From<&'a Diff> for Policy<'a> {
    fn from(diff: &'a Diff) -> Self {
        let base_policy = diff.base_policy.as_ref();
        Self {
            source: diff.policy_source.as_ref().map(Source::from),
            settings: list_non_default_settings(&diff.policy),
            stale_acceptances: convert_acceptances(
                &diff.stale_acceptances,
                &diff.stale_slice_acceptances,
            ),
            base_commit: base_policy.map(|policy| policy.commit.as_str()),
            pending_changes: base_policy.map(|policy| convert_all(&policy.pending_changes)),
        }
    }
}

/// Returns each setting of `policy` that differs from its default, by name.
pub(crate) fn list_non_default_settings(policy: &evalcmp_diff::Policy) -> BTreeMap<String, Value> {
    let defaults = list_settings(&evalcmp_diff::Policy::default());
    list_settings(policy)
        .into_iter()
        .filter(|(name, value)| defaults[name] != *value)
        .map(|(name, value)| (name.to_owned(), value))
        .collect()
}

fn list_settings(policy: &evalcmp_diff::Policy) -> BTreeMap<&'static str, Value> {
    let gate = match policy.gate {
        Gate::Strict => "strict",
        Gate::NoiseAware => "noise-aware",
    };
    let cost_metric = match policy.cost_metric {
        CostMetric::Auto => "auto",
        CostMetric::Cost => "cost",
        CostMetric::Tokens => "tokens",
        CostMetric::Duration => "duration",
        CostMetric::Turns => "turns",
        CostMetric::ToolCalls => "tool_calls",
    };
    let ignored_edits: Vec<&str> = policy
        .ignore_edits
        .iter()
        .map(|scope| match scope {
            EditScope::Case => "case",
            EditScope::Grader => "grader",
        })
        .collect();
    let check_rules: Vec<CheckRule> = convert_all(&policy.checks);
    let rename_rules: Vec<Value> = policy
        .renames
        .iter()
        .map(|rule| json!({"regex": rule.regex, "replace": rule.replacement, "scope": rule.scopes}))
        .collect();
    let acceptances = convert_acceptances(&policy.accepted, &policy.accepted_slices);
    BTreeMap::from([
        ("threshold", json!(policy.threshold)),
        ("score-drop", json!(policy.score_drop)),
        ("lower-is-better", json!(policy.lower_is_better)),
        ("min-overlap", json!(policy.min_overlap)),
        ("gate", json!(gate)),
        ("alpha", json!(policy.alpha)),
        ("require-power", json!(policy.require_power)),
        ("only", json!(policy.only)),
        ("exclude", json!(policy.exclude)),
        ("where", json!(policy.tag_conditions)),
        ("by", json!(policy.slice_keys)),
        ("min-attempts", json!(policy.min_attempts)),
        ("max-error-share", json!(policy.max_error_share)),
        ("ignore-edits", json!(ignored_edits)),
        ("max-cost-ratio", json!(policy.max_cost_ratio)),
        ("cost-metric", json!(cost_metric)),
        (
            "require-regression-suite",
            json!(policy.require_regression_suite),
        ),
        ("require-f2p", json!(policy.require_f2p)),
        (
            "require-generalization",
            json!(policy.require_generalization),
        ),
        ("require-improvement", json!(policy.require_improvement)),
        ("block-new-failures", json!(policy.block_new_failures)),
        ("errors-as-failures", json!(policy.errors_as_failures)),
        ("allow-same-run", json!(policy.allow_same_run)),
        ("expect-commit", json!(policy.expected_commit)),
        ("baseline-system", json!(policy.systems.baseline)),
        ("current-system", json!(policy.systems.current)),
        ("check", json!(check_rules)),
        ("rename", json!(rename_rules)),
        ("accept", json!(acceptances)),
    ])
}

#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
struct CheckRule<'a> {
    r#match: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    score_drop: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    relative_score_drop: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    threshold: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    advisory: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_pass_rate: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    min_score: Option<f64>,
}

impl<'a> From<&'a evalcmp_diff::CheckRule> for CheckRule<'a> {
    fn from(rule: &'a evalcmp_diff::CheckRule) -> Self {
        Self {
            r#match: &rule.pattern,
            direction: rule.direction.map(|direction| match direction {
                Direction::Higher => "higher",
                Direction::Lower => "lower",
                Direction::Unknown => "unknown",
            }),
            score_drop: rule.score_drop,
            relative_score_drop: rule.relative_score_drop,
            threshold: rule.threshold,
            advisory: rule.advisory,
            min_pass_rate: rule.min_pass_rate,
            min_score: rule.min_score,
        }
    }
}

#[derive(Serialize)]
struct Acceptance<'a> {
    case: &'a str,
    check: &'a str,
    kind: Kind,
    reason: &'a str,
    fingerprint: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<String>,
    passed: u32,
    assessed: u32,
    graded: u32,
    attempts: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<String>,
}

impl<'a> From<&'a evalcmp_diff::Acceptance> for Acceptance<'a> {
    fn from(acceptance: &'a evalcmp_diff::Acceptance) -> Self {
        Self {
            case: &acceptance.case,
            check: &acceptance.check,
            kind: acceptance.kind.into(),
            reason: &acceptance.reason,
            fingerprint: acceptance.fingerprint.to_string(),
            baseline: acceptance.baseline.map(|digest| digest.to_string()),
            passed: acceptance.pass_count,
            assessed: acceptance.verdict_count,
            graded: acceptance.graded_count,
            attempts: acceptance.trial_count,
            score: acceptance.score,
            labels: acceptance.labels.map(|digest| digest.to_string()),
        }
    }
}

fn convert_acceptances(
    changes: &[evalcmp_diff::Acceptance],
    slices: &[SliceAcceptance],
) -> Vec<Value> {
    let changes = changes.iter().map(|entry| json!(Acceptance::from(entry)));
    changes
        .chain(slices.iter().map(convert_slice_acceptance))
        .collect()
}

fn convert_slice_acceptance(entry: &SliceAcceptance) -> Value {
    let levels = entry.levels.iter().map(|level| {
        json!({
            "check": level.check,
            "passed": level.pass_count,
            "assessed": level.verdict_count,
            "score": level.score,
            "scored": level.score_count,
        })
    });
    json!({
        "where": entry.tag_conditions,
        "reason": entry.reason,
        "fingerprint": entry.fingerprint.to_string(),
        "baseline": entry.baseline.to_string(),
        "levels": Vec::from_iter(levels),
    })
}
