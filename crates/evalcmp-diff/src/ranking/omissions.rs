//! Collects the cases and checks that are not ranked.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::cases::CaseRow;
use super::options::OmissionCause;
use super::report::Omission;
use crate::diagnostics::Examples;
use crate::systems::System;

/// Why one case or check is not ranked, and the indices of the systems that are the cause.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct OmissionReason {
    pub(super) cause: OmissionCause,
    pub(super) system_indices: Vec<usize>,
}

impl From<OmissionCause> for OmissionReason {
    fn from(cause: OmissionCause) -> Self {
        Self {
            cause,
            system_indices: Vec::new(),
        }
    }
}

#[derive(Default)]
pub(super) struct OmissionLog<'a> {
    cases_by_key: BTreeMap<(OmissionReason, Option<&'a str>), Examples<String>>,
}

impl<'a> OmissionLog<'a> {
    /// Records that `check` of `row` is not ranked, or the whole case if `check` is `None`.
    pub(super) fn add_omission(
        &mut self,
        row: CaseRow,
        check: Option<&'a str>,
        reason: impl Into<OmissionReason>,
    ) {
        self.cases_by_key
            .entry((reason.into(), check))
            .or_insert_with(Examples::new)
            .add_occurrence(row.format_id().into_owned());
    }

    /// Counts the cases that are omitted because the system at `system_index` lacks them.
    pub(super) fn count_lacking_cases(&self, system_index: usize) -> usize {
        let mut case_count = 0;
        for ((reason, check), cases) in &self.cases_by_key {
            if reason.cause == OmissionCause::Absent
                && check.is_none()
                && reason.system_indices.contains(&system_index)
            {
                case_count += cases.count;
            }
        }
        case_count
    }

    /// Returns the omissions, starting with the one that has the most cases.
    pub(super) fn to_omissions(&self, systems: &[System]) -> Vec<Omission> {
        let mut omissions = Vec::new();
        for ((reason, check), cases) in &self.cases_by_key {
            let indices = reason.system_indices.iter();
            omissions.push(Omission {
                cause: reason.cause,
                check: check.map(str::to_owned),
                system_names: indices.map(|index| systems[*index].name.clone()).collect(),
                cases: cases.clone(),
            });
        }
        omissions.sort_by_key(|omission| Reverse(omission.cases.count));
        omissions
    }
}
