//! The progress bar.

use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use evalcmp::{Options, Progress};
use indicatif::{ProgressBar, ProgressStyle};

const INITIAL_DELAY: Duration = Duration::from_secs(1);
const REFRESH_INTERVAL: Duration = Duration::from_millis(100);

/// Makes `options` count the bytes that are read, if standard error is a terminal that can show a bar.
pub(crate) fn enable_progress(options: &mut Options) {
    if io::stderr().is_terminal() {
        options.progress = Some(Arc::default());
    }
}

/// Calls `load`. If `options` counts bytes, a bar shows them after [`INITIAL_DELAY`].
pub(crate) fn run_with_progress_bar<T>(options: &Options, load: impl FnOnce() -> T) -> T {
    let Some(progress) = &options.progress else {
        return load();
    };
    std::thread::scope(|scope| {
        // Dropping the sender stops the drawing thread.
        let (_stop_sender, stop_receiver) = mpsc::channel();
        scope.spawn(|| draw_until_stopped(progress, stop_receiver));
        load()
    })
}

fn draw_until_stopped(progress: &Progress, stop_receiver: Receiver<()>) {
    let wait_for_stop =
        |timeout| stop_receiver.recv_timeout(timeout) != Err(RecvTimeoutError::Timeout);
    if wait_for_stop(INITIAL_DELAY) {
        return;
    }
    let style = ProgressStyle::with_template("Reading {wide_bar} {bytes} of {total_bytes}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::no_length().with_style(style);
    while !wait_for_stop(REFRESH_INTERVAL) {
        let (read_bytes, total_bytes) = progress.bytes();
        bar.set_length(total_bytes);
        bar.set_position(read_bytes);
    }
    bar.finish_and_clear();
}
