//! `evalcmp init`: the policy that it chooses, and the files that it leaves.

use evalcmp::model::Direction;
use evalcmp::{Gate, Options};

use crate::support::{OutputExt, TestDirectory, assert_contains};

const TABLE_FLAGS: &str = "--case-column id --check-column recall";

fn create_table_directory(content: &str) -> TestDirectory {
    let directory = TestDirectory::new();
    directory.write_file("results.csv", content);
    directory
}

fn read_options(directory: &TestDirectory) -> Options {
    Options::from_policy_file(directory.resolve_path("evalcmp.toml")).unwrap()
}

#[test]
fn gate_is_noise_aware_only_if_attempts_vary() {
    for (rows, expected) in [
        ("a,true\nb,false\n", Gate::Strict),
        ("a,true\na,true\nb,false\nb,false\n", Gate::Strict),
        ("a,true\na,false\nb,true\nb,true\n", Gate::NoiseAware),
    ] {
        let directory = create_table_directory(&format!("id,recall\n{rows}"));
        directory
            .run_command(&format!("init results.csv {TABLE_FLAGS}"))
            .success();
        let policy = read_options(&directory).policy;
        assert_eq!((policy.gate, policy.threshold), (expected, None), "{rows}");
        directory.run_command("show results.csv").success();
    }
}

#[test]
fn retries_and_list_items_do_not_select_the_noise_aware_gate() {
    for (scenario, results) in [
        ("junit/nextest-retries", "current.xml"),
        ("lm-eval/instruction-list-swap", "baseline"),
    ] {
        let directory = TestDirectory::from_fixture(scenario);
        directory.run_command(&format!("init {results}")).success();
        assert_eq!(
            read_options(&directory).policy.gate,
            Gate::Strict,
            "{scenario}"
        );
    }
}

#[test]
fn fractional_scores_get_a_threshold_to_confirm() {
    for (flags, expected) in [("", 0.5), ("--threshold 0.8", 0.8)] {
        let directory = TestDirectory::from_fixture("inspect/score-drop");
        let output = directory
            .run_command(&format!("init baseline.eval {flags}"))
            .success();
        assert_eq!(output.get_stdout().contains("CONFIRM"), flags.is_empty());
        assert_eq!(read_options(&directory).policy.threshold, Some(expected));
        directory
            .run_command("diff evals/baseline.jsonl current.eval")
            .code(1);
    }
}

#[test]
fn check_name_stays_text_in_the_policy() {
    let name = "time\"\ngate = 'x' \\ \u{7f}";
    let directory =
        create_table_directory(&format!("id,\"{}\"\na,230\n", name.replace('"', "\"\"")));
    let command = directory.build_command("init results.csv --case-column id --check-column");
    command.arg(name).assert().success();
    assert_eq!(read_options(&directory).table.check_columns, [name]);

    let text = directory.read_file("evalcmp.toml");
    let (settings, suggested_rule) = text.split_once("# [[check]]").unwrap();
    directory.write_file(
        "evalcmp.toml",
        format!("{settings}[[check]]{}", suggested_rule.replace("# ", "")),
    );
    let rule = &read_options(&directory).policy.checks[0];
    assert_eq!(
        (&*rule.pattern, rule.direction),
        (name, Some(Direction::Lower))
    );
}

#[test]
fn object_identities_get_a_rename_rule_that_accept_follows() {
    let directory = create_table_directory(
        "id,recall\nparse(Foo@6e576b5a),true\n<Bot object at 0x7f3a10>,true\nmail bob@abcdef.example,true\n",
    );
    directory
        .run_command(&format!("init results.csv {TABLE_FLAGS}"))
        .success();
    let write_rerun = |hash: &str| {
        let rows = format!(
            "parse(Foo@{hash}),false\n<Bot object at 0x{hash}>,true\nmail bob@abcdef.example,true\n"
        );
        directory.write_file("results.csv", format!("id,recall\n{rows}"));
    };
    write_rerun("1b6d3586");
    let diff = directory
        .run_command("diff evals/baseline.jsonl results.csv --json")
        .code(1)
        .parse_json();
    assert_eq!(diff["blocking_changes"], 1);
    directory
        .run_command("accept evals/baseline.jsonl results.csv --case parse(Foo) --reason intended")
        .success();
    write_rerun("4554617c");
    directory
        .run_command("diff evals/baseline.jsonl results.csv")
        .success();
    assert_contains(&directory.read_file("evals/baseline.jsonl"), "bob@abcdef");
}

#[test]
fn show_applies_the_rename_rule() {
    let directory = create_table_directory("id,recall\nFoo@6e576b5a,true\nFoo@6e576b5a,false\n");
    directory
        .run_command(&format!("init results.csv {TABLE_FLAGS}"))
        .success();
    let overview = directory
        .run_command("show results.csv --json")
        .parse_json();
    assert_eq!(overview["flaky"][0]["case_id"], "Foo");
}

#[test]
fn passed_gate_suggests_renewing_the_created_baseline() {
    let directory = create_table_directory("id,recall\na,true\n");
    directory
        .run_command(&format!("init results.csv {TABLE_FLAGS}"))
        .success();
    let output = directory
        .run_command("diff evals/baseline.jsonl results.csv")
        .success();
    assert_contains(
        output.get_stdout(),
        "evalcmp snapshot results.csv -o evals/baseline.jsonl",
    );
}

#[test]
fn existing_files_are_kept() {
    let directory = TestDirectory::from_support_bot();
    directory.write_file(".gitlab-ci.yml", "stages: [test]\n");
    directory.write_file("evalcmp.toml", "score-drop = 0.2\n");
    directory
        .run_command("init baseline.jsonl --threshold 0.7")
        .code(2);
    directory.run_command("init baseline.jsonl").success();
    let original_files = directory.read_files("");

    let output = directory
        .run_command("init current.jsonl --ci gitlab")
        .success();
    assert_contains(output.get_stdout(), "- local: .gitlab/evalcmp.yml");
    let files = directory.read_files("");
    assert_eq!(files.len(), original_files.len() + 1);
    assert!(
        original_files
            .iter()
            .all(|(path, content)| files[path] == *content)
    );
    assert_eq!(directory.read_file("evalcmp.toml"), "score-drop = 0.2\n");

    let output = directory
        .run_command("init current.jsonl --ci gitlab")
        .code(2);
    assert_contains(output.get_stderr(), "overwrites none");
    assert_eq!(directory.read_files(""), files);
}

#[test]
fn failure_creates_nothing() {
    let directory = TestDirectory::from_fixture("inspect/killed-no-header");
    directory.write_file(".github", "a file in place of the directory");
    let original_files = directory.read_files("");
    for args in [
        "current.eval",
        "missing.eval",
        "-",
        ".",
        "baseline.eval --ci github",
        "baseline.eval --baseline evalcmp.toml",
        "baseline.eval --baseline evalcmp.toml/baseline.jsonl",
    ] {
        directory.run_command(&format!("init {args}")).code(2);
        assert_eq!(directory.read_files(""), original_files, "{args}");
        assert!(
            !directory.has_file("evals") && !directory.has_file("evalcmp.toml"),
            "{args}"
        );
    }
}

#[test]
fn job_reads_the_directory_of_a_timestamped_log() {
    let directory = TestDirectory::from_fixture("inspect/score-drop");
    let log_path = "logs/2026-01-08T11-47-11-00-00_task_Ab3.eval";
    directory.write_file(
        log_path,
        std::fs::read(directory.resolve_path("baseline.eval")).unwrap(),
    );
    directory
        .run_command(&format!("init {log_path} --ci github"))
        .success();
    let workflow = directory.read_file(".github/workflows/evalcmp.yml");
    assert_contains(&workflow, "evalcmp diff evals/baseline.jsonl logs \\");
}

#[test]
fn job_without_a_command_fails() {
    let directory = TestDirectory::from_fixture("inspect/score-drop");
    directory
        .run_command("init baseline.eval --ci github")
        .success();
    let workflow = directory.read_file(".github/workflows/evalcmp.yml");
    assert_contains(&workflow, "command is missing.'\n          exit 2\n");
}

#[test]
fn command_with_a_credential_is_refused() {
    let directory = TestDirectory::from_fixture("inspect/score-drop");
    let token = format!("ghp_{}", "Zq7Lm2Xc9Vb4Nd8Kf3Hs6Wt1");
    let output = directory
        .run_command(&format!("init baseline.eval --ci github --command {token}"))
        .code(2);
    assert_contains(output.get_stderr(), "`--command` holds a credential");
    assert!(!directory.has_file("evalcmp.toml"));
}
