//! Collecting cases into a run.

use foldhash::HashMap;

use super::case_builder::{CaseBuilder, SharedState};
use super::case_table::{CaseId, CaseKey, CaseTable};
use super::run_size::{self, RunSize};
use crate::attempt::Attempt;
use crate::case::Case;
use crate::check::CheckSpec;
use crate::group::{Group, GroupId};
use crate::run::Run;
use crate::run_info::RunInfo;

/// Collects attempts, in any order, into a [`Run`].
///
/// ```
/// # use evalcmp_model::{Attempt, Run};
/// let run = Run::builder()
///     .pass("greet", "exact")
///     .fail("greet", "exact") // a second attempt
///     .record("refund", "recall", Attempt::measured(0.62))
///     .finish();
/// assert_eq!(run.cases()[0].checks()[0].attempts().len(), 2);
/// ```
#[derive(Debug)]
pub struct RunBuilder {
    info: RunInfo,
    groups: Vec<Group>,
    group_ids: HashMap<Group, GroupId>,
    unnamed_group: Option<GroupId>,
    case_table: CaseTable,
    shared: SharedState,
}

impl Default for RunBuilder {
    fn default() -> Self {
        Self {
            info: RunInfo {
                format: Self::NATIVE_FORMAT.to_owned(),
                ..RunInfo::default()
            },
            groups: Vec::new(),
            group_ids: HashMap::default(),
            unnamed_group: None,
            case_table: CaseTable::default(),
            shared: SharedState::default(),
        }
    }
}

impl Run {
    /// Starts a run in memory.
    pub fn builder() -> RunBuilder {
        RunBuilder::default()
    }
}

impl RunBuilder {
    /// The format of a run that was built in memory or read from evalcmp's own JSON Lines.
    pub const NATIVE_FORMAT: &'static str = "evalcmp";

    /// Records a passing attempt of `check` in `case`.
    pub fn pass(&mut self, case: &str, check: &str) -> &mut Self {
        self.record(case, check, Attempt::verdict(true))
    }

    /// Records a failing attempt of `check` in `case`.
    pub fn fail(&mut self, case: &str, check: &str) -> &mut Self {
        self.record(case, check, Attempt::verdict(false))
    }

    /// Records `attempt` as the next attempt of `check` in `case`.
    pub fn record(&mut self, case: &str, check: &str, attempt: Attempt) -> &mut Self {
        self.case(case).record(&CheckSpec::new(check), attempt);
        self
    }

    /// The properties of the run as a whole, to be modified.
    pub fn info(&mut self) -> &mut RunInfo {
        &mut self.info
    }

    /// Adds `group` unless an equal one exists, and returns its id.
    pub fn add_group(&mut self, group: Group) -> GroupId {
        *self.group_ids.entry(group).or_insert_with_key(|group| {
            self.shared.byte_count += run_size::estimate_group(group);
            self.groups.push(group.clone());
            GroupId(self.groups.len() as u32 - 1)
        })
    }

    /// Returns the builder of the case that `key` identifies, adding the case if it is new.
    ///
    /// # Panics
    /// If the group of `key` came from another builder.
    pub fn case<'k>(&mut self, key: impl Into<CaseKey<'k>>) -> CaseBuilder<'_> {
        let key = key.into();
        let group = key.group.or(self.unnamed_group).unwrap_or_else(|| {
            let group = self.add_group(Group::default());
            *self.unnamed_group.insert(group)
        });
        assert!(
            group.index() < self.groups.len(),
            "the group belongs to another builder"
        );
        let next_id = self.next_case_id();
        let id = self.case_table.find_or_insert(group, key);
        if id == next_id {
            self.shared.byte_count +=
                run_size::estimate_new_case(&self.case_table.cases[id.index()]);
        }
        CaseBuilder {
            is_new: id == next_id,
            ..self.resume_case(id)
        }
    }

    /// Returns the builder of a case that was added earlier.
    ///
    /// # Panics
    /// If `id` came from another builder.
    pub fn resume_case(&mut self, id: CaseId) -> CaseBuilder<'_> {
        CaseBuilder {
            case: &mut self.case_table.cases[id.index()],
            shared: &mut self.shared,
            id,
            is_new: false,
        }
    }

    /// The id that the next new case will get.
    pub fn next_case_id(&self) -> CaseId {
        self.case_table.get_next_id()
    }

    /// Returns the size of the run so far.
    pub fn get_size(&self) -> RunSize {
        RunSize {
            attempt_count: self.shared.attempt_count,
            check_count: self.shared.check_count,
            byte_count: self.shared.byte_count + self.shared.check_table.estimate_bytes(),
        }
    }

    /// Counts one attempt for each check on each trial of its case. This bounds the size of the run
    /// after [`skip_absent_attempts`](Self::skip_absent_attempts).
    pub fn count_dense_attempts(&self) -> usize {
        let count_in_case = |case: &Case| case.checks.len() * case.collect_attempt_indices().len();
        self.case_table.cases.iter().map(count_in_case).sum()
    }

    /// Marks each check as skipped on every trial of its case that has no result for it. This is
    /// for producers that run every check on every trial and do not record a skip.
    pub fn skip_absent_attempts(&mut self) -> &mut Self {
        for case in &mut self.case_table.cases {
            let trial_indices = case.collect_attempt_indices();
            for check_index in 0..case.checks.len() {
                let check = &case.checks[check_index];
                let known = case.collect_attempts(&check.spec, Some(check));
                let skipped: Vec<Attempt> = trial_indices
                    .iter()
                    .filter(|index| known.binary_search_by_key(*index, Attempt::index).is_err())
                    .map(|index| Attempt::skipped().with_index(*index))
                    .collect();
                if !skipped.is_empty() {
                    let attempts = &mut case.checks[check_index].attempts;
                    attempts.extend(skipped);
                    attempts.sort_by_key(Attempt::index);
                }
            }
        }
        self
    }

    /// Returns the ids of the cases that share their name with another case of their group.
    pub fn iter_duplicate_name_ids(&self) -> impl Iterator<Item = CaseId> {
        self.case_table.iter_duplicate_name_ids()
    }

    /// Removes the hint of each case whose name is unique in its group.
    pub fn clear_redundant_hints(&mut self) -> &mut Self {
        let is_duplicate = self.case_table.build_duplicate_name_mask();
        for (case, is_duplicate) in self.case_table.cases.iter_mut().zip(is_duplicate) {
            if !is_duplicate && let Some(data) = &mut case.optional {
                data.hint = None;
            }
            case.optional.take_if(|data| **data == Default::default());
        }
        self
    }

    /// Returns the run, and leaves the builder empty.
    pub fn finish(&mut self) -> Run {
        let Self {
            mut info,
            groups,
            case_table,
            shared,
            ..
        } = std::mem::take(self);
        info.unstable_tag_keys.extend(shared.unstable_tag_keys);
        let mut cases = case_table.cases;
        for case in &mut cases {
            void_errored_attempts(case);
            case.sort_checks();
            if !info.unstable_tag_keys.is_empty() {
                case.tags
                    .retain(|tag| !info.unstable_tag_keys.contains(tag.key()));
            }
        }
        Run {
            info,
            groups,
            cases,
        }
    }

    pub(crate) fn reserve_cases(&mut self, case_count: usize) {
        self.case_table.cases.reserve_exact(case_count);
    }

    /// Adds the cases of `run`, and returns the names of those that were already present.
    pub(crate) fn append_cases(&mut self, run: Run) -> Vec<String> {
        let group_ids: Vec<GroupId> = run
            .groups
            .into_iter()
            .map(|group| self.add_group(group))
            .collect();
        let mut repeated_names = Vec::new();
        for mut case in run.cases {
            let key = CaseKey::new(&case.name)
                .in_group(group_ids[case.group.index()])
                .with_fingerprint(std::mem::take(&mut case.fingerprint))
                .with_check_set(case.check_set);
            let mut case_builder = self.case(key);
            if !case_builder.is_new() {
                repeated_names.push(case.name().to_owned());
            }
            case_builder.append_trials(case);
        }
        repeated_names
    }
}

/// Replaces the graded attempts of each trial that errored. Some producers grade the empty output
/// of such a trial, and it can pass.
fn void_errored_attempts(case: &mut Case) {
    let Some(data) = &case.optional else { return };
    for error in data.lapses.iter().filter(|lapse| lapse.is_case_error()) {
        let index = error.attempt.index();
        for check in &mut case.checks {
            let start = check
                .attempts
                .partition_point(|attempt| attempt.index() < index);
            for attempt in check.attempts[start..]
                .iter_mut()
                .take_while(|attempt| attempt.index() == index)
            {
                if attempt.outcome().is_graded() {
                    *attempt = error.attempt.clone();
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Digest, Fingerprint, Lapse, Outcome, Tag};

    fn build_fingerprint(part: &'static str, content: &str) -> Fingerprint {
        Fingerprint::from_parts([(part, Some(Digest::from_content(content)))])
    }

    #[test]
    fn one_name_with_two_questions_is_two_cases() {
        let mut builder = Run::builder();
        for question in ["a", "b", "a", "b", "b"] {
            let key = CaseKey::new("faq").with_fingerprint(build_fingerprint("input", question));
            builder
                .case(key)
                .record(&"exact".into(), Attempt::verdict(true));
        }
        let run = builder.finish();
        let attempt_counts = run
            .cases()
            .iter()
            .map(|case| case.checks()[0].attempts().len());
        assert_eq!(Vec::from_iter(attempt_counts), [2, 3]);
    }

    #[test]
    fn many_checks_with_one_name_are_found_by_fingerprint() {
        let mut builder = Run::builder();
        let mut case = builder.case("faq");
        for number in (0..100).chain(0..100) {
            let fingerprint = build_fingerprint("expected", &number.to_string());
            case.record(
                &CheckSpec::new("contains").with_fingerprint(fingerprint),
                Attempt::verdict(true),
            );
        }
        case.record(&CheckSpec::new("contains"), Attempt::error());
        let run = builder.finish();
        let checks = run.cases()[0].checks();
        assert_eq!(checks.len(), 100);
        assert_eq!(
            checks
                .iter()
                .filter(|check| check.attempts().len() == 2)
                .count(),
            99
        );
    }

    #[test]
    fn attempt_on_an_errored_trial_is_never_a_pass() {
        let mut builder = Run::builder();
        builder
            .case("faq")
            .record_at(0, &"exact".into(), Attempt::verdict(true))
            .record_lapse_at(0, Lapse::error("timeout"));
        assert_eq!(
            builder.finish().cases()[0].checks()[0].attempts()[0].outcome(),
            Outcome::Error
        );
    }

    #[test]
    fn attempts_without_an_index_skip_errored_trials() {
        let mut builder = Run::builder();
        builder
            .pass("faq", "exact")
            .case("faq")
            .lapse(Lapse::error("timeout"));
        let run = builder.pass("faq", "exact").finish();
        let case = &run.cases()[0];
        let check = &case.checks()[0];
        let attempts = case.collect_attempts(check.spec(), Some(check));
        let verdicts = attempts.iter().map(|attempt| attempt.outcome().passed());
        assert_eq!(Vec::from_iter(verdicts), [Some(true), None, Some(true)]);
    }

    #[test]
    fn case_error_counts_as_an_attempt_of_each_check() {
        let mut builder = Run::builder();
        builder.pass("faq", "exact").pass("faq", "tone");
        builder.case("faq").lapse(Lapse::error("timeout"));
        builder.pass("faq", "length");
        assert_eq!(builder.get_size().attempt_count, 6);
    }

    #[test]
    fn size_includes_retained_text() {
        let mut builder = Run::builder();
        let mut trial = crate::Trial::default();
        trial.set_output(Digest::UNSET, Some("o".repeat(20_000)));
        builder
            .record(
                "faq",
                "exact",
                Attempt::error().with_evidence("e".repeat(10_000)),
            )
            .case("faq")
            .set_trial(0, trial.clone())
            .set_trial(0, trial);
        std::assert_matches!(builder.get_size().byte_count, 30_000..32_000);
    }

    #[test]
    fn tag_that_differs_between_trials_is_dropped_from_every_case() {
        let mut builder = Run::builder();
        builder
            .case("faq")
            .set_tag("topic", "refunds")
            .set_tag("seed", "1")
            .set_tag("seed", "2");
        builder.case("greet").set_tag("seed", "1");
        let run = builder.finish();
        assert_eq!(
            Vec::from_iter(run.cases()[0].tags()),
            [&Tag::new("topic", "refunds")]
        );
        assert_eq!(run.cases()[1].tags().count(), 0);
        assert_eq!(Vec::from_iter(&run.info().unstable_tag_keys), ["seed"]);
    }
}
