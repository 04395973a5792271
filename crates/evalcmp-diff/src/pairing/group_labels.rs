//! The labels by which reports show groups.

use std::borrow::Cow;
use std::collections::BTreeSet;

use evalcmp_model::Group;
use foldhash::HashMap;

/// Labels each group with the parts that distinguish it from the others. A sole group has an empty label.
pub(crate) fn build_group_labels<'a>(groups: impl IntoIterator<Item = &'a Group>) -> Vec<String> {
    let groups = Vec::from_iter(groups);
    let has_several_tasks = groups.iter().any(|group| group.task != groups[0].task);
    let mut values_by_axis: HashMap<(&str, &str), BTreeSet<&str>> = HashMap::default();
    for group in &groups {
        for axis in &group.axes {
            values_by_axis
                .entry((&group.task, &axis.name))
                .or_default()
                .insert(&axis.value);
        }
    }

    let mut labels = Vec::with_capacity(groups.len());
    for group in groups {
        let mut parts = Vec::new();
        if has_several_tasks || group.always_shown {
            parts.push(group.task.as_str());
        }
        for axis in &group.axes {
            if values_by_axis[&(group.task.as_str(), axis.name.as_str())].len() > 1 {
                parts.push(&axis.value);
            }
        }
        parts.retain(|part| !part.is_empty());
        labels.push(parts.join("/"));
    }
    labels
}

/// Returns the name by which reports show a case.
pub(crate) fn format_case_id<'a>(group_label: &str, case_name: &'a str) -> Cow<'a, str> {
    if group_label.is_empty() {
        return case_name.into();
    }
    [group_label, "/", case_name].concat().into()
}
