//! Classifies consecutive cases into one buffer, which another thread can then process.

use super::classified_check::ClassifiedCheck;
use super::classifier::Classifier;
use crate::pairing::{CaseIndex, Pairing, pair_checks};

/// A batch ends with the case that brings it to this many checks, so that it fits the CPU cache.
const TARGET_CHECK_COUNT: usize = 512;

/// The classified checks of some cases. It is reused for its capacity.
#[derive(Default)]
pub(crate) struct ClassifiedBatch<'a> {
    /// Each case with its number of checks.
    cases: Vec<(CaseIndex, usize)>,
    checks: Vec<ClassifiedCheck<'a>>,
}

impl<'a> ClassifiedBatch<'a> {
    /// Replaces the contents with the next of `case_indices`. Returns false if none is left.
    pub(crate) fn classify_next(
        &mut self,
        case_indices: &mut impl Iterator<Item = CaseIndex>,
        pairing: &Pairing<'a>,
        classifier: &Classifier,
    ) -> bool {
        self.cases.clear();
        self.checks.clear();
        let mut pairs = Vec::new();
        while self.checks.len() < TARGET_CHECK_COUNT
            && let Some(case_index) = case_indices.next()
        {
            let case = &pairing[case_index];
            pair_checks(case.sides, &mut pairs);
            self.cases.push((case_index, pairs.len()));
            let checks = pairs
                .drain(..)
                .map(|pair| classifier.classify_check(case, pair));
            self.checks.extend(checks);
        }
        !self.cases.is_empty()
    }

    /// Iterates over the cases, each with its checks.
    pub(crate) fn iter_cases_mut(
        &mut self,
    ) -> impl Iterator<Item = (CaseIndex, &mut [ClassifiedCheck<'a>])> {
        let mut remaining = self.checks.as_mut_slice();
        self.cases
            .iter()
            .filter_map(move |&(case_index, check_count)| {
                Some((case_index, remaining.split_off_mut(..check_count)?))
            })
    }
}
