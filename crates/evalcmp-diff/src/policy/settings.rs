//! The settings of a policy.

use evalcmp_model::{Direction, Paired};
use serde::{Deserialize, Serialize};

use super::acceptance::Acceptance;
use super::rename_rule::RenameRule;
use super::slice_acceptance::SliceAcceptance;

/// How runs are judged. The default is the strict gate with no exceptions.
///
/// ```
/// let mut policy = evalcmp_diff::Policy::default();
/// policy.score_drop = 0.1;
/// policy.lower_is_better.push("latency*".into());
/// assert!(policy.validate().is_ok());
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Policy {
    /// A score that has no verdict from its tool passes at or above this value. `None` means 1.0.
    pub threshold: Option<f64>,
    /// A score that is worse by this much or more is a `score_regression`.
    pub score_drop: f64,
    /// Patterns of checks on which a lower score is better.
    pub lower_is_better: Vec<String>,
    /// The minimum fraction of current cases that must have a baseline.
    pub min_overlap: f64,
    /// Whether every decrease blocks, or only those that noise does not explain.
    pub gate: Gate,
    /// The false-alarm rate of the noise-aware gate.
    pub alpha: f64,
    /// Whether the noise-aware gate fails when a total break could not have been detected.
    pub require_power: bool,
    /// Patterns of the cases to compare. Empty means all.
    pub only: Vec<String>,
    /// Patterns of cases to exclude.
    pub exclude: Vec<String>,
    /// The conditions of a [`TagFilter`](crate::TagFilter). A case that does not match is excluded.
    pub tag_conditions: Vec<String>,
    /// The tag keys by which the cases are sliced. Empty means each stable key with 2 to 50 values.
    pub slice_keys: Vec<String>,
    /// With this many graded attempts, having fewer than the baseline is not a loss.
    pub min_attempts: Option<u32>,
    /// Coverage lost to errors does not block while errors are at most this fraction of the selected attempts.
    pub max_error_share: f64,
    /// Edits that do not stop a comparison. A gain across one is only `noted`.
    pub ignore_edits: Vec<EditScope>,
    /// The limit on usage per attempt, as a multiple of the baseline's.
    pub max_cost_ratio: Option<f64>,
    /// The metric that `max_cost_ratio` applies to.
    pub cost_metric: CostMetric,
    /// Whether every case of the manifest's regression suite must pass every attempt.
    pub require_regression_suite: bool,
    /// Whether the manifest's fail-to-pass cases must be fixed and its pass-to-pass cases kept.
    pub require_f2p: bool,
    /// Whether held-out cases must gain, with none of their text in the harness.
    pub require_generalization: bool,
    /// Whether the 95% interval of the paired difference in pass rate must be above zero.
    pub require_improvement: bool,
    /// Whether an added check blocks if one of its attempts fails or is not graded.
    pub block_new_failures: bool,
    /// Whether an error counts as a failed attempt, in a check that has verdicts.
    pub errors_as_failures: bool,
    /// Whether the gate may pass when both sides have the same run id and the same results.
    pub allow_same_run: bool,
    /// The commit hash that the current run must have been made at, if it records a commit.
    pub expected_commit: Option<String>,
    /// For each run, the name of the only system to compare: `baseline-system` and `current-system`.
    pub systems: Paired<Option<String>>,
    /// Settings for some checks. A later rule overrides an earlier one.
    pub checks: Vec<CheckRule>,
    /// Rules that normalize names, in the order of application. All other settings refer to the new names.
    pub renames: Vec<RenameRule>,
    /// Reviewed changes that do not block.
    pub accepted: Vec<Acceptance>,
    /// Reviewed decreases of whole slices.
    pub accepted_slices: Vec<SliceAcceptance>,
}

impl Default for Policy {
    fn default() -> Self {
        Self {
            threshold: None,
            score_drop: 0.05,
            lower_is_better: Vec::new(),
            min_overlap: 0.5,
            gate: Gate::Strict,
            alpha: 0.05,
            require_power: false,
            only: Vec::new(),
            exclude: Vec::new(),
            tag_conditions: Vec::new(),
            slice_keys: Vec::new(),
            min_attempts: None,
            max_error_share: 0.0,
            ignore_edits: Vec::new(),
            max_cost_ratio: None,
            cost_metric: CostMetric::Auto,
            require_regression_suite: false,
            require_f2p: false,
            require_generalization: false,
            require_improvement: false,
            block_new_failures: false,
            errors_as_failures: false,
            allow_same_run: false,
            expected_commit: None,
            systems: Paired::default(),
            checks: Vec::new(),
            renames: Vec::new(),
            accepted: Vec::new(),
            accepted_slices: Vec::new(),
        }
    }
}

/// The rule that decides which decreases block.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Gate {
    /// Every decrease blocks.
    Strict,
    /// A decrease blocks if sampling noise does not explain it.
    NoiseAware,
}

/// The object of an edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum EditScope {
    /// The question or the expected answer.
    Case,
    /// The grader's configuration.
    Grader,
}

/// The metric of the cost gate.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum CostMetric {
    /// Cost if either run records any, and otherwise tokens.
    Auto,
    /// Money.
    Cost,
    /// Tokens.
    Tokens,
    /// Seconds.
    Duration,
    /// Generated assistant turns.
    Turns,
    /// Tool calls.
    ToolCalls,
}

/// Settings for the checks whose name matches a pattern.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CheckRule {
    /// The name of a check, or a glob.
    pub pattern: String,
    /// The direction in which the score is better.
    pub direction: Option<Direction>,
    /// The score drop, in the score's own units.
    pub score_drop: Option<f64>,
    /// The score drop, as a fraction of the baseline's score.
    pub relative_score_drop: Option<f64>,
    /// The pass threshold.
    pub threshold: Option<f64>,
    /// Whether changes are only noted, and never block.
    pub advisory: Option<bool>,
    /// The minimum pass rate of each matching check in the current run.
    pub min_pass_rate: Option<f64>,
    /// The minimum mean score of each matching check in the current run.
    pub min_score: Option<f64>,
}

/// The quantity that a floor applies to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FloorMeasure {
    /// [`CheckRule::min_pass_rate`].
    PassRate,
    /// [`CheckRule::min_score`].
    Score,
}

impl CheckRule {
    /// Creates a rule that matches `pattern` and sets nothing.
    pub fn new(pattern: impl Into<String>) -> Self {
        Self {
            pattern: pattern.into(),
            ..Self::default()
        }
    }
}

impl Policy {
    pub(crate) const DEFAULT_THRESHOLD: f64 = 1.0;
}
