//! Every command on a small and a large input, through the CLI and through the library.

use std::time::Instant;

use anyhow::{Context, Result};

use super::library::{self, LibraryCall};
use crate::bench::generate::{InputFormat, Workload};
use crate::bench::input_pair::InputPair;
use crate::bench::job::Job;
use crate::bench::session::Session;
use crate::bench::timer::{compute_median, remove_output};

const LARGE_CASE_COUNT: usize = 50_000;

struct Operation {
    title: &'static str,
    job: Job,
    library_call: Option<LibraryCall>,
}

/// Lists the operations in an order in which `verify` finds a report, and no command finds an acceptance.
fn list_operations(pair: &InputPair, case_count: usize) -> Vec<Operation> {
    let runs = pair.format_runs();
    let baseline = &pair.run_names.baseline;
    let regressed_count = pair.get_regressed_count();
    let build_job =
        |command: String, expected_text: String| Job::new(&command).with_text(expected_text);
    let define_operation = |title, job, library_call| Operation {
        title,
        job,
        library_call,
    };
    vec![
        define_operation(
            "--version",
            Job::new("--version").with_text("evalcmp"),
            None,
        ),
        define_operation(
            "completions",
            Job::new("completions bash").with_text("--output"),
            None,
        ),
        define_operation(
            "diff",
            build_job(
                format!("diff {runs}"),
                format!("{regressed_count} regressed"),
            ),
            Some(library::render_summary),
        ),
        define_operation(
            "diff --json",
            pair.build_json_job(""),
            Some(library::render_json),
        ),
        define_operation(
            "diff --gate noise-aware",
            pair.build_json_job("--gate noise-aware"),
            Some(library::compare_with_noise_aware_gate),
        ),
        define_operation(
            "diff --output",
            pair.build_report_job("report"),
            Some(library::write_report),
        ),
        define_operation(
            "verify",
            Job::from_verification("report"),
            Some(library::verify_report),
        ),
        define_operation(
            "snapshot",
            build_job(
                format!("snapshot {baseline}"),
                format!("\"cases\":{case_count}"),
            ),
            Some(library::write_snapshot),
        ),
        define_operation(
            "export",
            build_job(
                format!("export {baseline} --output export.parquet"),
                format!("cases: {case_count}"),
            ),
            Some(library::export_table),
        ),
        define_operation(
            "show",
            build_job(format!("show {baseline}"), format!("{case_count} cases")),
            Some(library::build_overview),
        ),
        define_operation(
            "history",
            build_job(
                format!("history {runs}"),
                format!("{regressed_count} broke"),
            ),
            Some(library::load_history),
        ),
        define_operation(
            "rank",
            Job::new(&format!("rank {runs}")).with_text("shared cases"),
            Some(library::rank_systems),
        ),
        define_operation(
            "init",
            Job::new(&format!("init {baseline}"))
                .with_output("evals")
                .with_output("evalcmp.toml")
                .with_text("Created evalcmp.toml"),
            None,
        ),
        define_operation(
            "accept",
            Job::from_acceptance(&runs),
            Some(library::record_acceptances),
        ),
    ]
}

pub fn print_command_table(session: &Session) -> Result<()> {
    let generate_pair = |case_count| {
        session.generate_pair(
            "commands",
            InputFormat::JsonLines,
            Workload::new(case_count),
        )
    };
    let large_case_count = session.scale_size(LARGE_CASE_COUNT);
    let small_case_count = Session::SMALL_CASE_COUNT;
    let small_pair = generate_pair(small_case_count)?;
    let large_pair = generate_pair(large_case_count)?;
    session.print_header(
        &format!("Command | CLI ms, {small_case_count} cases | Library ms | CLI, {large_case_count} cases | Library s"),
    );
    let small_operations = list_operations(&small_pair, small_case_count);
    let large_operations = list_operations(&large_pair, large_case_count);
    for (small, large) in small_operations.iter().zip(&large_operations) {
        let small_seconds = session
            .measure_job(&small.job, &small_pair.directory)?
            .wall_seconds;
        let large_measurement = session.measure_job(&large.job, &large_pair.directory)?;
        let small_library_seconds = measure_library_seconds(session, small, &small_pair)?;
        let large_library_seconds = measure_library_seconds(session, large, &large_pair)?;
        println!(
            "| `{}` | {:.1} | {} | {large_measurement} | {} |",
            small.title,
            1000.0 * small_seconds,
            small_library_seconds.map_or_default(|seconds| format!("{:.1}", 1000.0 * seconds)),
            large_library_seconds.map_or_default(|seconds| format!("{seconds:.3}")),
        );
    }
    remove_policy_files([&small_pair, &large_pair])
}

/// Deletes the acceptances, which would otherwise waive the changes in the next benchmark.
fn remove_policy_files(pairs: [&InputPair; 2]) -> Result<()> {
    for pair in pairs {
        remove_output(&pair.directory.join("evalcmp.toml"))?;
    }
    Ok(())
}

fn measure_library_seconds(
    session: &Session,
    operation: &Operation,
    pair: &InputPair,
) -> Result<Option<f64>> {
    let Some(library_call) = operation.library_call else {
        return Ok(None);
    };
    let mut durations = Vec::new();
    for _ in 0..session.args.runs.get() {
        let start = Instant::now();
        let output = library_call(pair)?;
        durations.push(start.elapsed().as_secs_f64());
        operation.job.validate_output(&output).with_context(|| {
            format!(
                "the library call for `{}` gave a wrong result",
                operation.title
            )
        })?;
    }
    Ok(Some(compute_median(durations)))
}
