//! `--base-ref` and `--policy-ref`.

use std::fs;

use serde_json::json;

use crate::repository::{
    PASSING_RUN, REGRESSED_RUN, Repository, format_history_line, get_project_path,
};

const DIFF: &str = "diff baseline.jsonl current.jsonl";
const BASE_DIFF: &str = "diff baseline.jsonl current.jsonl --base-ref main";
const EXCLUDING_POLICY: &str = "exclude = ['refund']\n";

/// The base has `extra_files` and a passing baseline. The working tree has a current run in which `refund` fails.
fn create_regressed_repository(extra_files: &[(&str, &str)]) -> Repository {
    let repository =
        Repository::with_base_files(&[&[("baseline.jsonl", PASSING_RUN)], extra_files].concat());
    repository.write_file("current.jsonl", REGRESSED_RUN);
    repository
}

/// Commits the files of a fixture directory as the base revision.
fn create_fixture_repository(fixture: &str) -> Repository {
    let repository = Repository::with_base_files(&[]);
    let fixture_path = get_project_path("fixtures").join(fixture);
    for entry in walkdir::WalkDir::new(&fixture_path) {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let relative_path = path.strip_prefix(&fixture_path).unwrap();
            repository.write_file(relative_path.to_str().unwrap(), fs::read(&path).unwrap());
        }
    }
    promote_to_base(&repository);
    repository
}

/// Commits the working tree and makes that commit the base revision.
fn promote_to_base(repository: &Repository) {
    repository.commit_files(&[]);
    repository.run_git("branch --force main");
}

#[test]
fn added_exclusion_does_not_hide_regression() {
    let repository = create_regressed_repository(&[]);
    repository.commit_files(&[("evalcmp.toml", EXCLUDING_POLICY)]);
    repository.run_evalcmp(DIFF).assert_exit_code(0);
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(1);
}

#[test]
fn flipped_direction_does_not_hide_score_regression() {
    let repository =
        Repository::with_base_files(&[("baseline.jsonl", r#"{"case": "a", "score": 0.9}"#)]);
    repository.commit_files(&[
        ("current.jsonl", r#"{"case": "a", "score": 0.2}"#),
        ("evalcmp.toml", "lower-is-better = ['*']"),
    ]);
    repository.run_evalcmp(DIFF).assert_exit_code(0);
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(1);
}

#[test]
fn edited_or_deleted_baseline_is_ignored() {
    let repository = create_regressed_repository(&[]);
    repository.commit_files(&[("baseline.jsonl", REGRESSED_RUN)]);
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(1);
    repository.run_git("rm baseline.jsonl");
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(1);
}

#[test]
fn base_policy_applies_after_deletion_and_flags_override_it() {
    let repository = create_regressed_repository(&[("evalcmp.toml", EXCLUDING_POLICY)]);
    repository.run_git("rm evalcmp.toml");
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(0);
    repository
        .run_evalcmp(&format!("{BASE_DIFF} --config evalcmp.toml"))
        .assert_exit_code(0);
    repository
        .run_evalcmp(&format!("{BASE_DIFF} --exclude hours"))
        .assert_exit_code(1);
}

#[test]
fn policy_path_missing_from_both_revisions_is_error() {
    create_regressed_repository(&[])
        .run_evalcmp(&format!("{BASE_DIFF} --config typo.toml"))
        .assert_error("typo.toml");
}

#[test]
fn invalid_policy_error_names_its_revision() {
    let repository = create_regressed_repository(&[("evalcmp.toml", "alpah = 0.1")]);
    repository
        .run_evalcmp(BASE_DIFF)
        .assert_error("error: evalcmp.toml, line 1");
    repository.write_file("evalcmp.toml", "alpha = 0.1");
    let commit = repository.run_git("rev-parse --short=12 main");
    repository
        .run_evalcmp(BASE_DIFF)
        .assert_error(&format!("{commit}:evalcmp.toml, line 1"));
}

#[test]
fn acceptances_come_from_working_tree() {
    let repository = create_regressed_repository(&[]);
    repository.commit_files(&[
        ("baseline.jsonl", REGRESSED_RUN),
        ("evalcmp.toml", EXCLUDING_POLICY),
    ]);
    repository
        .run_evalcmp(
            "accept baseline.jsonl current.jsonl --base-ref main --case refund --reason intended",
        )
        .assert_exit_code(0);
    assert!(
        repository
            .read_file("evalcmp.toml")
            .starts_with(EXCLUDING_POLICY)
    );
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(0);

    // An entry that only the base revision has does not apply.
    let acceptance = repository
        .read_file("evalcmp.toml")
        .replace(EXCLUDING_POLICY, "");
    let repository = create_regressed_repository(&[("evalcmp.toml", &acceptance)]);
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(0);
    repository.write_file("evalcmp.toml", "");
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(1);
}

#[test]
fn pending_changes_are_in_every_report_and_verify() {
    let repository = create_regressed_repository(&[(
        "evalcmp.toml",
        "alpha = 0.1\nmin-attempts = 1\nscore-drop = 0.1",
    )]);
    repository.write_file(
        "evalcmp.toml",
        "exclude = ['refund']\nmin-attempts = 1\nscore-drop = 0.75",
    );
    let output =
        repository.run_evalcmp(&format!("{BASE_DIFF} --output report --junit findings.xml"));
    let reports = [
        output.assert_exit_code(1).stdout,
        repository.read_file("report/summary.md"),
        repository.read_file("report/index.html"),
    ];
    for report in reports {
        assert!(report.contains("after the merge"), "{report}");
        assert!(report.contains("0.75"), "{report}");
    }
    let policy = &repository
        .run_evalcmp(&format!("{BASE_DIFF} --json"))
        .parse_json()["policy"];
    assert_eq!(policy["base_commit"], repository.run_git("rev-parse main"));
    assert_eq!(
        policy["pending_changes"],
        json!([
            {"setting": "alpha", "base_value": "0.1", "proposed_value": null},
            {"setting": "exclude", "base_value": null, "proposed_value": "[\"refund\"]"},
            {"setting": "score-drop", "base_value": "0.1", "proposed_value": "0.75"},
        ])
    );
    assert_eq!(repository.read_file("report/baseline.jsonl"), PASSING_RUN);
    assert_eq!(
        fs::read_dir(repository.get_path("../tmp")).unwrap().count(),
        0
    );

    fs::remove_dir_all(repository.get_path(".git")).unwrap();
    repository.run_evalcmp("verify report").assert_exit_code(0);
}

#[test]
fn paths_resolve_from_subdirectory_and_as_absolute_paths() {
    let repository =
        create_regressed_repository(&[("evals/gate.toml", "min-overlap = 1"), ("app/README", "")]);
    repository.commit_files(&[
        ("evals/gate.toml", EXCLUDING_POLICY),
        ("baseline.jsonl", REGRESSED_RUN),
    ]);
    repository.create_symlink("../alias", "work");
    let alias_path = repository.get_path("../alias");
    for prefix in ["..", "./../app/..", alias_path.to_str().unwrap()] {
        let args = format!(
            "diff {prefix}/baseline.jsonl ../current.jsonl --config {prefix}/evals/gate.toml --base-ref main --json"
        );
        let diff = repository
            .run_evalcmp_in("app", &args)
            .assert_exit_code(1)
            .parse_json();
        assert_eq!(diff["policy"]["settings"], json!({"min-overlap": 1.0}));
    }
}

#[test]
fn symlink_added_by_change_does_not_redirect_policy_or_baseline() {
    let repository = Repository::with_base_files(&[("evals/baseline.jsonl", PASSING_RUN)]);
    repository.write_file("current.jsonl", REGRESSED_RUN);
    repository.write_file("../other/baseline.jsonl", REGRESSED_RUN);
    repository.write_file("../other/gate.toml", EXCLUDING_POLICY);
    repository.run_git("rm -r evals");
    repository.create_symlink("evals", "../other");
    repository
        .run_evalcmp(
            "diff evals/baseline.jsonl current.jsonl --config evals/gate.toml --base-ref main",
        )
        .assert_exit_code(1);
}

#[test]
fn symlink_in_base_resolves_within_base_only() {
    let repository = Repository::with_base_files(&[("runs/first.jsonl", PASSING_RUN)]);
    repository.create_symlink("baseline.jsonl", "./runs/../runs/latest.jsonl");
    repository.create_symlink("runs/latest.jsonl", "first.jsonl");
    repository.create_symlink("runs/cycle", ".");
    repository.create_symlink("external.jsonl", "../external.jsonl");
    promote_to_base(&repository);
    repository.write_file("../external.jsonl", PASSING_RUN);
    repository.write_file("runs/first.jsonl", REGRESSED_RUN);
    repository.write_file("current.jsonl", REGRESSED_RUN);

    repository.run_evalcmp(BASE_DIFF).assert_exit_code(1);
    let diff = repository
        .run_evalcmp("diff runs current.jsonl --base-ref main --json")
        .parse_json();
    assert_eq!(diff["changes"][0]["baseline"]["attempts"], 1);
    assert_eq!(diff["blocking_changes"], 1);
    repository
        .run_evalcmp("diff external.jsonl current.jsonl --base-ref main")
        .assert_error("symbolic link");
}

#[test]
fn baseline_directory_has_only_base_shards() {
    let repository = Repository::with_base_files(&[
        ("shards/a.jsonl", r#"{"case": "refund", "passed": true}"#),
        (
            "shards/nested/b.jsonl",
            r#"{"case": "hours", "passed": true}"#,
        ),
    ]);
    repository.run_git("rm shards/a.jsonl");
    repository.write_file("current.jsonl", REGRESSED_RUN);
    let output =
        repository.run_evalcmp("diff shards/ current.jsonl --base-ref main --output report --json");
    assert_eq!(
        output.assert_exit_code(1).parse_json()["baseline"]["cases"],
        2
    );
    repository.run_evalcmp("verify report").assert_exit_code(0);
}

#[test]
fn companion_files_come_from_base() {
    let repository = create_fixture_repository("lm-eval/perplexity-worse");
    let baseline_paths = repository.run_git("ls-files baseline");
    let results_path = baseline_paths
        .lines()
        .find(|path| path.contains("results_"))
        .unwrap();
    let args = format!("diff {results_path} current --json");
    let expected = repository.run_evalcmp(&args).parse_json();
    repository.run_git("rm -r baseline");
    let actual = repository
        .run_evalcmp(&format!("{args} --base-ref main"))
        .parse_json();
    assert_eq!(actual["baseline"], expected["baseline"]);
    assert_eq!(actual["changes"], expected["changes"]);
}

#[test]
fn checkout_filters_of_base_are_applied() {
    // Git LFS is such a filter: the object holds a pointer, and a checkout holds the content.
    let repository = Repository::with_base_files(&[
        (".gitattributes", "baseline.jsonl filter=reverse"),
        ("baseline.jsonl", r#"}eurt :"dessap" ,"dnufer" :"esac"{"#),
    ]);
    repository.run_git("config filter.reverse.smudge rev");
    repository.write_file("current.jsonl", REGRESSED_RUN);
    repository.run_evalcmp(BASE_DIFF).assert_exit_code(1);
}

#[test]
fn history_baseline_comes_from_base() {
    let base_history = format_history_line(1, "1111111", "rag", true)
        + &format_history_line(2, "2222222", "other", true);
    let repository = Repository::with_base_files(&[("history.jsonl", &base_history)]);
    let edited_history = format_history_line(1, "1111111", "rag", false)
        + &format_history_line(3, "3333333", "rag", false);
    repository.write_file("history.jsonl", edited_history);
    repository
        .run_evalcmp("diff history.jsonl")
        .assert_exit_code(0);
    for runs in ["history.jsonl", "history.jsonl@~1 history.jsonl"] {
        let output = repository.run_evalcmp(&format!("diff {runs} --base-ref main --json"));
        assert_eq!(
            output.assert_exit_code(1).parse_json()["changes"][0]["kind"],
            "regressed"
        );
    }
}

#[test]
fn manifest_and_split_come_from_base() {
    let repository = create_fixture_repository("evalcmp/support-bot");
    repository.write_file(
        "evals/gate.toml",
        "cases = '../cases.json'\nrequire-regression-suite = true",
    );
    promote_to_base(&repository);
    let args = format!("{BASE_DIFF} --config evals/gate.toml --held-out split.json --json");
    let expected = repository.run_evalcmp(&args).parse_json();
    assert_eq!(expected["regression_suite_passed"], false);

    let relaxed_manifest = repository
        .read_file("cases.json")
        .replace("\"regression\"", "\"capability\"");
    repository.write_file("cases.json", &relaxed_manifest);
    repository.run_git("rm split.json");
    let actual = repository.run_evalcmp(&args).parse_json();
    assert_eq!(actual["suites"], expected["suites"]);
    assert_eq!(actual["generalization"], expected["generalization"]);
    let pending_changes = &actual["policy"]["pending_changes"];
    assert_eq!(pending_changes[0]["setting"], "cases file cases.json");
    assert_eq!(pending_changes[1]["setting"], "held-out file split.json");

    repository
        .run_evalcmp(&format!("{args} --junit cases.json"))
        .assert_exit_code(2);
    assert_eq!(repository.read_file("cases.json"), relaxed_manifest);
}

#[test]
fn harness_content_comes_from_working_tree() {
    let repository = create_fixture_repository("evalcmp/support-bot");
    let leaking_prompt = repository.read_file("prompt.txt");
    repository.write_file("prompt.txt", "Answer briefly.");
    repository.write_file(
        "evalcmp.toml",
        "held-out = 'split.json'\nharness = ['prompt.txt']",
    );
    promote_to_base(&repository);
    repository.commit_files(&[("prompt.txt", &leaking_prompt), ("evalcmp.toml", "")]);
    let diff = repository
        .run_evalcmp(&format!("{BASE_DIFF} --json"))
        .parse_json();
    assert_eq!(diff["leakage"]["total_hits"], 1);
}

#[test]
fn downloaded_pool_is_read_but_committed_pool_is_refused() {
    let repository = create_regressed_repository(&[
        (
            "evalcmp.toml",
            "gate = 'noise-aware'\npool = ['runs/nightly']",
        ),
        ("runs/nightly/.gitkeep", ""),
    ]);
    let pooled_run = format!("{REGRESSED_RUN}{REGRESSED_RUN}");
    repository.write_file("runs/nightly/run.jsonl", &pooled_run);
    let diff = repository
        .run_evalcmp(&format!("{BASE_DIFF} --json"))
        .parse_json();
    assert_eq!(diff["statistics"]["pooled"].as_array().unwrap().len(), 1);

    repository.commit_files(&[]);
    repository
        .run_evalcmp(BASE_DIFF)
        .assert_error("`pool` names runs/nightly");

    repository.run_git("mv runs moved");
    repository.create_symlink("runs", "moved");
    repository.commit_files(&[]);
    repository
        .run_evalcmp(BASE_DIFF)
        .assert_error("`pool` names runs/nightly");
}

#[test]
fn policy_in_submodule_is_error_not_defaults() {
    let repository = create_regressed_repository(&[]);
    let commit = repository.run_git("rev-parse main");
    repository.run_git(&format!(
        "update-index --add --cacheinfo 160000,{commit},common"
    ));
    repository.run_git("commit --message submodule");
    repository.write_file("common/gate.toml", "");
    repository
        .run_evalcmp(&format!("{DIFF} --base-ref HEAD --config common/gate.toml"))
        .assert_error("submodule");
}

#[test]
fn policy_ref_reads_baseline_in_place() {
    let repository = create_regressed_repository(&[]);
    repository.commit_files(&[("evalcmp.toml", EXCLUDING_POLICY)]);
    repository.write_file("../downloaded.jsonl", PASSING_RUN);
    let args = "diff ../downloaded.jsonl current.jsonl";
    repository
        .run_evalcmp(&format!("{args} --policy-ref main"))
        .assert_exit_code(1);
    repository
        .run_evalcmp(&format!("{args} --base-ref main"))
        .assert_error("--policy-ref");
}

#[test]
fn missing_baseline_error_explains_first_snapshot() {
    let repository = Repository::with_base_files(&[]);
    repository.commit_files(&[
        ("baseline.jsonl", PASSING_RUN),
        ("current.jsonl", PASSING_RUN),
    ]);
    repository
        .run_evalcmp(BASE_DIFF)
        .assert_error("revision `main` has no baseline at baseline.jsonl")
        .assert_error("evalcmp snapshot");
}

#[test]
fn invalid_reference_is_error_and_not_git_option() {
    let repository = create_regressed_repository(&[]);
    for reference in [
        "",
        "missing",
        "--output=written",
        "--all",
        "^main",
        "main..change",
        "main:baseline.jsonl",
    ] {
        repository
            .run_evalcmp(&format!("{DIFF} --base-ref={reference}"))
            .assert_error("is not a commit");
    }
    assert_eq!(repository.run_git("status --short"), "?? current.jsonl");
}

#[test]
fn baseline_name_is_literal() {
    let repository = Repository::with_base_files(&[(":(top)*@é.jsonl", PASSING_RUN)]);
    repository.write_file("current.jsonl", REGRESSED_RUN);
    repository
        .run_evalcmp("diff :(top)*@é.jsonl current.jsonl --base-ref main")
        .assert_exit_code(1);
    repository
        .run_evalcmp("diff *.jsonl current.jsonl --base-ref main")
        .assert_error("has no baseline");
}

#[test]
fn directory_outside_repository_is_error() {
    create_regressed_repository(&[])
        .run_evalcmp_in("../tmp", BASE_DIFF)
        .assert_error("not a git repository");
}
