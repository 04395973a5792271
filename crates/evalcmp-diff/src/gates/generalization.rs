//! The generalization gate: a gain on the tuning cases must also appear on the held-out cases.

use evalcmp_model::{Paired, RunSide, Source};

use super::context::GateContext;
use super::leakage::Leakage;
use super::outcome::GateOutcome;
use super::rounding::round_figure;
use super::split::{PartitionKind, ResolvedSplit};
use crate::case_results::{CaseResultTable, compute_mean_rate_difference};
use crate::diagnostics::{
    ComparisonWarning, FailureReason, GeneralizationFailure, GeneralizationState,
};
use crate::kind::Kind;
use crate::selection::CaseSelection;
use crate::stats::{Interval, Moments};
use crate::summary::PassRate;

/// The tuning cases compared with the held-out cases.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Generalization {
    /// The split that was used.
    pub split: SplitSummary,
    /// The cases that were not held out.
    pub tuning: Partition,
    /// The cases that were held out.
    pub held_out: Partition,
    /// What the two partitions show together.
    pub state: GeneralizationState,
}

/// A split and the cases that it holds out.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SplitSummary {
    /// The file that the split was read from.
    pub source: Option<Source>,
    /// The description of the split.
    pub description: Option<String>,
    /// The names and globs of the split.
    pub patterns: Vec<String>,
    /// The selected cases that they match.
    pub held_out_cases: Vec<String>,
}

/// One part of a split. Its figures are over the cases that can be compared.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Partition {
    /// The number of cases.
    pub case_count: usize,
    /// The number of cases that could not be compared.
    pub omitted_case_count: usize,
    /// The attempts in the baseline.
    pub baseline: PartitionSide,
    /// The attempts in the current run.
    pub current: PartitionSide,
    /// The mean change in pass rate, with the case as the sampling unit.
    pub delta: Option<f64>,
    /// The 95% confidence interval of `delta`.
    pub interval_95: Option<Interval>,
    /// Whether the whole interval is above zero.
    pub improved_beyond_noise: bool,
    /// The number of blocking changes.
    pub blocking_change_count: usize,
}

/// The attempts of one partition in one run.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PartitionSide {
    /// The number of attempts that passed.
    pub pass_count: u64,
    /// The number of attempts that passed or failed.
    pub verdict_count: u64,
    /// The number of attempts, graded or not.
    pub attempt_count: u64,
    /// `pass_count` divided by `verdict_count`.
    pub pass_rate: Option<f64>,
}

impl From<PassRate> for PartitionSide {
    fn from(rate: PassRate) -> Self {
        Self {
            pass_count: rate.pass_count,
            verdict_count: rate.verdict_count,
            attempt_count: rate.attempt_count,
            pass_rate: rate.to_fraction().map(round_figure),
        }
    }
}

pub(super) fn evaluate_generalization(
    context: &GateContext,
    split: &ResolvedSplit,
    leakage: Option<&Leakage>,
) -> GateOutcome<Generalization> {
    let is_held_out = |case_index| split.get_partition(case_index) == PartitionKind::HeldOut;
    let held_out_cases = context.selected.filter(is_held_out);
    let tuning_cases = context
        .selected
        .filter(|case_index| !is_held_out(case_index));
    let held_out = summarize_partition(context.results, &held_out_cases);
    let tuning = summarize_partition(context.results, &tuning_cases);
    let state = determine_state(&tuning, &held_out);
    let summary = SplitSummary {
        source: split.split.source.clone(),
        description: split.split.description.clone(),
        patterns: split.split.held_out.clone(),
        held_out_cases: held_out_cases.collect_sorted_case_ids(context.pairing),
    };

    let mut outcome = GateOutcome::new(
        Generalization {
            split: summary,
            tuning,
            held_out,
            state,
        },
        None,
    );
    if context.policy.require_generalization {
        outcome
            .failures
            .extend(find_failure(state, leakage).map(FailureReason::Generalization));
    }
    let excluded_case_ids = context
        .excluded
        .filter(is_held_out)
        .collect_case_ids(context.pairing);
    if !excluded_case_ids.is_empty() {
        outcome
            .warnings
            .push(ComparisonWarning::ExcludedHeldOutCases(excluded_case_ids));
    }
    outcome
}

fn summarize_partition(results: &CaseResultTable, selection: &CaseSelection) -> Partition {
    let mut moments = Moments::default();
    let mut pass_rates = Paired::<PassRate>::default();
    let mut blocking_change_count = 0;
    for case_index in selection.iter() {
        let checks = results.get_checks(case_index);
        blocking_change_count += checks.iter().filter(|check| check.is_blocking).count();
        // An increase that is only noted is not a gain, so it cannot satisfy the gate.
        let trusted_checks = checks
            .iter()
            .filter(|check| check.kind != Kind::Noted && check.compute_rate_difference().is_some());
        if let Some(difference) = compute_mean_rate_difference(trusted_checks.clone()) {
            moments.add_difference(difference);
        }
        for sides in trusted_checks.filter_map(|check| check.sides.transpose()) {
            for side in RunSide::BOTH {
                pass_rates[side].add_check(sides[side]);
            }
        }
    }
    let estimate = moments.estimate_mean();
    Partition {
        case_count: selection.len(),
        omitted_case_count: selection.len() - moments.count,
        baseline: pass_rates.baseline.into(),
        current: pass_rates.current.into(),
        delta: estimate.map(|estimate| round_figure(estimate.mean)),
        interval_95: estimate.map(|estimate| estimate.interval_95.map(round_figure)),
        improved_beyond_noise: estimate.is_some_and(|estimate| estimate.interval_95.lower > 0.0),
        blocking_change_count,
    }
}

fn determine_state(tuning: &Partition, held_out: &Partition) -> GeneralizationState {
    if held_out.blocking_change_count > 0 {
        GeneralizationState::HeldOutRegressions
    } else if held_out.improved_beyond_noise {
        GeneralizationState::Generalizes
    } else if tuning.improved_beyond_noise {
        GeneralizationState::OverfittingSignal
    } else if held_out.delta.is_some_and(|delta| delta > 0.0) {
        GeneralizationState::HeldOutGainWithinNoise
    } else {
        GeneralizationState::NoMeasurableGain
    }
}

fn find_failure(
    state: GeneralizationState,
    leakage: Option<&Leakage>,
) -> Option<GeneralizationFailure> {
    let hit_count = leakage.map_or(0, |leakage| leakage.held_out_hit_count);
    if hit_count > 0 {
        return Some(GeneralizationFailure::HeldOutLeak { hit_count });
    }
    if state != GeneralizationState::Generalizes {
        return Some(GeneralizationFailure::NotShown(state));
    }
    match leakage {
        Some(leakage) if !leakage.unscanned_files.is_empty() => {
            let paths = leakage.unscanned_files.iter().map(|file| file.path.clone());
            Some(GeneralizationFailure::UnscannedFiles(paths.collect()))
        }
        Some(leakage) if !leakage.scanned_files.is_empty() => None,
        _ => Some(GeneralizationFailure::NoScannedFile),
    }
}
