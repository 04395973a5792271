//! The steps shared by `export` and `snapshot`, which convert one run into one file.

use std::mem::ManuallyDrop;
use std::path::Path;

use evalcmp::{Options, OutputPlan, Run};

use crate::console;
use crate::error::CliError;
use crate::progress::run_with_progress_bar;

/// Fails if writing `output_path` would overwrite an input.
pub(super) fn validate_output_path(
    output_path: &Path,
    run_path: &Path,
    policy_path: &Path,
    options: &Options,
) -> Result<(), CliError> {
    let mut plan = OutputPlan::default();
    plan.add_input(run_path);
    plan.add_input(policy_path);
    plan.add_option_inputs(options);
    plan.add_file(output_path);
    Ok(plan.validate()?)
}

/// Loads the run at `run_path` and prints its warnings. The run is freed when the process exits.
pub(super) fn load_run_with_warnings(
    run_path: &Path,
    options: &Options,
) -> Result<ManuallyDrop<Run>, CliError> {
    let run = run_with_progress_bar(options, || options.load_run(run_path))?;
    for warning in &run.info().provenance.warnings {
        console::print_status(&format!("warning: {warning}"));
    }
    Ok(ManuallyDrop::new(run))
}
