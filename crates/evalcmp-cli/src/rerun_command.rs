//! `--confirm-command`: runs the user's command once for each side of the second stage.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use evalcmp::findings::FailureReason;
use evalcmp::findings::noise::Confirmation;
use evalcmp::model::RunInfo;
use evalcmp::{Comparison, Diff, render};

use crate::console;
use crate::error::CliError;

/// Linux refuses to start a process with a variable of more than 128 KiB.
const MAX_SELECTION_BYTES: usize = 100_000;

/// Reruns the undecided cases of `comparison` with `command_line`. It runs nothing if there are none, or if the
/// gate fails whatever the reruns show.
pub(crate) fn confirm_with_command(
    comparison: Comparison,
    command_line: &str,
) -> Result<Comparison, CliError> {
    let diff = comparison.diff();
    let Some(plan) = find_needed_plan(diff) else {
        return Ok(comparison);
    };
    let directory = tempfile::tempdir().map_err(CliError::StartRerun)?;
    let cases_path = directory.path().join("cases.txt");
    let case_lines = plan
        .cases
        .iter()
        .map(|case| case.case_id.replace(['\n', '\r'], " ") + "\n");
    std::fs::write(&cases_path, String::from_iter(case_lines)).map_err(CliError::StartRerun)?;

    let rerun = Rerun {
        command_line,
        plan,
        cases_path: &cases_path,
        current_info: &diff.current.info,
    };
    let baseline_path = rerun.run_side("baseline")?;
    let current_path = rerun.run_side("current")?;
    Ok(comparison.confirm_with_reruns(baseline_path, current_path)?)
}

fn find_needed_plan(diff: &Diff) -> Option<&Confirmation> {
    if diff
        .reasons
        .iter()
        .any(|reason| *reason != FailureReason::ThinEvidence)
    {
        return None;
    }
    diff.statistics.as_ref()?.confirmation.as_ref()
}

struct Rerun<'a> {
    command_line: &'a str,
    plan: &'a Confirmation,
    cases_path: &'a Path,
    current_info: &'a RunInfo,
}

impl Rerun<'_> {
    /// Runs the command for `side`, and returns the path of its result.
    fn run_side(&self, side: &'static str) -> Result<PathBuf, CliError> {
        let file_name = format!("{side}-rerun.{}", self.get_result_extension());
        let output_path = self.cases_path.with_file_name(file_name);
        console::print_status(&format!(
            "Rerunning the {side} side (cases: {}, attempts: {}).",
            self.plan.cases.len(),
            self.plan.attempts
        ));
        let status = build_shell_command(self.command_line)
            .env("EVALCMP_SIDE", side)
            .env("EVALCMP_CASES_FILE", self.cases_path)
            .env("EVALCMP_SELECTION", self.format_selection())
            .env("EVALCMP_ATTEMPTS", self.plan.attempts.to_string())
            .env("EVALCMP_OUTPUT", &output_path)
            .stdin(Stdio::null())
            // Standard output is reserved for the report.
            .stdout(io::stderr())
            .status()
            .map_err(CliError::StartRerun)?;
        // Evaluation tools exit with an error status when a test fails, so only the result counts.
        if !output_path.exists() {
            return Err(CliError::MissingRerun { side, status });
        }
        Ok(output_path)
    }

    /// Some tools choose the format of their result by its extension.
    fn get_result_extension(&self) -> &str {
        let source = self.current_info.provenance.sources.first();
        let extension = source.and_then(|source| {
            Path::new(source.name.trim_suffix(".gz"))
                .extension()?
                .to_str()
        });
        extension.unwrap_or("json")
    }

    /// Returns the argument of the tool's own flag that selects the cases, or nothing if there is none.
    fn format_selection(&self) -> String {
        let mut arguments =
            render::build_rerun_arguments(self.current_info.selector.as_ref(), &self.plan.cases);
        arguments
            .pop()
            .filter(|argument| argument.len() <= MAX_SELECTION_BYTES && !argument.contains('\0'))
            .unwrap_or_default()
    }
}

#[cfg(not(windows))]
fn build_shell_command(command_line: &str) -> Command {
    let mut command = Command::new("sh");
    command.args(["-c", command_line]);
    command
}

#[cfg(windows)]
fn build_shell_command(command_line: &str) -> Command {
    use std::os::windows::process::CommandExt;

    let mut command = Command::new("cmd");
    command
        .args(["/S", "/C"])
        .raw_arg(format!("\"{command_line}\""));
    command
}
