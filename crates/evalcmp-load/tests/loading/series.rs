//! A directory of successive runs.

use std::assert_matches;

use evalcmp_load::snapshot::{self, Detail};
use evalcmp_load::{LoadError, LoadErrorCause, LoadOptions, Series};
use evalcmp_model::Run;

use crate::support::{TestDirectory, format_passing_line, list_case_names};

fn write_snapshot(case_name: &str, time: &str) -> Vec<u8> {
    let mut run = Run::builder().pass(case_name, "exact").finish();
    run.info_mut().time = Some(time.to_owned());
    let mut bytes = Vec::new();
    snapshot::write(&run, Detail::Timing, &mut bytes).unwrap();
    bytes
}

fn open_series(directory: &TestDirectory) -> Series {
    Series::open(&[directory.join_path("runs")], &LoadOptions::default()).unwrap()
}

#[test]
fn runs_without_a_time_are_ordered_by_name_with_a_warning() {
    let directory = TestDirectory::new();
    directory
        .write_file("runs/2027-01-05.jsonl", format_passing_line("dated"))
        .write_file("runs/baseline.jsonl", format_passing_line("named"));
    let pair = open_series(&directory).load_last_pair().unwrap();
    assert_eq!(list_case_names(&pair.current.run), ["named"]);
    assert_eq!(
        pair.baseline.run.info().provenance.warnings,
        [
            "Not every run records a time, so the runs are ordered by name and `baseline.jsonl` is taken as the newest."
        ]
    );
}

#[test]
fn runs_with_distinct_times_are_ordered_by_time_without_a_warning() {
    let directory = TestDirectory::new();
    directory
        .write_file(
            "runs/a.jsonl",
            write_snapshot("newer", "2027-01-02T00:00:00Z"),
        )
        .write_file(
            "runs/b.jsonl",
            write_snapshot("older", "2027-01-01T00:00:00Z"),
        );
    let run = directory.load_run("runs@~0").unwrap();
    assert_eq!(list_case_names(&run), ["newer"]);
    assert_eq!(run.info().provenance.warnings, [""; 0]);

    let error = directory.load_run("runs@~2").unwrap_err();
    assert_matches!(error.cause(), LoadErrorCause::TooFewRuns { run_count: 2 });
}

#[test]
fn reference_loads_only_the_selected_run() {
    let directory = TestDirectory::new();
    directory
        .write_file("runs/run9.jsonl", format_passing_line("old") + "{truncated")
        .write_file("runs/run10.jsonl", format_passing_line("new"));
    assert_eq!(
        list_case_names(&directory.load_run("runs@~0").unwrap()),
        ["new"]
    );
    assert!(directory.load_run("runs@~1").is_err());
}

#[test]
fn runs_that_do_not_fit_the_cache_are_loaded_again_in_order() {
    const RUN_COUNT: usize = 24;

    let directory = TestDirectory::new();
    let long_name = "x".repeat(500_000);
    for index in 0..RUN_COUNT {
        let lines = format_passing_line(&index.to_string()) + &format_passing_line(&long_name);
        directory.write_file(&format!("runs/sub/run{index}.jsonl"), lines);
    }
    let indices = Vec::from_iter(0..RUN_COUNT);
    let mut visited_indices = Vec::new();
    open_series(&directory)
        .visit_runs(&indices, |index, loaded| {
            assert_eq!(loaded.run.cases()[0].name(), index.to_string());
            assert_eq!(
                loaded.run.info().provenance.name,
                format!("sub/run{index}.jsonl")
            );
            visited_indices.push(index);
            Ok::<_, LoadError>(())
        })
        .unwrap();
    assert_eq!(visited_indices, indices);
}
