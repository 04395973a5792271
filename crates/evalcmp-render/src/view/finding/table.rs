//! A table with one row for each finding.

use evalcmp_diff::{Change, Diff};
use evalcmp_model::RunSide;

use super::finding_view::{FindingColumn, FindingView};
use crate::document::{Table, TableBuilder};

/// Which changes of a comparison a table lists.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FindingScope {
    All,
    Blocking,
    NonBlocking,
}

#[derive(Clone, Copy)]
pub(crate) struct FindingTable<'a> {
    pub(crate) scope: FindingScope,
    pub(crate) diff: &'a Diff,
    changes: &'a [Change],
    /// The index of the first of `changes` in `Diff::changes`.
    first_index: usize,
}

impl<'a> FindingTable<'a> {
    pub(crate) fn new(diff: &'a Diff, scope: FindingScope) -> Self {
        let blocker_count = diff.blockers().len();
        let range = match scope {
            FindingScope::All => 0..diff.changes.len(),
            FindingScope::Blocking => 0..blocker_count,
            FindingScope::NonBlocking => blocker_count..diff.changes.len(),
        };
        Self {
            scope,
            diff,
            first_index: range.start,
            changes: &diff.changes[range],
        }
    }

    pub(crate) fn count_rows(self) -> usize {
        self.changes.len()
    }

    fn get_finding(self, row_index: usize) -> FindingView<'a> {
        FindingView {
            index: self.first_index + row_index,
            change: &self.changes[row_index],
        }
    }

    pub(crate) fn iter(self) -> impl Iterator<Item = FindingView<'a>> {
        (0..self.count_rows()).map(move |row_index| self.get_finding(row_index))
    }

    /// Lists at most `limit` findings, the most severe first.
    pub(crate) fn list_most_severe(self, limit: usize) -> Vec<FindingView<'a>> {
        let row_indices = Change::rank_by_severity(self.changes, limit);
        row_indices
            .into_iter()
            .map(|row_index| self.get_finding(row_index))
            .collect()
    }

    pub(crate) fn list_columns(self) -> &'static [FindingColumn] {
        use FindingColumn::{FailingAttempt, Kind, Name, Note, NoteWithoutSize, Size};
        const BASELINE: FindingColumn = FindingColumn::Result(RunSide::Baseline);
        const CURRENT: FindingColumn = FindingColumn::Result(RunSide::Current);

        match self.scope {
            FindingScope::All => &[Kind, Name, BASELINE, CURRENT, Size, NoteWithoutSize],
            FindingScope::Blocking => &[Kind, Name, BASELINE, CURRENT, FailingAttempt],
            FindingScope::NonBlocking => &[Kind, Name, BASELINE, CURRENT, Note],
        }
    }

    /// Converts the findings to a plain table, for writers that need only their cells.
    pub(crate) fn to_table(self) -> Table<'a> {
        let mut table = TableBuilder::from_fn(self.count_rows(), move |row_index| {
            self.get_finding(row_index)
        });
        for &column in self.list_columns() {
            table = table.with_column(column.get_title(), move |finding| {
                finding.build_cell(column)
            });
        }
        table.build()
    }
}
