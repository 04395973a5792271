//! Pairs groups by their task and the values of their axes.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Axis, Group, Paired, Run, RunSide};
use foldhash::HashMap;

use super::matching::Matching;
use crate::diagnostics::PairingNote;

pub(super) struct GroupPairing {
    /// Indices into the groups of each run.
    pub(super) index_pairs: Vec<Paired<Option<usize>>>,
    pub(super) notes: BTreeSet<PairingNote>,
}

pub(super) fn pair_groups<'a>(runs: Paired<&'a Run>) -> GroupPairing {
    // If each run has one task and one of them is unnamed, they are taken to be the same task.
    let tasks = runs.map(collect_tasks);
    let ignores_task =
        tasks.iter().all(|tasks| tasks.len() == 1) && tasks.iter().any(|tasks| tasks.contains(""));
    let get_task = |group: &'a Group| {
        if ignores_task {
            ""
        } else {
            group.task.as_str()
        }
    };

    let mut values_by_axis: BTreeMap<(&str, &str), Paired<BTreeSet<&Axis>>> = BTreeMap::new();
    for side in RunSide::BOTH {
        for group in runs[side].groups() {
            for axis in &group.axes {
                values_by_axis
                    .entry((get_task(group), &axis.name))
                    .or_default()[side]
                    .insert(axis);
            }
        }
    }

    let mut notes = BTreeSet::new();
    let mut current_values: HashMap<(&str, &Axis), &str> = HashMap::default();
    for ((task, axis_name), values) in values_by_axis {
        for changed in find_changed_values(axis_name, values, &mut notes) {
            current_values.insert((task, changed.baseline), &changed.current.value);
        }
    }

    let indices = runs.map(|run| Vec::from_iter(0..run.groups().len()));
    let mut matching = Matching::new(indices.as_ref().map(Vec::as_slice));
    matching.match_by_side_key(|side, group_index| {
        let group = &runs[side].groups()[group_index];
        let task = get_task(group);
        let mut values = Vec::new();
        for axis in &group.axes {
            match current_values.get(&(task, axis)) {
                Some(value) if side == RunSide::Baseline => values.push(*value),
                _ => values.push(axis.value.as_str()),
            }
        }
        Some((task, values))
    });
    GroupPairing {
        index_pairs: matching.into_pairs().collect(),
        notes,
    }
}

/// Pairs the values of one axis by value, by alias, and then as the only ones left.
/// Returns the pairs whose values differ.
fn find_changed_values<'a>(
    axis_name: &str,
    values: Paired<BTreeSet<&'a Axis>>,
    notes: &mut BTreeSet<PairingNote>,
) -> Vec<Paired<&'a Axis>> {
    let values = values.map(Vec::from_iter);
    let mut matching = Matching::new(values.as_ref().map(Vec::as_slice));
    matching.match_by_key(|axis| Some(&axis.value));
    matching.match_by_key(|axis| axis.alias.as_ref());
    matching.match_by_key(|_| Some(()));
    if matching.has_candidates() {
        notes.insert(PairingNote::AmbiguousAxis {
            axis: axis_name.to_owned(),
        });
    }

    let mut changed_values = Vec::new();
    for pair in matching.into_pairs().filter_map(Paired::transpose) {
        if pair.baseline.value != pair.current.value {
            notes.insert(PairingNote::AxisValueChanged {
                axis: axis_name.to_owned(),
                values: pair.map(|axis| axis.value.clone()),
            });
            changed_values.push(pair);
        }
    }
    changed_values
}

/// Returns the names of the tasks of `run`. An unnamed task is the empty string.
pub(crate) fn collect_tasks(run: &Run) -> BTreeSet<&str> {
    run.groups()
        .iter()
        .map(|group| group.task.as_str())
        .collect()
}
