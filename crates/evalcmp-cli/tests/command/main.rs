//! Runs the binary in temporary directories.

mod acceptance_pruning;
mod accepted_levels;
#[cfg(unix)]
mod action;
mod confirmation;
mod console;
mod golden;
mod history;
mod init;
mod input_encodings;
mod json_keys;
mod options;
mod rank;
mod report_directory;
mod requirements;
mod run_notation;
mod support;
mod threads;
