//! The number of checks of each kind.

use std::ops::Index;

use crate::case_results::CaseResultTable;
use crate::kind::Kind;
use crate::selection::CaseSelection;

/// The number of checks of each [`Kind`]. Index it with a kind.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct KindCounts([usize; Kind::ALL.len()]);

impl KindCounts {
    pub(crate) fn from_results(results: &CaseResultTable, selection: &CaseSelection) -> Self {
        let mut counts = Self::default();
        for check in selection
            .iter()
            .flat_map(|case_index| results.get_checks(case_index))
        {
            counts.0[check.kind as usize] += 1;
        }
        counts
    }

    /// Iterates over every kind with its count, including zeros.
    pub fn iter(&self) -> impl Iterator<Item = (Kind, usize)> {
        Kind::ALL.iter().copied().zip(self.0)
    }

    /// Returns the number of checks of all kinds.
    pub fn count_checks(&self) -> usize {
        self.0.iter().sum()
    }
}

impl Index<Kind> for KindCounts {
    type Output = usize;

    fn index(&self, kind: Kind) -> &usize {
        &self.0[kind as usize]
    }
}
