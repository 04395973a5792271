//! Applies the findings of the noise-aware gate to the changes.

use foldhash::HashMap;

use super::sample::IndexedCheck;
use crate::case_results::CaseResultTable;
use crate::change::Change;
use crate::classify::{Loss, Waiver, find_decisive_kind};
use crate::diagnostics::ChangeNote;
use crate::pairing::CaseIndex;
use crate::tags::SliceId;

/// Waives each blocking decrease whose check is not among `named_checks`.
pub(super) fn waive_unnamed_decreases(
    changes: &mut [Change],
    results: &mut CaseResultTable,
    named_checks: Vec<IndexedCheck>,
    named_slice_by_case: &HashMap<CaseIndex, &SliceId>,
) {
    // If both the verdict and the score of a check are named, the first has the stronger evidence.
    let mut checks_by_index = HashMap::default();
    for named in named_checks {
        checks_by_index
            .entry(named.check_index)
            .or_insert(named.check);
    }
    for change in changes {
        if !change.losses.iter().any(Loss::is_blocking_decrease) {
            continue;
        }
        if let Some(check) = checks_by_index.remove(&change.check_index) {
            change.note = Some(ChangeNote::SignificantDecrease(Box::new(check)));
            continue;
        }
        for loss in change
            .losses
            .iter_mut()
            .filter(|loss| loss.is_blocking_decrease())
        {
            loss.waiver = Some(Waiver::Noise);
        }
        change.kind = find_decisive_kind(&change.losses).unwrap_or(change.kind);
        results.update_check(change.check_index, change.kind, change.is_blocking());
        if let Some(&slice) = named_slice_by_case.get(&change.case_index) {
            change
                .note
                .get_or_insert_with(|| ChangeNote::InNamedSlice(Box::new(slice.clone())));
        }
    }
}
