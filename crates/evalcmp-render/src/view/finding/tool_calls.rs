//! Aligns the tool calls of two attempts.

use evalcmp_model::Paired;
use similar::{Algorithm, capture_diff_slices};

use super::text_diff::{Segment, clip_text, diff_texts};

/// A call of one attempt beside the corresponding call of the other. A side without a call is empty.
pub(crate) type ToolCallRow<'a> = Paired<Vec<Segment<'a>>>;

/// Returns one row for each call, in which equal calls share a row and differences are marked.
pub(super) fn align_tool_calls(calls: Paired<&[String]>, max_chars: usize) -> Vec<ToolCallRow<'_>> {
    let mut rows = Vec::new();
    for operation in capture_diff_slices(Algorithm::Myers, calls.baseline, calls.current) {
        let sequences = Paired::new(
            &calls.baseline[operation.old_range()],
            &calls.current[operation.new_range()],
        );
        for index in 0..sequences.baseline.len().max(sequences.current.len()) {
            let texts = sequences.map(|sequence| sequence.get(index).map_or("", String::as_str));
            rows.push(if texts.baseline == texts.current {
                texts.map(|text| clip_text(text, max_chars))
            } else {
                diff_texts(texts, max_chars)
            });
        }
    }
    rows
}
