//! `evalcmp init`.

use std::mem::ManuallyDrop;
use std::path::{Path, PathBuf};

use clap::{Arg, Args};
use evalcmp::{
    Comparison, ConfigSources, Input, Options, OutputPlan, Run, SnapshotOptions, TextRetention,
};

use super::conversion::load_run_with_warnings;
use crate::args::{ConfigArgs, SettingScope, is_reading_setting};
use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;
use crate::progress::{enable_progress, run_with_progress_bar};
use crate::setup::{CiProvider, NewFile, RunProfile, Workflow, create_files, format_policy};

/// The middle of the usual scale. The default of 1.0 would fail every fractional score.
const GUESSED_THRESHOLD: f64 = 0.5;
/// The formats whose producers put a timestamp in the name of each result file.
const TIMESTAMPED_FORMATS: [&str; 3] = ["inspect", "deepeval", "lm-eval"];
const MIN_TIMESTAMP_DIGITS: usize = 14;

#[derive(Args)]
#[command(after_help = "\
No file is overwritten: one that exists is kept, and the others are created.

Examples:
  evalcmp init results.json --ci github --command 'npx promptfoo eval -o results.json'
  evalcmp init scores.csv --case-column id --check-column correct")]
pub(crate) struct InitArgs {
    /// A first result: a file, a directory or HISTORY@REF
    results: PathBuf,
    /// The snapshot to create
    #[arg(long, value_name = "FILE", default_value = "evals/baseline.jsonl")]
    baseline: PathBuf,
    /// Also create a CI job that gates each pull request
    #[arg(long, value_name = "PROVIDER")]
    ci: Option<CiProvider>,
    /// The shell command with which that job writes RESULTS [default: a TODO]
    #[arg(long, value_name = "CMD", requires = "ci")]
    command: Option<String>,
    #[command(flatten)]
    config: ConfigArgs<Self>,
}

impl SettingScope for InitArgs {
    fn accepts_setting(setting: &Arg) -> bool {
        is_reading_setting(setting)
    }
}

/// The first result, read with the settings of the policy.
struct FirstResult {
    run: ManuallyDrop<Run>,
    options: Options,
    /// The text of the policy file, unless it exists.
    new_policy: Option<String>,
}

impl InitArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let mut sources = self.config.to_sources();
        sources.allow_missing_policy_file = true;
        let policy_path = sources.get_policy_path();
        let command = self
            .command
            .as_deref()
            .filter(|text| !text.trim().is_empty());
        let workflow = self
            .ci
            .map(|provider| Workflow::new(provider, command))
            .transpose()?;
        let mut paths = vec![self.baseline.clone(), policy_path.to_owned()];
        paths.extend(workflow.as_ref().map(Workflow::resolve_path));
        let (kept_paths, new_paths): (Vec<_>, Vec<_>) =
            paths.into_iter().partition(|path| is_present(path));
        if new_paths.is_empty() {
            return Err(CliError::AlreadyInitialized { paths: kept_paths });
        }
        self.validate_paths(&new_paths)?;

        let result = self.load_first_result(&sources)?;
        let mut files = Vec::from_iter(self.build_baseline(&result)?);
        let mut steps = Vec::new();
        if let Some(text) = &result.new_policy {
            if text.contains("# CONFIRM") {
                steps.push(format!(
                    "Review the lines marked CONFIRM in {}.",
                    policy_path.display()
                ));
            }
            files.push(NewFile {
                path: policy_path.to_owned(),
                content: text.clone().into(),
            });
        }
        let results_path = self.resolve_next_results_path(&result.run);
        if let Some(workflow) = &workflow
            && !is_present(&workflow.resolve_path())
        {
            let yaml = workflow.format_yaml(
                results_path,
                &self.baseline,
                sources.policy_path.as_deref(),
            )?;
            steps.extend(workflow.list_manual_steps());
            files.push(NewFile {
                path: workflow.resolve_path(),
                content: yaml.into(),
            });
        }
        create_files(&files)?;

        steps.push("Commit the new files.".to_owned());
        let command = self.format_diff_command(results_path, &sources);
        steps.push(format!("After the next run, compare with: {command}"));
        print_summary(&new_paths, &kept_paths, &steps)?;
        Ok(ExitStatus::Success)
    }

    /// Refuses a result that cannot be read again, and a new file that would become part of it.
    fn validate_paths(&self, new_paths: &[PathBuf]) -> Result<(), CliError> {
        let input = Input::from(&self.results);
        let path = input.path();
        if path == "-" || path.exists() && !path.is_file() && !path.is_dir() {
            return Err(CliError::InitFromPipe);
        }
        let mut plan = OutputPlan::default();
        plan.add_input(input);
        for path in new_paths {
            plan.add_file(path);
        }
        Ok(plan.validate()?)
    }

    fn load_first_result(&self, sources: &ConfigSources) -> Result<FirstResult, CliError> {
        let mut options = sources.load_options()?;
        enable_progress(&mut options);
        options.text_retention = TextRetention::Nothing;
        let policy_path = sources.get_policy_path();
        if is_present(policy_path) {
            validate_no_overrides(&options, policy_path)?;
            return Ok(FirstResult {
                run: load_run_with_warnings(&self.results, &options)?,
                options,
                new_policy: None,
            });
        }

        let run = run_with_progress_bar(&options, || options.load_run(&self.results))?;
        let profile = RunProfile::from_run(&run);
        drop(run);
        let is_threshold_guessed =
            options.policy.threshold.is_none() && profile.has_fractional_scores;
        if is_threshold_guessed {
            options.policy.threshold = Some(GUESSED_THRESHOLD);
        }
        options.policy.renames = profile.rename_rules.clone();
        // Verdicts and names are fixed while a run loads, so the new settings need a second load.
        let run = load_run_with_warnings(&self.results, &options)?;
        // A snapshot keeps the threshold that it records.
        if options.policy.threshold.is_some() {
            options.policy.threshold = run.info().threshold;
        }
        Ok(FirstResult {
            run,
            new_policy: Some(format_policy(&options, &profile, is_threshold_guessed)),
            options,
        })
    }

    /// Returns the baseline to create, if there is none. It fails unless the result can be compared with the baseline.
    fn build_baseline(&self, result: &FirstResult) -> Result<Option<NewFile>, CliError> {
        if is_present(&self.baseline) {
            Comparison::from_files(&self.baseline, &self.results, &result.options)?;
            return Ok(None);
        }
        let mut content = Vec::new();
        evalcmp::write_snapshot_with(
            &result.run,
            &mut content,
            SnapshotOptions::from(&result.options),
        )?;
        _ = evalcmp::compare(&result.run, &result.run, &Default::default())
            .map_err(evalcmp::Error::from)?;
        Ok(Some(NewFile {
            path: self.baseline.clone(),
            content,
        }))
    }

    /// Returns the path of the next result, which is the directory if this one has a timestamp in its name.
    fn resolve_next_results_path(&self, run: &Run) -> &Path {
        let file_name = self.results.file_name().unwrap_or_default();
        let digits = file_name
            .as_encoded_bytes()
            .iter()
            .filter(|byte| byte.is_ascii_digit());
        if let Some(directory) = self.results.parent()
            && directory.file_name().is_some()
            && self.results.is_file()
            && digits.count() >= MIN_TIMESTAMP_DIGITS
            && TIMESTAMPED_FORMATS.contains(&run.info().format.as_str())
        {
            return directory;
        }
        &self.results
    }

    fn format_diff_command(&self, results_path: &Path, sources: &ConfigSources) -> String {
        let mut command = "evalcmp diff".to_owned();
        let quoter = shlex::Quoter::new().allow_nul(true);
        let quote_path = |path: &Path| {
            quoter
                .quote(&path.to_string_lossy())
                .unwrap_or_default()
                .into_owned()
        };
        if let Some(path) = &sources.policy_path {
            command += &format!(" --config={}", quote_path(path));
        }
        let paths = [&self.baseline, results_path];
        if paths
            .iter()
            .any(|path| path.to_string_lossy().starts_with('-'))
        {
            command += " --";
        }
        format!("{command} {}", paths.map(quote_path).join(" "))
    }
}

/// A dangling symbolic link is present too.
fn is_present(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}

/// Refuses flags that the kept policy file would not repeat. The baseline itself records the columns of a table.
fn validate_no_overrides(options: &Options, policy_path: &Path) -> Result<(), CliError> {
    let stored = Options::from_policy_file(policy_path)?;
    if stored.policy != options.policy
        || stored.format != options.format
        || stored.transcript_metrics != options.transcript_metrics
    {
        return Err(CliError::FlagsConflictWithPolicy {
            path: policy_path.to_owned(),
        });
    }
    Ok(())
}

fn print_summary(
    new_paths: &[PathBuf],
    kept_paths: &[PathBuf],
    steps: &[String],
) -> Result<(), CliError> {
    for path in new_paths {
        console::print_result_line(&format!("Created {}", path.display()))?;
    }
    for path in kept_paths {
        console::print_result_line(&format!("Kept {}, which exists", path.display()))?;
    }
    console::print_result_line("Next:")?;
    for (number, step) in (1..).zip(steps) {
        console::print_result_line(&format!("  {number}. {step}"))?;
    }
    Ok(())
}
