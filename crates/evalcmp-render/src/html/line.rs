//! Renders the spans of a line.

use maud::Render;

use super::graphic::render_graphic;
use super::style::get_status_class;
use crate::document::{Line, Span};
use crate::escape::to_single_line;

// This appends to `page` without `html!`, which allocates: a large page has millions of spans.
impl Render for Line<'_> {
    fn render_to(&self, page: &mut String) {
        for span in self.spans() {
            match span {
                Span::Text(text) => to_single_line(text).render_to(page),
                Span::Code(code) => {
                    page.push_str("<code>");
                    to_single_line(code).render_to(page);
                    page.push_str("</code>");
                }
                Span::Status(status, text) => {
                    page.extend([
                        "<span class=\"tone ",
                        get_status_class(*status),
                        "\">",
                        status.get_prefix(),
                    ]);
                    to_single_line(text).render_to(page);
                    page.push_str("</span>");
                }
                Span::Graphic(graphic) => render_graphic(*graphic).render_to(page),
            }
        }
    }
}
