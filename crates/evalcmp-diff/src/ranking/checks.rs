//! Aligns the checks of one case across all systems, by the rule that pairs the checks of two runs.

use evalcmp_model::{Case, Check, CheckSpec, Paired};

use crate::pairing::{CheckEvidence, CheckPair, pair_checks};

/// One check of one case in every system.
pub(super) struct CheckRow<'a> {
    /// The definition in the first system that records the check. `None` if no system records any check.
    pub(super) spec: Option<&'a CheckSpec>,
    /// For each system, its attempts, or `None` if it has no such case or check.
    pub(super) evidence: Vec<Option<CheckEvidence<'a>>>,
}

/// Holds the buffers that are reused for every case.
#[derive(Default)]
pub(super) struct CheckAligner<'a> {
    pairs: Vec<CheckPair<'a>>,
    /// For each system and each check of its case, whether a row has that check.
    is_aligned: Vec<Vec<bool>>,
    /// For each check of the reference case, the index of the row that it starts.
    row_indices: Vec<Option<usize>>,
}

impl<'a> CheckAligner<'a> {
    /// Returns a row for each distinct check of `cases`, which has one entry for each system.
    pub(super) fn align_checks(&mut self, cases: &[Option<&'a Case>]) -> Vec<CheckRow<'a>> {
        self.is_aligned.resize_with(cases.len(), Vec::new);
        for (flags, case) in self.is_aligned.iter_mut().zip(cases) {
            flags.clear();
            flags.resize(case.map_or(0, |case| case.checks().len()), false);
        }
        let mut rows = Vec::new();
        for (system_index, case) in cases.iter().enumerate() {
            if let Some(reference) = case
                && self.start_rows(reference, system_index, &mut rows)
            {
                self.fill_rows(reference, cases, &mut rows);
            }
        }
        if rows.is_empty() {
            rows.push(self.build_placeholder_row(cases));
        }
        rows
    }

    /// Starts a row for each check of `reference` that is in none yet, and returns whether there was any.
    fn start_rows(
        &mut self,
        reference: &'a Case,
        system_index: usize,
        rows: &mut Vec<CheckRow<'a>>,
    ) -> bool {
        let is_aligned = &self.is_aligned[system_index];
        if !is_aligned.contains(&false) {
            return false;
        }
        let previous_row_count = rows.len();
        self.row_indices.clear();
        self.row_indices.resize(reference.checks().len(), None);
        // Pairing omits a summary check that only restates the others.
        pair_checks(Paired::new(None, Some(reference)), &mut self.pairs);
        for pair in &self.pairs {
            if let Some(check_index) = find_check_index(pair.sides.current.as_ref())
                && !is_aligned[check_index]
            {
                self.row_indices[check_index] = Some(rows.len());
                rows.push(CheckRow {
                    spec: pair.recorded_spec(),
                    evidence: self.is_aligned.iter().map(|_| None).collect(),
                });
            }
        }
        rows.len() > previous_row_count
    }

    /// Adds every system's evidence to the rows that `reference` has started.
    fn fill_rows(
        &mut self,
        reference: &'a Case,
        cases: &[Option<&'a Case>],
        rows: &mut [CheckRow<'a>],
    ) {
        for (system_index, &case) in cases.iter().enumerate() {
            pair_checks(Paired::new(Some(reference), case), &mut self.pairs);
            for pair in self.pairs.drain(..) {
                let Paired { baseline, current } = pair.sides;
                let reference_index = find_check_index(baseline.as_ref());
                let Some(row_index) = reference_index.and_then(|index| self.row_indices[index])
                else {
                    continue;
                };
                if let Some(check_index) = find_check_index(current.as_ref()) {
                    self.is_aligned[system_index][check_index] = true;
                }
                rows[row_index].evidence[system_index] = current;
            }
        }
    }

    /// Builds the row of a case that has nothing but errors and skips in every system.
    fn build_placeholder_row(&mut self, cases: &[Option<&'a Case>]) -> CheckRow<'a> {
        let mut evidence = Vec::new();
        for &case in cases {
            pair_checks(Paired::new(None, case), &mut self.pairs);
            evidence.push(self.pairs.pop().and_then(|pair| pair.sides.current));
        }
        CheckRow {
            spec: None,
            evidence,
        }
    }
}

/// Returns the index of the recorded check of `evidence` within its case.
fn find_check_index(evidence: Option<&CheckEvidence>) -> Option<usize> {
    let evidence = evidence?;
    let check: &Check = evidence.check?;
    evidence.case.checks().element_offset(check)
}
