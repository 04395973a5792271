//! The changes of a comparison as CSV.

use std::io::{self, Write};

use evalcmp_diff::{Change, ChangeSide, Diff};
use evalcmp_load::ColumnType::{Integer, Number, Text, Verdict};
use evalcmp_load::{Cell, ColumnSpec, TableContainer, write_table};
use evalcmp_model::Attempt;

/// The columns of the table of changes, in the order of [`build_change_row`]. The names are those of `diff.json`.
pub const CHANGE_COLUMNS: &[ColumnSpec] = &[
    ("case_id", Text),
    ("check", Text),
    ("kind", Text),
    ("blocking", Verdict),
    ("score_delta", Number),
    ("within_sampling_noise", Verdict),
    ("baseline_passed", Integer),
    ("baseline_assessed", Integer),
    ("baseline_attempts", Integer),
    ("baseline_mean", Number),
    ("baseline_labels", Text),
    ("baseline_evidence", Text),
    ("current_passed", Integer),
    ("current_assessed", Integer),
    ("current_attempts", Integer),
    ("current_mean", Number),
    ("current_labels", Text),
    ("current_evidence", Text),
];

/// Writes one row for each of the changes of `diff`. No text starts a spreadsheet formula.
pub fn write_changes_csv(diff: &Diff, writer: impl Write) -> io::Result<()> {
    write_table(
        TableContainer::Csv,
        CHANGE_COLUMNS,
        diff.changes.iter().map(build_change_row),
        writer,
    )
}

/// Returns the cells of `change` for [`CHANGE_COLUMNS`].
pub fn build_change_row(change: &Change) -> Vec<Cell<'_>> {
    let mut row = vec![
        change.case_id.as_str().into(),
        change.check.as_str().into(),
        change.kind.name().into(),
        change.is_blocking().into(),
        change.score_delta.into(),
        change.within_sampling_noise.into(),
    ];
    for (side, labels) in change.sides().into_iter().zip(change.collect_labels()) {
        let counts = side.map(|side| side.counts);
        row.extend([
            counts.map(|counts| counts.pass_count).into(),
            counts.map(|counts| counts.verdict_count).into(),
            counts.map(|counts| counts.attempt_count).into(),
            counts.and_then(|counts| counts.mean_score).into(),
            labels.join(", ").into(),
            side.and_then(find_evidence).into(),
        ]);
    }
    row
}

/// Returns the evidence of the first attempt that has some and did not pass.
fn find_evidence(side: &ChangeSide) -> Option<&str> {
    side.attempts
        .iter()
        .filter(|attempt| attempt.outcome().passed() != Some(true))
        .find_map(Attempt::evidence)
}
