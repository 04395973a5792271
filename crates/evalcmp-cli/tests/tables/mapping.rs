//! Where the mapping comes from, and what happens without one.

use crate::comparison::{
    BASELINE, WIDE_FLAGS, compare_tables, get_refusal, list_changes, write_tables,
};
use crate::support::{OutputExt, TestDirectory, assert_contains};

const CURRENT: &str = "id,question,correct,recall\na,Why?,False,0.9\nb,How so?,True,0.5\n";
const EXPECTED_CHANGES: [&str; 3] = [
    "modified b/correct",
    "modified b/recall",
    "regressed a/correct",
];

#[test]
fn snapshot_supplies_its_mapping() {
    let directory = write_tables(BASELINE, CURRENT);
    directory
        .run_command(&format!(
            "snapshot baseline.csv {WIDE_FLAGS} -o baseline.jsonl"
        ))
        .success();
    assert_eq!(
        list_changes(&directory, "baseline.jsonl current.csv -o report"),
        EXPECTED_CHANGES
    );
    directory.run_command("verify report").success();
    directory
        .run_command("history baseline.jsonl current.csv")
        .success();
}

#[test]
fn check_column_that_neither_snapshot_has_is_refused() {
    let directory = write_tables(BASELINE, CURRENT);
    for side in ["baseline", "current"] {
        let command =
            format!("snapshot {side}.csv --case-column id --check-column recall -o {side}.jsonl");
        directory.run_command(&command).success();
    }
    for command in ["diff", "history"] {
        let output = directory
            .run_command(&format!(
                "{command} baseline.jsonl current.jsonl --check-column correct"
            ))
            .code(2);
        assert_contains(output.get_stderr(), "without the check-column \"correct\"");
        directory
            .run_command(&format!(
                "{command} baseline.jsonl baseline.jsonl --check-column RECALL"
            ))
            .success();
    }
}

#[test]
fn check_column_of_a_known_producer_is_accepted_for_its_snapshots() {
    let directory = TestDirectory::from_fixture("table/ragas-nan-raises-mean");
    directory
        .run_command("snapshot baseline.csv -o saved.jsonl")
        .success();
    let command = "diff saved.jsonl saved.jsonl --check-column";
    directory
        .run_command(&format!("{command} faithfulness"))
        .success();
    directory.run_command(&format!("{command} recall")).code(2);
}

#[test]
fn policy_file_supplies_the_mapping_and_flags_override_it() {
    let directory = write_tables(BASELINE, CURRENT);
    let policy = "[table]\ncase-column = 'id'\ncheck-column = ['correct', 'recall']\ninput-column = 'question'\n";
    directory.write_file("evalcmp.toml", policy);
    assert_eq!(
        list_changes(&directory, "baseline.csv current.csv"),
        EXPECTED_CHANGES
    );
    let changes = list_changes(&directory, "baseline.csv current.csv --check-column recall");
    assert_eq!(changes, ["modified b/recall"]);

    directory.write_file("evalcmp.toml", "[table]\ncase-colum = 'id'\n");
    let output = directory.run_command("show baseline.csv").code(2);
    assert_contains(output.get_stderr(), "`case-column`");
}

#[test]
fn unknown_table_gets_a_command_that_can_be_pasted() {
    let csv = "id,question,it's $(ok),recall,latency_ms\na,Why?,True,0.9,120\n";
    let json = r#"[{"id": "a", "question": "Why?", "it's $(ok)": true, "recall": 0.9, "latency_ms": 120}]"#;
    for table in [csv, json] {
        let directory = TestDirectory::new();
        directory.write_file("my run", table);
        let output = directory
            .build_command("show")
            .arg("my run")
            .assert()
            .code(2);
        assert_contains(
            output.get_stderr(),
            "`it's $(ok)` (verdict), `recall` (number), `latency_ms` (integer)",
        );
        let words = shlex::split(output.get_stderr().lines().last().unwrap()).unwrap();
        let expected_words = "evalcmp|show|my run|--case-column|id|--check-column|it's $(ok)|--check-column|recall|--input-column|question";
        assert_eq!(words.join("|"), expected_words);
        directory
            .build_command("")
            .args(&words[1..])
            .assert()
            .success();
    }
}

#[test]
fn long_table_gets_the_flags_of_the_long_layout() {
    let directory = TestDirectory::from_fixture("table/long-repeated-attempts");
    let output = directory
        .run_command("show current.csv --case-column id")
        .code(2);
    let expected = "evalcmp show current.csv --case-column id --metric-column metric --value-column value --attempt-column trial\n";
    assert_contains(output.get_stderr(), expected);
}

#[test]
fn invalid_mapping_is_refused() {
    let message = get_refusal(BASELINE, "--case-column id --metric-column question");
    assert_contains(
        &message,
        "`metric-column` and `value-column` require each other",
    );
    let message = get_refusal(BASELINE, &format!("{WIDE_FLAGS} --tag-column topic"));
    assert_contains(&message, "`tag-column` names `topic`");
    let message = get_refusal(
        "id,question,correct,recall,recall\na,Why?,True,1,0\n",
        WIDE_FLAGS,
    );
    assert_contains(&message, "more than one column named `recall`");
}

#[test]
fn groups_and_several_case_columns_separate_cases() {
    let baseline = "suite,id,lang,ok\nx,1,en,true\nx,1,de,true\ny,1,en,true\n";
    let current = baseline.replace("y,1,en,true", "y,1,en,false");
    let flags = "--group-column suite --case-column id --case-column lang --check-column ok";
    assert_eq!(
        compare_tables(baseline, &current, flags),
        ["regressed y/1 / en/ok"]
    );
}

#[test]
fn mapping_applies_to_json_with_a_case_key() {
    let baseline = r#"{"case": "a", "passed": true, "recall": 0.9}"#;
    let changes = compare_tables(
        baseline,
        &baseline.replace("0.9", "0.1"),
        "--check-column recall",
    );
    assert_eq!(changes, ["score_regression a/recall"]);
}
