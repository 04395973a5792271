//! A count of occurrences with a few examples.

use std::collections::BTreeSet;

const MAX_EXAMPLES: usize = 3;

/// A number of occurrences and the first three in sort order, which is independent of the input order.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct Examples<T> {
    /// The number of occurrences.
    pub count: usize,
    /// The smallest distinct occurrences.
    pub first: BTreeSet<T>,
}

impl<T: Ord> Examples<T> {
    pub(crate) fn new() -> Self {
        Self {
            count: 0,
            first: BTreeSet::new(),
        }
    }

    pub(crate) fn add_occurrence(&mut self, occurrence: T) {
        self.count += 1;
        self.first.insert(occurrence);
        if self.first.len() > MAX_EXAMPLES {
            self.first.pop_last();
        }
    }
}

/// One check of one case, by the names that reports show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct CheckRef {
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// The name of the check.
    pub check: String,
}
