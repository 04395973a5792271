//! Argument parsing and command dispatch.

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands::{
    AcceptArgs, CompletionsArgs, DiffArgs, ExportArgs, HistoryArgs, InitArgs, RankArgs, ShowArgs,
    SnapshotArgs, VerifyArgs,
};
use crate::diagnostics;
use crate::error::CliError;
use crate::exit_status::{EXIT_CODE_HELP, ExitStatus};

const EXAMPLES: &str = "\
Examples:
  evalcmp init results.json --ci github
  evalcmp diff baseline.eval current.eval --output report
  evalcmp snapshot results.json -o baseline.jsonl
  evalcmp history .protest/history.jsonl
  evalcmp rank logs/*.eval";

/// Compares two saved evaluation runs of an AI system, check by check, and says what got worse and why.
#[derive(Parser)]
#[command(
    name = "evalcmp",
    bin_name = "evalcmp",
    version,
    max_term_width = 110,
    after_help = format!("{EXIT_CODE_HELP}\n\n{EXAMPLES}")
)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

// Defining the flags of every command would take a third of the start-up time.
#[derive(Subcommand)]
#[command(defer = true)]
enum Command {
    /// Create a baseline, a policy file and a CI job from a first result
    Init(InitArgs),
    /// Compare two runs, and exit 1 if anything got worse
    Diff(DiffArgs),
    /// Record an intended change in the policy file
    Accept(AcceptArgs),
    /// Save a run as a small baseline file to commit
    Snapshot(SnapshotArgs),
    /// Write a run as a table: CSV, JSON Lines or Parquet
    Export(ExportArgs),
    /// Show what was read from one run
    Show(ShowArgs),
    /// Classify each check across runs as flaky, broken, fixed or drifting
    History(HistoryArgs),
    /// Rank several models, providers or prompts on the cases that they share
    Rank(RankArgs),
    /// Check that a report directory is unmodified and matches its stored inputs
    Verify(VerifyArgs),
    /// Print a completion script for a shell
    Completions(CompletionsArgs),
}

/// Runs the command line `args`, whose first item is the program name, and returns the exit code.
///
/// It writes to standard output and standard error. The loaded runs are not freed, because that takes noticeable time
/// for a large run, so call this only from a process that then exits.
pub fn run_cli(args: impl IntoIterator<Item = impl Into<OsString> + Clone>) -> u8 {
    let args: Vec<OsString> = args.into_iter().map(Into::into).collect();
    let status = match Cli::try_parse_from(&args) {
        Ok(cli) => run_command(cli.command).unwrap_or_else(|error| {
            diagnostics::print_error(&error, &args);
            ExitStatus::NoResult
        }),
        // clap reports `--help` and `--version` as errors that go to standard output.
        Err(error) => {
            _ = error.print();
            if error.use_stderr() {
                ExitStatus::NoResult
            } else {
                ExitStatus::Success
            }
        }
    };
    status as u8
}

fn run_command(command: Command) -> Result<ExitStatus, CliError> {
    match command {
        Command::Init(args) => args.run_command(),
        Command::Diff(args) => args.run_command(),
        Command::Accept(args) => args.run_command(),
        Command::Snapshot(args) => args.run_command(),
        Command::Export(args) => args.run_command(),
        Command::Show(args) => args.run_command(),
        Command::History(args) => args.run_command(),
        Command::Rank(args) => args.run_command(),
        Command::Verify(args) => args.run_command(),
        Command::Completions(args) => args.run_command(Cli::command()),
    }
}
