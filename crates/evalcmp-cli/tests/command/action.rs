//! The script of the GitHub Action, run with GitHub's environment variables.

use snapbox::cmd::OutputAssert;

use crate::support::{
    BINARY_PATH, OutputExt, TestDirectory, assert_contains, build_command, get_repository_root,
};

const DEFAULT_INPUTS: [(&str, &str); 4] = [
    ("BASELINE", "baseline.jsonl"),
    ("CURRENT", "current.jsonl"),
    ("OUTPUT", "report"),
    ("FAIL_ON_REGRESSION", "true"),
];

fn run_action(directory: &TestDirectory, inputs: &[(&str, &str)]) -> OutputAssert {
    let input_variables = DEFAULT_INPUTS
        .iter()
        .chain(inputs)
        .map(|(name, value)| (format!("INPUT_{name}"), value));
    build_command("bash", directory.root())
        .arg(get_repository_root().join(".github/actions/evalcmp/run.sh"))
        .env("EVALCMP", BINARY_PATH)
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_OUTPUT", directory.resolve_path("outputs"))
        .env("GITHUB_STEP_SUMMARY", directory.resolve_path("job.md"))
        .envs(input_variables)
        .assert()
}

#[test]
fn failed_gate_fails_the_step_and_sets_every_output() {
    let directory = TestDirectory::from_support_bot();
    let inputs = [
        ("HELD_OUT", "split.json"),
        ("HARNESS", "prompt.txt cases.json"),
        ("CASES", "cases.json"),
        ("MAX_COST_RATIO", "2"),
        ("REQUIRE_F2P", "true"),
    ];
    let output = run_action(&directory, &inputs).code(1);
    assert_contains(output.get_stderr(), "::error title=evalcmp::");
    let step_outputs = directory.read_file("outputs");
    for expected in [
        "gate-passed=false",
        "blocking-changes=5",
        "generalization-state=held_out_gain_within_noise",
        "leakage-hits=1",
        "cost-ratio=1.1",
        "regression-failures=1",
        "\nreport\n",
    ] {
        assert_contains(&step_outputs, expected);
    }
    assert_contains(&directory.read_file("job.md"), "Why the gate failed");
    assert!(directory.has_file("report/current.snapshot.jsonl"));
    assert!(!directory.has_file("report/current.jsonl"));
}

#[test]
fn fail_on_regression_false_ignores_a_failed_gate() {
    let directory = TestDirectory::from_support_bot();
    run_action(&directory, &[("FAIL_ON_REGRESSION", "false")]).success();
    let step_outputs = directory.read_file("outputs");
    assert_contains(&step_outputs, "gate-passed=false\n");
    assert_contains(&step_outputs, "cost-ratio=\n");
}

#[test]
fn fail_on_regression_false_does_not_ignore_a_missing_input() {
    let inputs = [
        ("FAIL_ON_REGRESSION", "false"),
        ("CURRENT", "missing.jsonl"),
    ];
    run_action(&TestDirectory::from_support_bot(), &inputs).code(2);
}

#[test]
fn invalid_boolean_input_is_rejected() {
    run_action(
        &TestDirectory::from_support_bot(),
        &[("REQUIRE_F2P", "yes")],
    )
    .code(2);
}

#[test]
fn inputs_are_not_interpreted_as_shell_code_or_flags() {
    let directory = TestDirectory::from_support_bot();
    let file_name = "--a $(touch executed); b";
    directory.write_file(file_name, directory.read_file("baseline.jsonl"));
    let inputs = [
        ("CURRENT", file_name),
        ("EXCLUDE", "`touch executed`\n*.jsonl"),
    ];
    run_action(&directory, &inputs).success();
    assert!(!directory.has_file("executed"));
    assert_contains(&directory.read_file("job.md"), "*.jsonl");
}
