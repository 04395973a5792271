//! The size and the pass rate of one run.

use evalcmp_model::{RunInfo, RunSide};

use super::pass_rate::PassRate;
use crate::case_results::{CaseResultTable, CheckTotals};
use crate::pairing::Pairing;
use crate::selection::CaseSelection;

/// The size and the pass rate of one run, without its excluded cases.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RunSummary {
    /// The metadata of the run.
    pub info: RunInfo,
    /// The number of cases.
    pub case_count: usize,
    /// The number of checks of those cases.
    pub check_count: usize,
    /// The pass rate over the gating checks.
    pub pass_rate: PassRate,
    /// Whether some gating check has a graded attempt.
    pub(crate) is_graded: bool,
}

impl RunSummary {
    pub(crate) fn new(info: &RunInfo) -> Self {
        Self {
            info: info.clone(),
            ..Self::default()
        }
    }

    pub(crate) fn from_results(
        side: RunSide,
        pairing: &Pairing,
        results: &CaseResultTable,
        selection: &CaseSelection,
    ) -> Self {
        let mut summary = Self::new(pairing.runs[side].info());
        for case_index in selection.iter() {
            summary.case_count += usize::from(pairing[case_index].sides[side].is_some());
            for check in results.get_checks(case_index) {
                if let Some(totals) = check.sides[side] {
                    summary.add_check(totals, check.is_advisory);
                }
            }
        }
        summary
    }

    pub(crate) fn add_check(&mut self, totals: CheckTotals, is_advisory: bool) {
        self.check_count += 1;
        if !is_advisory {
            self.pass_rate.add_check(totals);
            self.is_graded |= totals.is_graded;
        }
    }
}
