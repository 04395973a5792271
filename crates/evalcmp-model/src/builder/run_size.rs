//! The size of a run under construction, which a loader compares with its limits.

use std::ops::Add;

use crate::attempt::{Attempt, AttemptDetail};
use crate::case::{Case, CaseText};
use crate::check::CheckSpec;
use crate::fingerprint::Fingerprint;
use crate::group::Group;
use crate::trial::{Trial, TrialDetail};

/// The assumed cost of one heap allocation or hash table entry, beyond its content.
pub(super) const ALLOCATION_BYTES: usize = 24;

/// The size of a run.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct RunSize {
    /// The number of attempts. A lapse of a whole case counts once for each of its checks.
    pub attempt_count: usize,
    /// The number of checks, summed over all cases.
    pub check_count: usize,
    /// An estimate of the memory that the run occupies.
    pub byte_count: usize,
}

impl Add for RunSize {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self {
            attempt_count: self.attempt_count.saturating_add(other.attempt_count),
            check_count: self.check_count.saturating_add(other.check_count),
            byte_count: self.byte_count.saturating_add(other.byte_count),
        }
    }
}

pub(super) fn estimate_text(text: Option<&str>) -> usize {
    text.map_or(0, |text| text.len() + ALLOCATION_BYTES)
}

/// The builder holds a group twice: in the run, and in its index.
pub(super) fn estimate_group(group: &Group) -> usize {
    2 * (size_of::<Group>() + estimate_text(Some(&group.task)))
}

pub(super) fn estimate_new_case(case: &Case) -> usize {
    size_of::<Case>() + estimate_text(Some(case.name())) + estimate_fingerprint(&case.fingerprint)
}

pub(super) fn estimate_spec(spec: &CheckSpec) -> usize {
    size_of::<CheckSpec>()
        + estimate_text(Some(spec.name()))
        + estimate_fingerprint(&spec.fingerprint)
}

/// Estimates what `attempt` owns on the heap.
pub(super) fn estimate_attempt_text(attempt: &Attempt) -> usize {
    attempt.text().map_or(0, |text| {
        size_of::<AttemptDetail>()
            + attempt.value().map_or(0, str::len)
            + estimate_text(attempt.evidence())
            + estimate_text(text.label.as_deref())
    })
}

/// Estimates what `trial` owns on the heap.
pub(super) fn estimate_trial_data(trial: &Trial) -> usize {
    if trial.detail().is_none() {
        return 0;
    }
    size_of::<TrialDetail>()
        + estimate_text(trial.output())
        + estimate_texts(trial.tool_calls().iter())
}

pub(super) fn estimate_case_text(text: &CaseText) -> usize {
    let fields = text
        .fields
        .iter()
        .flat_map(|field| [&field.name, &field.text]);
    estimate_texts(text.input.iter().chain(&text.expected).chain(fields))
}

fn estimate_texts<'a>(pieces: impl Iterator<Item = &'a String>) -> usize {
    pieces
        .map(|piece| size_of::<String>() + estimate_text(Some(piece)))
        .sum()
}

fn estimate_fingerprint(fingerprint: &Fingerprint) -> usize {
    size_of_val(fingerprint.parts()) + ALLOCATION_BYTES
}
