//! Aligns the cases of all systems, by the rule that pairs the cases of two runs.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Case, Paired, Tag};
use foldhash::HashMap;

use super::trial_counts::TrialProfile;
use crate::pairing::{format_case_id, match_cases, split_cases_by_group};
use crate::systems::System;

/// The cases of one task, with one row for each distinct case and one column for each system.
pub(super) struct TaskTable<'a> {
    /// The name of the task if case ids show it, and otherwise empty.
    pub(super) label: &'a str,
    /// One entry for each system.
    pub(super) profiles: Vec<TrialProfile>,
    /// For each row, the case of the first system that has it.
    first_cases: Vec<&'a Case>,
    /// A column may be shorter than `first_cases`.
    columns: Vec<Vec<Option<&'a Case>>>,
}

/// One case in every system.
#[derive(Clone, Copy)]
pub(super) struct CaseRow<'a> {
    pub(super) table: &'a TaskTable<'a>,
    row_index: usize,
}

impl<'a> CaseRow<'a> {
    pub(super) fn get_case(self, system_index: usize) -> Option<&'a Case> {
        *self.table.columns[system_index].get(self.row_index)?
    }

    /// Yields one entry for each system.
    pub(super) fn iter_cases(self) -> impl Iterator<Item = Option<&'a Case>> {
        (0..self.table.columns.len()).map(move |system_index| self.get_case(system_index))
    }

    pub(super) fn iter_tags(self) -> impl Iterator<Item = &'a Tag> {
        self.iter_cases().flatten().flat_map(Case::tags)
    }

    fn get_name(self) -> &'a str {
        self.table.first_cases[self.row_index].name()
    }

    /// Returns the names that a pattern can match: with and without the task.
    pub(super) fn collect_names(self) -> [Cow<'a, str>; 2] {
        [self.get_name().into(), self.format_id()]
    }

    pub(super) fn format_id(self) -> Cow<'a, str> {
        format_case_id(self.table.label, self.get_name())
    }
}

/// Returns a table for each task of `systems`.
pub(super) fn align_cases<'a>(systems: &[System<'a>]) -> Vec<TaskTable<'a>> {
    let mut task_sets = Vec::new();
    let mut is_task_shown = false;
    for system in systems {
        let mut tasks = BTreeSet::new();
        for group in system.parts.iter().flat_map(|part| part.iter_groups()) {
            tasks.insert(group.task.as_str());
            is_task_shown |= group.always_shown;
        }
        task_sets.push(tasks);
    }
    // If each system has one task and one of them is unnamed, they are taken to be the same task.
    let ignores_task = task_sets.iter().all(|tasks| tasks.len() <= 1)
        && task_sets.iter().any(|tasks| tasks.contains(""));

    let mut cases_by_run = HashMap::default();
    let mut columns_by_task: BTreeMap<&str, Vec<Vec<&Case>>> = BTreeMap::new();
    for (system_index, system) in systems.iter().enumerate() {
        for part in &system.parts {
            let cases_by_group = cases_by_run
                .entry(part.run_index)
                .or_insert_with(|| split_cases_by_group(part.run));
            for (&group_index, group) in part.group_indices.iter().zip(part.iter_groups()) {
                let task = if ignores_task { "" } else { &group.task };
                let columns = columns_by_task
                    .entry(task)
                    .or_insert_with(|| vec![Vec::new(); systems.len()]);
                columns[system_index].append(&mut cases_by_group[group_index]);
            }
        }
    }

    is_task_shown |= columns_by_task.len() > 1;
    columns_by_task
        .into_iter()
        .map(|(task, columns)| TaskTable::new(if is_task_shown { task } else { "" }, &columns))
        .collect()
}

impl<'a> TaskTable<'a> {
    fn new(label: &'a str, cases_by_system: &[Vec<&'a Case>]) -> Self {
        let mut table = Self {
            label,
            profiles: Vec::new(),
            first_cases: Vec::new(),
            columns: Vec::new(),
        };
        for cases in cases_by_system {
            table.profiles.push(TrialProfile::new(cases));
            table.add_column(cases);
        }
        table
    }

    fn add_column(&mut self, cases: &[&'a Case]) {
        let row_indices = match_cases(Paired::new(&self.first_cases, cases));
        let mut column = vec![None; self.first_cases.len()];
        for (&case, row_index) in cases.iter().zip(row_indices) {
            if let Some(row_index) = row_index {
                column[row_index] = Some(case);
            } else {
                self.first_cases.push(case);
                column.push(Some(case));
            }
        }
        self.columns.push(column);
    }

    pub(super) fn iter_rows(&'a self) -> impl Iterator<Item = CaseRow<'a>> {
        (0..self.first_cases.len()).map(move |row_index| CaseRow {
            table: self,
            row_index,
        })
    }
}
