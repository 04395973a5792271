//! The shortest names that distinguish systems.

use std::collections::BTreeSet;

use evalcmp_model::{Axis, Run};
use foldhash::HashMap;

/// Everything that identifies a system.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Label {
    pub(super) axes: Vec<Axis>,
    /// The settings or the file name that distinguish it from a system with equal axes. It may be empty.
    pub(super) qualifier: String,
}

/// Returns the file name of `run`, or its position if it was built in memory.
pub(super) fn format_run_name(run: &Run, run_index: usize) -> String {
    let name = &run.info().provenance.name;
    if name.is_empty() {
        return format!("run {}", run_index + 1);
    }
    name.clone()
}

/// Names each system by the axis values that not all systems have, and by its qualifier.
pub(super) fn assign_names(labels: &[Label]) -> Vec<String> {
    let mut label_counts: HashMap<&Axis, usize> = HashMap::default();
    let mut values_by_alias: HashMap<&str, BTreeSet<&str>> = HashMap::default();
    for axis in labels.iter().flat_map(|label| &label.axes) {
        *label_counts.entry(axis).or_default() += 1;
        if let Some(alias) = &axis.alias {
            let values = values_by_alias.entry(alias).or_default();
            values.insert(&axis.value);
        }
    }

    let mut name_counts: HashMap<String, usize> = HashMap::default();
    let mut names = Vec::with_capacity(labels.len());
    for label in labels {
        let mut parts = Vec::new();
        for axis in &label.axes {
            if label_counts[axis] == labels.len() {
                continue;
            }
            // A prompt's value can be its file name followed by its text, and then the file name is enough.
            let alias = axis
                .alias
                .as_deref()
                .filter(|alias| axis.value.starts_with(alias) && values_by_alias[alias].len() == 1);
            parts.push(alias.unwrap_or(&axis.value));
        }
        parts.push(&label.qualifier);
        parts.retain(|part| !part.is_empty());
        if parts.is_empty() {
            parts.extend(label.axes.first().map(|axis| axis.value.as_str()));
        }

        let base_name = parts.join("/");
        let mut name = base_name.clone();
        while name_counts.contains_key(&name) {
            let count = name_counts.entry(base_name.clone()).or_default();
            *count += 1;
            name = format!("{base_name} #{count}");
        }
        name_counts.insert(name.clone(), 1);
        names.push(name);
    }
    names
}
