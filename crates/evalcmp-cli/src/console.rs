//! Standard output, which carries results, and standard error, which carries everything else.

use std::io::{self, BufWriter, Write};

use anstream::{AutoStream, ColorChoice};
use evalcmp::render::{self, TextStyle, View};

use crate::error::CliError;

/// Calls `write` with standard output.
pub(crate) fn print_with(
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), CliError> {
    write_stdout(io::stdout().lock(), write)
}

/// Writes one line to standard output, with its control characters escaped.
pub(crate) fn print_result_line(text: &str) -> Result<(), CliError> {
    print_with(|stdout| writeln!(stdout, "{}", render::escape_log_line(text)))
}

/// Writes `view` to standard output as text, with color if the terminal and the environment allow it.
pub(crate) fn print_view(view: &View, show_all_rows: bool) -> Result<(), CliError> {
    let mut style = TextStyle::default();
    style.use_color = AutoStream::choice(&io::stdout()) != ColorChoice::Never;
    style.show_all_rows = show_all_rows;
    write_stdout(anstream::stdout().lock(), |stdout| {
        render::write_text(view, style, stdout)
    })
}

/// Writes one line to standard error, with its control characters escaped.
pub(crate) fn print_status(text: &str) {
    _ = writeln!(io::stderr(), "{}", render::escape_log_line(text));
}

/// A closed pipe is not an error, so that the exit code remains the gate's.
fn write_stdout(
    stdout: impl Write,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> Result<(), CliError> {
    let mut stdout = BufWriter::new(stdout);
    match write(&mut stdout).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(CliError::WriteStdout(error))
        }
        _ => Ok(()),
    }
}
