//! Partitions the groups of one or more runs into systems.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Axis, Group, Run};
use foldhash::{HashMap, HashSet};

use super::naming::{Label, assign_names, format_run_name};

const MODEL_AXIS: &str = "model";

/// One system under test.
pub(crate) struct System<'a> {
    /// Unique among the systems that were found together.
    pub(crate) name: String,
    /// One entry for each run that has results of this system.
    pub(crate) parts: Vec<SystemPart<'a>>,
}

/// The results of one system in one run.
pub(crate) struct SystemPart<'a> {
    pub(crate) run: &'a Run,
    pub(crate) run_index: usize,
    /// Indices into the groups of `run`, in ascending order.
    pub(crate) group_indices: Vec<usize>,
}

impl<'a> System<'a> {
    pub(crate) fn find_unfinished_reason(&self) -> Option<&'a str> {
        let mut runs = self.parts.iter().map(|part| part.run);
        runs.find_map(|run| run.info().unfinished.as_deref())
    }
}

impl<'a> SystemPart<'a> {
    pub(crate) fn iter_groups(&self) -> impl Iterator<Item = &'a Group> {
        let groups = self.run.groups();
        self.group_indices.iter().map(move |index| &groups[*index])
    }

    fn collect_tasks(&self) -> BTreeSet<&'a str> {
        self.iter_groups()
            .map(|group| group.task.as_str())
            .collect()
    }
}

/// Finds the systems of `runs`. The model and each axis that varies within a task identify a system.
///
/// Runs of one system on different tasks are joined. Runs that repeat a task are separate systems.
pub(crate) fn find_systems<'a>(runs: &[&'a Run]) -> Vec<System<'a>> {
    let varying_axes = find_varying_axes(runs);
    let mut parts_by_label: BTreeMap<Label, Vec<SystemPart>> = BTreeMap::new();
    for (run_index, &run) in runs.iter().enumerate() {
        let mut indices_by_label: BTreeMap<Label, Vec<usize>> = BTreeMap::new();
        for (group_index, group) in run.groups().iter().enumerate() {
            let label = build_label(run, group, &varying_axes);
            indices_by_label.entry(label).or_default().push(group_index);
        }
        if run.groups().is_empty() {
            let label = build_label(run, &Group::default(), &varying_axes);
            indices_by_label.insert(label, Vec::new());
        }
        for (label, group_indices) in indices_by_label {
            parts_by_label.entry(label).or_default().push(SystemPart {
                run,
                run_index,
                group_indices,
            });
        }
    }

    let mut labels = Vec::new();
    let mut part_lists = Vec::new();
    for (label, parts) in parts_by_label {
        for (qualifier, parts) in separate_parts(parts, !label.axes.is_empty()) {
            labels.push(Label {
                qualifier,
                ..label.clone()
            });
            part_lists.push(parts);
        }
    }
    let names = assign_names(&labels).into_iter();
    names
        .zip(part_lists)
        .map(|(name, parts)| System { name, parts })
        .collect()
}

/// Returns the names of the axes that have several values within some task.
fn find_varying_axes<'a>(runs: &[&'a Run]) -> HashSet<&'a str> {
    let mut first_values = HashMap::default();
    let mut varying_axes = HashSet::default();
    for group in runs.iter().flat_map(|run| run.groups()) {
        for axis in &group.axes {
            let first_value = first_values
                .entry((&group.task, &axis.name))
                .or_insert(&axis.value);
            if **first_value != axis.value {
                varying_axes.insert(axis.name.as_str());
            }
        }
    }
    varying_axes
}

fn build_label(run: &Run, group: &Group, varying_axes: &HashSet<&str>) -> Label {
    let mut label = Label::default();
    if group.axes.is_empty() {
        let model = run.info().model();
        label
            .axes
            .extend(model.map(|model| Axis::new(MODEL_AXIS, model)));
    }
    for (position, axis) in group.axes.iter().enumerate() {
        // The first axis names the model or the provider, which is never a property of the task.
        if position == 0 || varying_axes.contains(axis.name.as_str()) {
            label.axes.push(axis.clone());
        }
    }
    label
}

/// Splits parts that have equal axes into systems, each with the text that distinguishes it from the others.
fn separate_parts(parts: Vec<SystemPart>, has_axes: bool) -> Vec<(String, Vec<SystemPart>)> {
    if has_axes {
        let setting_names = find_varying_settings(&parts);
        let qualifiers: Vec<String> = parts
            .iter()
            .map(|part| format_settings(part.run, &setting_names))
            .collect();
        if !repeats_task(&parts, &qualifiers) {
            let mut parts_by_qualifier: BTreeMap<String, Vec<SystemPart>> = BTreeMap::new();
            for (qualifier, part) in qualifiers.into_iter().zip(parts) {
                parts_by_qualifier.entry(qualifier).or_default().push(part);
            }
            return Vec::from_iter(parts_by_qualifier);
        }
    }
    parts
        .into_iter()
        .map(|part| (format_run_name(part.run, part.run_index), vec![part]))
        .collect()
}

/// Returns the names of the settings that differ between two runs of one task, except those of the axes.
fn find_varying_settings<'a>(parts: &[SystemPart<'a>]) -> BTreeSet<&'a str> {
    let mut first_settings = HashMap::default();
    let mut names = BTreeSet::new();
    for part in parts {
        let settings = &part.run.info().settings;
        for group in part.iter_groups() {
            let first = *first_settings.entry(&group.task).or_insert(settings);
            for name in settings.keys().chain(first.keys()) {
                let is_axis = name == MODEL_AXIS || group.find_axis(name).is_some();
                if !is_axis && settings.get(name) != first.get(name) {
                    names.insert(name.as_str());
                }
            }
        }
    }
    names
}

/// Formats `name=value, …` for those of `names` that `run` records.
fn format_settings(run: &Run, names: &BTreeSet<&str>) -> String {
    let mut entries = Vec::new();
    for (name, value) in &run.info().settings {
        if names.contains(name.as_str()) {
            entries.push(format!("{name}={value}"));
        }
    }
    entries.join(", ")
}

/// Whether two parts with equal `qualifiers` have a task in common.
fn repeats_task(parts: &[SystemPart], qualifiers: &[String]) -> bool {
    let mut seen_tasks = HashSet::default();
    parts.iter().zip(qualifiers).any(|(part, qualifier)| {
        let mut tasks = part.collect_tasks().into_iter();
        tasks.any(|task| !seen_tasks.insert((qualifier, task)))
    })
}
