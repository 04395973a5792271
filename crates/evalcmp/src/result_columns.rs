//! A snapshot or a loaded run keeps the columns that it was read with, so a setting cannot add a check to it.

use evalcmp_model::{Run, TableMapping};

use crate::{Error, Result};

/// The requested columns of results that all runs so far were read without, which would go unseen.
pub(crate) struct UnloadedColumns<'a> {
    /// The name of each setting, with the column that it names.
    columns: Vec<(&'static str, &'a str)>,
    has_run: bool,
}

impl<'a> UnloadedColumns<'a> {
    pub(crate) fn new(requested: &'a TableMapping) -> Self {
        Self {
            columns: requested.list_columns(),
            has_run: false,
        }
    }

    pub(crate) fn add_run(&mut self, run: &Run) {
        self.has_run = true;
        self.columns
            .retain(|(setting, column)| lacks_result_column(run, setting, column));
    }

    /// Fails if a run was added, and every added run lacks a requested column.
    pub(crate) fn validate(&self) -> Result<()> {
        match self.columns.first() {
            Some(&(setting, column)) if self.has_run => Err(Error::UnloadedColumn {
                setting,
                column: column.to_owned(),
            }),
            _ => Ok(()),
        }
    }
}

/// Fails if `requested` names a column of results that all of `runs` were read without.
pub(crate) fn validate_result_columns(requested: &TableMapping, runs: &[&Run]) -> Result<()> {
    let mut unloaded_columns = UnloadedColumns::new(requested);
    for run in runs {
        unloaded_columns.add_run(run);
    }
    unloaded_columns.validate()
}

fn lacks_result_column(run: &Run, setting: &str, column: &str) -> bool {
    let Some(mapping) = &run.info().table_mapping else {
        return false;
    };
    // Names match as they do in a header.
    let is_column = |name: &str| name.trim().to_lowercase() == column.trim().to_lowercase();
    let mut recorded_columns = mapping.list_columns().into_iter();
    if recorded_columns
        .any(|(recorded_setting, name)| recorded_setting == setting && is_column(name))
    {
        return false;
    }
    // The mapping does not record the columns of a known producer.
    match setting {
        "check-column" => !run.check_specs().any(|spec| is_column(spec.name())),
        "metric-column" | "value-column" => mapping.has_checks(),
        _ => false,
    }
}
