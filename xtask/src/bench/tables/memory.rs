//! The peak memory on inputs in which every check fails, or one record is huge.

use anyhow::Result;

use crate::bench::generate::{InputFormat, Workload};
use crate::bench::session::Session;

pub fn print_memory_table(session: &Session) -> Result<()> {
    session.print_header("Input | `diff --json` | `diff --output`");
    let failing_tests = Workload {
        regressions_per_mille: 1000,
        ..session.build_large_workload(InputFormat::Junit)
    };
    let sample_megabytes = session.scale_size(200);
    let large_sample = Workload {
        output_bytes: sample_megabytes * 1_000_000,
        ..Workload::new(1)
    };
    for (name, format, workload) in [
        (
            format!("{} failing tests", failing_tests.case_count),
            InputFormat::Junit,
            failing_tests,
        ),
        (
            format!("one sample of {sample_megabytes} MB"),
            InputFormat::InspectJson,
            large_sample,
        ),
    ] {
        if !session.is_selected(&name) {
            continue;
        }
        let pair = session.generate_pair(&name, format, workload)?;
        let json_job = pair.build_json_job("");
        println!(
            "| {name} | {} | {} |",
            session.measure_job(&json_job, &pair.directory)?,
            session.measure_job(&pair.build_report_job("report"), &pair.directory)?,
        );
    }
    Ok(())
}
