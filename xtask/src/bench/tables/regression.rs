//! The main commands on every format against another evalcmp binary, which shows what a change has made slower.

use std::path::{Path, absolute};

use anyhow::Result;
use clap::ValueEnum;

use crate::bench::generate::InputFormat;
use crate::bench::input_pair::InputPair;
use crate::bench::job::Job;
use crate::bench::session::Session;
use crate::bench::timer::measure_process;

const COMMAND_TITLES: &str =
    "`diff --json` | noise-aware | `--output` | `verify` | `snapshot` | `show` | `history`";

/// Prints the change in wall time from the binary of `--compare-with`, for each format that it reads.
pub fn print_regression_table(session: &Session) -> Result<()> {
    let Some(other_binary) = &session.args.compare_with else {
        return Ok(());
    };
    let other_binary = absolute(other_binary)?;
    session.print_header(&format!("Format | Cases | {COMMAND_TITLES}"));
    for &format in InputFormat::value_variants() {
        let name = format.get_name();
        if !session.is_selected(&name) {
            continue;
        }
        let large_workload = session.build_large_workload(format);
        for case_count in [Session::SMALL_CASE_COUNT, large_workload.case_count] {
            let workload = large_workload.with_case_count(case_count);
            let pair = session.generate_pair(&name, format, workload)?;
            // This run also fills the file cache.
            if measure_process(&other_binary, &pair.build_json_job(""), &pair.directory).is_err() {
                println!("| {name} | {case_count} | no result from the other binary |");
                continue;
            }
            let cells = measure_changes(session, &other_binary, &pair)?;
            println!("| {name} | {case_count} | {} |", cells.join(" | "));
        }
    }
    Ok(())
}

/// Formats the other binary's time and the change from it, for each of `COMMAND_TITLES`.
fn measure_changes(
    session: &Session,
    other_binary: &Path,
    pair: &InputPair,
) -> Result<Vec<String>> {
    // Each binary verifies the report that it wrote.
    let other_jobs = list_jobs(pair, "other-report");
    let own_jobs = list_jobs(pair, "report");
    let mut cells = Vec::new();
    for (other_job, own_job) in other_jobs.iter().zip(&own_jobs) {
        let programs = [(other_binary, other_job), (&session.binary, own_job)];
        let [other, own] = session.measure_programs(programs, &pair.directory)?;
        let percent = 100.0 * (own.wall_seconds / other.wall_seconds - 1.0);
        cells.push(format!(
            "{:.0} ms {percent:+.0}%",
            1000.0 * other.wall_seconds
        ));
    }
    Ok(cells)
}

fn list_jobs(pair: &InputPair, report_directory: &'static str) -> [Job; 7] {
    let baseline = &pair.run_names.baseline;
    [
        pair.build_json_job(""),
        pair.build_json_job("--gate noise-aware"),
        pair.build_report_job(report_directory),
        Job::from_verification(report_directory),
        Job::new(&format!("snapshot {baseline}")).with_text("evalcmp_snapshot"),
        Job::new(&format!("show {baseline}")).with_text("cases"),
        Job::new(&format!("history {}", pair.format_runs())).with_text("runs of"),
    ]
}
