//! `evalcmp show`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::{Arg, Args};
use evalcmp::overview::Overview;
use evalcmp::render::{self, View};

use crate::args::{ConfigArgs, SettingScope, is_reading_setting};
use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;
use crate::progress::{enable_progress, run_with_progress_bar};

#[derive(Args)]
#[command(after_help = "\
Example:
  evalcmp show results.json")]
pub(crate) struct ShowArgs {
    /// A result file, a directory, a snapshot, HISTORY@REF or `-`
    run: PathBuf,
    /// Print JSON instead of text
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// List every row
    #[arg(long, help_heading = "Output")]
    all: bool,
    #[command(flatten)]
    config: ConfigArgs<Self>,
}

impl SettingScope for ShowArgs {
    fn accepts_setting(setting: &Arg) -> bool {
        is_reading_setting(setting) || setting.get_id() == "no_text"
    }
}

impl ShowArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let mut options = self.config.to_sources().load_options()?;
        enable_progress(&mut options);
        let run = ManuallyDrop::new(run_with_progress_bar(&options, || {
            options.load_run(&self.run)
        })?);
        let overview = Overview::new(&run);
        if self.json {
            console::print_with(|stdout| render::json::write_overview(&overview, stdout))?;
        } else {
            console::print_view(&View::from(&overview), self.all)?;
        }
        Ok(ExitStatus::Success)
    }
}
