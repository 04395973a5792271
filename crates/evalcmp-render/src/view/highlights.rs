//! The first screen of the page of a comparison: the slices that fell, the worst findings, and what changed between the runs.

use evalcmp_diff::{Change, Diff};
use evalcmp_model::Paired;

use super::diff::slices::{SliceRow, list_slice_rows};
use super::finding::FindingView;
use crate::document::Line;
use crate::number_format::{abbreviate_commit, format_percent};

const MAX_WORST_CASES: usize = 5;
/// The worst cases are chosen from this many findings, because a case can have several.
const MAX_CANDIDATE_FINDINGS: usize = 500;

#[derive(Clone, Copy)]
pub(crate) struct Highlights<'a> {
    diff: &'a Diff,
}

/// A property of the runs that differs between them.
pub(crate) struct RunDifference<'a> {
    pub(crate) name: &'a str,
    pub(crate) values: Paired<Option<&'a str>>,
}

impl<'a> Highlights<'a> {
    pub(crate) fn new(diff: &'a Diff) -> Self {
        Self { diff }
    }

    /// Lists each slice that clearly got worse, by the first measure that shows it.
    pub(crate) fn list_worse_slices(self) -> Vec<SliceRow<'a>> {
        let mut rows = list_slice_rows(self.diff);
        rows.retain(|row| row.is_clearly_worse());
        rows.dedup_by(|row, previous| row.slice.id == previous.slice.id);
        rows
    }

    /// Lists the most severe loss of each of the worst cases.
    pub(crate) fn list_worst_findings(self) -> Vec<FindingView<'a>> {
        let changes = &self.diff.changes;
        let mut findings: Vec<FindingView> = Vec::new();
        for index in Change::rank_by_severity(changes, MAX_CANDIDATE_FINDINGS) {
            let change = &changes[index];
            let is_new_case = findings
                .iter()
                .all(|finding| finding.change.case_id != change.case_id);
            if is_new_case && !change.losses.is_empty() && findings.len() < MAX_WORST_CASES {
                findings.push(FindingView { index, change });
            }
        }
        findings
    }

    /// Counts the findings that have a loss, whether or not it blocks.
    pub(crate) fn count_losses(self) -> usize {
        self.diff
            .changes
            .iter()
            .filter(|change| !change.losses.is_empty())
            .count()
    }

    /// Describes both pass rates, as in `66.7% → 87.0%`.
    pub(crate) fn describe_pass_rates(self) -> Option<Line<'a>> {
        let runs = Paired::new(&self.diff.baseline, &self.diff.current);
        let rates = runs
            .map(|run| run.pass_rate.to_fraction())
            .transpose()?
            .map(format_percent);
        Some(Line::from_text(format!(
            "{} → {}",
            rates.baseline, rates.current
        )))
    }

    /// Lists the texts that differ, then the other settings, and then the commit if it differs.
    pub(crate) fn list_differences(self) -> Vec<RunDifference<'a>> {
        let mut differences = Vec::new();
        let texts = &self.diff.setting_texts_changed;
        let settings = self.diff.settings_changed.iter();
        let other_settings =
            settings.filter(|setting| texts.iter().all(|text| text.name != setting.name));
        for change in texts.iter().chain(other_settings) {
            differences.push(RunDifference {
                name: &change.name,
                values: Paired::new(change.baseline.as_deref(), change.current.as_deref()),
            });
        }
        let runs = Paired::new(&self.diff.baseline, &self.diff.current);
        let commits = runs.map(|run| run.info.commit.as_deref().map(abbreviate_commit));
        if commits.baseline != commits.current {
            differences.push(RunDifference {
                name: "commit",
                values: commits,
            });
        }
        differences
    }
}
