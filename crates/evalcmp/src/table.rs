//! Tables: loading a run from rows in memory, and writing a run or the changes of a comparison.

use std::sync::Arc;

pub use evalcmp_load::{Cell, TableContainer, TableRows, write_run_table};
use evalcmp_model::Run;

#[cfg(feature = "csv")]
pub use crate::output::{CHANGE_COLUMNS, build_change_row, write_changes_csv};
use crate::{Options, Result, RunSource};

impl Options {
    /// Builds a run from a table in memory, with the mapping in [`table`](Self::table). Reports call it `name`.
    ///
    /// `Vec<Vec<Cell>>` implements [`TableRows`]. A data frame can implement it to lend its buffers.
    ///
    /// ```
    /// use std::sync::Arc;
    ///
    /// use evalcmp::Options;
    /// use evalcmp::table::Cell;
    ///
    /// let column_names = ["id", "recall"].map(String::from);
    /// let rows: Vec<Vec<Cell>> = vec![vec!["refund".into(), 0.9.into()]];
    /// let mut options = Options::default();
    /// options.table.case_columns = vec!["id".into()];
    /// options.table.check_columns = vec!["recall".into()];
    /// let run = options.load_table("frame", &column_names, Arc::new(rows))?;
    /// assert_eq!(run.cases()[0].name(), "refund");
    /// # Ok::<(), evalcmp::Error>(())
    /// ```
    pub fn load_table(
        &self,
        name: &str,
        column_names: &[String],
        rows: Arc<dyn TableRows>,
    ) -> Result<Run> {
        self.policy.validate()?;
        let source = RunSource::Table {
            name: name.to_owned(),
            column_names: column_names.to_vec(),
            rows,
        };
        Ok(self.load_graded_source(&source, self.text_retention)?.run)
    }
}
