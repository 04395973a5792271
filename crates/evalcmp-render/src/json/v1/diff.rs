//! `diff.json`.

use std::collections::BTreeMap;
use std::io::{self, Write};

use evalcmp_diff::Diff;
use evalcmp_diff::summary::get_metric_name;
use serde::Serialize;

use super::change::Change;
use super::convert::{LazyList, convert_all};
use super::figures::{MetricUsage, PairedDifference, ScoreSummary, SettingChange};
use super::gates::{CaseAttributes, CostGate, Floor, Generalization, Improvement, Leakage, Suites};
use super::kind::Kind;
use super::policy::Policy;
use super::reason::{Reason, ReasonCode};
use super::run::Run;
use super::second_stage::SecondStage;
use super::slices::Slice;
use super::statistics::Statistics;
use crate::json::serialize::write_document;
use crate::messages::{describe_pairing_note, describe_warning};
use crate::string_output::write_to_string;

/// The result of `evalcmp diff`. Later versions may add keys.
#[derive(Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(rename = "evalcmp.diff.v1")
)]
struct Document<'a, Changes> {
    schema_version: &'static str,
    /// The one verdict, over every gate.
    gate_passed: bool,
    /// Each cause of failure.
    reasons: Vec<Reason>,
    blocking_changes: usize,
    blocking_changes_within_sampling_noise: usize,
    changes_with_same_output_different_verdict: usize,
    baseline_incomplete: bool,
    current_incomplete: bool,
    numeric_pass_threshold: f64,
    format: &'a str,
    /// How many checks are of each kind, zeros too.
    counts: BTreeMap<Kind, usize>,
    baseline: Run<'a>,
    current: Run<'a>,
    settings_changed: Vec<SettingChange<'a>>,
    paired_difference: Option<PairedDifference<'a>>,
    scores: Vec<ScoreSummary<'a>>,
    /// Each group, tag value and check name: the causes of a failure first, and then worst first.
    slices: Vec<Slice<'a>>,
    usage: Usage,
    #[serde(skip_serializing_if = "Option::is_none")]
    statistics: Option<Statistics<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    second_stage: Option<SecondStage<'a>>,
    #[serde(flatten)]
    gates: Gates<'a>,
    policy: Policy<'a>,
    /// How many cases `only` and `exclude` left out.
    cases_left_out: usize,
    /// How many losses an acceptance, the tolerated error share or the noise-aware gate waived.
    waived_losses: usize,
    /// How much earlier the current run was made than the baseline. Absent unless it was earlier.
    #[serde(skip_serializing_if = "Option::is_none")]
    current_older_by_seconds: Option<f64>,
    /// How the runs were paired.
    notes: Vec<String>,
    warnings: Vec<String>,
    /// Blockers first, then by kind, case and check.
    changes: Changes,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Usage {
    matched_cases: usize,
    left_out: usize,
    metrics: BTreeMap<&'static str, MetricUsage>,
}

impl From<&evalcmp_diff::summary::Usage> for Usage {
    fn from(usage: &evalcmp_diff::summary::Usage) -> Self {
        Self {
            matched_cases: usage.case_count,
            left_out: usage.omitted_case_count,
            metrics: usage
                .metrics
                .iter()
                .map(|metric| (get_metric_name(metric.metric), metric.into()))
                .collect(),
        }
    }
}

/// A `_passed` key is there only when its gate is required.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Gates<'a> {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    floors: Vec<Floor<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    improvement: Option<Improvement>,
    #[serde(skip_serializing_if = "Option::is_none")]
    generalization: Option<Generalization<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    leakage: Option<Leakage<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    cost_gate: Option<CostGate>,
    #[serde(skip_serializing_if = "Option::is_none")]
    suites: Option<Suites<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    case_attributes: Option<CaseAttributes<'a>>,
    /// `generalization_`, `regression_suite_` and `f2p_`, each with `required` and `passed`.
    #[serde(flatten)]
    verdicts: BTreeMap<String, bool>,
}

impl<'a> From<&'a Diff> for Gates<'a> {
    fn from(diff: &'a Diff) -> Self {
        let mut verdicts = BTreeMap::new();
        let mut add_verdict = |name: &str, failure_code: ReasonCode| {
            let is_passed = diff
                .reasons
                .iter()
                .all(|reason| ReasonCode::from(reason) != failure_code);
            verdicts.insert(format!("{name}_required"), true);
            verdicts.insert(format!("{name}_passed"), is_passed);
        };
        if diff.policy.require_generalization {
            add_verdict("generalization", ReasonCode::Generalization);
        }
        if diff.policy.require_regression_suite {
            add_verdict("regression_suite", ReasonCode::RegressionSuite);
        }
        if diff.policy.require_f2p {
            add_verdict("f2p", ReasonCode::FailToPass);
        }
        let gates = &diff.gates;
        Self {
            floors: convert_all(&gates.floors),
            improvement: gates.improvement.as_ref().map(Improvement::from),
            generalization: gates.generalization.as_ref().map(Generalization::from),
            leakage: gates.leakage.as_ref().map(Leakage::from),
            cost_gate: gates.cost.as_ref().map(CostGate::from),
            suites: gates.suites.as_ref().map(Suites::from),
            case_attributes: gates.attributes.as_ref().map(CaseAttributes::from),
            verdicts,
        }
    }
}

/// Returns the output of [`write_diff`].
pub fn diff(diff: &Diff) -> String {
    write_to_string(|output| write_diff(diff, output))
}

/// Writes a comparison as `diff.json`.
pub fn write_diff(diff: &Diff, output: impl Write) -> io::Result<()> {
    write_with_changes(diff, &diff.changes, output)
}

/// Writes `diff.json` with an empty list of `changes`, which is the only part that grows with the number of cases.
pub fn write_diff_summary(diff: &Diff, output: impl Write) -> io::Result<()> {
    write_with_changes(diff, &[], output)
}

fn write_with_changes(
    diff: &Diff,
    changes: &[evalcmp_diff::Change],
    output: impl Write,
) -> io::Result<()> {
    let document = Document {
        schema_version: "evalcmp.diff.v1",
        gate_passed: diff.passed(),
        reasons: diff
            .reasons
            .iter()
            .map(|reason| Reason::new(reason, diff))
            .collect(),
        blocking_changes: diff.blockers().len(),
        blocking_changes_within_sampling_noise: diff
            .blockers()
            .iter()
            .filter(|change| change.within_sampling_noise)
            .count(),
        changes_with_same_output_different_verdict: diff
            .changes
            .iter()
            .filter(|change| change.same_output_different_verdict)
            .count(),
        baseline_incomplete: diff.baseline.info.unfinished.is_some(),
        current_incomplete: diff.current.info.unfinished.is_some(),
        numeric_pass_threshold: diff.threshold,
        format: &diff.current.info.format,
        counts: diff
            .counts
            .iter()
            .map(|(kind, count)| (kind.into(), count))
            .collect(),
        baseline: (&diff.baseline).into(),
        current: (&diff.current).into(),
        settings_changed: convert_all(&diff.settings_changed),
        paired_difference: diff.difference.as_ref().map(PairedDifference::from),
        scores: convert_all(&diff.scores),
        slices: convert_all(&diff.slices),
        usage: Usage::from(&diff.usage),
        statistics: diff
            .statistics
            .as_ref()
            .map(|statistics| Statistics::new(statistics, diff.current.info.selector.as_ref())),
        second_stage: diff.second_stage.as_ref().map(SecondStage::from),
        gates: Gates::from(diff),
        policy: Policy::from(diff),
        cases_left_out: diff.excluded_case_count,
        waived_losses: diff.count_waived_losses(),
        current_older_by_seconds: diff.current_older_by.map(|age| age.as_secs_f64()),
        notes: diff
            .notes
            .iter()
            .map(|note| describe_pairing_note(note).to_backtick_text())
            .collect(),
        warnings: diff
            .warnings
            .iter()
            .map(|warning| describe_warning(warning).to_backtick_text())
            .collect(),
        changes: LazyList {
            values: changes,
            convert: Change::from,
        },
    };
    write_document(&document, output)
}

/// Builds the JSON Schema of `diff.json`.
#[cfg(feature = "schema")]
pub fn build_diff_schema() -> schemars::Schema {
    let generator = schemars::generate::SchemaSettings::default()
        .for_serialize()
        .into_generator();
    generator.into_root_schema_for::<Document<Vec<Change>>>()
}
