//! The recorded settings that differ between two runs.

use std::collections::BTreeSet;

use evalcmp_model::{Paired, Run, RunInfo};

/// A recorded setting that differs between the runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingChange {
    /// The name of the setting.
    pub name: String,
    /// The value in the baseline, if it records one.
    pub baseline: Option<String>,
    /// The value in the current run, if it records one.
    pub current: Option<String>,
}

pub(crate) fn find_setting_changes(runs: Paired<&Run>) -> Vec<SettingChange> {
    SettingChange::list_between(runs.map(Run::info))
}

impl SettingChange {
    pub(crate) fn list_between(infos: Paired<&RunInfo>) -> Vec<Self> {
        let settings = infos.map(|info| &info.settings);
        let names: BTreeSet<&String> = settings
            .into_iter()
            .flat_map(|settings| settings.keys())
            .collect();
        let mut changes = Vec::new();
        for name in names {
            let Paired { baseline, current } = settings.map(|settings| settings.get(name).cloned());
            if baseline != current {
                changes.push(SettingChange {
                    name: name.clone(),
                    baseline,
                    current,
                });
            }
        }
        changes
    }
}

/// Finds the long settings whose text both runs retained, and that differ.
pub(crate) fn find_setting_text_changes(runs: Paired<&Run>) -> Vec<SettingChange> {
    let texts = runs.map(|run| &run.info().setting_texts);
    let mut changes = Vec::new();
    for (name, baseline) in texts.baseline {
        if let Some(current) = texts.current.get(name)
            && current != baseline
        {
            changes.push(SettingChange {
                name: name.clone(),
                baseline: Some(baseline.clone()),
                current: Some(current.clone()),
            });
        }
    }
    changes
}
