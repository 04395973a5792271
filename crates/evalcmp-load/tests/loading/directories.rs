//! A directory of shards.

use std::assert_matches;

use evalcmp_load::LoadErrorCause;
use evalcmp_load::snapshot::{self, Detail};
use evalcmp_model::Run;

use crate::support::{TestDirectory, format_passing_line, list_case_names};

fn write_snapshot(case_name: &str, format_name: &str, threshold: f64) -> Vec<u8> {
    let mut run = Run::builder().pass(case_name, "exact").finish();
    run.info_mut().format = format_name.to_owned();
    run.info_mut().threshold = Some(threshold);
    let mut bytes = Vec::new();
    snapshot::write(&run, Detail::Outcomes, &mut bytes).unwrap();
    bytes
}

#[test]
fn auxiliary_file_names_of_other_formats_do_not_hide_a_shard() {
    let directory = TestDirectory::new();
    let shard_names = [
        "a.json",
        "a.shards/b.json",
        "eval-set.json",
        "logs.json",
        "results_1.json",
        "samples_task_1.jsonl",
    ];
    for name in shard_names {
        directory.write_file(&format!("run/{name}"), format_passing_line(name));
    }
    let run = directory.load_run("run").unwrap();
    let mut case_names = list_case_names(&run);
    case_names.sort_unstable();
    assert_eq!(case_names, shard_names);
    assert_eq!(run.info().provenance.warnings, [""; 0]);
}

#[test]
fn every_skipped_file_is_reported() {
    let directory = TestDirectory::new();
    directory
        .write_file("run/a.jsonl", format_passing_line("a"))
        .write_file("run/.b.jsonl", format_passing_line("b"))
        .write_file("run/sub/c.jsonl.bak", format_passing_line("c"))
        .write_file("run/coverage.json", r#"{"lines": 3}"#)
        .write_file("run/report/evalcmp-report.json", "{}");
    let run = directory.load_run("run").unwrap();
    assert_eq!(list_case_names(&run), ["a"]);
    assert_eq!(
        run.info().provenance.warnings,
        [
            "Not results, so skipped: `coverage.json`.",
            "Not named .json, .jsonl, .ndjson, .xml, .eval, .csv, .tsv, .parquet or .xlsx, so skipped: `sub/c.jsonl.bak`.",
            "Hidden, so skipped: `.b.jsonl`.",
            "Reports of earlier comparisons, so skipped: `report`.",
        ]
    );
}

#[test]
fn snapshots_merge_only_with_one_format_and_one_threshold() {
    let directory = TestDirectory::new();
    directory.write_file("run/a.jsonl", write_snapshot("a", "inspect", 0.5));
    for other_snapshot in [
        write_snapshot("b", "junit", 0.5),
        write_snapshot("b", "inspect", 0.8),
    ] {
        let error = directory
            .write_file("run/b.jsonl", other_snapshot)
            .load_run("run")
            .unwrap_err();
        assert_matches!(error.cause(), LoadErrorCause::IncompatibleShards(_));
    }
    directory.write_file("run/b.jsonl", write_snapshot("b", "inspect", 0.5));
    assert_eq!(
        list_case_names(&directory.load_run("run").unwrap()),
        ["a", "b"]
    );
}
