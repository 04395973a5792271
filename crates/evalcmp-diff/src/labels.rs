//! Compares the labels of a check between two runs.

use std::collections::{BTreeMap, BTreeSet};

use evalcmp_model::{Attempt, Paired};

/// The label whose fraction of the labelled attempts increased most.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LabelShift {
    /// The label.
    pub label: String,
    /// The number of attempts that have the label.
    pub counts: Paired<u64>,
    /// The number of attempts that have any label.
    pub totals: Paired<u64>,
    /// Whether both runs have the same set of labels, so that only the fractions show the change.
    pub has_same_labels: bool,
}

/// Returns the largest shift if both sides have labels and they changed: either the sets differ, or the
/// fraction of the labelled attempts that have some label moves by 0.5 or more.
pub(crate) fn find_label_shift<'a>(
    labels: Paired<impl Iterator<Item = &'a str>>,
) -> Option<LabelShift> {
    // Most checks have no label, and should not pay for the table.
    let mut labels = labels.map(Iterator::peekable);
    labels.baseline.peek()?;
    labels.current.peek()?;

    let mut counts_by_label: BTreeMap<&str, Paired<u64>> = BTreeMap::new();
    let mut totals = Paired::new(0, 0);
    for label in labels.baseline {
        counts_by_label.entry(label).or_default().baseline += 1;
        totals.baseline += 1;
    }
    for label in labels.current {
        counts_by_label.entry(label).or_default().current += 1;
        totals.current += 1;
    }

    // Fractions are compared exactly, as numerators over a common denominator.
    let denominator = i128::from(totals.baseline) * i128::from(totals.current);
    let measure_increase = |counts: &Paired<u64>| {
        i128::from(counts.current) * i128::from(totals.baseline)
            - i128::from(counts.baseline) * i128::from(totals.current)
    };
    let has_same_labels = counts_by_label
        .values()
        .all(|counts| counts.baseline > 0 && counts.current > 0);
    let has_large_shift = counts_by_label
        .values()
        .any(|counts| 2 * measure_increase(counts).abs() >= denominator);
    if has_same_labels && !has_large_shift {
        return None;
    }
    let (label, counts) = counts_by_label
        .into_iter()
        .max_by_key(|(_, counts)| measure_increase(counts))?;
    Some(LabelShift {
        label: label.to_owned(),
        counts,
        totals,
        has_same_labels,
    })
}

/// Returns the distinct labels of `attempts`, without those that accompany a verdict or a score.
pub(crate) fn collect_labels(attempts: &[Attempt]) -> BTreeSet<&str> {
    attempts
        .iter()
        .filter_map(|attempt| attempt.outcome().label())
        .collect()
}
