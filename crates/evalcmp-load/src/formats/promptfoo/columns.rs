//! Maps columns to groups. A column is one provider with one prompt, and both are axes under test.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Axis, Group, GroupId, Run, RunBuilder};
use foldhash::HashMap;

use super::schema::Row;
use super::template::split_file_label;
use crate::context::LoadContext;

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ColumnKey {
    provider_name: String,
    pub(super) prompt_label: String,
    /// Distinguishes columns that have the same names. It is not stable between runs.
    pub(super) index: u64,
}

impl ColumnKey {
    /// Moves the names of the provider and the prompt out of `row`.
    pub(super) fn take_from_row(row: &mut Row) -> Self {
        let provider_label = row.provider.label.take().filter(|label| !label.is_empty());
        Self {
            provider_name: provider_label
                .or(row.provider.id.take())
                .unwrap_or_default(),
            prompt_label: row
                .prompt
                .label
                .take()
                .or(row.prompt.display.take())
                .unwrap_or_default(),
            index: row.prompt_idx.unwrap_or_default(),
        }
    }
}

/// The group of each column.
#[derive(Default)]
pub(super) struct ColumnGroups(BTreeMap<ColumnKey, GroupId>);

impl ColumnGroups {
    /// Returns the group of `column`. A new group has a placeholder name until [`Self::finish_run`].
    pub(super) fn get_or_add_group(
        &mut self,
        column: ColumnKey,
        builder: &mut RunBuilder,
    ) -> GroupId {
        let column_count = self.0.len();
        let add_group = || builder.add_group(Group::from_task(column_count.to_string()));
        *self.0.entry(column).or_insert_with(add_group)
    }

    /// Finishes the run of `context` and names its groups.
    ///
    /// Rows arrive in any order, so columns with the same names can only be numbered at the end.
    pub(super) fn finish_run(self, context: &mut LoadContext) -> Run {
        let mut groups = vec![Group::default(); self.0.len()];
        let mut name_counts: HashMap<(&str, &str), usize> = HashMap::default();
        let mut provider_names = BTreeSet::new();
        let mut prompt_names = BTreeSet::new();
        for (column, group_id) in &self.0 {
            let name_count = name_counts
                .entry((&column.provider_name, &column.prompt_label))
                .or_default();
            *name_count += 1;
            let mut provider_name = context.sanitizer.sanitize_name(&column.provider_name);
            if *name_count > 1 {
                provider_name = format!("{provider_name} #{name_count}");
            }
            let prompt_name = context.sanitizer.sanitize_name(&column.prompt_label);
            let mut prompt_axis = Axis::new("prompt", &prompt_name);
            prompt_axis.alias = split_file_label(&column.prompt_label)
                .map(|(path, _)| context.sanitizer.sanitize_name(path));
            groups[group_id.index()] = Group::default()
                .with_axis(Axis::new("provider", &provider_name))
                .with_axis(prompt_axis);
            provider_names.insert(provider_name);
            prompt_names.insert(prompt_name);
        }
        let info = context.builder.info();
        info.set_setting("model", Some(Vec::from_iter(provider_names).join(", ")));
        info.set_setting("prompt", Some(Vec::from_iter(prompt_names).join(", ")));

        let mut run = context.builder.clear_redundant_hints().finish();
        let mut groups = groups.into_iter();
        run.update_groups(|group| *group = groups.next().unwrap_or_default());
        run
    }
}
