//! Renders tables, each in a region that scrolls on its own.

use evalcmp_model::text::format_count;
use maud::{Markup, html};

use super::anchor::render_filter_link;
use crate::document::{OutputFormat, Table, TableLayout};

const MAX_TABLE_ROWS: usize = 1000;

/// What a table needs to know about the report around it.
#[derive(Clone, Copy)]
pub(super) struct TableContext {
    pub(super) section_title: &'static str,
    pub(super) next_section_title: Option<&'static str>,
    pub(super) full_output_name: &'static str,
}

pub(super) fn render_table(table: &Table, context: TableContext) -> Markup {
    let class = match table.layout {
        TableLayout::Grid => Some("grid"),
        TableLayout::Standard | TableLayout::Unabridged => None,
    };
    let columns = table.list_columns(OutputFormat::Html);
    let content = html! {
        table class=[class] {
            (render_header(columns.iter().map(|column| &*column.title)))
            tbody {
                @for row_index in 0..table.row_count.min(MAX_TABLE_ROWS) {
                    tr {
                        @for (column_index, column) in columns.iter().enumerate() {
                            @let cell = column.build_cell(row_index);
                            @match table.row_filters.get(row_index) {
                                Some(filter) if column_index == 0 => td { (render_filter_link(filter, &cell)) },
                                _ => td { (cell) },
                            }
                        }
                    }
                }
            }
        }
    };
    html! {
        (render_omitted_rows(table.row_count, MAX_TABLE_ROWS, context))
        (render_scroll_region(table.label.unwrap_or(context.section_title), content))
    }
}

pub(super) fn render_header<'a>(titles: impl Iterator<Item = &'a str>) -> Markup {
    html! { thead { tr { @for title in titles { th scope="col" { (title) } } } } }
}

pub(super) fn render_scroll_region(label: &str, content: Markup) -> Markup {
    html! { div class="scroll" tabindex="0" role="region" aria-label=(label) { (content) } }
}

/// States how many rows exceed `row_limit`, if any do.
pub(super) fn render_omitted_rows(
    row_count: usize,
    row_limit: usize,
    context: TableContext,
) -> Markup {
    html! {
        @if row_count > row_limit {
            p {
                (format_count(row_count - row_limit, "more row"))
                " in " code { (context.full_output_name) } "."
            }
        }
    }
}
