//! Accumulates the results of the checks of one case, and detects edits between runs.

use std::borrow::Cow;

use evalcmp_model::{Case, CheckSpec, Direction, Fingerprint, Paired, Role, Tag};
use foldhash::HashMap;

use super::point::Point;
use super::report::CheckHistory;
use super::score_trends::ScoreRule;
use super::trend::Trend;
use crate::attempt_counts::AttemptCounts;
use crate::classify::{CheckIdentity, compare_identities};
use crate::pairing::format_case_id;
use crate::policy::{EditScope, ScoreDrop, get_gain_sign};
use crate::summary::PassRate;
use crate::tags::{TagFilter, find_tag_value};

/// One check of one case in one run.
pub(super) struct Observation<'a> {
    pub(super) spec: &'a CheckSpec,
    pub(super) counts: AttemptCounts,
    /// The pass threshold, if a verdict depends on it.
    pub(super) threshold: Option<f64>,
    pub(super) score_drop: ScoreDrop,
}

/// The contribution of one case to the summary of one run.
#[derive(Default)]
pub(super) struct CaseTotals {
    pub(super) run_index: u32,
    pub(super) check_count: u32,
    pub(super) pass_rate: PassRate,
}

/// The checks of one case in the runs that were added so far.
pub(super) struct CaseHistory {
    pub(super) case_id: String,
    name: String,
    pub(super) group_label: String,
    /// The latest value of each tag key.
    latest_tags: Vec<Tag>,
    /// The first value of each tag key whose value has changed.
    replaced_tags: Vec<Tag>,
    pub(super) totals: Vec<CaseTotals>,
    pub(super) checks: Vec<CheckAccumulator>,
}

pub(super) struct CheckAccumulator {
    /// The parts of the case's fingerprint that are known since the latest edit.
    case_fingerprint: Fingerprint,
    /// The check as it is known since the latest edit.
    spec: CheckSpec,
    threshold: Option<f64>,
    score_drop: ScoreDrop,
    pub(super) points: Vec<Point>,
    edited_at: Vec<usize>,
    pub(super) has_own_score: bool,
    /// Empty until all runs are added.
    pub(super) trends: Vec<Trend>,
}

impl CaseHistory {
    pub(super) fn new(case_id: &str, name: &str, group_label: &str) -> Self {
        Self {
            case_id: case_id.to_owned(),
            name: name.to_owned(),
            group_label: group_label.to_owned(),
            latest_tags: Vec::new(),
            replaced_tags: Vec::new(),
            totals: Vec::new(),
            checks: Vec::new(),
        }
    }

    /// Returns the names that a pattern can match.
    pub(super) fn list_names(&self) -> [Cow<'_, str>; 2] {
        [
            format_case_id(&self.group_label, &self.name),
            Cow::Borrowed(&self.name),
        ]
    }

    /// Iterates over the latest tags, and then over the earlier values of their keys.
    pub(super) fn iter_tags(&self) -> impl Iterator<Item = &Tag> {
        self.latest_tags.iter().chain(&self.replaced_tags)
    }

    /// Whether the latest or the first tags match, so that editing a tag cannot hide a trend.
    pub(super) fn matches_tags(&self, filter: &TagFilter) -> bool {
        filter.matches(|key| find_tag_value(&self.latest_tags, key))
            || filter.matches(|key| {
                find_tag_value(self.replaced_tags.iter().chain(&self.latest_tags), key)
            })
    }

    pub(super) fn add_run(
        &mut self,
        run_number: usize,
        case: &Case,
        observations: &[Observation],
        ignored_scopes: &[EditScope],
    ) {
        for (observation, index) in observations
            .iter()
            .zip(self.find_check_indices(observations))
        {
            let check = match index {
                Some(index) => &mut self.checks[index],
                None => self
                    .checks
                    .push_mut(CheckAccumulator::new(case, observation)),
            };
            check.add_observation(run_number, case, observation, ignored_scopes);
        }
        if !case.lapses().is_empty() {
            self.add_ungraded_points(run_number, case);
        }
        if !case.tags().eq(&self.latest_tags) {
            self.update_tags(case);
        }
    }

    fn update_tags(&mut self, case: &Case) {
        for tag in case.tags() {
            match self.latest_tags.binary_search_by_key(&tag.key(), Tag::key) {
                Err(index) => self.latest_tags.insert(index, tag.clone()),
                Ok(index) => {
                    let previous = std::mem::replace(&mut self.latest_tags[index], tag.clone());
                    if previous != *tag && find_tag_value(&self.replaced_tags, tag.key()).is_none()
                    {
                        self.replaced_tags.push(previous);
                    }
                }
            }
        }
    }

    /// Returns the accumulator of each observation. Checks that share a name are matched in order.
    fn find_check_indices(&self, observations: &[Observation]) -> Vec<Option<usize>> {
        let known_names = self.checks.iter().map(|check| check.spec.name());
        if known_names.eq(observations
            .iter()
            .map(|observation| observation.spec.name()))
        {
            return (0..observations.len()).map(Some).collect();
        }
        let mut indices_by_name: HashMap<&str, Vec<usize>> = HashMap::default();
        for (index, check) in self.checks.iter().enumerate().rev() {
            indices_by_name
                .entry(check.spec.name())
                .or_default()
                .push(index);
        }
        observations
            .iter()
            .map(|observation| indices_by_name.get_mut(observation.spec.name())?.pop())
            .collect()
    }

    /// A case that errored records no check, but each of its known checks went ungraded.
    fn add_ungraded_points(&mut self, run_number: usize, case: &Case) {
        for check in &mut self.checks {
            let is_observed = check
                .points
                .last()
                .is_some_and(|point| point.run_number == run_number);
            if !is_observed
                && let attempts = case.collect_attempts(&check.spec, None)
                && !attempts.is_empty()
            {
                check.points.push(Point::new(
                    run_number,
                    &AttemptCounts::from_attempts(&attempts),
                ));
            }
        }
    }

    /// Converts the known fingerprints, so that they can be compared with those of a version 1 snapshot.
    pub(super) fn convert_to_v1_view(&mut self) {
        for check in &mut self.checks {
            check.case_fingerprint = check.case_fingerprint.to_v1_view();
            check.spec.fingerprint = check.spec.fingerprint.to_v1_view();
            check.spec.role = check.spec.v1_role().unwrap_or(check.spec.role);
        }
    }

    /// `group_run_numbers` are the runs that had the case's group.
    pub(super) fn into_check_histories(
        self,
        group_run_numbers: &[usize],
    ) -> impl Iterator<Item = CheckHistory> {
        self.checks
            .into_iter()
            .map(move |check| check.into_history(&self.case_id, group_run_numbers))
    }
}

impl CheckAccumulator {
    fn new(case: &Case, observation: &Observation) -> Self {
        Self {
            case_fingerprint: case.fingerprint().clone(),
            spec: observation.spec.clone(),
            threshold: None,
            score_drop: observation.score_drop,
            points: Vec::new(),
            edited_at: Vec::new(),
            has_own_score: false,
            trends: Vec::new(),
        }
    }

    pub(super) fn name(&self) -> &str {
        self.spec.name()
    }

    pub(super) fn is_advisory(&self) -> bool {
        self.spec.role == Role::Advisory
    }

    pub(super) fn get_score_rule(&self) -> ScoreRule {
        ScoreRule {
            gain_sign: get_gain_sign(self.spec.direction),
            score_drop: self.score_drop,
        }
    }

    /// Returns the points since the latest edit.
    pub(super) fn get_recent_points(&self) -> &[Point] {
        let latest_edit = self.edited_at.last().copied().unwrap_or(0);
        &self.points[self
            .points
            .partition_point(|point| point.run_number < latest_edit)..]
    }

    fn add_observation(
        &mut self,
        run_number: usize,
        case: &Case,
        observation: &Observation,
        ignored_scopes: &[EditScope],
    ) {
        let spec = observation.spec;
        let identities = Paired::new(
            CheckIdentity {
                case_fingerprint: &self.case_fingerprint,
                spec: Some(&self.spec),
            },
            CheckIdentity {
                case_fingerprint: case.fingerprint(),
                spec: Some(spec),
            },
        );
        let is_edited = compare_identities(identities)
            .edits
            .iter()
            .any(|edit| !edit.is_ignored(ignored_scopes));
        let has_new_threshold = self
            .threshold
            .zip(observation.threshold)
            .is_some_and(|(known, new)| known != new);
        if is_edited || has_new_threshold {
            self.edited_at.push(run_number);
            self.case_fingerprint = case.fingerprint().clone();
            self.spec = spec.clone();
        } else {
            self.case_fingerprint
                .merge_missing_parts(case.fingerprint());
            self.spec.fingerprint.merge_missing_parts(&spec.fingerprint);
            self.spec.role = spec.role;
            if spec.direction != Direction::Unknown {
                self.spec.direction = spec.direction;
            }
        }
        self.threshold = observation.threshold.or(self.threshold);
        self.score_drop = observation.score_drop;
        self.has_own_score |= observation.counts.has_own_score;
        self.points
            .push(Point::new(run_number, &observation.counts));
    }

    fn into_history(self, case_id: &str, group_run_numbers: &[usize]) -> CheckHistory {
        let mut trends = self.trends;
        if let Some(last_graded) = self.points.iter().rfind(|point| point.graded_count > 0) {
            let next_index =
                group_run_numbers.partition_point(|number| *number <= last_graded.run_number);
            trends.extend(
                group_run_numbers
                    .get(next_index)
                    .map(|&run_number| Trend::Missing { run_number }),
            );
        }
        CheckHistory {
            case_id: case_id.to_owned(),
            check: self.spec.name().to_owned(),
            trends,
            edited_at: self.edited_at,
            points: self.points,
            has_own_score: self.has_own_score,
        }
    }
}
