//! `evalcmp diff`.

use std::io::{self, Write};
use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Args};
use evalcmp::render::{self, AnnotationLevel, View};
use evalcmp::{CompareError, Comparison, Gate, PreparedComparison, SettingRequirement};

use crate::args::{ComparisonArgs, ConfigArgs, RecordedFlags, SettingScope};
use crate::console;
use crate::error::CliError;
use crate::exit_status::{EXIT_CODE_HELP, ExitStatus};
use crate::progress::{enable_progress, run_with_progress_bar};
use crate::rerun_command::confirm_with_command;

const EXAMPLES: &str = "\
Examples:
  evalcmp diff baseline.eval current.eval --output report
  evalcmp diff baseline.jsonl results.json --base-ref origin/main --markdown \"$GITHUB_STEP_SUMMARY\"
  evalcmp diff nightly.eval pr.eval --gate noise-aware --min-attempts 3
  evalcmp diff history.jsonl@~5 history.jsonl";

#[derive(Args)]
#[command(after_help = format!("{EXIT_CODE_HELP}\n\n{EXAMPLES}"))]
pub(crate) struct DiffArgs {
    #[command(flatten)]
    runs: ComparisonArgs,
    /// Print diff.json instead of the text report
    #[arg(long, help_heading = "Output")]
    json: bool,
    /// Write diff.json, summary.md, index.html and the inputs to a directory
    #[arg(long, short, value_name = "DIR", help_heading = "Output")]
    output: Option<PathBuf>,
    /// Append the Markdown summary to a file, such as a job summary
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    markdown: Option<PathBuf>,
    /// Write the findings as JUnit XML
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    junit: Option<PathBuf>,
    /// Write the changes as CSV
    #[arg(long, value_name = "FILE", help_heading = "Output")]
    csv: Option<PathBuf>,
    /// List every check, including unchanged ones
    #[arg(long, help_heading = "Output")]
    all: bool,
    /// Exit 0 instead of 1 if the gate fails
    #[arg(long, help_heading = "Output")]
    report_only: bool,
    /// Decide the remaining decreases with fresh runs of the cases that a first comparison listed
    #[arg(long, num_args = 2, value_names = ["BASELINE_RERUN", "CURRENT_RERUN"], action = ArgAction::Set, help_heading = "Noise")]
    confirm: Vec<PathBuf>,
    /// Make those runs with a shell command, which gets EVALCMP_SIDE, EVALCMP_CASES_FILE, EVALCMP_SELECTION,
    /// EVALCMP_ATTEMPTS and EVALCMP_OUTPUT in its environment
    #[arg(
        long,
        value_name = "CMD",
        conflicts_with = "confirm",
        help_heading = "Noise"
    )]
    confirm_command: Option<String>,
    #[command(flatten)]
    config: ConfigArgs<Self>,
    #[command(flatten)]
    recorded_flags: RecordedFlags,
}

impl SettingScope for DiffArgs {
    fn accepts_setting(_setting: &Arg) -> bool {
        true
    }
}

impl DiffArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let request = self.runs.to_request(self.config.to_sources());
        let mut prepared = request.prepare_comparison()?;
        if prepared.uses_new_baseline() {
            console::print_status(
                "warning: The base revision has no baseline, so the one in the working tree is used.",
            );
        }
        let options = &mut prepared.options;
        enable_progress(options);
        options.list_unchanged = self.all;
        let command_line = self.runs.to_command_line(&self.recorded_flags.0);
        options.command_line =
            command_line.to_portable(&std::env::current_dir().unwrap_or_default());
        if self.output.is_some() {
            // The HTML page shows questions and outputs.
            options.retain_full_text();
        }

        let mut plan = prepared.create_output_plan();
        plan.add_input(request.config.get_policy_path());
        for path in &self.confirm {
            plan.add_input(path);
        }
        for path in self.markdown.iter().chain(&self.junit).chain(&self.csv) {
            plan.add_file(path);
        }
        if let Some(directory) = &self.output {
            plan.add_report_directory(directory);
        }
        plan.validate()?;

        let comparison = ManuallyDrop::new(self.compare_stages(&prepared)?);
        let diff = comparison.diff();
        let view = View::from_command(diff, &command_line);
        if let Some(directory) = &self.output {
            comparison.write_report(directory)?;
        }
        if let Some(path) = &self.junit {
            evalcmp::write_atomically(path, |file| render::write_junit(diff, file))?;
        }
        if let Some(path) = &self.csv {
            evalcmp::write_atomically(path, |file| evalcmp::table::write_changes_csv(diff, file))?;
        }
        if let Some(path) = &self.markdown {
            evalcmp::append_atomically(path, &render::markdown(&view))?;
        }

        self.print_annotations(&view);
        if self.json {
            console::print_with(|stdout| render::json::write_diff(diff, stdout))?;
        } else {
            console::print_view(&view, self.all)?;
            if let Some(directory) = &self.output {
                let page_path = directory.join("index.html");
                console::print_status(&format!("Report: {}", page_path.display()));
            }
        }
        if diff.passed() || self.report_only {
            Ok(ExitStatus::Success)
        } else {
            Ok(ExitStatus::GateFailed)
        }
    }

    /// Compares the runs, and then the reruns if there are any.
    fn compare_stages(&self, prepared: &PreparedComparison) -> Result<Comparison, CliError> {
        if self.confirm_command.is_some() && prepared.options.policy.gate != Gate::NoiseAware {
            let error = CompareError::UnmetRequirement {
                setting: "confirm-command",
                requirement: SettingRequirement::NoiseAwareGate,
            };
            return Err(CliError::Library(error.into()));
        }
        let comparison = run_with_progress_bar(&prepared.options, || prepared.compare_runs())?;
        if let [baseline_rerun, current_rerun] = &self.confirm[..] {
            return Ok(comparison.confirm_with_reruns(baseline_rerun, current_rerun)?);
        }
        match &self.confirm_command {
            Some(command_line) => confirm_with_command(comparison, command_line),
            None => Ok(comparison),
        }
    }

    /// In GitHub Actions, writes the workflow commands that annotate the findings.
    fn print_annotations(&self, view: &View) {
        if std::env::var_os("GITHUB_ACTIONS").is_none_or(|value| value != "true") {
            return;
        }
        let level = if self.report_only {
            AnnotationLevel::Warning
        } else {
            AnnotationLevel::Error
        };
        // The runner reads both streams, and standard output is reserved for the result.
        _ = io::stderr().write_all(render::format_annotations(view, level).as_bytes());
    }
}
