//! A whole evaluation run.

use std::sync::Arc;

use foldhash::HashSet;

use crate::attempt::Attempt;
use crate::case::Case;
use crate::check::CheckSpec;
use crate::group::{Group, GroupId};
use crate::run_info::RunInfo;
use crate::shared_edits::SharedEdits;

/// One evaluation run: its cases, their checks, and every attempt.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Run {
    pub(crate) info: RunInfo,
    pub(crate) groups: Vec<Group>,
    pub(crate) cases: Vec<Case>,
}

impl Run {
    /// The properties of the run as a whole.
    pub fn info(&self) -> &RunInfo {
        &self.info
    }

    /// The properties of the run as a whole, to be modified.
    pub fn info_mut(&mut self) -> &mut RunInfo {
        &mut self.info
    }

    /// The groups, indexed by [`GroupId::index`](crate::GroupId::index).
    pub fn groups(&self) -> &[Group] {
        &self.groups
    }

    /// Returns the model that `group` ran on: its `model` axis, or else the run's setting.
    pub fn get_model<'a>(&'a self, group: &'a Group) -> Option<&'a str> {
        match group.find_axis("model") {
            Some(axis) => Some(&axis.value),
            None => self.info.model(),
        }
    }

    /// The cases, in the order in which they were recorded.
    pub fn cases(&self) -> &[Case] {
        &self.cases
    }

    /// Iterates over the check specs. One that many cases share is visited once.
    pub fn check_specs(&self) -> impl Iterator<Item = &CheckSpec> {
        let mut seen_addresses = HashSet::default();
        self.cases
            .iter()
            .flat_map(|case| &case.checks)
            .filter(move |check| seen_addresses.insert(Arc::as_ptr(&check.spec).addr()))
            .map(|check| &*check.spec)
    }

    /// Applies `edit` to each check spec. One that many cases share is edited once.
    pub fn update_checks(&mut self, mut edit: impl FnMut(&mut CheckSpec)) {
        let mut edits = SharedEdits::default();
        for case in &mut self.cases {
            case.update_checks(&mut edits, &mut edit);
        }
    }

    /// Applies `edit` to each recorded attempt. The attempt keeps its trial index.
    pub fn update_attempts(&mut self, mut edit: impl FnMut(&CheckSpec, &mut Attempt)) {
        for check in self.cases.iter_mut().flat_map(|case| &mut case.checks) {
            for attempt in &mut check.attempts {
                let index = attempt.index();
                edit(&check.spec, attempt);
                attempt.set_index(index);
            }
        }
    }

    /// Renames the case at `case_index`. Its version 1 name does not change.
    pub fn rename_case(&mut self, case_index: usize, name: &str) {
        let case = &mut self.cases[case_index];
        let previous_name = std::mem::replace(&mut case.name, name.into());
        case.optional_mut().v1_name.get_or_insert(previous_name);
    }

    /// Returns a copy that has only the groups at `group_indices`, which are distinct, and their cases.
    ///
    /// # Panics
    /// If an index is not one of [`groups`](Self::groups).
    #[must_use]
    pub fn select_groups(&self, group_indices: &[usize]) -> Self {
        let mut selected = Self {
            info: self.info.clone(),
            ..Self::default()
        };
        let mut new_ids = vec![None; self.groups.len()];
        for &index in group_indices {
            new_ids[index] = Some(GroupId(selected.groups.len() as u32));
            selected.groups.push(self.groups[index].clone());
        }
        for case in &self.cases {
            if let Some(group) = new_ids[case.group.index()] {
                selected.cases.push(Case {
                    group,
                    ..case.clone()
                });
            }
        }
        selected
    }

    /// Applies `edit` to each group, in order.
    pub fn update_groups(&mut self, edit: impl FnMut(&mut Group)) {
        self.groups.iter_mut().for_each(edit);
    }
}
