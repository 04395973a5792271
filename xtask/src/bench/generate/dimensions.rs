//! Inputs that grow along one dimension other than the number of cases.

use std::fs;
use std::path::Path;

use anyhow::Result;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use serde_json::{Value, json};

use super::files::write_json_lines;
use crate::bench::job::Job;

pub struct Dimension {
    pub name: &'static str,
    /// The larger of the two sizes that are timed.
    pub size: usize,
    /// Writes an input of the given size into a directory, and returns the commands to time in their order.
    pub write_input: fn(&Path, usize) -> Result<Vec<Job>>,
}

const fn define_dimension(
    name: &'static str,
    size: usize,
    write_input: fn(&Path, usize) -> Result<Vec<Job>>,
) -> Dimension {
    Dimension {
        name,
        size,
        write_input,
    }
}

pub const DIMENSIONS: [Dimension; 11] = [
    define_dimension("attempts of a case", 50_000, write_attempts),
    define_dimension("checks in a case", 100_000, write_checks),
    define_dimension("checks that share a name", 100_000, write_same_name_checks),
    define_dimension("lm-eval tasks in a directory", 5_000, write_lm_eval_tasks),
    define_dimension("promptfoo file variables", 30_000, write_file_variables),
    define_dimension("cases in a leak scan", 100_000, write_leaked_cases),
    define_dimension(
        "cases, with a manifest pattern for each 10",
        50_000,
        write_manifest,
    ),
    define_dimension(
        "accepted cases of one name in groups",
        20_000,
        write_grouped_cases,
    ),
    define_dimension(
        "accepted promptfoo tests of one name",
        20_000,
        write_same_name_tests,
    ),
    define_dimension("runs in a history", 500, write_history),
    define_dimension("systems in a ranking", 50, write_systems),
];

/// The number of cases in each run of a history or a ranking.
const CASES_PER_RUN: usize = 1000;
/// Of the items of most dimensions, the first and then each one at this interval regresses.
const REGRESSION_INTERVAL: usize = 100;

/// Writes two runs of `size` lines, of which each one at `interval` regresses. `build_record` gets the index and the verdict.
fn write_records(
    directory: &Path,
    size: usize,
    interval: usize,
    build_record: impl Fn(usize, bool) -> Value,
) -> Result<()> {
    for name in ["baseline", "current"] {
        let records =
            (0..size).map(|index| build_record(index, get_verdict(name, index, interval)));
        write_json_lines(&directory.join(name).with_extension("jsonl"), records)?;
    }
    Ok(())
}

fn get_verdict(run_name: &str, index: usize, interval: usize) -> bool {
    run_name == "baseline" || !index.is_multiple_of(interval)
}

/// Builds `diff --json FLAGS` on the runs with `extension`, which hold `size` items.
fn build_diff_job(extension: &str, flags: &str, size: usize) -> Job {
    let command = format!("diff baseline{extension} current{extension} --json {flags}");
    Job::new(&command).with_count("regressed", size.div_ceil(REGRESSION_INTERVAL))
}

fn write_attempts(directory: &Path, size: usize) -> Result<Vec<Job>> {
    const CHECK_COUNT: usize = 3;
    let interval = REGRESSION_INTERVAL.min(size);
    write_records(directory, size * CHECK_COUNT, interval, |index, passed| {
        json!({
            "case": "a",
            "check": format!("check-{}", index / size),
            "passed": passed && (index.is_multiple_of(interval) || index * 7919 % 1009 < 700),
            "score": (index * 104_729 % 9973 + usize::from(passed)) as f64 / 9973.0,
        })
    })?;
    let jobs = ["", "--gate noise-aware"].map(|flags| {
        Job::new(&format!("diff baseline.jsonl current.jsonl --json {flags}"))
            .with_count("less_reliable", CHECK_COUNT)
    });
    Ok(jobs.into())
}

fn write_checks(directory: &Path, size: usize) -> Result<Vec<Job>> {
    write_records(
        directory,
        size,
        REGRESSION_INTERVAL,
        |index, passed| json!({"case": "a", "check": format!("check-{index}"), "passed": passed}),
    )?;
    let broken_count = size.div_ceil(REGRESSION_INTERVAL);
    Ok(vec![
        build_diff_job(".jsonl", "", size),
        Job::new("history baseline.jsonl current.jsonl").with_text(format!("{broken_count} broke")),
    ])
}

fn write_same_name_checks(directory: &Path, size: usize) -> Result<Vec<Job>> {
    write_records(
        directory,
        size,
        REGRESSION_INTERVAL,
        |index, passed| json!({"case": "a", "check": "contains", "expected": format!("word {index}"), "passed": passed}),
    )?;
    Ok(vec![build_diff_job(".jsonl", "", size)])
}

fn write_lm_eval_tasks(directory: &Path, size: usize) -> Result<Vec<Job>> {
    const TIMESTAMP: &str = "2026-01-01T00-00-00.000000";
    for name in ["baseline", "current"] {
        for index in 0..size {
            let row = json!({
                "doc_id": 0,
                "doc": {"question": index},
                "target": "a",
                "resps": [["a"]],
                "filter": "none",
                "metrics": ["acc"],
                "acc": f64::from(get_verdict(name, index, REGRESSION_INTERVAL)),
            });
            let path = directory.join(format!("{name}/samples_task{index}_{TIMESTAMP}.jsonl"));
            write_json_lines(&path, [row])?;
        }
        let path = directory.join(format!("{name}/results_{TIMESTAMP}.json"));
        write_json_lines(&path, [json!({"n-shot": {}, "results": {}})])?;
    }
    Ok(vec![build_diff_job("", "", size)])
}

/// Writes two promptfoo files. `build_test` gives the description and the variables of each row, and every row at
/// `interval` regresses.
fn write_promptfoo_tests(
    directory: &Path,
    size: usize,
    interval: usize,
    build_test: fn(usize) -> Value,
) -> Result<()> {
    for name in ["baseline", "current"] {
        let build_row = |index: usize| {
            let passed = get_verdict(name, index, interval);
            let assertion = json!({"type": "is-json"});
            let result = json!({"pass": passed, "score": u8::from(passed), "assertion": assertion});
            let mut test = build_test(index);
            test["assert"] = json!([assertion]);
            json!({
                "id": "row",
                "promptIdx": 0,
                "testIdx": index,
                "success": passed,
                "vars": test["vars"],
                "testCase": test,
                "gradingResult": {"pass": passed, "componentResults": [result]},
            })
        };
        let document = json!({"results": {"results": Value::from_iter((0..size).map(build_row))}});
        write_json_lines(&directory.join(name).with_extension("json"), [document])?;
    }
    Ok(())
}

fn write_file_variables(directory: &Path, size: usize) -> Result<Vec<Job>> {
    write_promptfoo_tests(directory, size, REGRESSION_INTERVAL, |index| {
        let url = format!("file:///project/cases/{index}/input.txt");
        json!({"description": format!("test {index}"), "vars": {"document": url}})
    })?;
    Ok(vec![build_diff_job(".json", "", size)])
}

fn write_leaked_cases(directory: &Path, size: usize) -> Result<Vec<Job>> {
    let format_question =
        |index| format!("Choose the best of these options for item {index} of the set.\n");
    write_records(
        directory,
        size,
        REGRESSION_INTERVAL,
        |index, passed| json!({"case": format!("case-{index}"), "input": format_question(index), "passed": passed}),
    )?;
    let prompt = String::from_iter((0..size).map(format_question));
    fs::write(directory.join("prompt.txt"), prompt)?;
    let split = json!({"schema_version": "evalarc.case-split.v1", "held_out": ["*1"]});
    write_json_lines(&directory.join("split.json"), [split])?;
    let flags = "--held-out split.json --harness prompt.txt";
    Ok(vec![build_diff_job(".jsonl", flags, size)])
}

fn write_manifest(directory: &Path, size: usize) -> Result<Vec<Job>> {
    write_records(
        directory,
        size,
        REGRESSION_INTERVAL,
        |index, passed| json!({"case": format!("case-{index}-a"), "passed": passed}),
    )?;
    let entries = Value::from_iter((0..size / 10).map(|index| {
        json!({"match": format!("case-{index}-*"), "source": "manual", "suite": "regression"})
    }));
    let manifest = json!({"schema_version": "evalarc.case-manifest.v1", "cases": entries});
    write_json_lines(&directory.join("cases.json"), [manifest])?;
    let flags = "--cases cases.json --require-regression-suite";
    Ok(vec![build_diff_job(".jsonl", flags, size)])
}

fn write_grouped_cases(directory: &Path, size: usize) -> Result<Vec<Job>> {
    write_records(
        directory,
        size,
        1,
        |index, passed| json!({"group": format!("group-{index}"), "case": "a", "passed": passed}),
    )?;
    Ok(list_acceptance_jobs("baseline.jsonl current.jsonl", size))
}

fn write_same_name_tests(directory: &Path, size: usize) -> Result<Vec<Job>> {
    write_promptfoo_tests(
        directory,
        size,
        1,
        |index| json!({"description": "a", "vars": {"question": index}}),
    )?;
    Ok(list_acceptance_jobs("baseline.json current.json", size))
}

/// Lists `accept`, and then `diff` with the policy that it has written.
fn list_acceptance_jobs(runs: &str, regressed_count: usize) -> Vec<Job> {
    vec![
        Job::from_acceptance(runs),
        Job::new(&format!("diff {runs}")).with_text(format!("({regressed_count} accepted)")),
    ]
}

/// Writes `run_count` noisy runs into the directory `runs`.
fn write_runs(directory: &Path, run_count: usize) -> Result<()> {
    let mut rng = StdRng::seed_from_u64(0);
    for run_index in 0..run_count {
        let records = (0..CASES_PER_RUN).map(|case_index| {
            let passed = rng.random_bool(if case_index % 5 == 0 { 0.5 } else { 0.95 });
            json!({"case": case_index, "passed": passed, "score": rng.random_range(0.7..0.9)})
        });
        write_json_lines(
            &directory.join(format!("runs/{run_index:06}.jsonl")),
            records,
        )?;
    }
    Ok(())
}

fn write_history(directory: &Path, size: usize) -> Result<Vec<Job>> {
    write_runs(directory, size)?;
    let job = Job::new(&format!("history runs --tail {size}"));
    Ok(vec![job.with_text(format!(
        "{size} runs of {CASES_PER_RUN} checks"
    ))])
}

fn write_systems(directory: &Path, size: usize) -> Result<Vec<Job>> {
    write_runs(directory, size)?;
    let paths = String::from_iter((0..size).map(|run_index| format!(" runs/{run_index:06}.jsonl")));
    let job = Job::new(&format!("rank{paths}"));
    Ok(vec![
        job.with_text(format!("on {CASES_PER_RUN} shared cases")),
    ])
}
