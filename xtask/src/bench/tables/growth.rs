//! How the CPU time grows from a tenth of a size to that size. A factor of 10 is linear.

use anyhow::Result;
use clap::ValueEnum;

use crate::bench::generate::{DIMENSIONS, InputFormat};
use crate::bench::job::Job;
use crate::bench::session::Session;
use crate::bench::timer::Measurement;

pub fn print_growth_tables(session: &Session) -> Result<()> {
    print_case_table(session)?;
    print_dimension_table(session)
}

fn print_case_table(session: &Session) -> Result<()> {
    session.print_header("Format | Cases | MB a side | `diff --json` | CPU s | Growth");
    for &format in InputFormat::value_variants() {
        let name = format.get_name();
        if !session.is_selected(&name) {
            continue;
        }
        let workload = session.build_large_workload(format);
        let small_pair = session.generate_pair(
            &name,
            format,
            workload.with_case_count(workload.case_count / 10),
        )?;
        let large_pair = session.generate_pair(&name, format, workload)?;
        let large_job = large_pair.build_json_job("");
        let small = session.measure_job(&small_pair.build_json_job(""), &small_pair.directory)?;
        let large = session.measure_job(&large_job, &large_pair.directory)?;
        println!(
            "| {name} | {} | {:.0} | {large} | {} |",
            workload.case_count,
            large_pair.measure_megabytes()?,
            format_growth_cells(small, large),
        );
    }
    Ok(())
}

fn print_dimension_table(session: &Session) -> Result<()> {
    session.print_header("Dimension | Size | Command | CPU s | Growth");
    for dimension in DIMENSIONS {
        let name = dimension.name;
        if !session.is_selected(name) {
            continue;
        }
        // A history and a ranking need two runs.
        let size = session.scale_size(dimension.size).max(20);
        let small_directory = session.create_input_directory(name, size / 10)?;
        let large_directory = session.create_input_directory(name, size)?;
        let small_jobs = (dimension.write_input)(&small_directory, size / 10)?;
        let large_jobs = (dimension.write_input)(&large_directory, size)?;
        for (small_job, large_job) in small_jobs.iter().zip(&large_jobs) {
            let small = session.measure_job(small_job, &small_directory)?;
            let large = session.measure_job(large_job, &large_directory)?;
            println!(
                "| {name} | {size} | `{}` | {} |",
                format_command(large_job),
                format_growth_cells(small, large)
            );
        }
    }
    Ok(())
}

/// Formats the subcommand of `job`, followed by its gate if it names one.
fn format_command(job: &Job) -> String {
    match &job.args[..] {
        [subcommand, .., flag, gate] if flag == "--gate" => format!("{subcommand} {flag} {gate}"),
        args => args[0].clone(),
    }
}

fn format_growth_cells(small: Measurement, large: Measurement) -> String {
    format!(
        "{:.3} | {:.1}×",
        large.cpu_seconds,
        large.cpu_seconds / small.cpu_seconds
    )
}
