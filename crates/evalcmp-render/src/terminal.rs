//! Writes a view as text for a terminal or a CI log.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use evalcmp_model::text::truncate_text;
use unicode_width::UnicodeWidthStr;

use crate::document::{Line, OutputFormat, Span, Status, Table, TableLayout};
use crate::escape::{escape_ci_commands, to_single_line};
use crate::string_output::write_to_string;
use crate::view::{Block, FindingScope, View};

const INDENT: &str = "  ";
const WRAPPED_CELL_INDENT: &str = "      ";
const COLUMN_GAP: usize = 2;
/// A wider row puts its last cell on a line of its own, unless that cell is narrow.
const MAX_ROW_WIDTH: usize = 120;
const MAX_UNWRAPPED_CELL_WIDTH: usize = 20;
/// A wider cell overflows its column instead of widening it.
const MAX_COLUMN_WIDTH: usize = 60;
const MAX_SPAN_CHARS: usize = 1000;
const MAX_BLOCKER_ROWS: usize = 6;
const MAX_TABLE_ROWS: usize = 12;
/// Replaces `MAX_TABLE_ROWS` when there are blockers, so that the report fits on one screen.
const MAX_TABLE_ROWS_WITH_BLOCKERS: usize = 3;

/// Options for terminal output.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct TextStyle {
    /// Whether to emit ANSI color codes.
    pub use_color: bool,
    /// Whether to list every table row, instead of only those that fit on a screen.
    pub show_all_rows: bool,
}

/// Returns the output of [`write_text`].
pub fn text(view: &View, style: TextStyle) -> String {
    write_to_string(|output| write_text(view, style, output))
}

/// Writes the verdict, the findings with their evidence, and the next steps. `output` should be buffered.
pub fn write_text(view: &View, style: TextStyle, output: impl Write) -> io::Result<()> {
    let has_blockers = view
        .blockers
        .is_some_and(|blockers| blockers.count_rows() > 0);
    let max_table_rows = if has_blockers {
        MAX_TABLE_ROWS_WITH_BLOCKERS
    } else {
        MAX_TABLE_ROWS
    };
    TerminalWriter {
        output,
        style,
        max_table_rows,
    }
    .write_view(view)
}

fn get_status_style(status: Status) -> Style {
    match status {
        Status::Success => AnsiColor::Green.on_default(),
        Status::Failure => AnsiColor::Red.on_default(),
        Status::Warning => AnsiColor::Yellow.on_default(),
        Status::Neutral => Style::new(),
    }
}

struct TerminalWriter<W> {
    output: W,
    style: TextStyle,
    max_table_rows: usize,
}

#[derive(Default)]
struct StyledText {
    /// Includes any color codes.
    text: String,
    /// The number of terminal columns that it occupies.
    width: usize,
}

impl<W: Write> TerminalWriter<W> {
    fn write_view(&mut self, view: &View) -> io::Result<()> {
        let verdict = format!(
            "{}{}",
            view.status.get_prefix(),
            to_single_line(&view.verdict.to_plain_text())
        );
        self.write_line(
            "",
            &self.apply_style(get_status_style(view.status).bold(), &verdict),
        )?;
        self.write_paragraphs(&view.explanations)?;
        for section in view.list_sections(OutputFormat::Terminal) {
            writeln!(self.output)?;
            self.write_line("", &self.apply_style(Style::new().bold(), section.title))?;
            for block in section.blocks {
                self.write_block(block)?;
            }
        }
        if !view.next_steps.is_empty() {
            writeln!(self.output)?;
        }
        for step in &view.next_steps {
            let title = self.apply_style(Style::new().bold(), "Next:");
            self.write_line("", &format!("{title} {}", self.format_line(step).text))?;
        }
        Ok(())
    }

    fn write_block(&mut self, block: &Block) -> io::Result<()> {
        match block {
            Block::Paragraph(line) | Block::Footnote(line) => {
                self.write_paragraphs(std::slice::from_ref(line))
            }
            Block::List(lines) => self.write_paragraphs(lines),
            Block::Table(table) => {
                let row_limit = match table.layout {
                    TableLayout::Unabridged => usize::MAX,
                    TableLayout::Standard | TableLayout::Grid => self.max_table_rows,
                };
                self.write_table(table, row_limit)
            }
            Block::Findings(findings) => {
                let row_limit = match findings.scope {
                    FindingScope::Blocking => MAX_BLOCKER_ROWS,
                    FindingScope::All | FindingScope::NonBlocking => self.max_table_rows,
                };
                self.write_table(&findings.to_table(), row_limit)
            }
            Block::Plots(_) | Block::RankingPlots(_) | Block::Disagreements(_) => Ok(()),
        }
    }

    fn write_paragraphs(&mut self, lines: &[Line]) -> io::Result<()> {
        for line in lines {
            self.write_line(INDENT, &self.format_line(line).text)?;
        }
        Ok(())
    }

    fn write_table(&mut self, table: &Table, row_limit: usize) -> io::Result<()> {
        let shown_count = if self.style.show_all_rows {
            table.row_count
        } else {
            table.row_count.min(row_limit)
        };
        let columns = table.list_columns(OutputFormat::Terminal);
        let header: Vec<StyledText> = columns
            .iter()
            .map(|column| StyledText {
                text: self.apply_style(Style::new().dimmed(), &column.title),
                width: column.title.width(),
            })
            .collect();
        let mut column_widths: Vec<usize> = header.iter().map(|cell| cell.width).collect();
        let mut rows = Vec::with_capacity(shown_count);
        for row_index in 0..shown_count {
            let cells: Vec<StyledText> = columns
                .iter()
                .map(|column| self.format_line(&column.build_cell(row_index)))
                .collect();
            for (column_width, cell) in column_widths.iter_mut().zip(&cells) {
                if cell.width <= MAX_COLUMN_WIDTH {
                    *column_width = cell.width.max(*column_width);
                }
            }
            rows.push(cells);
        }

        self.write_row(&header, &column_widths, usize::MAX)?;
        for cells in &rows {
            self.write_row(cells, &column_widths, MAX_ROW_WIDTH)?;
        }
        if table.row_count > shown_count {
            let omitted_count = table.row_count - shown_count;
            self.write_line(
                INDENT,
                &format!("… and {omitted_count} more; --all lists them"),
            )?;
        }
        Ok(())
    }

    fn write_row(
        &mut self,
        cells: &[StyledText],
        column_widths: &[usize],
        max_width: usize,
    ) -> io::Result<()> {
        let Some((last_cell, leading_cells)) = cells.split_last() else {
            return Ok(());
        };
        let mut line = String::new();
        let mut row_width = INDENT.len() + last_cell.width;
        for (cell, column_width) in leading_cells.iter().zip(column_widths) {
            let padding = column_width.saturating_sub(cell.width) + COLUMN_GAP;
            line.push_str(&cell.text);
            line.extend(std::iter::repeat_n(' ', padding));
            row_width += cell.width + padding;
        }
        if row_width > max_width
            && last_cell.width > MAX_UNWRAPPED_CELL_WIDTH
            && !leading_cells.is_empty()
        {
            self.write_line(INDENT, &line)?;
            return self.write_line(WRAPPED_CELL_INDENT, &last_cell.text);
        }
        line.push_str(&last_cell.text);
        self.write_line(INDENT, &line)
    }

    fn write_line(&mut self, indent: &str, text: &str) -> io::Result<()> {
        writeln!(
            self.output,
            "{indent}{}",
            escape_ci_commands(text).trim_end()
        )
    }

    fn format_line(&self, line: &Line) -> StyledText {
        let mut styled = StyledText::default();
        for span in line.spans() {
            let status = match span {
                Span::Status(status, _) => *status,
                Span::Text(_) | Span::Code(_) | Span::Graphic(_) => Status::Neutral,
            };
            let truncated = truncate_text(span.as_str(), MAX_SPAN_CHARS);
            let text = [status.get_prefix(), &to_single_line(&truncated)].concat();
            styled.width += text.width();
            styled.text += &self.apply_style(get_status_style(status), &text);
        }
        styled
    }

    fn apply_style(&self, style: Style, text: &str) -> String {
        if self.style.use_color {
            format!("{style}{text}{style:#}")
        } else {
            text.to_owned()
        }
    }
}
