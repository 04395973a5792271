//! `export` and `diff --csv`. The scenario tests also export each scenario.

use serde_json::json;

use crate::comparison::list_changes;
use crate::support::{OutputExt, TestDirectory, assert_contains};

const FORMULAS: [&str; 7] = ["=1+1", "+1", "-1", "@SUM(A1)", " =1", "\t=1", "'quoted"];

fn write_formula_runs() -> TestDirectory {
    let directory = TestDirectory::new();
    for (name, passed) in [("baseline.jsonl", true), ("current.jsonl", false)] {
        let lines = FORMULAS.map(|text| {
            json!({"case": text, "check": text, "passed": passed, "evidence": text, "input": text, "output": text}).to_string()
        });
        directory.write_file(name, lines.join("\n"));
    }
    directory
}

#[test]
fn no_csv_cell_starts_a_formula() {
    let directory = write_formula_runs();
    directory
        .run_command("export current.jsonl -o run.csv")
        .success();
    directory
        .run_command("diff baseline.jsonl current.jsonl --csv changes.csv")
        .code(1);
    for name in ["run.csv", "changes.csv"] {
        let text = directory.read_file(name);
        assert_eq!(text.lines().count(), 1 + FORMULAS.len());
        for field in text.split([',', '\n']) {
            assert!(
                !field
                    .trim_start_matches(['"', ' ', '\t'])
                    .starts_with(['=', '+', '-', '@']),
                "{name}: {field}"
            );
        }
    }
    assert_contains(
        &directory.read_file("changes.csv"),
        "\n'=1+1,'=1+1,regressed,true,,false,1,1,1,,,,0,1,1,,,'=1+1\n",
    );
}

#[test]
fn escaped_names_are_restored_on_reading() {
    let directory = write_formula_runs();
    directory
        .run_command("export current.jsonl -o run.csv")
        .success();
    let expected = list_changes(&directory, "baseline.jsonl current.jsonl");
    assert_eq!(expected.len(), FORMULAS.len());
    assert_eq!(list_changes(&directory, "baseline.jsonl run.csv"), expected);
}

#[test]
fn no_text_omits_the_text_of_an_export() {
    let directory = TestDirectory::new();
    directory.write_file("run.jsonl", r#"{"case": "a", "passed": false, "input": "Private", "output": "Private", "evidence": "Private"}"#);
    directory
        .run_command("export run.jsonl -o full.csv")
        .success();
    assert_eq!(
        directory.read_file("full.csv").matches("Private").count(),
        3
    );
    directory
        .run_command("export run.jsonl -o bare.csv --no-text")
        .success();
    assert_eq!(
        directory.read_file("bare.csv").matches("Private").count(),
        0
    );
}

#[test]
fn invalid_destination_is_refused() {
    let directory = write_formula_runs();
    let files = directory.read_files(".");
    let output = directory
        .run_command("export current.jsonl -o run.xlsx")
        .code(2);
    assert_contains(output.get_stderr(), "must end in .csv, .jsonl or .parquet");
    directory
        .run_command("export current.jsonl -o current.jsonl")
        .code(2);
    directory
        .run_command("diff baseline.jsonl current.jsonl --csv baseline.jsonl")
        .code(2);
    assert_eq!(directory.read_files("."), files);
}
