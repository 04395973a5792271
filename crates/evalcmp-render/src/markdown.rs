//! Renders a view as Markdown, for a job summary or a pull request comment.

use std::collections::BTreeSet;

use evalcmp_model::text::{format_count, truncate_text};

use crate::document::{Line, OutputFormat, Span, Table};
use crate::escape::{escape_ci_commands, to_single_line};
use crate::view::{Block, FindingScope, View};

/// GitHub rejects a comment of more than 65,536 characters.
const MAX_DOCUMENT_BYTES: usize = 59_000;
const MAX_SPAN_CHARS: usize = 600;
/// The limits on the rows of the blocking table that are tried in turn. Other tables get a quarter of each.
const BLOCKER_ROW_LIMITS: [usize; 4] = [100, 30, 10, 3];
const SPECIAL_CHARACTERS: &str = "\\`*_[]<>&~$";

/// Renders the view with its verdict and blockers first. The result is always shorter than 60,000 bytes.
pub fn markdown(view: &View) -> String {
    let mut document = String::new();
    for blocker_row_limit in BLOCKER_ROW_LIMITS {
        document = MarkdownWriter {
            view,
            blocker_row_limit,
            document: String::new(),
        }
        .into_document();
        if document.len() <= MAX_DOCUMENT_BYTES {
            return document;
        }
    }
    // Even the shortest tables do not fit, so drop the last lines.
    let line_end = memchr::memrchr(b'\n', &document.as_bytes()[..MAX_DOCUMENT_BYTES]);
    document.truncate(line_end.unwrap_or(0));
    document + &format!("\n\nThe rest is in `{}`.\n", view.full_output_name)
}

struct MarkdownWriter<'view, 'a> {
    view: &'view View<'a>,
    blocker_row_limit: usize,
    document: String,
}

impl MarkdownWriter<'_, '_> {
    fn into_document(mut self) -> String {
        let view = self.view;
        self.write_line(&format!(
            "## {}{}",
            view.status.get_prefix(),
            format_line(&view.verdict)
        ));
        self.write_list(&view.explanations);
        for step in &view.next_steps {
            self.write_paragraph(&format!("**Next:** {}", format_line(step)));
        }
        for section in view.list_sections(OutputFormat::Markdown) {
            self.write_paragraph(&format!("### {}", section.title));
            for block in section.blocks {
                self.write_block(block);
            }
        }
        self.document
    }

    fn write_block(&mut self, block: &Block) {
        let table_row_limit = self.blocker_row_limit.div_ceil(4);
        match block {
            Block::Paragraph(line) | Block::Footnote(line) => {
                self.write_paragraph(&format_line(line))
            }
            Block::List(lines) => self.write_list(lines),
            Block::Table(table) => self.write_table(table, table_row_limit),
            Block::Findings(findings) => {
                let row_limit = match findings.scope {
                    FindingScope::Blocking => self.blocker_row_limit,
                    FindingScope::All | FindingScope::NonBlocking => table_row_limit,
                };
                self.write_table(&findings.to_table(), row_limit);
            }
            Block::Plots(_) | Block::RankingPlots(_) | Block::Disagreements(_) => {}
        }
    }

    fn write_list(&mut self, lines: &[Line]) {
        if !lines.is_empty() {
            self.write_line("");
        }
        for line in lines {
            self.write_line(&format!("- {}", format_line(line)));
        }
    }

    fn write_table(&mut self, table: &Table, row_limit: usize) {
        let columns = table.list_columns(OutputFormat::Markdown);
        self.write_line("");
        self.write_row(columns.iter().map(|column| column.title.to_string()));
        self.write_row(columns.iter().map(|_| "---".to_owned()));
        for row_index in 0..table.row_count.min(row_limit) {
            self.write_row(
                columns
                    .iter()
                    .map(|column| format_line(&column.build_cell(row_index))),
            );
        }
        if table.row_count > row_limit {
            let omitted_rows = format_count(table.row_count - row_limit, "more row");
            self.write_paragraph(&format!(
                "{omitted_rows} in `{}`.",
                self.view.full_output_name
            ));
        }
    }

    fn write_row(&mut self, cells: impl Iterator<Item = String>) {
        // An unescaped `|` ends a cell, even inside a code span.
        let cells: Vec<String> = cells.map(|cell| cell.replace('|', "\\|")).collect();
        self.write_line(&format!("| {} |", cells.join(" | ")));
    }

    fn write_paragraph(&mut self, text: &str) {
        self.write_line("");
        self.write_line(text);
    }

    fn write_line(&mut self, text: &str) {
        self.document.push_str(text);
        self.document.push('\n');
    }
}

fn format_line(line: &Line) -> String {
    let mut output = String::new();
    for span in line.spans() {
        let truncated = truncate_text(span.as_str(), MAX_SPAN_CHARS);
        let text = to_single_line(&truncated);
        match span {
            Span::Code(_) => push_code_span(&mut output, &text),
            Span::Text(_) | Span::Status(..) | Span::Graphic(_) => {
                push_escaped_text(&mut output, &text)
            }
        }
    }
    escape_ci_commands(&output).into_owned()
}

fn push_escaped_text(output: &mut String, text: &str) {
    for character in text.chars() {
        if SPECIAL_CHARACTERS.contains(character) {
            output.push('\\');
        }
        output.push(character);
    }
}

fn push_code_span(output: &mut String, code: &str) {
    // Two adjacent fences would merge into one longer run of backticks.
    if output.ends_with('`') {
        output.push(' ');
    }
    let fence = "`".repeat(choose_fence_length(code));
    let padding = if code.is_empty() || code.contains('`') {
        " "
    } else {
        ""
    };
    output.extend([&fence, padding, code, padding, &fence]);
}

/// Returns the smallest length that no run of backticks in `code` has. Only a run of the same length closes a span.
///
/// GitHub does not recognize a fence of more than 80 backticks. This length is at most 35, because runs of every
/// length from 1 to 35 do not fit in `MAX_SPAN_CHARS`.
fn choose_fence_length(code: &str) -> usize {
    let run_lengths: BTreeSet<usize> = code
        .split(|character| character != '`')
        .map(str::len)
        .collect();
    let mut fence_length = 1;
    while run_lengths.contains(&fence_length) {
        fence_length += 1;
    }
    fence_length
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn long_backtick_run_gets_a_short_fence() {
        for run_length in [2, 79, 80, 81, 500] {
            let code = format!("@someone {}", "`".repeat(run_length));
            assert_eq!(format_line(&Line::from_code(&code)), format!("` {code} `"));
        }
    }

    #[test]
    fn fence_stays_short_when_every_short_length_occurs() {
        let runs: Vec<String> = (1..100).map(|run_length| "`".repeat(run_length)).collect();
        let markdown = format_line(&Line::from_code(runs.join("x")));
        let (fence, _) = markdown.split_once(' ').unwrap();
        assert_eq!(fence, "`".repeat(34));
        assert_eq!(
            markdown
                .split(|character| character != '`')
                .filter(|run| *run == fence)
                .count(),
            2
        );
    }

    #[test]
    fn adjacent_code_spans_stay_separate() {
        assert_eq!(
            format_line(&Line::from_loader_message("`a``@b`")),
            "`a` `@b`"
        );
    }
}
