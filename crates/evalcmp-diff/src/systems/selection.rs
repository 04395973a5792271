//! Reduces a run to one of its systems, for a comparison.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Paired, Run, RunSide};

use super::discovery::{System, find_systems};
use crate::error::CompareError;
use crate::policy::{Pattern, Policy};

impl Policy {
    /// Returns the results of the system that [`systems`](Self::systems) names for each of `runs`,
    /// with the [`renames`](Self::renames) applied. A comparison does this itself.
    pub fn select_systems<'a>(
        &self,
        runs: Paired<&'a Run>,
    ) -> Result<Paired<Cow<'a, Run>>, CompareError> {
        Ok(Paired::new(
            self.select_system(RunSide::Baseline, runs.baseline)?,
            self.select_system(RunSide::Current, runs.current)?,
        ))
    }

    pub(crate) fn select_system<'a>(
        &self,
        side: RunSide,
        run: &'a Run,
    ) -> Result<Cow<'a, Run>, CompareError> {
        let renamed = self.rename_run(run);
        let Some(name) = &self.systems[side] else {
            return Ok(renamed);
        };
        let run = renamed.as_ref();
        let systems = find_systems(&[run]);
        let matches = match_systems(&systems, name);
        let [system] = matches[..] else {
            let candidates = if matches.is_empty() {
                Vec::from_iter(&systems)
            } else {
                matches.clone()
            };
            return Err(CompareError::SystemNotUnique {
                name: name.clone(),
                run_name: run.info().provenance.name.clone(),
                match_count: matches.len(),
                candidates: candidates
                    .iter()
                    .map(|system| system.name.clone())
                    .collect(),
            });
        };
        if systems.len() == 1 {
            return Ok(renamed);
        }
        let mut selected = run.select_groups(&system.parts[0].group_indices);
        narrow_run_info(&mut selected, run);
        Ok(Cow::Owned(selected))
    }
}

/// Returns the system called `name`, or else those whose name or one of whose axis values matches it as a glob.
fn match_systems<'s, 'a>(systems: &'s [System<'a>], name: &str) -> Vec<&'s System<'a>> {
    if let Some(system) = systems.iter().find(|system| system.name == name) {
        return vec![system];
    }
    let pattern = Pattern::new(name);
    let is_match = |system: &&System| {
        let groups = system.parts.iter().flat_map(|part| part.iter_groups());
        let mut axes = groups.flat_map(|group| &group.axes);
        pattern.matches(&system.name) || axes.any(|axis| pattern.matches(&axis.value))
    };
    systems.iter().filter(is_match).collect()
}

/// Removes what `selected` inherits from `whole` about other systems: the headline, the digest of the trials, and their entries in each
/// setting that lists the values of an axis.
fn narrow_run_info(selected: &mut Run, whole: &Run) {
    let whole_values = format_axis_values(whole);
    let selected_values = format_axis_values(selected);
    let info = selected.info_mut();
    info.headline = None;
    info.omitted_trials_digest = None;
    for setting in info.settings.values_mut() {
        if let Some((axis_name, _)) = whole_values.iter().find(|(_, values)| *values == setting)
            && let Some(values) = selected_values.get(axis_name)
        {
            setting.clone_from(values);
        }
    }
}

/// Lists the values of each axis as a setting does: sorted, and separated by commas.
fn format_axis_values(run: &Run) -> BTreeMap<String, String> {
    let mut values_by_axis: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for axis in run.groups().iter().flat_map(|group| &group.axes) {
        values_by_axis
            .entry(&axis.name)
            .or_default()
            .insert(&axis.value);
    }
    values_by_axis
        .into_iter()
        .map(|(name, values)| (name.to_owned(), Vec::from_iter(values).join(", ")))
        .collect()
}
