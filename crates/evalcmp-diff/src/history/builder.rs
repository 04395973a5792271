//! Builds a [`History`] from one run at a time.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;

use evalcmp_model::{Digest, GroupId, Paired, Role, Run, VerdictChecks};
use foldhash::{HashMap, HashSet};

use super::case_history::{CaseHistory, CaseTotals, Observation};
use super::check_trends::detect_check_trends;
use super::filter::HistoryFilter;
use super::report::{CheckHistory, History, HistoryRun};
use super::run_summaries::summarize_runs;
use super::slices::{build_mean_histories, resolve_slices};
use super::trend::Trend;
use crate::compatibility::{is_judged_by_threshold, validate_formats};
use crate::error::CompareError;
use crate::pairing::{CheckPair, build_group_labels, format_case_id, pair_checks};
use crate::policy::{CheckRules, Policy};
use crate::preparation::{convert_binary_scores, has_v1_fingerprints, prepare_run};
use crate::summary::RunSummary;
use crate::tags::TagFilter;

/// Takes runs one at a time, oldest first, so that they need not all be in memory.
pub struct HistoryBuilder {
    policy: Policy,
    filter: HistoryFilter,
    tag_filter: TagFilter,
    /// Whether a version 1 snapshot was added. Every later run is then converted to its version 1 view.
    uses_v1_view: bool,
    verdict_checks: VerdictChecks,
    runs: Vec<HistoryRun>,
    cases_by_id: HashMap<String, CaseHistory>,
    run_numbers_by_group_label: HashMap<String, Vec<usize>>,
}

impl fmt::Debug for HistoryBuilder {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("HistoryBuilder")
            .field("runs", &self.runs)
            .finish_non_exhaustive()
    }
}

impl HistoryBuilder {
    /// Creates a builder that takes its rename rules, thresholds, directions, score drops, ignored edits, slice keys
    /// and tag conditions from `policy`.
    pub fn new(policy: &Policy, filter: HistoryFilter) -> Result<Self, CompareError> {
        policy.validate()?;
        Ok(Self {
            policy: policy.clone(),
            filter,
            tag_filter: TagFilter::parse(&policy.tag_conditions)?,
            uses_v1_view: false,
            verdict_checks: VerdictChecks::default(),
            runs: Vec::new(),
            cases_by_id: HashMap::default(),
            run_numbers_by_group_label: HashMap::default(),
        })
    }

    /// Adds the next run. Reports refer to it by `run_number`, which must be greater than that of the previous run.
    pub fn add_run(&mut self, run_number: usize, run: &Run) -> Result<(), CompareError> {
        if let Some(first) = self.runs.first() {
            validate_formats(Paired::new(&first.summary.info.format, &run.info().format))?;
        }
        if has_v1_fingerprints(run) && !self.uses_v1_view {
            self.uses_v1_view = true;
            for case in self.cases_by_id.values_mut() {
                case.convert_to_v1_view();
            }
        }
        let run = &*self.policy.rename_run(run);
        let rules = CheckRules::new(&self.policy, &[run]);
        let threshold = self.policy.threshold.unwrap_or(Policy::DEFAULT_THRESHOLD);
        let run = prepare_run(run, &rules, threshold, self.uses_v1_view);
        self.verdict_checks.add_run(&run);
        let run = convert_binary_scores(run, &self.verdict_checks);
        self.add_cases(run_number, &run, &rules);
        self.runs.push(HistoryRun {
            number: run_number,
            summary: RunSummary::new(run.info()),
            scores: BTreeMap::new(),
        });
        Ok(())
    }

    fn add_cases(&mut self, run_number: usize, run: &Run, rules: &CheckRules) {
        let labels = self.add_groups(run_number, run);
        let duplicate_names = find_duplicate_names(run);
        let mut pairs = Vec::new();
        let mut observations = Vec::new();
        for case in run.cases() {
            let Some(group_label) = &labels[case.group().index()] else {
                continue;
            };
            let mut case_id = format_case_id(group_label, case.name());
            if let Some(pattern) = &self.filter.case
                && !pattern.matches(&case_id)
                && !pattern.matches(case.name())
            {
                continue;
            }
            if duplicate_names.contains(&(case.group(), case.name())) {
                let digest = Digest::from_sequence(
                    [case.fingerprint().to_digest()]
                        .into_iter()
                        .chain(case.check_set()),
                );
                case_id = Cow::Owned(format!("{case_id} #{}", digest.to_short_hex()));
            }

            pair_checks(Paired::new(None, Some(case)), &mut pairs);
            observations.clear();
            let mut totals = CaseTotals {
                run_index: self.runs.len() as u32,
                ..CaseTotals::default()
            };
            for pair in &pairs {
                if let Some(evidence) = &pair.sides.current {
                    totals.check_count += 1;
                    if pair.spec.role != Role::Advisory {
                        totals.pass_rate.add_check((&evidence.counts).into());
                    }
                }
                observations.extend(build_observation(pair, run, rules));
            }
            let history = self
                .cases_by_id
                .entry(case_id.into_owned())
                .or_insert_with_key(|case_id| CaseHistory::new(case_id, case.name(), group_label));
            history.totals.push(totals);
            history.add_run(run_number, case, &observations, &self.policy.ignore_edits);
        }
    }

    /// Records which groups the run has. Returns the label of each group, or `None` if the filter excludes it.
    fn add_groups(&mut self, run_number: usize, run: &Run) -> Vec<Option<String>> {
        // The task is always shown, so that a case of the same name in another run's task is another case.
        let groups: Vec<_> = run
            .groups()
            .iter()
            .map(|group| group.clone().with_task_shown())
            .collect();
        let mut labels = Vec::new();
        for (group, label) in groups.iter().zip(build_group_labels(&groups)) {
            let is_included = self
                .filter
                .includes_suite(&group.task, run.get_model(group));
            if is_included {
                self.run_numbers_by_group_label
                    .entry(label.clone())
                    .or_default()
                    .push(run_number);
            }
            labels.push(is_included.then_some(label));
        }
        labels
    }

    /// Detects the trends and returns the history.
    pub fn finish(mut self) -> History {
        let mut cases = self.take_selected_cases();
        summarize_runs(&cases, &mut self.runs);
        let is_deterministic = detect_check_trends(&mut cases);
        let resolved = resolve_slices(&cases, &self.runs, &self.policy.slice_keys);
        let means = build_mean_histories(&cases, &resolved.slices, &self.runs, is_deterministic);
        let mut checks = Vec::new();
        for case in cases {
            let group_run_numbers = &self.run_numbers_by_group_label[&case.group_label];
            checks.extend(case.into_check_histories(group_run_numbers));
        }
        checks.sort_by(compare_severity);
        History {
            runs: self.runs,
            means,
            checks,
            omitted_run_count: 0,
            tag_filter: self.tag_filter,
            slice_keys: self.policy.slice_keys,
            unmatched_slice_keys: resolved.unmatched_keys,
            warnings: Vec::new(),
        }
    }

    /// Applies the filters that depend on every run, and returns the cases in the order of their ids.
    fn take_selected_cases(&mut self) -> Vec<CaseHistory> {
        let mut cases: Vec<CaseHistory> = std::mem::take(&mut self.cases_by_id)
            .into_values()
            .collect();
        if let Some(pattern) = self.filter.case.take() {
            let pattern = pattern.resolve_literal(cases.iter().flat_map(CaseHistory::list_names));
            cases.retain(|case| case.list_names().iter().any(|name| pattern.matches(name)));
        }
        cases.retain(|case| case.matches_tags(&self.tag_filter));
        cases.sort_unstable_by(|a, b| a.case_id.cmp(&b.case_id));
        cases
    }
}

/// Returns `None` for a placeholder check.
fn build_observation<'a>(
    pair: &CheckPair<'a>,
    run: &Run,
    rules: &CheckRules,
) -> Option<Observation<'a>> {
    let spec = pair.recorded_spec()?;
    let evidence = pair.sides.current.as_ref()?;
    let mut threshold = None;
    if is_judged_by_threshold(&evidence.attempts) {
        threshold = spec.threshold.map(f64::from).or(run.info().threshold);
    }
    let score_drop = rules.resolve_settings(spec.name()).score_drop;
    Some(Observation {
        spec,
        counts: evidence.counts,
        threshold,
        score_drop,
    })
}

/// Returns the names that several cases of one group have.
fn find_duplicate_names(run: &Run) -> HashSet<(GroupId, &str)> {
    let mut seen_names = HashSet::default();
    run.cases()
        .iter()
        .map(|case| (case.group(), case.name()))
        .filter(|name| !seen_names.insert(*name))
        .collect()
}

/// Orders checks by their worst trend and its size, then by whether they were edited, and then by name.
fn compare_severity(first: &CheckHistory, second: &CheckHistory) -> Ordering {
    let [first_rank, second_rank] = [first, second].map(|check| {
        check
            .find_worst_trend()
            .map_or(usize::MAX, Trend::get_severity_rank)
    });
    let [first_size, second_size] = [first, second].map(|check| {
        check
            .find_worst_trend()
            .map_or(0.0, Trend::compute_magnitude)
    });
    let [first_key, second_key] =
        [first, second].map(|check| (check.edited_at.is_empty(), &check.case_id, &check.check));
    first_rank
        .cmp(&second_rank)
        .then(second_size.total_cmp(&first_size))
        .then_with(|| first_key.cmp(&second_key))
}
