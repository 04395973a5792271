//! `evalcmp export`.

use std::path::PathBuf;

use clap::{Arg, Args};
use evalcmp::table::{TableContainer, write_run_table};

use super::conversion::{load_run_with_warnings, validate_output_path};
use crate::args::{ConfigArgs, SettingScope, is_reading_setting};
use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;
use crate::progress::enable_progress;

#[derive(Args)]
#[command(after_help = "\
The table has one row for each attempt of each check. Its text is truncated, and credentials are masked.

Example:
  evalcmp export logs/run.eval -o results.parquet")]
pub(crate) struct ExportArgs {
    /// A result file, a directory, a snapshot, HISTORY@REF or `-`
    run: PathBuf,
    /// The file to write, named .csv, .jsonl or .parquet
    #[arg(long, short, value_name = "FILE")]
    output: PathBuf,
    #[command(flatten)]
    config: ConfigArgs<Self>,
}

impl SettingScope for ExportArgs {
    fn accepts_setting(setting: &Arg) -> bool {
        is_reading_setting(setting) || setting.get_id() == "no_text"
    }
}

impl ExportArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let path = &self.output;
        let container = TableContainer::from_path(path)
            .ok_or_else(|| CliError::UnknownContainer { path: path.clone() })?;
        let sources = self.config.to_sources();
        let mut options = sources.load_options()?;
        enable_progress(&mut options);
        options.retain_full_text();
        validate_output_path(path, &self.run, sources.get_policy_path(), &options)?;

        let run = load_run_with_warnings(&self.run, &options)?;
        evalcmp::write_atomically(path, |file| write_run_table(&run, container, file))?;
        let case_count = run.cases().len();
        console::print_status(&format!("Saved {} (cases: {case_count}).", path.display()));
        Ok(ExitStatus::Success)
    }
}
