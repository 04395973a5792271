//! One finding, from which each writer builds only the parts that it shows.

use evalcmp_diff::{Change, Waiver};
use evalcmp_model::{Paired, RunSide};

#[cfg(feature = "html")]
use super::detail::{DetailLimits, FindingDetail};
use super::failing_attempt::describe_failing_attempt;
use super::note::{build_note, build_note_without_size, build_size};
use crate::document::{Line, Status};
use crate::number_format::format_attempt_counts;
use crate::view::cells::{build_case_and_check_cell, get_kind_status};

const MAX_LISTED_LABELS: usize = 3;

#[derive(Clone, Copy)]
pub(crate) struct FindingView<'a> {
    /// The index of `change` in `Diff::changes`. It identifies the finding across tables.
    pub(crate) index: usize,
    pub(crate) change: &'a Change,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum FindingColumn {
    Kind,
    Name,
    Result(RunSide),
    /// The change in pass rate or score.
    Size,
    Note,
    NoteWithoutSize,
    FailingAttempt,
}

impl FindingColumn {
    pub(crate) fn get_title(self) -> &'static str {
        match self {
            Self::Kind => "Finding",
            Self::Name => "Case / check",
            Self::Result(RunSide::Baseline) => "Baseline",
            Self::Result(RunSide::Current) => "Current",
            Self::Size => "Change",
            Self::Note | Self::NoteWithoutSize => "Note",
            Self::FailingAttempt => "Failing attempt",
        }
    }
}

impl<'a> FindingView<'a> {
    pub(crate) fn build_cell(self, column: FindingColumn) -> Line<'a> {
        match column {
            FindingColumn::Kind => self.build_kind(),
            FindingColumn::Name => self.build_name(),
            FindingColumn::Result(side) => self.build_result(side),
            FindingColumn::Size => build_size(self.change),
            FindingColumn::Note => build_note(self.change),
            FindingColumn::NoteWithoutSize => build_note_without_size(self.change),
            FindingColumn::FailingAttempt => self.build_failing_attempt(),
        }
    }

    pub(crate) fn build_kind(self) -> Line<'a> {
        let kind = self.change.kind;
        let losses = &self.change.losses;
        let status = if self.change.is_blocking() {
            Status::Failure
        } else if losses.iter().any(|loss| loss.waiver != Some(Waiver::Noise)) {
            Status::Warning
        } else if !losses.is_empty() {
            Status::Neutral
        } else {
            get_kind_status(kind)
        };
        if self.change.is_rate_change_within_noise() {
            Line::from_status(status, format!("{kind} (within noise)"))
        } else {
            Line::from_status(status, kind.as_words())
        }
    }

    pub(crate) fn build_name(self) -> Line<'a> {
        let name = build_case_and_check_cell(&self.change.case_id, &self.change.check);
        match self.change.hint.as_deref() {
            Some(hint) => name.with_text(" (").with_code(hint).with_text(")"),
            None => name,
        }
    }

    /// Shows the attempt counts of one run, or its labels if it has no verdicts.
    fn build_result(self, side: RunSide) -> Line<'a> {
        let Some(result) = self.change.sides()[side] else {
            return Line::new_placeholder();
        };
        if result.counts.verdict_count == 0 {
            let labels = &self.change.collect_labels()[side];
            if !labels.is_empty() {
                let listed_labels = labels.iter().copied().take(MAX_LISTED_LABELS);
                return Line::join(", ", listed_labels.map(Line::from_code));
            }
        }
        Line::from_text(format_attempt_counts(&result.counts))
    }

    /// Formats the results of both runs, as in `2/2 → 1/2`.
    pub(crate) fn format_results(self) -> String {
        let results = Paired::from_fn(|side| self.build_result(side).to_plain_text());
        format!("{} → {}", results.baseline, results.current)
    }

    pub(crate) fn build_failing_attempt(self) -> Line<'a> {
        describe_failing_attempt(self.change)
    }

    /// Whether the finding is within sampling noise, or the noise-aware gate waived it.
    pub(crate) fn is_within_noise(self) -> bool {
        let mut losses = self.change.losses.iter();
        self.change.is_rate_change_within_noise()
            || losses.any(|loss| loss.waiver == Some(Waiver::Noise))
    }

    /// Returns `None` if the finding is not among those that have an excerpt.
    #[cfg(feature = "html")]
    pub(crate) fn build_detail(self, limits: DetailLimits) -> Option<FindingDetail<'a>> {
        FindingDetail::new(self.change, limits)
    }
}
