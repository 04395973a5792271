//! The stored policy. An unknown key is an error, because ignoring a setting would change the result.

use evalcmp_diff::{Acceptance, CheckRule, CostMetric, EditScope, Gate, Kind, Policy};
use evalcmp_model::{Digest, Direction};
use serde::{Deserialize, Serialize};

use super::rename_rule::StoredRenameRule;
use super::slice_acceptance::StoredSliceAcceptance;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct StoredPolicy {
    threshold: Option<f64>,
    score_drop: f64,
    lower_is_better: Vec<String>,
    min_overlap: f64,
    gate: Gate,
    alpha: f64,
    require_power: bool,
    only: Vec<String>,
    exclude: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    r#where: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    by: Vec<String>,
    min_attempts: Option<u32>,
    max_error_share: f64,
    ignore_edits: Vec<EditScope>,
    max_cost_ratio: Option<f64>,
    cost_metric: CostMetric,
    require_regression_suite: bool,
    require_f2p: bool,
    require_generalization: bool,
    /// Absent in reports of version 0.1, which did not fail on the same run.
    #[serde(skip_serializing_if = "Option::is_none")]
    allow_same_run: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    expect_commit: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline_system: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    current_system: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    require_improvement: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    block_new_failures: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    errors_as_failures: bool,
    check: Vec<StoredCheckRule>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    rename: Vec<StoredRenameRule>,
    accept: Vec<StoredAcceptance>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    accept_slices: Vec<StoredSliceAcceptance>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct StoredCheckRule {
    #[serde(rename = "match")]
    pattern: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    direction: Option<StoredDirection>,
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

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct StoredAcceptance {
    case: String,
    check: String,
    kind: Kind,
    reason: String,
    fingerprint: Digest,
    #[serde(skip_serializing_if = "Option::is_none")]
    baseline: Option<Digest>,
    passed: u32,
    assessed: u32,
    graded: u32,
    attempts: u32,
    #[serde(skip_serializing_if = "Option::is_none")]
    score: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    labels: Option<Digest>,
}

impl From<&Policy> for StoredPolicy {
    fn from(policy: &Policy) -> Self {
        let stored = Self {
            threshold: policy.threshold,
            score_drop: policy.score_drop,
            lower_is_better: policy.lower_is_better.clone(),
            min_overlap: policy.min_overlap,
            gate: policy.gate,
            alpha: policy.alpha,
            require_power: policy.require_power,
            only: policy.only.clone(),
            exclude: policy.exclude.clone(),
            r#where: policy.tag_conditions.clone(),
            by: policy.slice_keys.clone(),
            min_attempts: policy.min_attempts,
            max_error_share: policy.max_error_share,
            ignore_edits: policy.ignore_edits.clone(),
            max_cost_ratio: policy.max_cost_ratio,
            cost_metric: policy.cost_metric,
            require_regression_suite: policy.require_regression_suite,
            require_f2p: policy.require_f2p,
            require_generalization: policy.require_generalization,
            allow_same_run: (!policy.allow_same_run).then_some(false),
            expect_commit: policy.expected_commit.clone(),
            baseline_system: policy.systems.baseline.clone(),
            current_system: policy.systems.current.clone(),
            require_improvement: policy.require_improvement,
            block_new_failures: policy.block_new_failures,
            errors_as_failures: policy.errors_as_failures,
            check: policy.checks.iter().map(Into::into).collect(),
            rename: policy.renames.iter().map(Into::into).collect(),
            accept_slices: policy.accepted_slices.iter().map(Into::into).collect(),
            accept: policy.accepted.iter().map(Into::into).collect(),
        };
        debug_assert_eq!(
            &Policy::from(&stored),
            policy,
            "a setting is missing from `StoredPolicy`"
        );
        stored
    }
}

impl From<&StoredPolicy> for Policy {
    fn from(stored: &StoredPolicy) -> Self {
        let mut policy = Self::default();
        policy.threshold = stored.threshold;
        policy.score_drop = stored.score_drop;
        policy.lower_is_better = stored.lower_is_better.clone();
        policy.min_overlap = stored.min_overlap;
        policy.gate = stored.gate;
        policy.alpha = stored.alpha;
        policy.require_power = stored.require_power;
        policy.only = stored.only.clone();
        policy.exclude = stored.exclude.clone();
        policy.tag_conditions = stored.r#where.clone();
        policy.slice_keys = stored.by.clone();
        policy.min_attempts = stored.min_attempts;
        policy.max_error_share = stored.max_error_share;
        policy.ignore_edits = stored.ignore_edits.clone();
        policy.max_cost_ratio = stored.max_cost_ratio;
        policy.cost_metric = stored.cost_metric;
        policy.require_regression_suite = stored.require_regression_suite;
        policy.require_f2p = stored.require_f2p;
        policy.require_generalization = stored.require_generalization;
        policy.allow_same_run = stored.allow_same_run.unwrap_or(true);
        policy.expected_commit = stored.expect_commit.clone();
        policy.systems.baseline = stored.baseline_system.clone();
        policy.systems.current = stored.current_system.clone();
        policy.require_improvement = stored.require_improvement;
        policy.block_new_failures = stored.block_new_failures;
        policy.errors_as_failures = stored.errors_as_failures;
        policy.checks = stored.check.iter().map(Into::into).collect();
        policy.renames = stored.rename.iter().map(Into::into).collect();
        policy.accepted_slices = stored.accept_slices.iter().map(Into::into).collect();
        policy.accepted = stored.accept.iter().map(Into::into).collect();
        policy
    }
}

impl From<&CheckRule> for StoredCheckRule {
    fn from(rule: &CheckRule) -> Self {
        Self {
            pattern: rule.pattern.clone(),
            direction: rule.direction.map(Into::into),
            score_drop: rule.score_drop,
            relative_score_drop: rule.relative_score_drop,
            threshold: rule.threshold,
            advisory: rule.advisory,
            min_pass_rate: rule.min_pass_rate,
            min_score: rule.min_score,
        }
    }
}

impl From<&StoredCheckRule> for CheckRule {
    fn from(stored: &StoredCheckRule) -> Self {
        let mut rule = Self::new(&stored.pattern);
        rule.direction = stored.direction.map(Into::into);
        rule.score_drop = stored.score_drop;
        rule.relative_score_drop = stored.relative_score_drop;
        rule.threshold = stored.threshold;
        rule.advisory = stored.advisory;
        rule.min_pass_rate = stored.min_pass_rate;
        rule.min_score = stored.min_score;
        rule
    }
}

impl From<&Acceptance> for StoredAcceptance {
    fn from(acceptance: &Acceptance) -> Self {
        Self {
            case: acceptance.case.clone(),
            check: acceptance.check.clone(),
            kind: acceptance.kind,
            reason: acceptance.reason.clone(),
            fingerprint: acceptance.fingerprint,
            baseline: acceptance.baseline,
            passed: acceptance.pass_count,
            assessed: acceptance.verdict_count,
            graded: acceptance.graded_count,
            attempts: acceptance.trial_count,
            score: acceptance.score,
            labels: acceptance.labels,
        }
    }
}

impl From<&StoredAcceptance> for Acceptance {
    fn from(stored: &StoredAcceptance) -> Self {
        Self {
            case: stored.case.clone(),
            check: stored.check.clone(),
            kind: stored.kind,
            reason: stored.reason.clone(),
            fingerprint: stored.fingerprint,
            baseline: stored.baseline,
            pass_count: stored.passed,
            verdict_count: stored.assessed,
            graded_count: stored.graded,
            trial_count: stored.attempts,
            score: stored.score,
            labels: stored.labels,
        }
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredDirection {
    Higher,
    Lower,
    Unknown,
}

impl From<Direction> for StoredDirection {
    fn from(direction: Direction) -> Self {
        match direction {
            Direction::Higher => Self::Higher,
            Direction::Lower => Self::Lower,
            Direction::Unknown => Self::Unknown,
        }
    }
}

impl From<StoredDirection> for Direction {
    fn from(stored: StoredDirection) -> Self {
        match stored {
            StoredDirection::Higher => Self::Higher,
            StoredDirection::Lower => Self::Lower,
            StoredDirection::Unknown => Self::Unknown,
        }
    }
}
