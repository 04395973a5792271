//! Standard output and standard error.

use std::process::Command;

use snapbox::cmd::OutputAssert;

use crate::support::{BINARY_PATH, DIFF_ARGS, OutputExt, TestDirectory, assert_contains};

fn run_diff_with_variables(variables: &[(&str, &str)]) -> OutputAssert {
    let directory = TestDirectory::from_support_bot();
    directory
        .build_command(DIFF_ARGS)
        .envs(variables.iter().copied())
        .assert()
        .code(1)
}

#[test]
fn color_follows_the_environment() {
    let has_color = |variables| {
        run_diff_with_variables(variables)
            .get_stdout()
            .contains('\x1b')
    };
    assert!(!has_color(&[]));
    assert!(has_color(&[("CLICOLOR_FORCE", "1")]));
    assert!(!has_color(&[("CLICOLOR_FORCE", "1"), ("NO_COLOR", "1")]));
}

#[test]
fn annotations_are_printed_only_in_github_actions() {
    assert_eq!(run_diff_with_variables(&[]).get_stderr(), "");
    let output = run_diff_with_variables(&[("GITHUB_ACTIONS", "true")]);
    assert_eq!(output.get_stderr().matches("::error ").count(), 6);
}

#[test]
fn closed_pipe_keeps_the_exit_code_and_prints_no_error() {
    let directory = TestDirectory::from_support_bot();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let output = Command::new(BINARY_PATH)
        .args(DIFF_ARGS.split(' '))
        .current_dir(directory.root())
        .env_remove("GITHUB_ACTIONS")
        .stdout(writer)
        .output()
        .unwrap();
    OutputAssert::new(output).code(1).stderr_eq("");
}

#[test]
fn show_lists_errors_and_flaky_checks() {
    let overview = TestDirectory::from_support_bot()
        .run_command("show current.jsonl --json")
        .parse_json();
    assert_eq!(overview["cases"], 12);
    assert_eq!(overview["errors"], 1);
    assert_eq!(overview["flaky"][0]["case_id"], "hours-holiday");
}

#[test]
fn completions_include_the_flags() {
    for shell in ["bash", "zsh", "fish"] {
        let output = TestDirectory::new().run_command(&format!("completions {shell}"));
        assert_contains(output.get_stdout(), "max-error-share");
    }
}
