//! `evalcmp verify`.

use std::mem::ManuallyDrop;
use std::path::PathBuf;

use clap::Args;
use evalcmp::render::json;
use evalcmp::{Diff, Verified};

use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;

#[derive(Args)]
#[command(after_help = "\
Exit codes: 0 if the directory is consistent, even if its gate failed, and 2 if it is not.
Verification detects modified files. It does not authenticate the report.

Example:
  evalcmp verify report")]
pub(crate) struct VerifyArgs {
    /// A directory that `evalcmp diff --output` wrote
    #[arg(value_name = "DIR")]
    directory: PathBuf,
    /// Print JSON instead of text
    #[arg(long)]
    json: bool,
    /// Exit 1 if the directory is consistent but its gate failed
    #[arg(
        long,
        visible_aliases = ["require-accepted", "require-resolved"],
        overrides_with = "require_passed"
    )]
    require_passed: bool,
}

impl VerifyArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let result = evalcmp::verify(&self.directory);
        if self.json
            && let Err(error) = &result
        {
            console::print_with(|stdout| {
                json::write_verification_error(&error.to_string(), stdout)
            })?;
        }
        let verified = ManuallyDrop::new(result?);
        if self.json {
            console::print_with(|stdout| {
                json::write_verification(&verified.to_verification(), stdout)
            })?;
        } else {
            console::print_result_line(&format_text(&verified))?;
        }
        if self.require_passed && !verified.is_passed() {
            Ok(ExitStatus::GateFailed)
        } else {
            Ok(ExitStatus::Success)
        }
    }
}

fn format_text(verified: &Verified) -> String {
    let file_count = verified.files.len();
    let gate_result = format_gate_result(verified.diff.as_ref().is_some_and(Diff::passed));
    if verified.findings_differ
        && let Some(version) = &verified.other_version
    {
        let stored_gate_result = format_gate_result(verified.stored_gate_passed);
        let recomputed_result = match &verified.refusal {
            Some(refusal) => format!("but this version refuses the comparison: {refusal}"),
            None => format!("and {gate_result} when compared again."),
        };
        return format!(
            "Verified: {file_count} files match their digests. \
             The report was written by evalcmp {version}, and this version judges its inputs differently. \
             The gate {stored_gate_result} in the report, {recomputed_result}"
        );
    }
    let scope = match &verified.other_version {
        None => "the stored inputs reproduce the reports".to_owned(),
        Some(version) => format!(
            "the stored inputs reproduce the findings. \
             The report was written by evalcmp {version}, so its wording was not compared"
        ),
    };
    format!(
        "Verified: {file_count} files match their digests, and {scope}. The gate {gate_result}."
    )
}

fn format_gate_result(is_passed: bool) -> &'static str {
    if is_passed { "passed" } else { "failed" }
}
