//! The column indices of the layout in which a row is a record of the evalcmp format.

/// The columns of a record that other layouts lack.
pub(crate) struct RecordColumns {
    pub(crate) check: Option<usize>,
    pub(crate) passed: Option<usize>,
    pub(crate) score: Option<usize>,
    pub(crate) label: Option<usize>,
    pub(crate) evidence: Option<usize>,
    pub(crate) grader: Option<usize>,
    pub(crate) tags: Option<usize>,
    pub(crate) export: Option<ExportColumns>,
}

/// The columns with which an export keeps what the evalcmp format cannot state.
pub(crate) struct ExportColumns {
    pub(crate) source_format: usize,
    pub(crate) unfinished: Option<usize>,
    pub(crate) axes: Option<usize>,
    pub(crate) case_fingerprint: Option<usize>,
    pub(crate) check_set: Option<usize>,
    pub(crate) skipped: Option<usize>,
    pub(crate) cached: Option<usize>,
    pub(crate) direction: Option<usize>,
    pub(crate) role: Option<usize>,
    pub(crate) threshold: Option<usize>,
    pub(crate) owner: Option<usize>,
    pub(crate) check_fingerprint: Option<usize>,
}

impl RecordColumns {
    pub(super) fn list_case_columns(&self) -> Vec<usize> {
        let mut columns = vec![self.tags];
        if let Some(export) = &self.export {
            columns.extend([Some(export.source_format), export.unfinished, export.axes]);
            columns.extend([export.case_fingerprint, export.check_set]);
        }
        columns.into_iter().flatten().collect()
    }

    pub(super) fn list_result_columns(&self) -> Vec<usize> {
        let mut columns = vec![
            self.check,
            self.passed,
            self.score,
            self.label,
            self.evidence,
            self.grader,
        ];
        if let Some(export) = &self.export {
            columns.extend([export.skipped, export.cached, export.direction, export.role]);
            columns.extend([export.threshold, export.owner, export.check_fingerprint]);
        }
        columns.into_iter().flatten().collect()
    }
}
