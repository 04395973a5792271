//! Renders input text, with its differences marked and its omissions stated.

use evalcmp_model::text::format_count;
use evalcmp_model::{Paired, RunSide};
use maud::{Markup, html};

use crate::escape::to_multiple_lines;
use crate::view::Segment;

pub(super) const SIDE_TITLES: Paired<&str> = Paired {
    baseline: "Baseline",
    current: "Current",
};

/// Renders the text of `side`. A difference is a deletion in the baseline and an insertion in the current run.
pub(super) fn render_text(segments: &[Segment], side: RunSide) -> Markup {
    html! {
        div class="text" {
            @for segment in segments {
                @match segment {
                    Segment::Plain(text) => (to_multiple_lines(text)),
                    Segment::Changed(text) if side == RunSide::Baseline => del { (to_multiple_lines(text)) },
                    Segment::Changed(text) => ins { (to_multiple_lines(text)) },
                    Segment::Omitted(char_count) => small { (format_count(*char_count, "character")) " omitted" },
                }
            }
        }
    }
}
