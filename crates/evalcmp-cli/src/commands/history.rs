//! `evalcmp history`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Arg, Args};
use evalcmp::OutputPlan;
use evalcmp::history::HistoryFilter;
use evalcmp::policy::Pattern;
use evalcmp::render::{self, View};

use crate::args::{ConfigArgs, SettingScope, is_reading_setting};
use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;
use crate::progress::{enable_progress, run_with_progress_bar};

#[derive(Args)]
#[command(after_help = "\
Runs are ordered by their recorded time if all have one, and otherwise by name.

Examples:
  evalcmp history .protest/history.jsonl --suite rag
  evalcmp history nightly/ --by topic --where language=en
  evalcmp history nightly/ --tail 100 --output history.html")]
pub(crate) struct HistoryArgs {
    /// A protest history, a directory of successive runs, or several result files or snapshots
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// The number of runs to include, counted from the newest
    #[arg(long, short = 'n', value_name = "N", default_value = "30")]
    tail: NonZeroUsize,
    /// Include only this task or suite
    #[arg(long, value_name = "NAME")]
    suite: Option<String>,
    /// Include only the results of this model
    #[arg(long, value_name = "NAME")]
    model: Option<String>,
    /// Include only the case of this name, or else the cases that match this glob
    #[arg(long, value_name = "GLOB")]
    case: Option<String>,
    /// Print JSON instead of text
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// List every trend
    #[arg(long, help_heading = "Output")]
    all: bool,
    /// Write an HTML page to this file if it ends in .html, and otherwise to index.html in this directory
    #[arg(long, short, value_name = "PATH", help_heading = "Output")]
    output: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigArgs<Self>,
}

impl SettingScope for HistoryArgs {
    fn accepts_setting(setting: &Arg) -> bool {
        is_reading_setting(setting)
            || matches!(setting.get_id().as_str(), "score_drop" | "by" | "where")
    }
}

impl HistoryArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let sources = self.config.to_sources();
        let mut options = sources.load_options()?;
        enable_progress(&mut options);
        let output = self.output.as_deref();
        let page_path = output.map(evalcmp::resolve_history_page_path).transpose()?;
        if let Some(page_path) = &page_path {
            let mut plan = OutputPlan::default();
            for path in &self.paths {
                plan.add_input(path);
            }
            plan.add_input(sources.get_policy_path());
            plan.add_option_inputs(&options);
            plan.add_file(page_path);
            plan.validate()?;
        }
        let mut filter = HistoryFilter::default();
        filter.suite = self.suite;
        filter.model = self.model;
        filter.case = self.case.as_deref().map(Pattern::new);
        let history = run_with_progress_bar(&options, || {
            options.load_history(&self.paths, &filter, self.tail.get())
        })?;

        if let Some(page_path) = &page_path {
            let view = View::from(&history);
            evalcmp::write_atomically(page_path, |file| render::write_html(&view, file))?;
            console::print_status(&format!("Page: {}", page_path.display()));
        }
        if self.json {
            console::print_with(|stdout| render::json::write_history(&history, stdout))?;
        } else {
            console::print_view(&View::from(&history), self.all)?;
        }
        Ok(ExitStatus::Success)
    }
}
