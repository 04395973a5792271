//! A whole report.

use std::fmt;

use super::finding::FindingTable;
use super::section::{Block, Section};
use crate::document::{Line, OutputFormat, Status};

/// The content of a report, ready for any writer. Create one with `View::from`.
pub struct View<'a> {
    pub(crate) status: Status,
    /// The first line.
    pub(crate) verdict: Line<'a>,
    /// The lines directly below the verdict.
    pub(crate) explanations: Vec<Line<'a>>,
    pub(crate) next_steps: Vec<Line<'a>>,
    /// The findings that fail the gate. `None` unless the view is of a comparison.
    pub(crate) blockers: Option<FindingTable<'a>>,
    /// Where the user finds the rows that a writer omits: a file name or a flag.
    pub(crate) full_output_name: &'static str,
    /// In the order of the HTML page.
    pub(super) sections: Vec<Section<'a>>,
}

/// The part of a section that one output format shows.
pub(crate) struct VisibleSection<'view, 'a> {
    pub(crate) title: &'static str,
    pub(crate) blocks: Vec<&'view Block<'a>>,
}

impl<'a> View<'a> {
    /// Lists the sections that have content in `format`, in the order of that format.
    pub(crate) fn list_sections(&self, format: OutputFormat) -> Vec<VisibleSection<'_, 'a>> {
        let mut sections: Vec<&Section> = self.sections.iter().collect();
        if format != OutputFormat::Html {
            sections.sort_by_key(|section| !section.is_first_in_text);
        }
        sections
            .into_iter()
            .map(|section| VisibleSection {
                title: section.title,
                blocks: section.list_blocks(format),
            })
            .filter(|section| !section.blocks.is_empty())
            .collect()
    }
}

impl fmt::Debug for View<'_> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter
            .debug_struct("View")
            .field("verdict", &self.verdict.to_plain_text())
            .finish_non_exhaustive()
    }
}
