//! The same table gives the same result however it was saved.

use std::fmt::Write;

use crate::comparison::{
    BASELINE, WIDE_FLAGS, compare_tables, get_refusal, list_changes, write_tables,
};
use crate::support::{OutputExt, TestDirectory, assert_contains};

const EXPECTED_CHANGES: [&str; 2] = ["regressed a/correct", "score_regression b/recall"];

#[test]
fn text_as_people_save_it_equals_the_clean_file() {
    for current in [
        "id,question,correct,recall\na,Why?,False,0.9\nb,How?,True,0.25",
        "id;question;correct;recall\r\na;Why?;FALSCH;0,9\r\nb;How?;WAHR;0,250\r\n;;;\r\n",
        "sep=;\nid;question;correct;recall\na;Why?;fail;90 %\nb;How?;pass;25%\n",
        "Results: nightly, again\n\nid\tquestion\tcorrect\trecall\na\tWhy?\tno\t.9\nb\tHow?\tyes\t.25\n",
        "Nightly,,,\nid,42,,\n,,,\nid,question,correct,recall\na,Why?,0,0.9\n\nb,How?,1,0.25\n",
        ", ID , Question, CORRECT, Recall\n0, a, Why?, false , 0.9\n1, b, How?, TRUE, 0.25\n",
        "id,question,correct,recall\na,Why?,False,0.9\nid,question,correct,recall\nb,How?,True,0.25\n",
    ] {
        assert_eq!(
            compare_tables(BASELINE, current, WIDE_FLAGS),
            EXPECTED_CHANGES,
            "{current}"
        );
    }
}

#[test]
fn every_json_layout_equals_csv() {
    let first = r#"{"id": "a", "question": "Why?", "correct": false, "recall": 0.9}"#;
    let second = r#"{"recall": 0.25, "id": "b", "question": "How?", "correct": true, "note": NaN}"#;
    for current in [
        &format!("{first}\n{second}\n"),
        &format!("[{first}, {second}]"),
        &format!(r#"{{"schema": {{}}, "data": [{first}, {second}]}}"#),
        r#"{"id": ["a", "b"], "question": ["Why?", "How?"], "correct": [false, true], "recall": [0.9, 0.25]}"#,
        r#"{"id": {"7": "a", "3": "b"}, "question": {"3": "How?", "7": "Why?"},
            "correct": {"7": false, "3": true}, "recall": {"7": 0.9, "3": 0.25}}"#,
    ] {
        assert_eq!(
            compare_tables(BASELINE, current, WIDE_FLAGS),
            EXPECTED_CHANGES,
            "{current}"
        );
    }
}

#[test]
fn parquet_and_xlsx_of_each_writer_equal_csv() {
    let directory = TestDirectory::from_fixture("table/writers");
    let flags =
        "--case-column id --check-column correct --check-column recall --input-column request";
    for name in [
        "pandas.parquet",
        "polars.parquet",
        "duckdb.parquet",
        "titled.xlsx",
    ] {
        let changes = list_changes(
            &directory,
            &format!("baseline.csv {name} {flags} --score-drop 1e-8"),
        );
        assert_eq!(
            changes,
            ["regressed 2/correct", "unassessed 3/recall"],
            "{name}"
        );
    }
}

#[test]
fn truncated_container_is_refused() {
    let directory = TestDirectory::from_fixture("table/writers");
    let bytes = std::fs::read(directory.resolve_path("pandas.parquet")).unwrap();
    directory.write_file("cut.parquet", &bytes[..bytes.len() / 2]);
    let output = directory.run_command("show cut.parquet").code(2);
    assert_contains(
        output.get_stderr(),
        "cut.parquet: the Parquet file cannot be read",
    );
}

#[test]
fn credential_in_an_unused_column_is_not_copied_into_a_report() {
    let directory = TestDirectory::from_fixture("table/writers");
    let secret = concat!("sk-", "Zq7Lm2Xc9Vb4Nd8Kf3Hs6Wt1");
    directory.write_file("key.csv", "id,correct,api_key\n1,True,c81e728d9d4c2f63\n");
    for name in ["credential.parquet", "key.csv"] {
        let bytes = std::fs::read(directory.resolve_path(name)).unwrap();
        assert!(
            !String::from_utf8_lossy(&bytes).contains(secret),
            "the raw bytes must not reveal it"
        );
        let args = format!("diff {name} {name} --case-column id --check-column correct -o report");
        directory.run_command(&args).success();
        let report_files = directory.read_files("report");
        assert!(
            report_files.values().all(|content| *content != bytes),
            "{name}"
        );
    }
}

#[test]
fn invalid_text_names_the_encoding_flag() {
    let current = b"id,question,correct,recall\na,Why?,True,0.9\nb,H\xf6w?,True,0.5\n";
    let message = get_refusal(current, WIDE_FLAGS);
    assert_contains(&message, "line 3: the text is not UTF-8");
    assert_contains(&message, "--encoding");
    let message = get_refusal(current, &format!("{WIDE_FLAGS} --encoding klingon"));
    assert_contains(&message, "`klingon` is not the name of an encoding");
}

#[test]
fn tables_of_a_directory_are_shards() {
    let directory = write_tables(BASELINE, "");
    directory.write_file(
        "run/1.csv",
        "id,question,correct,recall\na,Why?,False,0.9\n",
    );
    directory.write_file(
        "run/2.jsonl",
        r#"{"id": "b", "question": "How?", "correct": true, "recall": 0.25}"#,
    );
    assert_eq!(
        list_changes(&directory, &format!("baseline.csv run {WIDE_FLAGS}")),
        EXPECTED_CHANGES
    );
}

#[test]
fn table_beside_another_format_is_skipped_with_a_warning() {
    let directory = TestDirectory::new();
    directory.write_file("run/dataset.csv", "question,answer\nWhy?,Because.\n");
    directory.write_file("run/results.jsonl", r#"{"case": "a", "passed": true}"#);
    let output = directory.run_command("snapshot run").success();
    assert_contains(
        output.get_stderr(),
        "another format, so skipped: `dataset.csv`",
    );
}

#[test]
fn large_table_is_the_same_for_one_thread_and_many() {
    let mut table = "case,check,passed,input\n".to_owned();
    for index in 0..45_000 {
        let case = index / 7 % 900;
        writeln!(
            table,
            "{case},check-{},{},question {case}",
            index % 3,
            index % 11 != 0
        )
        .unwrap();
    }
    let invalid_table = table.replacen("\n850,", "\n,", 1) + "too,short\n";
    let directory = write_tables(&table, invalid_table);
    let run_with_threads = |args: &str, thread_count: &str| {
        directory
            .build_command(args)
            .env("RAYON_NUM_THREADS", thread_count)
            .assert()
    };
    let expected = run_with_threads("snapshot baseline.csv --with-usage", "1").success();
    let actual = run_with_threads("snapshot baseline.csv --with-usage", "8").success();
    assert_eq!(expected.get_stdout().matches("{\"case\":").count(), 900);
    assert!(actual.get_stdout() == expected.get_stdout());
    for thread_count in ["1", "8"] {
        let output = run_with_threads("snapshot current.csv", thread_count).code(2);
        assert_contains(
            output.get_stderr(),
            "line 5952: the row has values, but its case is empty",
        );
    }
}
