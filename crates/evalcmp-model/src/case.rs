//! One question put to the system under test, with its checks.

use std::borrow::Cow;
use std::ops::Deref;
use std::sync::Arc;

use smallvec::SmallVec;

use crate::attempt::Attempt;
use crate::check::{Check, CheckSpec};
use crate::digest::Digest;
use crate::fingerprint::Fingerprint;
use crate::group::GroupId;
use crate::outcome::Outcome;
use crate::shared_edits::SharedEdits;
use crate::tags::Tag;
use crate::trial::Trial;

/// An error or a skip of a whole trial, or of one grader on it.
///
/// It is not a check. It counts as an ungraded attempt of each check that it covers in either run.
#[derive(Clone, Debug, PartialEq)]
pub struct Lapse {
    pub(crate) grader: Option<String>,
    pub(crate) attempt: Attempt,
}

impl Lapse {
    /// The system under test failed on this trial, so none of its attempts counts as graded.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            grader: None,
            attempt: Attempt::error().with_evidence(message),
        }
    }

    /// This trial was not run.
    pub fn skip(message: impl Into<String>) -> Self {
        Self {
            grader: None,
            attempt: Attempt::skipped().with_evidence(message),
        }
    }

    /// Restricts the lapse to the checks whose [owner](CheckSpec::owner) is `grader`.
    #[must_use]
    pub fn with_grader(self, grader: impl Into<String>) -> Self {
        Self {
            grader: Some(grader.into()),
            ..self
        }
    }

    /// The grader that the lapse is restricted to.
    pub fn grader(&self) -> Option<&str> {
        self.grader.as_deref()
    }

    /// The ungraded attempt that the lapse gives each check that it covers.
    pub fn attempt(&self) -> &Attempt {
        &self.attempt
    }

    /// Whether the system under test failed on the whole trial.
    pub fn is_case_error(&self) -> bool {
        self.grader.is_none() && self.attempt.outcome() == Outcome::Error
    }

    fn covers_check(&self, spec: &CheckSpec) -> bool {
        self.grader.is_none() || self.grader() == spec.owner()
    }
}

/// The question and the expected answers of a case. Loaders keep them only on request.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CaseText {
    /// The messages or variables of the question.
    pub input: Vec<String>,
    /// The expected answers.
    pub expected: Vec<String>,
    /// The parts of the question with their names, if it has any. Reports display them instead of `input`.
    pub fields: Vec<NamedText>,
}

/// A part of a question, such as a variable of a prompt.
#[derive(Clone, Debug, PartialEq)]
pub struct NamedText {
    /// The name of the variable or the field.
    pub name: String,
    /// Its value.
    pub text: String,
}

impl CaseText {
    /// Creates the text of a case.
    pub fn new(input: Vec<String>, expected: Vec<String>) -> Self {
        Self {
            input,
            expected,
            fields: Vec::new(),
        }
    }
}

/// One question put to the system under test, in one or more trials.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    pub(crate) group: GroupId,
    pub(crate) name: Box<str>,
    pub(crate) fingerprint: Fingerprint,
    pub(crate) check_set: Option<Digest>,
    pub(crate) checks: SmallVec<Check, 1>,
    pub(crate) trials: SmallVec<Trial, 1>,
    pub(crate) tags: SmallVec<Arc<Tag>, 1>,
    pub(crate) optional: Option<Box<OptionalCaseData>>,
}

/// The fields that most cases of a large run lack, boxed to keep [`Case`] small.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct OptionalCaseData {
    pub(crate) lapses: Vec<Lapse>,
    pub(crate) hint: Option<String>,
    pub(crate) text: Option<CaseText>,
    pub(crate) v1_name: Option<Box<str>>,
    pub(crate) v1_check_set: Option<Digest>,
}

impl Case {
    pub(crate) fn new(
        group: GroupId,
        name: &str,
        fingerprint: Fingerprint,
        check_set: Option<Digest>,
    ) -> Self {
        Self {
            group,
            name: name.into(),
            fingerprint,
            check_set,
            checks: SmallVec::new(),
            trials: SmallVec::new(),
            tags: SmallVec::new(),
            optional: None,
        }
    }

    /// The name, without the group.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name that a version 1 snapshot has for this case, if it differs.
    pub fn v1_name(&self) -> Option<&str> {
        self.optional.as_ref()?.v1_name.as_deref()
    }

    /// The group that the case belongs to.
    pub fn group(&self) -> GroupId {
        self.group
    }

    /// The fingerprint of the question and the expected answer.
    pub fn fingerprint(&self) -> &Fingerprint {
        &self.fingerprint
    }

    /// The digest of the configured checks. Where two runs agree on it, an absent check was skipped.
    pub fn check_set(&self) -> Option<Digest> {
        self.check_set
    }

    /// The check set that a version 1 snapshot has for this case, if it differs.
    pub fn v1_check_set(&self) -> Option<Digest> {
        self.optional.as_ref()?.v1_check_set
    }

    /// The checks, sorted by name and then by fingerprint.
    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// The tags, sorted by key.
    pub fn tags(&self) -> impl ExactSizeIterator<Item = &Tag> {
        self.tags.iter().map(Arc::as_ref)
    }

    /// The trials that recorded an output or usage, sorted by index.
    pub fn trials(&self) -> &[Trial] {
        &self.trials
    }

    /// Returns the trial `index`, if it recorded an output or usage.
    pub fn find_trial(&self, index: u32) -> Option<&Trial> {
        let position = self
            .trials
            .binary_search_by_key(&index, Trial::index)
            .ok()?;
        Some(&self.trials[position])
    }

    /// The errors and skips of the case and of its graders, sorted by trial index.
    pub fn lapses(&self) -> &[Lapse] {
        self.optional.as_ref().map_or(&[], |data| &data.lapses)
    }

    /// Returns the lapses of the trial `index`.
    pub fn find_lapses(&self, index: u32) -> impl Iterator<Item = &Lapse> {
        let start = self
            .lapses()
            .partition_point(|lapse| lapse.attempt.index() < index);
        self.lapses()[start..]
            .iter()
            .take_while(move |lapse| lapse.attempt.index() == index)
    }

    /// The start of the question, for a case whose name does not distinguish it.
    pub fn hint(&self) -> Option<&str> {
        self.optional.as_ref()?.hint.as_deref()
    }

    /// The question and the expected answer, if text was retained.
    pub fn text(&self) -> Option<&CaseText> {
        self.optional.as_ref()?.text.as_ref()
    }

    /// Returns the sorted index of every trial that has an attempt, a lapse, an output or usage.
    pub fn collect_attempt_indices(&self) -> impl Deref<Target = [u32]> + use<> {
        let mut indices = SmallVec::<u32, 16>::new();
        let mut is_sorted = true;
        let mut add_index = |index: u32| match indices.last() {
            // Usually every check has the trials 0, 1, 2 and so on.
            _ if indices.get(index as usize) == Some(&index) => {}
            Some(&last) if last == index => {}
            last => {
                is_sorted &= last.is_none_or(|last| *last < index);
                indices.push(index);
            }
        };
        for check in &self.checks {
            check
                .attempts
                .iter()
                .map(Attempt::index)
                .for_each(&mut add_index);
        }
        for lapse in self.lapses() {
            add_index(lapse.attempt.index());
        }
        self.trials.iter().map(Trial::index).for_each(add_index);
        if !is_sorted {
            indices.sort_unstable();
            indices.dedup();
        }
        indices
    }

    /// Returns all attempts of the check `spec`, sorted by index: those of `recorded`, and one for
    /// each other trial on which a lapse covers the check.
    pub fn collect_attempts<'a>(
        &'a self,
        spec: &CheckSpec,
        recorded: Option<&'a Check>,
    ) -> Cow<'a, [Attempt]> {
        let recorded = recorded.map_or(&[][..], Check::attempts);
        let mut attempts: Vec<Attempt> = Vec::new();
        for lapse in self
            .lapses()
            .iter()
            .filter(|lapse| lapse.covers_check(spec))
        {
            let index = lapse.attempt.index();
            let is_recorded = recorded
                .binary_search_by_key(&index, Attempt::index)
                .is_ok();
            if !is_recorded && attempts.last().is_none_or(|last| last.index() != index) {
                attempts.push(lapse.attempt.clone());
            }
        }
        if attempts.is_empty() {
            return Cow::Borrowed(recorded);
        }
        attempts.extend_from_slice(recorded);
        attempts.sort_by_key(Attempt::index);
        Cow::Owned(attempts)
    }

    pub(crate) fn optional_mut(&mut self) -> &mut OptionalCaseData {
        self.optional.get_or_insert_default()
    }

    /// Applies `edit` to each check spec for which `edits` has no result yet.
    pub(crate) fn update_checks(
        &mut self,
        edits: &mut SharedEdits<CheckSpec>,
        mut edit: impl FnMut(&mut CheckSpec),
    ) {
        let mut is_edited = false;
        for check in &mut self.checks {
            is_edited |= edits.apply_edit(&mut check.spec, &mut edit);
        }
        if is_edited {
            self.sort_checks();
        }
    }

    pub(crate) fn sort_checks(&mut self) {
        self.checks
            .sort_by(|a, b| a.spec.get_sort_key().cmp(&b.spec.get_sort_key()));
    }
}
