//! The `evalcmp` command as a function. It parses the arguments, calls the `evalcmp` library and returns an exit code.

mod args;
mod cli;
mod commands;
mod console;
mod diagnostics;
mod error;
mod exit_status;
mod progress;
mod rerun_command;
mod setup;
mod table_suggestion;

pub use self::cli::run_cli;
