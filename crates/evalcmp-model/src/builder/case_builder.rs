//! Recording the results of one case.

use std::collections::BTreeSet;
use std::hash::BuildHasher;
use std::sync::Arc;

use foldhash::fast::RandomState;
use hashbrown::HashTable;

use super::case_table::CaseId;
use super::check_table::CheckTable;
use super::run_size::{self, ALLOCATION_BYTES};
use crate::attempt::Attempt;
use crate::case::{Case, CaseText, Lapse, OptionalCaseData};
use crate::check::{Check, CheckSpec};
use crate::digest::Digest;
use crate::fingerprint::Fingerprint;
use crate::repeats::reserve_repeat;
use crate::tags::Tag;
use crate::trial::Trial;

/// Up to this many checks a case grows its list by one, since most cases have few.
const MAX_EXACTLY_SIZED_CHECKS: usize = 4;

/// The state that the cases of one run share while it is built.
#[derive(Debug, Default)]
pub(super) struct SharedState {
    pub(super) check_table: CheckTable,
    tag_hasher: RandomState,
    /// Each tag with its hash, so that growing the table reads no tag.
    tags: HashTable<(u64, Arc<Tag>)>,
    pub(super) unstable_tag_keys: BTreeSet<String>,
    pub(super) attempt_count: usize,
    pub(super) check_count: usize,
    /// The estimated memory of the run, without that of `check_table`.
    pub(super) byte_count: usize,
}

impl SharedState {
    /// Returns the shared copy of the tag `key = value`.
    fn intern_tag(&mut self, key: &str, value: &str) -> Arc<Tag> {
        let hash = self.tag_hasher.hash_one((key, value));
        let entry = self.tags.entry(
            hash,
            |(other_hash, tag)| *other_hash == hash && tag.key() == key && tag.value() == value,
            |(hash, _)| *hash,
        );
        let entry = entry.or_insert_with(|| {
            self.byte_count += size_of::<Tag>() + key.len() + value.len() + ALLOCATION_BYTES;
            (hash, Arc::new(Tag::new(key, value)))
        });
        entry.get().1.clone()
    }
}

/// Records the results of one case of a [`RunBuilder`](crate::RunBuilder).
#[derive(Debug)]
pub struct CaseBuilder<'a> {
    pub(super) case: &'a mut Case,
    pub(super) shared: &'a mut SharedState,
    pub(super) id: CaseId,
    pub(super) is_new: bool,
}

impl CaseBuilder<'_> {
    /// The id to pass to [`RunBuilder::resume_case`](crate::RunBuilder::resume_case).
    pub fn id(&self) -> CaseId {
        self.id
    }

    /// Whether the run did not have this case before.
    pub fn is_new(&self) -> bool {
        self.is_new
    }

    /// The case as recorded so far. Its checks are not sorted yet.
    pub fn as_case(&self) -> &Case {
        self.case
    }

    /// Returns the index after that of every trial recorded so far.
    pub fn get_next_index(&self) -> u32 {
        let last_attempts = self
            .case
            .checks
            .iter()
            .filter_map(|check| check.attempts.last());
        let last_lapse = self.case.lapses().last().map(Lapse::attempt);
        let last_trial_index = self.case.trials.last().map(Trial::index);
        let last_index = last_attempts
            .chain(last_lapse)
            .map(Attempt::index)
            .chain(last_trial_index)
            .max();
        last_index.map_or(0, |index| index.saturating_add(1))
    }

    /// Returns the first index after the last attempt of `check` at which the case has no lapse.
    pub fn get_next_check_index(&self, check: &CheckSpec) -> u32 {
        let first_index = self
            .find_last_attempt(check)
            .map_or(0, |attempt| attempt.index().saturating_add(1));
        (first_index..u32::MAX)
            .find(|&index| {
                self.case
                    .find_lapses(index)
                    .all(|lapse| lapse.grader.is_some())
            })
            .unwrap_or(u32::MAX)
    }

    /// Whether `check` already has an attempt at the trial `index`.
    pub fn has_attempt(&self, index: u32, check: &CheckSpec) -> bool {
        self.find_check(check)
            .is_some_and(|check_index| self.case.checks[check_index].has_attempt(index))
    }

    /// Records `attempt` as the next attempt of `check`.
    pub fn record(&mut self, check: &CheckSpec, attempt: Attempt) -> &mut Self {
        self.record_at(self.get_next_check_index(check), check, attempt)
    }

    /// Records `attempt` of `check` at the trial `index`. A second attempt at one index is a retry.
    pub fn record_at(&mut self, index: u32, check: &CheckSpec, attempt: Attempt) -> &mut Self {
        let check_index = match self.find_check(check) {
            Some(check_index) => {
                self.complete_fingerprint(check_index, &check.fingerprint);
                check_index
            }
            None => self.append_check(check),
        };
        self.shared.byte_count += run_size::estimate_attempt_text(&attempt);
        // The first attempt is stored inside the check.
        if !self.case.checks[check_index].attempts.is_empty() {
            self.shared.byte_count += size_of::<Attempt>();
        }
        self.case.checks[check_index].insert_attempt(attempt.with_index(index));
        self.shared.attempt_count += 1;
        self
    }

    /// Returns the latest attempt of `check`.
    pub fn find_last_attempt(&self, check: &CheckSpec) -> Option<&Attempt> {
        self.case.checks[self.find_check(check)?].attempts.last()
    }

    /// Replaces the latest attempt of `check`, for a format in which a later record reinterprets it.
    pub fn replace_last_attempt(&mut self, check: &CheckSpec, attempt: Attempt) -> &mut Self {
        if let Some(check_index) = self.find_check(check)
            && let Some(last) = self.case.checks[check_index].attempts.last_mut()
        {
            *last = attempt.with_index(last.index());
        }
        self
    }

    /// Records an error or a skip as the next trial of the case.
    pub fn lapse(&mut self, lapse: Lapse) -> &mut Self {
        self.record_lapse_at(self.get_next_index(), lapse)
    }

    /// Records an error or a skip at the trial `index`.
    pub fn record_lapse_at(&mut self, index: u32, mut lapse: Lapse) -> &mut Self {
        lapse.attempt.set_index(index);
        let implied_attempt_count = if lapse.grader.is_none() {
            self.case.checks.len()
        } else {
            0
        };
        self.shared.attempt_count += implied_attempt_count.max(1);
        self.shared.byte_count +=
            size_of::<Lapse>() + run_size::estimate_attempt_text(&lapse.attempt);

        let lapses = &mut self.optional_data_mut().lapses;
        if lapses.is_empty() {
            lapses.reserve_exact(1);
        }
        lapses.insert(
            lapses.partition_point(|earlier| earlier.attempt.index() <= index),
            lapse,
        );
        self
    }

    /// Returns the trial `index` for its output and usage to be set, adding it if it is new.
    pub fn trial_mut(&mut self, index: u32) -> &mut Trial {
        let trials = &mut self.case.trials;
        let position = trials
            .binary_search_by_key(&index, Trial::index)
            .unwrap_or_else(|position| {
                if !trials.is_empty() {
                    self.shared.byte_count += size_of::<Trial>();
                }
                reserve_repeat(trials);
                trials.insert(position, Trial::new(index));
                position
            });
        &mut trials[position]
    }

    /// Stores `trial`, which was decoded before its index was known, as the trial `index`.
    pub fn set_trial(&mut self, index: u32, mut trial: Trial) -> &mut Self {
        trial.set_index(index);
        self.shared.byte_count += run_size::estimate_trial_data(&trial);
        let replaced_trial = std::mem::replace(self.trial_mut(index), trial);
        let replaced_bytes = run_size::estimate_trial_data(&replaced_trial);
        self.shared.byte_count = self.shared.byte_count.saturating_sub(replaced_bytes);
        self
    }

    /// Replaces the [location](Fingerprint::with_location), after the last record of the run.
    pub fn set_location(&mut self, digest: Digest) -> &mut Self {
        self.case.fingerprint = std::mem::take(&mut self.case.fingerprint).with_location(digest);
        self
    }

    /// Adds fingerprint parts that are known only after all records of the case have been read.
    pub fn extend_fingerprint(&mut self, parts: &Fingerprint) -> &mut Self {
        self.case.fingerprint.merge_missing_parts(parts);
        self
    }

    /// Sets the tag `key`. A key that gets two values for one case is dropped from the whole run.
    pub fn set_tag(&mut self, key: &str, value: &str) -> &mut Self {
        match self.case.tags.binary_search_by(|tag| tag.key().cmp(key)) {
            Ok(position) => {
                if self.case.tags[position].value() != value
                    && !self.shared.unstable_tag_keys.contains(key)
                {
                    self.shared.unstable_tag_keys.insert(key.to_owned());
                }
            }
            Err(position) => {
                let interned = self.shared.intern_tag(key, value);
                self.shared.byte_count += size_of::<Arc<Tag>>();
                self.case.tags.insert(position, interned);
            }
        }
        self
    }

    /// Sets the start of the question, which reports show beside an uninformative name.
    pub fn set_hint(&mut self, hint: Option<String>) -> &mut Self {
        if hint.is_some() {
            if self.case.hint().is_none() {
                self.shared.byte_count += run_size::estimate_text(hint.as_deref());
            }
            self.optional_data_mut().hint = hint;
        }
        self
    }

    /// Sets the question and the expected answer.
    pub fn set_text(&mut self, text: Option<CaseText>) -> &mut Self {
        if let Some(text) = text {
            if self.case.text().is_none() {
                self.shared.byte_count += run_size::estimate_case_text(&text);
            }
            self.optional_data_mut().text = Some(text);
        }
        self
    }

    /// Sets the name that a version 1 snapshot has for this case.
    pub fn set_v1_name(&mut self, name: &str) -> &mut Self {
        if name != self.case.name() {
            self.optional_data_mut().v1_name = Some(name.into());
        }
        self
    }

    /// Sets the check set that a version 1 snapshot has for this case.
    pub fn set_v1_check_set(&mut self, check_set: Digest) -> &mut Self {
        if Some(check_set) != self.case.check_set {
            self.optional_data_mut().v1_check_set = Some(check_set);
        }
        self
    }

    fn optional_data_mut(&mut self) -> &mut OptionalCaseData {
        if self.case.optional.is_none() {
            self.shared.byte_count += size_of::<OptionalCaseData>();
        }
        self.case.optional_mut()
    }

    fn find_check(&self, spec: &CheckSpec) -> Option<usize> {
        self.shared
            .check_table
            .find_check(self.id, &self.case.checks, spec)
    }

    fn append_check(&mut self, spec: &CheckSpec) -> usize {
        let case_lapses = self
            .case
            .lapses()
            .iter()
            .filter(|lapse| lapse.grader.is_none());
        self.shared.attempt_count += case_lapses.count();
        self.shared.check_count += 1;

        let checks = &mut self.case.checks;
        let check_index = checks.len();
        // The first check is stored inside the case.
        if check_index > 0 {
            self.shared.byte_count += size_of::<Check>();
        }
        if check_index < MAX_EXACTLY_SIZED_CHECKS {
            checks.reserve_exact(1);
        }
        checks.push(Check {
            spec: self.shared.check_table.intern_spec(spec),
            attempts: Default::default(),
        });
        self.shared
            .check_table
            .index_check(self.id, checks, check_index);
        check_index
    }

    /// Adds missing parts to a check's fingerprint. An attempt that errored may have lacked them.
    fn complete_fingerprint(&mut self, check_index: usize, fingerprint: &Fingerprint) {
        let check = &mut self.case.checks[check_index];
        if check.spec.fingerprint == *fingerprint {
            return;
        }
        let mut spec = CheckSpec::clone(&check.spec);
        spec.fingerprint.merge_missing_parts(fingerprint);
        if spec != *check.spec {
            check.spec = self.shared.check_table.intern_spec(&spec);
            self.shared
                .check_table
                .index_check(self.id, &self.case.checks, check_index);
        }
    }

    /// Appends the trials of `other`, which is the same case in another shard.
    pub(super) fn append_trials(&mut self, other: Case) {
        let first_index = self.get_next_index();
        for check in other.checks {
            for attempt in check.attempts {
                self.record_at(
                    first_index.saturating_add(attempt.index()),
                    &check.spec,
                    attempt,
                );
            }
        }
        for mut trial in other.trials {
            let index = first_index.saturating_add(trial.index());
            trial.set_index(index);
            *self.trial_mut(index) = trial;
        }
        for tag in &other.tags {
            self.set_tag(tag.key(), tag.value());
        }
        let Some(data) = other.optional else { return };
        for lapse in data.lapses {
            self.record_lapse_at(first_index.saturating_add(lapse.attempt.index()), lapse);
        }
        if let Some(v1_name) = &data.v1_name {
            self.set_v1_name(v1_name);
        }
        if let Some(v1_check_set) = data.v1_check_set {
            self.set_v1_check_set(v1_check_set);
        }
        self.set_hint(data.hint).set_text(data.text);
    }
}
