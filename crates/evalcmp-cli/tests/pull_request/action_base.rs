//! The base revision and the expected commit that the Action chooses.

use std::fs;

use serde_json::{Value, json};

use crate::repository::{PASSING_RUN, REGRESSED_RUN, Repository, format_history_line};

/// Returns the event of a pull request from `change` to `main`.
fn create_event(repository: &Repository) -> Value {
    json!({"pull_request": {
        "base": {"sha": repository.run_git("rev-parse main")},
        "head": {"sha": repository.run_git("rev-parse change")},
    }})
}

/// Replaces the working tree with what `actions/checkout` leaves: a depth 1 clone of the merge commit.
fn check_out_merge_commit(repository: &Repository) {
    repository.run_git("switch --create merge main");
    repository.run_git("merge --no-ff change");
    let origin_path = repository
        .get_path("..")
        .canonicalize()
        .unwrap()
        .join("origin");
    fs::rename(repository.get_path(""), &origin_path).unwrap();
    fs::create_dir(origin_path.with_file_name("work")).unwrap();
    repository.run_git(&format!(
        "clone --depth 1 --branch merge file://{} .",
        origin_path.display()
    ));
}

/// A pull request with a regression, which it hides in both the policy and the baseline.
fn create_relaxing_repository() -> Repository {
    let repository = Repository::with_base_files(&[("baseline.jsonl", PASSING_RUN)]);
    repository.commit_files(&[
        ("evalcmp.toml", "exclude = ['refund']"),
        ("baseline.jsonl", REGRESSED_RUN),
        ("current.jsonl", REGRESSED_RUN),
    ]);
    repository
}

#[test]
fn pull_request_uses_base_policy_and_baseline_by_default() {
    let repository = create_relaxing_repository();
    let event = create_event(&repository);
    check_out_merge_commit(&repository);
    repository
        .run_action_script("run.sh", &event, &[])
        .assert_exit_code(1);
    assert!(
        repository
            .read_file("../outputs")
            .contains("blocking-changes=1\n")
    );
    for variable in [
        ("INPUT_BASE_REF", "none"),
        ("INPUT_BASELINE_FROM", "workspace"),
    ] {
        repository
            .run_action_script("run.sh", &event, &[variable])
            .assert_exit_code(0);
    }
}

#[test]
fn downloaded_baseline_still_uses_base_policy() {
    let repository = create_relaxing_repository();
    repository.commit_files(&[("downloads/.gitkeep", "")]);
    repository.write_file("downloads/run.jsonl", PASSING_RUN);
    repository.write_file("../downloaded.jsonl", PASSING_RUN);
    for baseline in ["downloads", "downloads/run.jsonl", "../downloaded.jsonl"] {
        let variables = [("INPUT_BASELINE", baseline)];
        repository
            .run_action_script("run.sh", &create_event(&repository), &variables)
            .assert_exit_code(1);
    }
}

#[test]
fn baseline_deleted_and_regenerated_by_pull_request_comes_from_base() {
    let repository = create_relaxing_repository();
    repository.run_git("rm --cached baseline.jsonl");
    repository.run_git("commit --message untrack");
    repository
        .run_action_script("run.sh", &create_event(&repository), &[])
        .assert_exit_code(1);
}

#[test]
fn hidden_file_directory_and_history_run_come_from_base() {
    let passing_run = format_history_line(1, "1111111", "rag", true);
    let failing_run = format_history_line(1, "1111111", "rag", false);
    let repository = Repository::with_base_files(&[
        (".history.jsonl", &passing_run),
        ("runs/a.jsonl", &passing_run),
    ]);
    repository.commit_files(&[
        (".history.jsonl", &failing_run),
        ("runs/a.jsonl", &failing_run),
        (
            "current.jsonl",
            &format_history_line(2, "2222222", "rag", false),
        ),
    ]);
    for baseline in [".history.jsonl", ".history.jsonl@~0", "runs"] {
        let variables = [
            ("INPUT_BASELINE", baseline),
            ("INPUT_EXPECT_COMMIT", "none"),
        ];
        repository
            .run_action_script("run.sh", &create_event(&repository), &variables)
            .assert_exit_code(1);
    }
}

#[test]
fn merge_parent_takes_precedence_over_outdated_event_base() {
    let repository = Repository::with_base_files(&[("baseline.jsonl", PASSING_RUN)]);
    repository.commit_files(&[("current.jsonl", REGRESSED_RUN)]);
    let event = create_event(&repository);
    repository.run_git("switch main");
    repository.commit_files(&[("baseline.jsonl", REGRESSED_RUN)]);
    check_out_merge_commit(&repository);
    repository
        .run_action_script("run.sh", &event, &[])
        .assert_exit_code(0);
}

#[test]
fn merge_group_has_base_and_push_has_none() {
    let repository = create_relaxing_repository();
    let event = json!({"merge_group": {"base_sha": repository.run_git("rev-parse main")}});
    repository
        .run_action_script("run.sh", &event, &[])
        .assert_exit_code(1);
    repository
        .run_action_script("run.sh", &json!({}), &[])
        .assert_exit_code(0);
    repository
        .run_action_script("run.sh", &json!({}), &[("INPUT_BASE_REF", "main")])
        .assert_exit_code(1);
}

#[test]
fn unavailable_base_is_error() {
    let repository = create_relaxing_repository();
    let event = json!({"pull_request": {"base": {"sha": "1".repeat(40)}}});
    repository
        .run_action_script("run.sh", &event, &[])
        .assert_error("cannot fetch");
    assert_eq!(repository.read_file("../outputs"), "gate-passed=false\n");

    fs::remove_dir_all(repository.get_path(".git")).unwrap();
    repository
        .run_action_script("run.sh", &event, &[])
        .assert_error("no checkout");
    fs::remove_file(repository.get_path("evalcmp.toml")).unwrap();
    repository
        .run_action_script("run.sh", &event, &[])
        .assert_exit_code(0);
}

#[test]
fn working_directory_applies_to_paths_and_report_output() {
    let repository = Repository::with_base_files(&[("app/baseline.jsonl", PASSING_RUN)]);
    repository.commit_files(&[
        ("app/baseline.jsonl", REGRESSED_RUN),
        ("app/current.jsonl", REGRESSED_RUN),
    ]);
    let variables = [("INPUT_WORKING_DIRECTORY", "app")];
    repository
        .run_action_script("run.sh", &create_event(&repository), &variables)
        .assert_exit_code(1);
    assert!(
        repository
            .read_file("../outputs")
            .contains("\napp/report\n")
    );
}

#[test]
fn expected_commit_is_checked_out_merge_commit() {
    let repository = Repository::with_base_files(&[]);
    let head_commit = repository.commit_files(&[]);
    let event = create_event(&repository);
    check_out_merge_commit(&repository);
    let merge_commit = repository.run_git("rev-parse HEAD");
    let run_action = |recorded_commit: &str, expect_commit_input: &str| {
        let history = format_history_line(1, "1111111", "rag", true)
            + &format_history_line(2, recorded_commit, "rag", true);
        repository.write_file("history.jsonl", history);
        let variables = [
            ("INPUT_BASELINE", "history.jsonl"),
            ("INPUT_CURRENT", ""),
            ("INPUT_EXPECT_COMMIT", expect_commit_input),
        ];
        repository.run_action_script("run.sh", &event, &variables)
    };
    run_action(&merge_commit[..7], "").assert_exit_code(0);
    run_action(&head_commit, "").assert_exit_code(1);
    run_action(&head_commit, &head_commit).assert_exit_code(0);
    run_action(&head_commit, "none").assert_exit_code(0);
}
