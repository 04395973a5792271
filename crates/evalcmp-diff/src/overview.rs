//! A summary of one run, with nothing to compare it to.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use evalcmp_model::{Case, Outcome, Paired, Role, Run};
use foldhash::HashMap;

use crate::attempt_counts::AttemptCounts;
use crate::pairing::{CheckPair, build_group_labels, format_case_id, pair_checks};
use crate::stats::Distribution;
use crate::summary::{PassRate, RunSummary, build_check_sort_key};
use crate::systems::find_systems;

/// A summary of one run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Overview {
    /// The size and the pass rate of the run.
    pub run: RunSummary,
    /// A summary for each check name over all systems. Those with the most cases come first.
    pub checks: Vec<CheckOverview>,
    /// A summary of each system, if the run has several.
    pub systems: Vec<SystemOverview>,
    /// The number of trials that had an error.
    pub error_count: usize,
    /// Each error message with its number of trials. The most frequent comes first.
    pub error_messages: Vec<(String, usize)>,
    /// The checks that both passed and failed.
    pub flaky: Vec<ListedCheck>,
    /// The checks that have no graded attempt.
    pub never_graded: Vec<ListedCheck>,
}

/// A summary of one model, provider or prompt of a run.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct SystemOverview {
    /// The name by which a ranking shows it, and by which a policy selects it.
    pub name: String,
    /// The number of its cases.
    pub case_count: usize,
    /// The pass rate over its gating checks.
    pub pass_rate: PassRate,
    /// A summary for each check name. Those with the most cases come first.
    pub checks: Vec<CheckOverview>,
}

/// A summary of the checks of one name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckOverview {
    /// The name of the check.
    pub name: String,
    /// The number of cases that have it.
    pub case_count: usize,
    /// The pass rate over those cases.
    pub pass_rate: PassRate,
    /// The distribution of their mean scores, unless the scores only restate the verdicts.
    pub score: Option<Distribution>,
    /// The number of their trials that ended in an error.
    pub error_count: usize,
    /// Whether the check is advisory in every case.
    pub is_advisory: bool,
}

/// One check of one case.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct ListedCheck {
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// The name of the check.
    pub check: String,
    /// The counts of its attempts.
    pub counts: AttemptCounts,
}

impl Overview {
    /// Summarizes `run`.
    pub fn new(run: &Run) -> Self {
        let labels = build_group_labels(run.groups());
        let mut summary = RunSummary {
            case_count: run.cases().len(),
            ..RunSummary::new(run.info())
        };
        let mut checks = CheckTable::default();
        let mut systems = SystemTable::new(run);
        let mut message_counts: BTreeMap<String, usize> = BTreeMap::new();
        let mut flaky = Vec::new();
        let mut never_graded = Vec::new();
        let mut pairs = Vec::new();
        for case in run.cases() {
            pair_checks(Paired::new(None, Some(case)), &mut pairs);
            systems.add_case(case, &pairs);
            let mut messages_by_trial = BTreeMap::new();
            for pair in &pairs {
                let Some(evidence) = &pair.sides.current else {
                    continue;
                };
                let name = pair.spec.name();
                let counts = evidence.counts;
                let is_advisory = pair.spec.role == Role::Advisory;
                summary.add_check((&counts).into(), is_advisory);
                checks.add_check(name, &counts, is_advisory);

                let build_listed_check = || ListedCheck {
                    case_id: format_case_id(&labels[case.group().index()], case.name())
                        .into_owned(),
                    check: name.to_owned(),
                    counts,
                };
                if counts.graded_count() == 0 {
                    never_graded.push(build_listed_check());
                } else if 0 < counts.pass_count && counts.pass_count < counts.verdict_count {
                    flaky.push(build_listed_check());
                }
                for attempt in evidence
                    .attempts
                    .iter()
                    .filter(|attempt| attempt.outcome() == Outcome::Error)
                {
                    messages_by_trial
                        .insert(attempt.index(), attempt.evidence().unwrap_or_default());
                }
            }
            for message in messages_by_trial.into_values() {
                *message_counts.entry(message.to_owned()).or_default() += 1;
            }
        }

        let error_count = message_counts.values().sum();
        let mut error_messages = Vec::from_iter(message_counts);
        error_messages.sort_by_key(|(_, count)| Reverse(*count));
        Self {
            run: summary,
            checks: checks.into_overviews(),
            systems: systems.into_overviews(),
            error_count,
            error_messages,
            flaky,
            never_graded,
        }
    }
}

/// The totals of each system of a run. It is empty if the run has only one.
#[derive(Default)]
struct SystemTable {
    systems: Vec<SystemAccumulator>,
    /// For each group, the index of its system.
    system_indices: HashMap<usize, usize>,
}

#[derive(Default)]
struct SystemAccumulator {
    name: String,
    case_count: usize,
    pass_rate: PassRate,
    checks: CheckTable,
}

impl SystemTable {
    fn new(run: &Run) -> Self {
        let mut table = Self::default();
        let systems = find_systems(&[run]);
        if systems.len() < 2 {
            return table;
        }
        for (system_index, system) in systems.into_iter().enumerate() {
            for &group_index in system.parts.iter().flat_map(|part| &part.group_indices) {
                table.system_indices.insert(group_index, system_index);
            }
            table.systems.push(SystemAccumulator {
                name: system.name,
                ..SystemAccumulator::default()
            });
        }
        table
    }

    fn add_case(&mut self, case: &Case, pairs: &[CheckPair]) {
        let Some(&system_index) = self.system_indices.get(&case.group().index()) else {
            return;
        };
        let system = &mut self.systems[system_index];
        system.case_count += 1;
        for pair in pairs {
            let Some(evidence) = &pair.sides.current else {
                continue;
            };
            let is_advisory = pair.spec.role == Role::Advisory;
            system
                .checks
                .add_check(pair.spec.name(), &evidence.counts, is_advisory);
            if !is_advisory {
                system.pass_rate.add_check((&evidence.counts).into());
            }
        }
    }

    fn into_overviews(self) -> Vec<SystemOverview> {
        let systems = self.systems.into_iter();
        systems
            .map(|system| SystemOverview {
                name: system.name,
                case_count: system.case_count,
                pass_rate: system.pass_rate,
                checks: system.checks.into_overviews(),
            })
            .collect()
    }
}

/// The totals of each check name.
#[derive(Default)]
struct CheckTable {
    accumulators: HashMap<String, CheckAccumulator>,
}

impl CheckTable {
    fn add_check(&mut self, name: &str, counts: &AttemptCounts, is_advisory: bool) {
        // The name is copied only the first time that it occurs.
        let accumulator = match self.accumulators.get_mut(name) {
            Some(accumulator) => accumulator,
            None => self.accumulators.entry(name.to_owned()).or_default(),
        };
        accumulator.add_case(counts, is_advisory);
    }

    fn into_overviews(self) -> Vec<CheckOverview> {
        let mut checks: Vec<_> = self
            .accumulators
            .into_iter()
            .map(|(name, accumulator)| accumulator.into_overview(name))
            .collect();
        checks.sort_by_cached_key(|check| build_check_sort_key(check.case_count, &check.name));
        checks
    }
}

/// The totals of the checks of one name.
#[derive(Default)]
struct CheckAccumulator {
    case_count: usize,
    pass_rate: PassRate,
    mean_scores: Vec<f64>,
    has_own_score: bool,
    error_count: usize,
    is_gating: bool,
}

impl CheckAccumulator {
    fn add_case(&mut self, counts: &AttemptCounts, is_advisory: bool) {
        self.case_count += 1;
        self.pass_rate.add_check(counts.into());
        self.mean_scores.extend(counts.mean_score);
        self.has_own_score |= counts.has_own_score;
        self.error_count += counts.error_count() as usize;
        self.is_gating |= !is_advisory;
    }

    fn into_overview(self, name: String) -> CheckOverview {
        CheckOverview {
            name,
            case_count: self.case_count,
            pass_rate: self.pass_rate,
            score: if self.has_own_score {
                Distribution::from_values(self.mean_scores)
            } else {
                None
            },
            error_count: self.error_count,
            is_advisory: !self.is_gating,
        }
    }
}
