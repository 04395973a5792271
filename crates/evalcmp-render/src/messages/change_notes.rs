//! The explanation that belongs to one change.

use evalcmp_diff::{ChangeNote, LabelShift, NotedCause};

use super::slices::describe_slice_id;
use super::statistics::describe_named_check;
use crate::document::Line;

pub(crate) fn describe_change_note(note: &ChangeNote) -> Line<'static> {
    match note {
        ChangeNote::Noted {
            original_kind,
            cause,
        } => Line::from_text(format!("{original_kind}; ")).with_line(describe_noted_cause(cause)),
        ChangeNote::LabelShift(shift) => describe_label_shift(shift),
        ChangeNote::SignificantDecrease(check) => describe_named_check(check),
        ChangeNote::InNamedSlice(id) => {
            Line::from_text("not significant alone, but part of the fall of ")
                .with_line(describe_slice_id(id))
        }
    }
}

fn describe_noted_cause(cause: &NotedCause) -> Line<'static> {
    match cause {
        NotedCause::Advisory => Line::from_text("the check is advisory"),
        NotedCause::AlwaysSkipped => Line::from_text("it was always skipped"),
        NotedCause::OneSidedLabel => Line::from_text("only one run gives a label"),
        NotedCause::SideLabelShift(shift) => {
            Line::from_text("beside the score, ").with_line(describe_label_shift(shift))
        }
        NotedCause::IgnoredEdit => Line::from_text("an edit was ignored"),
        NotedCause::UnconfirmedIdentity => {
            Line::from_text("the fingerprints cannot confirm that it is the same case and grader")
        }
    }
}

fn describe_label_shift(shift: &LabelShift) -> Line<'static> {
    let LabelShift { counts, totals, .. } = shift;
    Line::from_text("the label ")
        .with_quote(&shift.label)
        .with_text(format!(
            " went from {}/{} to {}/{} attempts",
            counts.baseline, totals.baseline, counts.current, totals.current
        ))
}
