//! The errors that prevent a comparison. A failed gate is a result, not an error.

use evalcmp_model::text::{format_count, quote_list, quote_text};
use evalcmp_model::{Metric, Paired, RunSide};

/// Why a comparison has no result.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum CompareError {
    /// The runs come from different tools.
    #[error("inputs use different formats: {baseline} and {current}")]
    Formats {
        /// The format of the baseline.
        baseline: String,
        /// The format of the current run.
        current: String,
    },
    /// Both runs name their tasks, and they have none in common.
    #[error("inputs are not comparable: task '{baseline}' != '{current}'")]
    Tasks {
        /// The tasks of the baseline.
        baseline: String,
        /// The tasks of the current run.
        current: String,
    },
    /// Scores were converted to verdicts at two different thresholds.
    #[error(
        "inputs are not comparable: numeric pass threshold {baseline:?} (baseline) != {current:?} (current){}; \
         numeric {} scores were judged against different pass thresholds. Load both runs with the same threshold.",
        check.as_ref().map_or_default(|check| format!(" for check '{check}'")),
        format_proper_noun(format),
    )]
    Thresholds {
        /// The threshold of the baseline.
        baseline: f64,
        /// The threshold of the current run.
        current: f64,
        /// The check, if it has a threshold of its own in either run.
        check: Option<String>,
        /// The format of both runs.
        format: String,
    },
    /// One run has no graded attempt of a gating check.
    #[error(
        "{} has no graded check, so there is nothing to compare. {cause}",
        describe_run(describe_side(*side), run_name)
    )]
    NothingGraded {
        /// The run.
        side: RunSide,
        /// The name of its file or directory, which is empty for a run built in memory.
        run_name: String,
        /// The likely cause.
        cause: NothingGradedCause,
    },
    /// Errors and skips of one run apply to so many checks of the other that memory would be exhausted.
    #[error(
        "the errors and skips of one run imply more than {limit} ungraded attempts of the other run's checks"
    )]
    TooManyImpliedAttempts {
        /// The limit that was exceeded.
        limit: usize,
    },
    /// `baseline-system` or `current-system` matches no system of its run, or several.
    #[error(
        "{} matches {} of {}; choose one of {}",
        quote_text(name),
        format_count(*match_count, "system"),
        describe_run("the run", run_name),
        quote_list(candidates)
    )]
    SystemNotUnique {
        /// The value of the setting.
        name: String,
        /// The name of the run's file or directory, which is empty for a run built in memory.
        run_name: String,
        /// The number of systems that match.
        match_count: usize,
        /// The names of those systems, or of all systems if none matches.
        candidates: Vec<String>,
    },
    /// A setting has a value that is out of range.
    #[error("`{setting}` must be {expected}, not {value}")]
    InvalidSetting {
        /// The key in the policy file.
        setting: &'static str,
        /// The value.
        value: String,
        /// A description of the valid values.
        expected: &'static str,
    },
    /// A check rule sets both `score-drop` and `relative-score-drop`.
    #[error("the rule for `{pattern}` sets both `score-drop` and `relative-score-drop`; keep one")]
    ConflictingScoreDrops {
        /// The pattern of the rule.
        pattern: String,
    },
    /// A rename rule cannot be applied.
    #[error("the `[[rename]]` rule for {} is invalid: {cause}", quote_text(regex))]
    InvalidRenameRule {
        /// The regular expression of the rule.
        regex: String,
        /// A description of the fault.
        cause: String,
    },
    /// `min-score` applies to a check on which a lower score is better.
    #[error(
        "`min-score` applies to the check {}, on which a lower score is better; narrow the rule's `match`",
        quote_text(check)
    )]
    MinScoreOnLowerIsBetter {
        /// The name of the check.
        check: String,
    },
    /// A setting depends on something that is absent.
    #[error("`{setting}` needs {requirement}")]
    UnmetRequirement {
        /// The key in the policy file.
        setting: &'static str,
        /// What is absent.
        requirement: SettingRequirement,
    },
    /// The reason for an acceptance is blank.
    #[error("an acceptance needs a reason that says why the change is intended")]
    BlankAcceptanceReason,
    /// Patterns of an acceptance match no blocking change.
    #[error(
        "no blocking change matches the case {} and the check {}",
        quote_list(case_patterns),
        quote_list(check_patterns)
    )]
    NoBlockingMatch {
        /// The case patterns.
        case_patterns: Vec<String>,
        /// The check patterns.
        check_patterns: Vec<String>,
    },
    /// A slice that is to be accepted has no loss.
    #[error(
        "there is nothing to accept in the selected checks of {} (cases: {case_count})",
        describe_slice(tag_conditions)
    )]
    NoLossInSlice {
        /// The conditions that select the slice.
        tag_conditions: Vec<String>,
        /// The number of cases that match them.
        case_count: usize,
    },
    /// A run cannot be used in the second stage.
    #[error("{} is not a valid rerun: {cause}", describe_run("a run", run_name))]
    Rerun {
        /// The name of its file or directory, which is empty for a run built in memory.
        run_name: String,
        /// The cause.
        cause: RerunError,
    },
    /// A run cannot be pooled with the baseline.
    #[error("{} cannot be pooled: {cause}", describe_run("a run", run_name))]
    Pool {
        /// The name of its file or directory, which is empty for a run built in memory.
        run_name: String,
        /// The cause.
        cause: PoolError,
    },
    /// Patterns in a split or a case manifest match no case.
    #[error(
        "no case of either run matches {} in {file_name}; correct or remove it",
        quote_list(patterns)
    )]
    UnmatchedPatterns {
        /// The name of the file.
        file_name: String,
        /// The patterns.
        patterns: Vec<String>,
    },
    /// A split holds out no case.
    #[error("{file_name} holds out no case; list some under `held_out`")]
    NoHeldOutCase {
        /// The name of the file.
        file_name: String,
    },
    /// A split holds out every case.
    #[error("{file_name} holds out every case; leave some for tuning")]
    NoTuningCase {
        /// The name of the file.
        file_name: String,
    },
    /// An entry of the case manifest is invalid.
    #[error("the entry {} in {file_name}: {cause}", quote_text(pattern))]
    InvalidManifestEntry {
        /// The name of the file.
        file_name: String,
        /// The pattern of the entry.
        pattern: String,
        /// The cause.
        cause: ManifestEntryError,
    },
    /// The case manifest gives no case a suite or an attribute.
    #[error("{file_name} gives no case a suite or an attribute; add one, or omit the manifest")]
    EmptyManifest {
        /// The name of the file.
        file_name: String,
    },
    /// Neither run records the metric of the cost gate.
    #[error("the cost gate needs `{}`, which neither run records", get_metric_name(*metric))]
    MissingCostMetric {
        /// The metric.
        metric: Metric,
    },
    /// Only some attempts record the metric of the cost gate.
    #[error(
        "the cost gate needs `{}` on every attempt, but {} of {} baseline and {} of {} current attempts have it",
        get_metric_name(*metric),
        reported_counts.baseline,
        trial_counts.baseline,
        reported_counts.current,
        trial_counts.current
    )]
    IncompleteCostMetric {
        /// The metric.
        metric: Metric,
        /// The number of trials that record it.
        reported_counts: Paired<usize>,
        /// The number of trials.
        trial_counts: Paired<usize>,
    },
    /// The baseline's mean of the metric of the cost gate is zero.
    #[error("the cost gate has no ratio, since the baseline's mean `{}` is 0", get_metric_name(*metric))]
    ZeroBaselineCost {
        /// The metric.
        metric: Metric,
    },
}

/// The likely cause of [`CompareError::NothingGraded`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum NothingGradedCause {
    /// The policy excludes cases.
    #[error("Check that `only` and `exclude` leave some cases.")]
    CasesExcluded,
    /// The run did not finish, for this reason.
    #[error("It is unfinished: {0}. Run it again.")]
    Unfinished(String),
    /// Its attempts errored or were skipped, the first with this message.
    #[error("Its attempts errored or were skipped, the first with {}.", quote_text(.0))]
    Ungraded(String),
    /// The run shows no cause.
    #[error("Check that the evaluation ran, and that it has graders that are not advisory.")]
    Unknown,
}

/// What a setting depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SettingRequirement {
    /// The noise-aware gate.
    #[error("`gate = \"noise-aware\"`")]
    NoiseAwareGate,
    /// A split.
    #[error("a split (`held-out`)")]
    Split,
    /// A case manifest.
    #[error("a case manifest (`cases`)")]
    Manifest,
    /// A selected case in the regression suite.
    #[error("a case with `\"suite\": \"regression\"` in the manifest")]
    RegressionCase,
    /// A selected fail-to-pass case.
    #[error("a case with `\"expect_change\": \"fail_to_pass\"` in the manifest")]
    FailToPassCase,
}

/// Why a run cannot be used in the second stage.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RerunError {
    /// It is not comparable with the first run of its side.
    #[error(transparent)]
    Incomparable(Box<CompareError>),
    /// It holds the attempts of an input of the first stage.
    #[error(
        "it repeats {}, and the second stage needs fresh attempts",
        describe_run("an input of the first stage", other_name)
    )]
    Repeat {
        /// The name of that input.
        other_name: String,
    },
    /// It is given for both sides.
    #[error("the same run is given for both sides")]
    SameRerun,
    /// The current rerun was not made at the expected commit.
    #[error(
        "it was made at commit {}, but {} was expected",
        quote_text(recorded),
        quote_text(expected)
    )]
    UnexpectedCommit {
        /// The commit that the rerun records.
        recorded: String,
        /// The value of `expect-commit`.
        expected: String,
    },
    /// It has another model than the first run of its side, or a group of the other side.
    #[error(
        "its model, prompt or task arguments are not those of {}",
        describe_run("the first run of its side", other_name)
    )]
    DifferentSystem {
        /// The name of the first run of its side.
        other_name: String,
    },
}

fn describe_slice(tag_conditions: &[String]) -> String {
    if tag_conditions.is_empty() {
        return "the suite".to_owned();
    }
    format!("the slice {}", quote_list(tag_conditions))
}

/// Why a run cannot be pooled.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum PoolError {
    /// It is not comparable with the baseline.
    #[error(transparent)]
    Incomparable(Box<CompareError>),
    /// It holds the attempts of another input.
    #[error(
        "it repeats {}, and would count the same attempts twice",
        describe_run("another input", other_name)
    )]
    Repeat {
        /// The name of the other input.
        other_name: String,
    },
    /// It has no case in common with the baseline.
    #[error("it shares no case with the baseline")]
    NoSharedCase,
    /// It ran on a model that the baseline did not run on.
    #[error(
        "its model is {} and the baseline's is {}. Pool only runs of the baseline system",
        quote_list(pooled_models),
        quote_list(baseline_models)
    )]
    DifferentModel {
        /// The models of the pooled run.
        pooled_models: Vec<String>,
        /// The models of the baseline.
        baseline_models: Vec<String>,
    },
}

/// Why an entry of the case manifest is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum ManifestEntryError {
    /// The owner is blank, too long, or has several lines.
    #[error("its `owner` must be one line of 1 to 200 characters")]
    InvalidOwner,
    /// The difficulty is blank.
    #[error("its `difficulty` is blank")]
    BlankDifficulty,
    /// Earlier entries match all of its cases.
    #[error("earlier entries take all its cases, so it would never apply; move it up")]
    Unreachable,
}

/// Returns the name of `metric` with its unit, as messages and `diff.json` spell it.
pub fn get_metric_name(metric: Metric) -> &'static str {
    match metric {
        Metric::Cost => "cost_usd",
        Metric::Tokens => "total_tokens",
        Metric::Duration => "duration_seconds",
        Metric::Turns => "n_turns",
        Metric::ToolCalls => "n_tool_calls",
        Metric::Messages => "n_messages",
        Metric::ErrorRetries => "n_error_retries",
    }
}

fn describe_side(side: RunSide) -> &'static str {
    match side {
        RunSide::Baseline => "the baseline",
        RunSide::Current => "the current run",
    }
}

fn describe_run(role: &str, run_name: &str) -> String {
    if run_name.is_empty() {
        return role.to_owned();
    }
    format!("{role} ({run_name})")
}

/// Capitalizes a name that is a plain word. A name with punctuation, such as `lm-eval`, is unchanged.
fn format_proper_noun(name: &str) -> String {
    let mut noun = name.to_owned();
    if name.bytes().all(|byte| byte.is_ascii_alphabetic())
        && let Some(initial) = noun.get_mut(..1)
    {
        initial.make_ascii_uppercase();
    }
    noun
}
