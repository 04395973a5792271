//! `evalcmp rank`.

use std::path::PathBuf;

use clap::{Arg, Args, ValueEnum};
use evalcmp::OutputPlan;
use evalcmp::ranking::{RankMetric, RankOptions};
use evalcmp::render::{self, View};

use crate::args::{ConfigArgs, SettingScope, is_reading_setting};
use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;
use crate::progress::{enable_progress, run_with_progress_bar};

#[derive(Args)]
#[command(after_help = "\
Each model, provider or prompt is a system. Files that have none of these are one system each.

Examples:
  evalcmp rank logs/*.eval
  evalcmp rank results.json --by topic --output ranking.html")]
pub(crate) struct RankArgs {
    /// Result files, directories, snapshots, HISTORY@REF or `-`
    #[arg(required = true, value_name = "RUN")]
    paths: Vec<PathBuf>,
    /// Rank by these checks; repeatable [default: every gating check]
    #[arg(long = "check", value_name = "GLOB")]
    check_patterns: Vec<String>,
    /// The figure to rank by [default: pass-rate, unless the checks have only scores]
    #[arg(long, value_name = "METRIC")]
    metric: Option<MetricArg>,
    /// Print JSON instead of text
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Write an HTML page to this file if it ends in .html, and otherwise to index.html in this directory
    #[arg(long, short, value_name = "PATH", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Append the Markdown summary to a file, such as a job summary
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    markdown: Option<PathBuf>,
    /// List every row
    #[arg(long, help_heading = "Output")]
    all: bool,
    #[command(flatten)]
    config: ConfigArgs<Self>,
}

#[derive(Clone, Copy, ValueEnum)]
enum MetricArg {
    PassRate,
    Score,
}

impl SettingScope for RankArgs {
    fn accepts_setting(setting: &Arg) -> bool {
        let shared_flags = [
            "only",
            "exclude",
            "where",
            "by",
            "ignore-edits",
            "alpha",
            "no-text",
        ];
        is_reading_setting(setting)
            || shared_flags.contains(&setting.get_long().unwrap_or_default())
    }

    fn adapt_flag(setting: Arg) -> Arg {
        let setting = match setting.get_long() {
            Some("by") => setting.help("Also rank within each value of this tag, or of `group` for the task; repeatable"),
            Some("alpha") => setting.help("The limit on the probability that any two equal systems are called different [default: 0.05]"),
            _ => setting,
        };
        match setting.get_help_heading() {
            Some("Gate" | "Noise") => setting.help_heading("Ranking"),
            _ => setting,
        }
    }
}

impl RankArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let sources = self.config.to_sources();
        let mut options = sources.load_options()?;
        enable_progress(&mut options);
        let output = self.output.as_deref();
        let page_path = output.map(evalcmp::resolve_ranking_page_path).transpose()?;
        if page_path.is_some() {
            // The HTML page shows questions and outputs.
            options.retain_full_text();
        }

        let mut plan = OutputPlan::default();
        for path in &self.paths {
            plan.add_input(path);
        }
        plan.add_input(sources.get_policy_path());
        plan.add_option_inputs(&options);
        for path in page_path.iter().chain(&self.markdown) {
            plan.add_file(path);
        }
        plan.validate()?;

        let mut rank_options = RankOptions::default();
        rank_options.checks = self.check_patterns;
        rank_options.metric = self.metric.map(|metric| match metric {
            MetricArg::PassRate => RankMetric::PassRate,
            MetricArg::Score => RankMetric::MeanScore,
        });
        let ranking = run_with_progress_bar(&options, || {
            options.load_ranking(&self.paths, &rank_options)
        })?;

        let view = View::from(&ranking);
        if let Some(path) = &page_path {
            evalcmp::write_atomically(path, |file| render::write_html(&view, file))?;
        }
        if let Some(path) = &self.markdown {
            evalcmp::append_atomically(path, &render::markdown(&view))?;
        }
        if self.json {
            console::print_with(|stdout| render::json::write_ranking(&ranking, stdout))?;
        } else {
            console::print_view(&view, self.all)?;
        }
        if let Some(path) = &page_path {
            console::print_status(&format!("Page: {}", path.display()));
        }
        Ok(ExitStatus::Success)
    }
}
