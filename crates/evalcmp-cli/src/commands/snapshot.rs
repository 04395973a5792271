//! `evalcmp snapshot`.

use std::path::PathBuf;

use clap::{Arg, Args};
use evalcmp::{SnapshotOptions, TextRetention, render};

use super::conversion::{load_run_with_warnings, validate_output_path};
use crate::args::{ConfigArgs, SettingScope, is_reading_setting};
use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;
use crate::progress::enable_progress;

#[derive(Args)]
#[command(after_help = "\
A snapshot has fingerprints and outcomes, but no question, output, evidence or credential. Saving a rerun
changes the first line and the lines of the cases whose outcome changed.

Example:
  evalcmp snapshot logs/run.eval --threshold 0.8 -o baseline.jsonl")]
pub(crate) struct SnapshotArgs {
    /// A result file, a directory, HISTORY@REF or `-`
    run: PathBuf,
    /// The file to write [default: standard output]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Keep the tokens, cost and output digest of each attempt [default: if the policy sets `max-cost-ratio`]
    #[arg(long)]
    with_usage: bool,
    /// Keep the usage and the duration of each attempt, for `--cost-metric duration`
    #[arg(long)]
    with_timing: bool,
    #[command(flatten)]
    config: ConfigArgs<Self>,
}

impl SettingScope for SnapshotArgs {
    fn accepts_setting(setting: &Arg) -> bool {
        is_reading_setting(setting)
    }
}

impl SnapshotArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let sources = self.config.to_sources();
        let mut options = sources.load_options()?;
        enable_progress(&mut options);
        options.text_retention = TextRetention::Nothing;
        let output_path = self.output.as_deref().filter(|path| *path != "-");
        if let Some(path) = output_path {
            validate_output_path(path, &self.run, sources.get_policy_path(), &options)?;
        }
        let run = load_run_with_warnings(&self.run, &options)?;

        let mut snapshot_options = SnapshotOptions::from(&options);
        snapshot_options.with_usage |= self.with_usage;
        snapshot_options.with_timing |= self.with_timing;
        if let Some(path) = output_path {
            evalcmp::save_snapshot_with(&run, path, snapshot_options)?;
            let case_count = run.cases().len();
            console::print_status(&format!("Saved {} (cases: {case_count}).", path.display()));
        } else {
            let mut snapshot = Vec::new();
            evalcmp::write_snapshot_with(&run, &mut snapshot, snapshot_options)?;
            console::print_with(|stdout| render::json::write_escaped(&snapshot, stdout))?;
        }
        Ok(ExitStatus::Success)
    }
}
