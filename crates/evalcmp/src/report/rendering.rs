//! Renders the three reports of a report directory.

use std::io::{self, Write};

use super::layout::{DIFF_JSON, INDEX_HTML, SUMMARY_MARKDOWN};
use crate::parallel::try_join;
use crate::{Diff, Result, render};

/// Writes the content of one file. `diff.json` can be larger than the runs, so it is never held in memory.
pub(super) type WriteContent<'a> = &'a dyn Fn(&mut dyn Write) -> io::Result<()>;

/// Calls `consume` with the file name and the content of each report. The page is rendered on its own thread.
pub(super) fn render_reports(
    diff: &Diff,
    command: &render::CommandLine,
    consume: impl Fn(&'static str, WriteContent) -> Result<()> + Sync,
) -> Result<()> {
    let view = render::View::from_command(diff, command);
    let consume_text =
        |name, text: String| consume(name, &|output| output.write_all(text.as_bytes()));
    try_join(
        || {
            consume(DIFF_JSON, &|output| render::json::write_diff(diff, output))?;
            consume_text(SUMMARY_MARKDOWN, render::markdown(&view))
        },
        || consume_text(INDEX_HTML, render::html(&view)),
    )?;
    Ok(())
}
