//! `accept --prune`.

use crate::run_notation::{count_acceptances, create_comparison, format_run, run_accept};
use crate::support::{DIFF_ARGS, OutputExt, assert_contains};

const PRUNE_ARGS: &str = "accept baseline.jsonl current.jsonl --prune";

#[test]
fn prune_deletes_only_stale_entries() {
    let directory = create_comparison("a:P b:P", "a:F b:F", "score-drop = 0.1 # tuned\n");
    run_accept(&directory, "--case *").success();
    directory.write_file("current.jsonl", format_run("a:P b:F"));

    let output = directory.run_command(PRUNE_ARGS).success();
    assert_contains(output.get_stdout(), "Deleted regressed: a / exact");
    let policy = directory.read_file("evalcmp.toml");
    assert!(
        policy.starts_with("score-drop = 0.1 # tuned\n\n[[accept]]\ncase = \"b\""),
        "{policy}"
    );
    assert_eq!(count_acceptances(&directory), 1);
    directory.run_command(DIFF_ARGS).success();
}

#[test]
fn pruning_every_entry_restores_the_file() {
    for original in [
        "",
        "# Team policy\n",
        "score-drop = 0.1\r\n\r\n# More to come\r\n",
    ] {
        let directory = create_comparison("a:P", "a:F", original);
        run_accept(&directory, "--case a").success();
        directory.write_file("current.jsonl", format_run("a:P"));
        directory.run_command(PRUNE_ARGS).success();
        assert_eq!(directory.read_file("evalcmp.toml"), original);
    }
}

#[test]
fn prune_keeps_the_entries_of_excluded_cases() {
    let directory = create_comparison("a:P b:P", "a:F b:P", "");
    run_accept(&directory, "--case a").success();
    let policy = directory.read_file("evalcmp.toml");
    directory
        .run_command(&format!("{PRUNE_ARGS} --only b"))
        .success();
    assert_eq!(directory.read_file("evalcmp.toml"), policy);
}

#[test]
fn prune_keeps_an_entry_that_the_same_command_updates() {
    let directory = create_comparison("a:PPP", "a:PPF", "");
    run_accept(&directory, "--case a").success();
    directory.write_file("current.jsonl", format_run("a:PFF"));
    let output = run_accept(&directory, "--case a --prune").success();
    assert_contains(output.get_stdout(), "evalcmp.toml: 0.");
    directory.run_command(DIFF_ARGS).success();
}
