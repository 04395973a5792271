//! The columns of one table, resolved to indices.

use evalcmp_model::{Direction, Metric};

use super::header::NamedColumn;
use super::record_columns::{ExportColumns, RecordColumns};

/// The column indices from which a run is read.
#[derive(Default)]
pub(crate) struct TablePlan {
    pub(crate) case: Vec<usize>,
    pub(crate) group: Option<usize>,
    pub(crate) input: Vec<NamedColumn>,
    pub(crate) expected: Vec<NamedColumn>,
    pub(crate) output: Vec<NamedColumn>,
    pub(crate) tags: Vec<NamedColumn>,
    /// The columns whose names mark their values as credentials, which a search of the bytes cannot see.
    pub(crate) sensitive: Vec<NamedColumn>,
    pub(crate) attempt: Option<usize>,
    pub(crate) error: Option<usize>,
    pub(crate) usage: Vec<UsageColumn>,
    pub(crate) layout: Layout,
    /// Whether the case column is a generated id, so that reports show the question beside it.
    pub(crate) has_opaque_ids: bool,
    pub(crate) uses_decimal_comma: bool,
    /// The names of the columns that might hold results and are not read.
    pub(crate) ignored_names: Vec<String>,
}

pub(crate) struct UsageColumn {
    pub(crate) metric: Metric,
    pub(crate) index: usize,
    /// The value of the column that equals one unit of `metric`.
    pub(crate) divisor: f64,
}

/// Where the results of a row are.
pub(crate) enum Layout {
    /// A row is an attempt, with a column for each check.
    Wide(Vec<CheckColumns>),
    /// As `Wide`, but the assessments of a row tell which of `checks` are expectations.
    Mlflow {
        checks: Vec<CheckColumns>,
        assessments: Option<usize>,
        state: Option<usize>,
    },
    /// A row is one check of an attempt.
    Long { metric: usize, value: usize },
    /// A row is a record of the evalcmp format.
    Records(Box<RecordColumns>),
}

impl Default for Layout {
    fn default() -> Self {
        Self::Wide(Vec::new())
    }
}

/// The columns of one check of the wide layout.
#[derive(Default)]
pub(crate) struct CheckColumns {
    pub(crate) name: String,
    pub(crate) is_lower_better: bool,
    /// Whether the producer writes categories to `value`, so that other text is a label and no error.
    pub(crate) allows_labels: bool,
    /// A verdict or a score.
    pub(crate) value: Option<usize>,
    /// The verdict on the score in `value`.
    pub(crate) verdict: Option<usize>,
    pub(crate) evidence: Option<usize>,
    pub(crate) error: Option<usize>,
    /// The text `skipped` marks an attempt that was not graded.
    pub(crate) status: Option<usize>,
    /// The grader's threshold, which is fingerprinted.
    pub(crate) threshold: Option<usize>,
}

impl CheckColumns {
    pub(crate) fn new(name: &str, value: usize) -> Self {
        Self {
            name: name.to_owned(),
            value: Some(value),
            ..Self::default()
        }
    }

    pub(crate) fn get_direction(&self) -> Direction {
        if self.is_lower_better {
            Direction::Lower
        } else {
            Direction::Unknown
        }
    }

    fn list_columns(&self) -> impl Iterator<Item = usize> {
        let columns = [
            self.value,
            self.verdict,
            self.evidence,
            self.error,
            self.status,
            self.threshold,
        ];
        columns.into_iter().flatten()
    }
}

impl TablePlan {
    /// Whether a row is a whole attempt.
    pub(crate) fn is_wide(&self) -> bool {
        matches!(self.layout, Layout::Wide(_) | Layout::Mlflow { .. })
    }

    pub(crate) fn get_record_columns(&self) -> Option<&RecordColumns> {
        match &self.layout {
            Layout::Records(columns) => Some(columns),
            _ => None,
        }
    }

    pub(crate) fn get_export_columns(&self) -> Option<&ExportColumns> {
        self.get_record_columns()?.export.as_ref()
    }

    /// Returns the columns that describe the case. Consecutive rows that agree on them are decoded once.
    pub(crate) fn list_case_columns(&self) -> Vec<usize> {
        let mut columns = self.case.clone();
        columns.extend(self.group);
        let named_columns = self
            .input
            .iter()
            .chain(&self.expected)
            .chain(&self.tags)
            .chain(&self.sensitive);
        columns.extend(named_columns.map(|column| column.index));
        match &self.layout {
            Layout::Mlflow {
                checks,
                assessments,
                ..
            } => {
                columns.extend(*assessments);
                columns.extend(checks.iter().filter_map(|check| check.value));
            }
            Layout::Records(records) => columns.extend(records.list_case_columns()),
            Layout::Wide(_) | Layout::Long { .. } => {}
        }
        columns
    }

    /// Returns every column that is read, sorted.
    pub(crate) fn list_columns(&self) -> Vec<usize> {
        let mut columns = self.list_case_columns();
        columns.extend(self.attempt);
        columns.extend(self.error);
        columns.extend(self.output.iter().map(|column| column.index));
        columns.extend(self.usage.iter().map(|column| column.index));
        match &self.layout {
            Layout::Wide(checks) => {
                columns.extend(checks.iter().flat_map(CheckColumns::list_columns))
            }
            Layout::Mlflow { checks, state, .. } => {
                columns.extend(checks.iter().flat_map(CheckColumns::list_columns));
                columns.extend(*state);
            }
            Layout::Long { metric, value } => columns.extend([metric, value]),
            Layout::Records(records) => columns.extend(records.list_result_columns()),
        }
        columns.sort_unstable();
        columns.dedup();
        columns
    }
}
