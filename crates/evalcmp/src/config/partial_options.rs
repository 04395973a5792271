//! The one declaration of every setting.
//!
//! A field's name is its key in `evalcmp.toml` and its flag, and its doc comment is its help text. To add a setting,
//! add a field and assign it in [`PartialOptions::resolve`]. Renaming a field breaks stored policy files.

use std::path::{Path, PathBuf};

use conflate::Merge;
use evalcmp_diff::{CostMetric, EditScope, Gate};
use evalcmp_load::{Format, TextRetention};
use serde::Deserialize;

use super::accept_entry::{AcceptEntry, collect_acceptances};
use super::check_entry::CheckEntry;
use super::keyword::Keyword;
use super::options::{InputStorage, Options};
use super::rename_entry::RenameEntry;
use super::table_options::TableOptions;

/// The settings from one source, each of which may be unset.
///
/// Any serde format can fill it, with the keys of `evalcmp.toml`. With the `clap` feature, so can command-line flags.
///
/// ```
/// use evalcmp::PartialOptions;
///
/// let defaults: PartialOptions = serde_json::from_str(r#"{"score-drop": 0.1, "min-overlap": 0.9}"#)?;
/// let overrides: PartialOptions = serde_json::from_str(r#"{"score-drop": 0.2}"#)?;
/// let options = defaults.with_overrides(overrides).resolve();
/// assert_eq!(options.policy.score_drop, 0.2);
/// assert_eq!(options.policy.min_overlap, 0.9);
/// # Ok::<(), serde_json::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Deserialize, Merge)]
#[cfg_attr(feature = "clap", derive(clap::Args), command(about = None, long_about = None))]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
#[merge(strategy = conflate::option::overwrite_none)]
// Help texts end in `[default: …]`, which is not a link.
#[allow(rustdoc::broken_intra_doc_links)]
pub struct PartialOptions {
    /// The format of the inputs [default: auto]
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Reading", value_name = "FORMAT")
    )]
    format: Option<Keyword<Option<Format>>>,

    /// The minimum passing value of a score that has no verdict of its own [default: 1.0]
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Reading",
            value_name = "X",
            allow_negative_numbers = true
        )
    )]
    threshold: Option<f64>,

    /// Checks on which a lower score is better; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Reading", value_name = "GLOB")
    )]
    lower_is_better: Option<Vec<String>>,

    /// Count turns, tool calls, messages and retries in Inspect transcripts
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Reading",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    transcript_metrics: Option<bool>,

    /// The smallest worsening of a score that counts as a regression [default: 0.05]
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Gate",
            value_name = "X",
            allow_negative_numbers = true
        )
    )]
    score_drop: Option<f64>,

    /// The minimum fraction of current cases that must have a baseline [default: 0.5]
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Gate",
            value_name = "X",
            allow_negative_numbers = true
        )
    )]
    min_overlap: Option<f64>,

    /// Compare only these cases; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Gate", value_name = "GLOB")
    )]
    only: Option<Vec<String>>,

    /// Exclude these cases; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Gate", value_name = "GLOB")
    )]
    exclude: Option<Vec<String>>,

    /// Compare only the cases with this tag, or with KEY!=VALUE, without it; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Gate", value_name = "KEY=VALUE")
    )]
    r#where: Option<Vec<String>>,

    /// Slice the cases by this tag; repeatable [default: each stable tag with 2 to 50 values]
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Gate", value_name = "KEY"))]
    by: Option<Vec<String>>,

    /// Allow fewer attempts than the baseline has, if at least N are graded
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Gate", value_name = "N"))]
    min_attempts: Option<u32>,

    /// Tolerate errors in up to this fraction of the current run's attempts [default: 0]
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Gate",
            value_name = "X",
            allow_negative_numbers = true
        )
    )]
    max_error_share: Option<f64>,

    /// Count an error as a failed attempt, not as missing evidence
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Gate",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    errors_as_failures: Option<bool>,

    /// Fail if an added check has an attempt that fails or is not graded
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Gate",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    block_new_failures: Option<bool>,

    /// Compare results even though this part was edited; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Gate",
            value_name = "SCOPE",
            value_delimiter = ','
        )
    )]
    ignore_edits: Option<Vec<Keyword<EditScope>>>,

    /// Pass even if the current run has the baseline's run id and results
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Gate",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    allow_same_run: Option<bool>,

    /// Fail if the current run records a commit other than this one
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Gate", value_name = "SHA"))]
    expect_commit: Option<String>,

    /// Compare only this model, provider or prompt of the baseline; `evalcmp show` lists the names
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Gate", value_name = "NAME")
    )]
    baseline_system: Option<String>,

    /// Compare only this model, provider or prompt of the current run, which may be the baseline's file
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Gate", value_name = "NAME")
    )]
    current_system: Option<String>,

    /// Whether every decrease blocks, or only a statistically significant one [default: strict]
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Noise", value_name = "MODE")
    )]
    gate: Option<Keyword<Gate>>,

    /// The false-alarm rate of the noise-aware gate [default: 0.05]
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Noise",
            value_name = "X",
            allow_negative_numbers = true
        )
    )]
    alpha: Option<f64>,

    /// An earlier run of the baseline system to include in the statistics; repeatable
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Noise", value_name = "RUN")
    )]
    pool: Option<Vec<PathBuf>>,

    /// Fail if there are too few attempts to detect a check that always fails
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Noise",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    require_power: Option<bool>,

    /// Fail unless the 95% interval of the change in pass rate is above zero
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Release gates",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    require_improvement: Option<bool>,

    /// Fail if usage per attempt exceeds R times the baseline's
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Release gates",
            value_name = "R",
            allow_negative_numbers = true
        )
    )]
    max_cost_ratio: Option<f64>,

    /// The usage metric that the cost ratio compares [default: auto]
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Release gates", value_name = "METRIC")
    )]
    cost_metric: Option<Keyword<CostMetric>>,

    /// A case manifest, which assigns suites and attributes to cases
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Release gates", value_name = "MANIFEST")
    )]
    cases: Option<PathBuf>,

    /// Fail unless every regression case passes every attempt
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Release gates",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    require_regression_suite: Option<bool>,

    /// Fail unless fail-to-pass cases were fixed and pass-to-pass cases pass
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Release gates",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    require_f2p: Option<bool>,

    /// A file that splits the cases into tuning and held-out cases
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Release gates", value_name = "SPLIT")
    )]
    held_out: Option<PathBuf>,

    /// Prompts and code to scan for case text
    #[cfg_attr(feature = "clap", arg(long, help_heading = "Release gates", value_name = "PATH", num_args = 1..))]
    harness: Option<Vec<PathBuf>>,

    /// The minimum length of the case text that the scan searches for [default: 12]
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Release gates", value_name = "N")
    )]
    leak_min_chars: Option<usize>,

    /// Fail unless held-out cases improve and none of their text is in the harness
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Release gates",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    require_generalization: Option<bool>,

    /// How the report directory stores each run [default: copy]
    #[cfg_attr(
        feature = "clap",
        arg(long, help_heading = "Output", value_name = "MODE")
    )]
    inputs: Option<Keyword<InputStorage>>,

    /// Omit questions, outputs, evidence and error messages from all output
    #[cfg_attr(
        feature = "clap",
        arg(
            long,
            help_heading = "Output",
            num_args = 0,
            default_missing_value = "true"
        )
    )]
    no_text: Option<bool>,

    #[cfg_attr(feature = "clap", command(flatten))]
    #[serde(default)]
    #[merge(strategy = Merge::merge)]
    table: TableOptions,

    #[cfg_attr(feature = "clap", arg(skip))]
    check: Option<Vec<CheckEntry>>,

    #[cfg_attr(feature = "clap", arg(skip))]
    rename: Option<Vec<RenameEntry>>,

    #[cfg_attr(feature = "clap", arg(skip))]
    accept: Option<Vec<AcceptEntry>>,
}

impl PartialOptions {
    /// Returns these settings with each one that `overrides` sets replaced. A list is replaced whole.
    #[must_use]
    pub fn with_overrides(mut self, mut overrides: Self) -> Self {
        // Selecting the strict gate also discards the inherited settings that only the noise-aware gate accepts.
        if overrides.gate == Some(Keyword(Gate::Strict)) {
            self.require_power = None;
            self.pool = None;
        }
        self.table.discard_other_layout(&overrides.table);
        overrides.merge(self);
        overrides
    }

    /// Returns the options in which each unset setting has its default. Ranges are validated on use.
    pub fn resolve(self) -> Options {
        let mut options = Options::default();

        let policy = &mut options.policy;
        policy.threshold = self.threshold;
        policy.lower_is_better = self.lower_is_better.unwrap_or_default();
        policy.score_drop = self.score_drop.unwrap_or(policy.score_drop);
        policy.min_overlap = self.min_overlap.unwrap_or(policy.min_overlap);
        policy.only = self.only.unwrap_or_default();
        policy.exclude = self.exclude.unwrap_or_default();
        policy.tag_conditions = self.r#where.unwrap_or_default();
        policy.slice_keys = self.by.unwrap_or_default();
        policy.min_attempts = self.min_attempts;
        policy.max_error_share = self.max_error_share.unwrap_or(policy.max_error_share);
        policy.ignore_edits = convert_list(self.ignore_edits, Keyword::into_inner);
        policy.allow_same_run = self.allow_same_run.unwrap_or_default();
        policy.expected_commit = self.expect_commit;
        policy.systems.baseline = self.baseline_system;
        policy.systems.current = self.current_system;
        policy.gate = self.gate.map_or(policy.gate, Keyword::into_inner);
        policy.alpha = self.alpha.unwrap_or(policy.alpha);
        policy.require_power = self.require_power.unwrap_or_default();
        policy.max_cost_ratio = self.max_cost_ratio;
        policy.cost_metric = self
            .cost_metric
            .map_or(policy.cost_metric, Keyword::into_inner);
        policy.require_regression_suite = self.require_regression_suite.unwrap_or_default();
        policy.require_f2p = self.require_f2p.unwrap_or_default();
        policy.require_generalization = self.require_generalization.unwrap_or_default();
        policy.require_improvement = self.require_improvement.unwrap_or_default();
        policy.block_new_failures = self.block_new_failures.unwrap_or_default();
        policy.errors_as_failures = self.errors_as_failures.unwrap_or_default();
        policy.checks = convert_list(self.check, Into::into);
        policy.renames = convert_list(self.rename, Into::into);
        let acceptances = collect_acceptances(self.accept.unwrap_or_default());
        policy.accepted = acceptances.changes;
        policy.accepted_slices = acceptances.slices;

        options.format = self.format.and_then(Keyword::into_inner);
        options.table = self.table.into_mapping();
        options.transcript_metrics = self.transcript_metrics.unwrap_or_default();
        options.pool = self.pool.unwrap_or_default();
        options.cases = self.cases;
        options.held_out = self.held_out;
        options.harness = self.harness.unwrap_or_default();
        options.leak_min_chars = self.leak_min_chars.unwrap_or(options.leak_min_chars);
        options.input_storage = self
            .inputs
            .map_or(options.input_storage, Keyword::into_inner);
        if self.no_text == Some(true) {
            options.text_retention = TextRetention::Nothing;
        }
        options
    }

    /// Prefixes each relative path among the settings with `directory`.
    pub(super) fn prefix_paths(&mut self, directory: &Path) {
        let listed_paths = self.pool.iter_mut().chain(&mut self.harness).flatten();
        for path in listed_paths
            .chain(&mut self.cases)
            .chain(&mut self.held_out)
        {
            *path = directory.join(&*path);
        }
    }
}

fn convert_list<T, U>(list: Option<Vec<T>>, convert: impl Fn(T) -> U) -> Vec<U> {
    list.into_iter().flatten().map(convert).collect()
}
