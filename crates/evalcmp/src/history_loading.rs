//! Loading a series of runs as a history.

use std::path::Path;

use evalcmp_diff::history::{History, HistoryBuilder, HistoryFilter};
use evalcmp_load::{RunMetadata, Series, TextRetention};

use crate::config::Options;
use crate::result_columns::UnloadedColumns;
use crate::run_source::{RunSource, to_path_source};
use crate::{Error, Result};

impl Options {
    /// Builds the history of the newest `max_run_count` runs in `paths` that match `filter`.
    pub fn load_history(
        &self,
        paths: &[impl AsRef<Path>],
        filter: &HistoryFilter,
        max_run_count: usize,
    ) -> Result<History> {
        let mut builder = HistoryBuilder::new(&self.policy, filter.clone())?;
        let load_options = self
            .with_recorded_mapping(&Vec::from_iter(paths.iter().map(to_path_source)))
            .to_load_options(TextRetention::Nothing);
        let mut series = if filter.suite.is_some() || filter.model.is_some() {
            Series::open(paths, &load_options)?
        } else {
            Series::open_without_suites(paths, &load_options)?
        };
        let mut matching_indexes = Vec::new();
        for (index, metadata) in series.iter_metadata().enumerate() {
            if matches_filter(metadata, filter) {
                matching_indexes.push(index);
            }
        }
        let omitted_run_count = matching_indexes.len().saturating_sub(max_run_count);
        let mut unloaded_columns = UnloadedColumns::new(&self.table);
        series.visit_runs(
            &matching_indexes[omitted_run_count..],
            |index, mut loaded| {
                self.policy.grade(&mut loaded.run);
                unloaded_columns.add_run(&loaded.run);
                builder.add_run(index + 1, &loaded.run).map_err(Error::from)
            },
        )?;
        unloaded_columns.validate()?;
        let mut history = finish_history(builder, omitted_run_count)?;
        history.warnings = series.collect_warnings();
        Ok(history)
    }

    /// Builds the history of the last `max_run_count` of `sources`, each of which is one run, oldest first.
    pub fn build_history(
        &self,
        sources: &[RunSource],
        filter: &HistoryFilter,
        max_run_count: usize,
    ) -> Result<History> {
        let mut builder = HistoryBuilder::new(&self.policy, filter.clone())?;
        let options = self.with_recorded_mapping(sources);
        let omitted_run_count = sources.len().saturating_sub(max_run_count);
        let mut unloaded_columns = UnloadedColumns::new(&self.table);
        for (index, source) in sources.iter().enumerate().skip(omitted_run_count) {
            let loaded = options.load_graded_source(source, TextRetention::Nothing)?;
            unloaded_columns.add_run(&loaded.run);
            builder.add_run(index + 1, &loaded.run)?;
        }
        unloaded_columns.validate()?;
        finish_history(builder, omitted_run_count)
    }
}

fn finish_history(builder: HistoryBuilder, omitted_run_count: usize) -> Result<History> {
    let mut history = builder.finish();
    if history.runs.iter().all(|run| run.summary.case_count == 0) {
        return Err(Error::EmptyHistory);
    }
    history.omitted_run_count = omitted_run_count;
    Ok(history)
}

fn matches_filter(metadata: &RunMetadata, filter: &HistoryFilter) -> bool {
    if metadata.suites.is_empty() {
        return filter.includes_suite("", None);
    }
    let mut suites = metadata.suites.iter();
    suites.any(|(suite, model)| filter.includes_suite(suite, model.as_deref()))
}
