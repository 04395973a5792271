//! The cost, tokens and latency of each system, and the trade-off between cost and quality.

use evalcmp_model::{Case, Metric, Trial};

use super::metric::Scale;
use super::report::{RankedSystem, UsageMean};
use crate::stats::Distribution;
use crate::summary::{Sum, get_known_amount, is_completed_trial};

pub(super) struct SystemUsage {
    pub(super) cost: Option<UsageMean>,
    pub(super) tokens: Option<UsageMean>,
    pub(super) latency: Option<Distribution>,
}

/// Summarizes the trials of `cases` in which the system really ran: not errors, skips or cached outputs.
pub(super) fn summarize_usage<'a>(cases: impl Iterator<Item = &'a Case>) -> SystemUsage {
    let mut cost = UsageAccumulator::default();
    let mut tokens = UsageAccumulator::default();
    let mut durations = Vec::new();
    let mut trials = Vec::new();
    for case in cases {
        trials.clear();
        for &trial_index in case.collect_attempt_indices().iter() {
            let trial = case.find_trial(trial_index);
            if is_completed_trial(case, trial_index) && !trial.is_some_and(Trial::is_cached) {
                trials.push(trial);
            }
        }
        cost.add_case(&trials, Metric::Cost);
        tokens.add_case(&trials, Metric::Tokens);
        let recorded_trials = trials.iter().flatten();
        durations.extend(recorded_trials.filter_map(|trial| trial.get_usage(Metric::Duration)));
    }
    SystemUsage {
        cost: cost.finish(),
        tokens: tokens.finish(),
        latency: Distribution::from_values(durations),
    }
}

#[derive(Default)]
struct UsageAccumulator {
    case_means: Sum,
    total: f64,
    is_incomplete: bool,
}

impl UsageAccumulator {
    /// An entry of `trials` is `None` if that trial records no usage at all.
    fn add_case(&mut self, trials: &[Option<&Trial>], metric: Metric) {
        let mut amounts = Sum::default();
        for trial in trials {
            match trial.and_then(|trial| get_known_amount(trial, metric)) {
                Some(amount) => amounts.add_value(amount),
                None => self.is_incomplete = true,
            }
        }
        self.total += amounts.total;
        if let Some(mean) = amounts.compute_mean() {
            self.case_means.add_value(mean);
        }
    }

    fn finish(self) -> Option<UsageMean> {
        Some(UsageMean {
            mean: self.case_means.compute_mean()?.min(f64::MAX),
            total: self.total.min(f64::MAX),
            is_complete: !self.is_incomplete,
        })
    }
}

/// Returns cost, or else tokens, if some system records a positive amount of it on every trial.
pub(super) fn choose_cost_metric(systems: &[RankedSystem]) -> Option<Metric> {
    [Metric::Cost, Metric::Tokens].into_iter().find(|metric| {
        let mut amounts = systems
            .iter()
            .filter_map(|system| system.get_complete_usage(*metric));
        amounts.any(|amount| amount > 0.0)
    })
}

/// Returns the index of the cheapest leader. `systems` is sorted, so a tie goes to the better system.
pub(super) fn find_cheapest_leader(systems: &[RankedSystem], metric: Metric) -> Option<usize> {
    let mut cheapest: Option<(usize, f64)> = None;
    for (index, system) in systems.iter().enumerate() {
        if system.standing.is_leader()
            && let Some(cost) = system.get_complete_usage(metric)
            && cheapest.is_none_or(|(_, lowest_cost)| cost < lowest_cost)
        {
            cheapest = Some((index, cost));
        }
    }
    cheapest.map(|(index, _)| index)
}

#[derive(Clone, Copy, PartialEq)]
struct TradeOff {
    cost: f64,
    gain: f64,
}

/// Marks the finished systems with complete usage that no other such system dominates.
pub(super) fn mark_frontier(systems: &mut [RankedSystem], metric: Metric, scale: Scale) {
    let build_trade_off = |system: &RankedSystem| {
        let trade_off = TradeOff {
            cost: system.get_complete_usage(metric)?,
            gain: scale.convert_to_gain(system.standing.value),
        };
        system.unfinished.is_none().then_some(trade_off)
    };
    let candidates: Vec<TradeOff> = systems.iter().filter_map(build_trade_off).collect();
    for system in systems {
        let Some(own) = build_trade_off(system) else {
            continue;
        };
        let dominates =
            |other: &TradeOff| *other != own && other.cost <= own.cost && other.gain >= own.gain;
        system.is_on_frontier = !candidates.iter().any(dominates);
    }
}
