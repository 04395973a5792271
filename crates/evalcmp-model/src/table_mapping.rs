//! The assignment of a table's columns to the parts of a run.

/// The columns of a table that hold each part of a run, and the encoding of its text.
///
/// Names match regardless of letter case and surrounding whitespace. An empty mapping selects the
/// columns of a known producer.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct TableMapping {
    /// The columns whose values name the case.
    pub case_columns: Vec<String>,
    /// The wide layout: each of these columns is a check.
    pub check_columns: Vec<String>,
    /// The long layout: the column that names the check of a row.
    pub metric_column: Option<String>,
    /// The long layout: the column with the verdict or the score of that check.
    pub value_column: Option<String>,
    /// The question, which is fingerprinted.
    pub input_columns: Vec<String>,
    /// The expected answer, which is fingerprinted.
    pub expected_columns: Vec<String>,
    /// The answer of the system under test.
    pub output_column: Option<String>,
    /// The suite or task.
    pub group_column: Option<String>,
    /// Each of these columns is a tag of the case.
    pub tag_columns: Vec<String>,
    /// The column that tells the attempts of a case apart.
    pub attempt_column: Option<String>,
    /// The error message of a row, which overrides its results.
    pub error_column: Option<String>,
    /// The label of the encoding of a text file with no byte-order mark. The default is UTF-8.
    pub encoding: Option<String>,
}

impl TableMapping {
    /// Whether it names the checks, in either layout.
    pub fn has_checks(&self) -> bool {
        !self.check_columns.is_empty()
            || self.metric_column.is_some()
            || self.value_column.is_some()
    }

    /// Whether it names both the case and the checks, so that no default applies.
    pub fn is_complete(&self) -> bool {
        !self.case_columns.is_empty() && self.has_checks()
    }

    /// Returns each column name with the key of its setting, such as `case-column`.
    pub fn list_columns(&self) -> Vec<(&'static str, &str)> {
        let settings: [(&'static str, &[String]); 11] = [
            ("case-column", &self.case_columns),
            ("check-column", &self.check_columns),
            ("metric-column", self.metric_column.as_slice()),
            ("value-column", self.value_column.as_slice()),
            ("input-column", &self.input_columns),
            ("expected-column", &self.expected_columns),
            ("output-column", self.output_column.as_slice()),
            ("group-column", self.group_column.as_slice()),
            ("tag-column", &self.tag_columns),
            ("attempt-column", self.attempt_column.as_slice()),
            ("error-column", self.error_column.as_slice()),
        ];
        let mut columns = Vec::new();
        for (key, names) in settings {
            columns.extend(names.iter().map(|name| (key, name.as_str())));
        }
        columns
    }

    /// Returns this mapping with each unset part taken from `defaults`. The checks are one part.
    #[must_use]
    pub fn with_defaults(mut self, defaults: Self) -> Self {
        if !self.has_checks() {
            self.check_columns = defaults.check_columns;
        }
        if self.check_columns.is_empty() {
            self.metric_column = self.metric_column.or(defaults.metric_column);
            self.value_column = self.value_column.or(defaults.value_column);
        }
        for (columns, default_columns) in [
            (&mut self.case_columns, defaults.case_columns),
            (&mut self.input_columns, defaults.input_columns),
            (&mut self.expected_columns, defaults.expected_columns),
            (&mut self.tag_columns, defaults.tag_columns),
        ] {
            if columns.is_empty() {
                *columns = default_columns;
            }
        }
        self.output_column = self.output_column.or(defaults.output_column);
        self.group_column = self.group_column.or(defaults.group_column);
        self.attempt_column = self.attempt_column.or(defaults.attempt_column);
        self.error_column = self.error_column.or(defaults.error_column);
        self.encoding = self.encoding.or(defaults.encoding);
        self
    }
}
