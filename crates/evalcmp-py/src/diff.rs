//! The result of a comparison.

use std::path::PathBuf;
use std::sync::Arc;

use evalcmp::render::{self, View, json};
use evalcmp::table::{CHANGE_COLUMNS, Cell, build_change_row};
use evalcmp::{ColumnType, OutputPlan, PreparedComparison};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyList};

use crate::rendering::{OutputFormat, collect_json};
use crate::worker::Worker;

#[pyclass(frozen, module = "evalcmp._native")]
pub(crate) struct Comparison(pub(crate) Arc<ComparisonState>);

pub(crate) struct ComparisonState {
    pub(crate) comparison: evalcmp::Comparison,
    /// It owns the copies of the base revision's files, which a report directory needs.
    pub(crate) prepared: PreparedComparison,
    /// The files that a report directory must not overwrite.
    pub(crate) input_plan: OutputPlan,
}

#[pymethods]
impl Comparison {
    fn is_passed(&self) -> bool {
        self.0.comparison.diff().passed()
    }

    fn count_blockers(&self) -> usize {
        self.0.comparison.diff().blockers().len()
    }

    fn render_as(&self, py: Python<'_>, format: &str) -> PyResult<String> {
        let format = OutputFormat::from_name(format)?;
        let state = Arc::clone(&self.0);
        Worker::new().run_task(py, move || {
            let diff = state.comparison.diff();
            let command_line = &state.prepared.options.command_line;
            Ok(format.render_result(
                || View::from_command(diff, command_line),
                |output| json::write_diff(diff, output),
            ))
        })
    }

    fn render_json_summary(&self, py: Python<'_>) -> PyResult<String> {
        let state = Arc::clone(&self.0);
        Worker::new().run_task(py, move || {
            Ok(collect_json(|output| {
                json::write_diff_summary(state.comparison.diff(), output)
            }))
        })
    }

    fn render_junit(&self, py: Python<'_>) -> PyResult<String> {
        let state = Arc::clone(&self.0);
        Worker::new().run_task(py, move || Ok(render::junit(state.comparison.diff())))
    }

    fn write_report(&self, py: Python<'_>, directory: PathBuf) -> PyResult<()> {
        let state = Arc::clone(&self.0);
        Worker::new().run_task(py, move || {
            let mut plan = state.input_plan.clone();
            plan.add_report_directory(&directory);
            plan.validate()?;
            state.comparison.write_report(directory)
        })
    }

    /// Returns the table of `diff --csv` as a list of values for each column name.
    fn build_change_columns<'py>(
        &self,
        py: Python<'py>,
        only_blockers: bool,
    ) -> PyResult<Bound<'py, PyDict>> {
        let diff = self.0.comparison.diff();
        let changes = if only_blockers {
            diff.blockers()
        } else {
            &diff.changes
        };
        let table = PyDict::new(py);
        let mut columns = Vec::new();
        for (name, _) in CHANGE_COLUMNS {
            let column = PyList::empty(py);
            table.set_item(name, &column)?;
            columns.push(column);
        }
        for change in changes {
            py.check_signals()?;
            for (column, cell) in columns.iter().zip(build_change_row(change)) {
                match cell {
                    Cell::Boolean(flag) => column.append(flag)?,
                    Cell::Integer(number) => column.append(number)?,
                    Cell::Float(number) => column.append(number)?,
                    Cell::Text(text) if !text.is_empty() => column.append(text)?,
                    _ => column.append(py.None())?,
                }
            }
        }
        Ok(table)
    }

    /// Returns the Python type name of each column of `build_change_columns`, in order.
    #[staticmethod]
    fn list_change_column_types() -> Vec<&'static str> {
        let get_type_name = |column_type| match column_type {
            ColumnType::Verdict => "bool",
            ColumnType::Number => "float",
            ColumnType::Integer => "int",
            ColumnType::Text | ColumnType::Empty => "str",
        };
        CHANGE_COLUMNS
            .iter()
            .map(|column| get_type_name(column.1))
            .collect()
    }
}
