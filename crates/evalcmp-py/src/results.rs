//! A run, a ranking and a history.

use std::path::PathBuf;
use std::sync::Arc;

use evalcmp::overview::Overview;
use evalcmp::render::{View, json};
use evalcmp::{LoadedRun, OutputPlan, SnapshotOptions};
use pyo3::prelude::*;

use crate::rendering::OutputFormat;
use crate::worker::Worker;

#[pyclass(frozen, module = "evalcmp._native")]
pub(crate) struct Run {
    pub(crate) loaded: LoadedRun,
    /// The files that the run was read from, which a snapshot must not overwrite.
    pub(crate) input_plan: OutputPlan,
    /// The content that the policy needs in a snapshot.
    pub(crate) snapshot_options: SnapshotOptions,
}

#[pymethods]
impl Run {
    fn render_as(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let format = OutputFormat::from_name(format)?;
        let loaded = self.loaded.clone();
        Worker::new().run_task(py, move || {
            let overview = Overview::new(loaded.run());
            Ok(format.render_result(
                || View::from(&overview),
                |output| json::write_overview(&overview, output),
            ))
        })
    }

    fn with_name(&self, name: String) -> Self {
        Self {
            loaded: self.loaded.clone().with_name(name),
            input_plan: self.input_plan.clone(),
            snapshot_options: self.snapshot_options,
        }
    }

    fn get_warnings(&self) -> Vec<String> {
        self.loaded.run().info().provenance.warnings.clone()
    }

    fn save_snapshot(
        &self,
        py: Python<'_>,
        path: PathBuf,
        with_usage: bool,
        with_timing: bool,
    ) -> PyResult<()> {
        let loaded = self.loaded.clone();
        let mut plan = self.input_plan.clone();
        let mut options = self.snapshot_options;
        options.with_usage |= with_usage;
        options.with_timing |= with_timing;
        Worker::new().run_task(py, move || {
            plan.add_file(&path);
            plan.validate()?;
            evalcmp::save_snapshot_with(loaded.run(), path, options)
        })
    }
}

#[pyclass(frozen, module = "evalcmp._native")]
pub(crate) struct Ranking(pub(crate) Arc<evalcmp::ranking::Ranking>);

#[pymethods]
impl Ranking {
    fn render_as(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let format = OutputFormat::from_name(format)?;
        let ranking = Arc::clone(&self.0);
        Worker::new().run_task(py, move || {
            Ok(format.render_result(
                || View::from(&*ranking),
                |output| json::write_ranking(&ranking, output),
            ))
        })
    }
}

#[pyclass(frozen, module = "evalcmp._native")]
pub(crate) struct History(pub(crate) Arc<evalcmp::history::History>);

#[pymethods]
impl History {
    fn render_as(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let format = OutputFormat::from_name(format)?;
        let history = Arc::clone(&self.0);
        Worker::new().run_task(py, move || {
            Ok(format.render_result(
                || View::from(&*history),
                |output| json::write_history(&history, output),
            ))
        })
    }
}
