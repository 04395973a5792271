//! A titled sequence of blocks.

use evalcmp_diff::ranking::Ranking;

use super::finding::FindingTable;
use crate::document::{Line, OutputFormat, Plot, Table, Visibility};

pub(crate) enum Block<'a> {
    Paragraph(Line<'a>),
    Footnote(Line<'a>),
    List(Vec<Line<'a>>),
    Table(Table<'a>),
    Findings(FindingTable<'a>),
    Plots(Vec<Plot<'a>>),
    /// The interval plot and the plot of quality against cost.
    RankingPlots(&'a Ranking),
    /// The outputs of each system on the cases where they disagree.
    Disagreements(&'a Ranking),
}

impl Block<'_> {
    fn is_empty(&self) -> bool {
        match self {
            Self::Paragraph(line) | Self::Footnote(line) => line.is_empty(),
            Self::List(lines) => lines.is_empty(),
            Self::Table(table) => table.row_count == 0,
            Self::Findings(findings) => findings.count_rows() == 0,
            Self::Plots(plots) => plots.is_empty(),
            Self::RankingPlots(_) => false,
            Self::Disagreements(ranking) => ranking.disagreements.is_empty(),
        }
    }
}

pub(super) struct Section<'a> {
    pub(super) title: &'static str,
    /// Whether the terminal and Markdown move it before the other sections.
    pub(super) is_first_in_text: bool,
    blocks: Vec<(Visibility, Block<'a>)>,
}

impl<'a> Section<'a> {
    pub(super) fn new(title: &'static str) -> Self {
        Self {
            title,
            is_first_in_text: false,
            blocks: Vec::new(),
        }
    }

    /// Creates a section that holds one table, in every output format.
    pub(super) fn from_table(title: &'static str, table: Table<'a>) -> Self {
        let mut section = Self::new(title);
        section.add_table(Visibility::All, table);
        section
    }

    /// Adds `block`, unless it is empty.
    pub(super) fn add_block(&mut self, visibility: Visibility, block: Block<'a>) {
        if !block.is_empty() {
            self.blocks.push((visibility, block));
        }
    }

    pub(super) fn add_paragraph(&mut self, visibility: Visibility, line: Line<'a>) {
        self.add_block(visibility, Block::Paragraph(line));
    }

    pub(super) fn add_list(&mut self, visibility: Visibility, lines: Vec<Line<'a>>) {
        self.add_block(visibility, Block::List(lines));
    }

    pub(super) fn add_table(&mut self, visibility: Visibility, table: Table<'a>) {
        self.add_block(visibility, Block::Table(table));
    }

    pub(super) fn add_plots(&mut self, plots: Vec<Plot<'a>>) {
        self.add_block(Visibility::HtmlOnly, Block::Plots(plots));
    }

    pub(super) fn list_blocks(&self, format: OutputFormat) -> Vec<&Block<'a>> {
        self.blocks
            .iter()
            .filter(|(visibility, _)| visibility.is_visible_in(format))
            .map(|(_, block)| block)
            .collect()
    }
}
