//! The type that every gate returns.

use crate::diagnostics::{ComparisonWarning, FailureReason};

/// The result of one gate, or of several. A gate with nothing to report has the report type `()`.
#[derive(Default)]
pub(crate) struct GateOutcome<Report = ()> {
    pub(crate) report: Report,
    /// Empty if the gate passes or is not required.
    pub(crate) failures: Vec<FailureReason>,
    pub(crate) warnings: Vec<ComparisonWarning>,
}

impl<Report> GateOutcome<Report> {
    pub(super) fn new(report: Report, failure: Option<FailureReason>) -> Self {
        Self {
            report,
            failures: Vec::from_iter(failure),
            warnings: Vec::new(),
        }
    }

    /// Appends the failures and warnings of `other`, and returns its report.
    pub(super) fn merge_outcome<Other>(&mut self, other: GateOutcome<Other>) -> Other {
        self.failures.extend(other.failures);
        self.warnings.extend(other.warnings);
        other.report
    }
}
