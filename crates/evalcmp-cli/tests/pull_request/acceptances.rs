//! `evalcmp accept` with several patterns, and with several cases of one name.

use crate::repository::Repository;

const ACCEPT: &str = "accept baseline.jsonl current.jsonl --reason intended";
const DIFF: &str = "diff baseline.jsonl current.jsonl --json";

#[test]
fn case_and_check_flags_repeat() {
    let mut baseline = String::new();
    for case in ["a", "b", "c"] {
        for check in ["x", "y", "z"] {
            baseline +=
                &format!("{{\"case\": \"{case}\", \"check\": \"{check}\", \"passed\": true}}\n");
        }
    }
    let current = baseline.replace("true", "false");
    let repository =
        Repository::with_base_files(&[("baseline.jsonl", &baseline), ("current.jsonl", &current)]);
    let output = repository.run_evalcmp(&format!("{ACCEPT} --case a --case b --check x --check y"));
    assert_eq!(
        output
            .assert_exit_code(0)
            .stdout
            .matches("Accepted")
            .count(),
        4
    );
    assert_eq!(
        repository.run_evalcmp(DIFF).parse_json()["blocking_changes"],
        5
    );
}

#[test]
fn cases_with_one_name_are_accepted_in_turn() {
    let format_run = |first_passed: bool, second_passed: bool| {
        format!(
            "{{\"case\": \"a\", \"input\": \"first\", \"passed\": {first_passed}}}\n\
             {{\"case\": \"a\", \"input\": \"second\", \"passed\": {second_passed}}}\n"
        )
    };
    let repository = Repository::with_base_files(&[("baseline.jsonl", &format_run(true, true))]);
    for current in [format_run(false, true), format_run(false, false)] {
        repository.write_file("current.jsonl", current);
        repository
            .run_evalcmp(&format!("{ACCEPT} --case *"))
            .assert_exit_code(0);
        repository.run_evalcmp(DIFF).assert_exit_code(0);
    }
    assert_eq!(
        repository
            .read_file("evalcmp.toml")
            .matches("[[accept]]")
            .count(),
        2
    );
}
