//! `evalcmp accept`.

use std::mem::ManuallyDrop;
use std::path::Path;

use clap::{Arg, ArgGroup, Args};
use evalcmp::policy::{AcceptanceRequest, AcceptanceSet};
use evalcmp::{Comparison, Diff, render};

use crate::args::{ComparisonArgs, ConfigArgs, SettingScope, is_accept_setting};
use crate::console;
use crate::error::CliError;
use crate::exit_status::ExitStatus;
use crate::progress::{enable_progress, run_with_progress_bar};

#[derive(Args)]
#[command(after_help = "\
An entry stops applying when the case or its grader is edited again, when the result gets worse,
or when the baseline is replaced.

Examples:
  evalcmp accept baseline.jsonl results.json --case 'refund-*' --reason 'Refunds now need a receipt'
  evalcmp accept baseline.jsonl results.json --where topic=warranty --reason 'Legal answers these now'
  evalcmp accept baseline.jsonl results.json --prune")]
#[command(group = ArgGroup::new("selection").multiple(true).requires("reason"))]
pub(crate) struct AcceptArgs {
    #[command(flatten)]
    runs: ComparisonArgs,
    /// The cases whose blocking changes are intended; repeatable
    #[arg(long, value_name = "GLOB", group = "selection")]
    case: Vec<String>,
    /// The tag of the slice whose decrease is intended, which is recorded as one entry; repeatable
    #[arg(long = "where", value_name = "KEY=VALUE", group = "selection")]
    slice_conditions: Vec<String>,
    /// Record the decrease of the whole suite as one entry
    #[arg(long, group = "selection", conflicts_with_all = ["case", "slice_conditions"])]
    all_cases: bool,
    /// Accept only the changes of these checks; repeatable [default: every check]
    #[arg(long, value_name = "GLOB", requires = "selection")]
    check: Vec<String>,
    /// Why the change is intended; shown to reviewers and in reports
    #[arg(
        long,
        value_name = "TEXT",
        requires = "selection",
        required_unless_present = "prune"
    )]
    reason: Option<String>,
    /// Delete the entries that no longer apply to these runs
    #[arg(long)]
    prune: bool,
    #[command(flatten)]
    config: ConfigArgs<Self>,
}

impl SettingScope for AcceptArgs {
    fn accepts_setting(setting: &Arg) -> bool {
        is_accept_setting(setting)
    }
}

impl AcceptArgs {
    pub(crate) fn run_command(self) -> Result<ExitStatus, CliError> {
        let mut request = self.runs.to_request(self.config.to_sources());
        request.config.allow_missing_policy_file = true;
        let mut prepared = request.prepare_comparison()?;
        enable_progress(&mut prepared.options);
        // A pattern is a literal if it equals a listed name, so every name must be listed.
        prepared.options.list_unchanged = true;

        let policy_path = request.config.get_policy_path();
        let mut plan = prepared.create_output_plan();
        plan.add_file(policy_path);
        plan.validate()?;

        let comparison = run_with_progress_bar(&prepared.options, || prepared.compare_runs())?;
        let comparison = ManuallyDrop::new(comparison);
        if let Some(reason) = &self.reason {
            self.record_changes(&comparison, reason, policy_path)?;
        }
        if self.prune {
            prune_entries(comparison.diff(), policy_path)?;
        }
        Ok(ExitStatus::Success)
    }

    fn record_changes(
        &self,
        comparison: &Comparison,
        reason: &str,
        policy_path: &Path,
    ) -> Result<(), CliError> {
        let mut request = AcceptanceRequest::default();
        request.case_patterns = self.case.clone();
        request.check_patterns = self.check.clone();
        request.tag_conditions = self.slice_conditions.clone();
        request.reason = reason.to_owned();
        let acceptances = comparison.build_acceptances(&request)?;
        evalcmp::record_acceptances(policy_path, acceptances.clone())?;
        print_entries("Accepted", &acceptances)?;
        console::print_result_line(&format!(
            "Recorded in {}. Commit it with the change.",
            policy_path.display()
        ))
    }
}

fn prune_entries(diff: &Diff, policy_path: &Path) -> Result<(), CliError> {
    let deleted = evalcmp::prune_acceptances(policy_path, diff)?;
    print_entries("Deleted", &deleted)?;
    console::print_result_line(&format!(
        "Stale entries deleted from {}: {}.",
        policy_path.display(),
        deleted.changes.len() + deleted.slices.len()
    ))
}

fn print_entries(verb: &str, entries: &AcceptanceSet) -> Result<(), CliError> {
    for entry in &entries.slices {
        let checks = Vec::from_iter(entry.levels.iter().map(|level| level.check.as_str()));
        let slice_name = render::format_slice_name(&entry.tag_conditions);
        console::print_result_line(&format!(
            "{verb} decrease: {slice_name} / {}",
            checks.join(", ")
        ))?;
    }
    for entry in &entries.changes {
        console::print_result_line(&format!(
            "{verb} {}: {} / {}",
            entry.kind, entry.case, entry.check
        ))?;
    }
    Ok(())
}
