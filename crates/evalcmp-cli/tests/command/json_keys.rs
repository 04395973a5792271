//! Pins the full key set of each JSON output, on inputs that make every optional key appear.
//!
//! The lists in `fixtures/json-keys` are edited by hand. A version 1 output may gain a key, but never loses one.

use std::collections::BTreeSet;
use std::fs;

use serde_json::{Value, json};

use crate::run_notation::{create_comparison, format_run, repeat_case, run_diff};
use crate::support::{OutputExt, TestDirectory, build_command, get_fixture_path};

/// The keys whose own keys come from the input or from the run's metrics.
const DYNAMIC_MAPS: [&str; 3] = ["identity", "score_means", "metrics"];

/// Adds the path of each key in `value`, such as `.changes[].kind`, to `paths`.
fn collect_key_paths(value: &Value, path: &str, paths: &mut BTreeSet<String>) {
    match value {
        Value::Object(entries) => {
            let is_dynamic = DYNAMIC_MAPS.iter().any(|name| path.ends_with(name));
            for (key, child) in entries {
                let child_path = format!("{path}.{}", if is_dynamic { "*" } else { key });
                paths.insert(child_path.clone());
                collect_key_paths(child, &child_path, paths);
            }
        }
        Value::Array(items) => {
            for item in items {
                collect_key_paths(item, &format!("{path}[]"), paths);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) | Value::String(_) => {}
    }
}

/// Asserts that the union of the key paths of `documents` is the list in `file_name`.
#[track_caller]
fn assert_key_paths(file_name: &str, documents: &[Value]) {
    let mut actual = BTreeSet::new();
    for document in documents {
        collect_key_paths(document, "", &mut actual);
    }
    let list = fs::read_to_string(get_fixture_path("json-keys").join(file_name)).unwrap();
    let expected: BTreeSet<String> = list.lines().map(str::to_owned).collect();
    let missing: Vec<_> = expected.difference(&actual).collect();
    assert!(
        missing.is_empty(),
        "the output lacks keys of {file_name}: {missing:#?}"
    );
    let unlisted: Vec<_> = actual.difference(&expected).collect();
    assert!(
        unlisted.is_empty(),
        "add these keys to {file_name}: {unlisted:#?}"
    );
}

/// Writes a run of ten attempts as two shards, in the directory `name`.
fn write_sharded_run(directory: &TestDirectory, name: &str, is_baseline: bool) {
    let mut shards = [String::new(), String::new()];
    for attempt in 0..10 {
        let latency = if is_baseline { 1.0 } else { 2.0 };
        let record_lists = [
            json!([
                {"case": "broken", "passed": is_baseline, "input": "What is the refund window?", "tokens": 9},
                {"case": "noisy", "passed": is_baseline || attempt > 0, "tokens": 9},
                {"case": "edited", "passed": true, "input": name, "tokens": 9},
            ]),
            json!([
                {"case": "slower", "check": "latency", "score": latency, "tokens": 9},
                {"case": "relabelled", "check": "tone", "label": name, "tokens": 9},
                {"case": "errored", "check": "passed", "error": "timeout"},
            ]),
        ];
        for (shard, records) in shards.iter_mut().zip(record_lists) {
            for record in records.as_array().unwrap() {
                shard.push_str(&format!("{record}\n"));
            }
        }
    }
    for (index, shard) in shards.iter().enumerate() {
        directory.write_file(format!("{name}/shard-{index}.jsonl"), shard);
    }
}

/// Returns a directory with the inputs of `fixtures/json-keys`, two sharded runs and a snapshot of each.
fn create_inputs() -> TestDirectory {
    let directory = TestDirectory::from_fixture("json-keys/inputs");
    write_sharded_run(&directory, "baseline", true);
    write_sharded_run(&directory, "current", false);
    directory.write_file("harness/prompt.txt", "What is the refund window?");
    directory.write_file("harness/binary.txt", b"\0\xff\0");
    for name in ["baseline", "current"] {
        directory
            .run_command(&format!("snapshot {name} -o {name}.jsonl"))
            .success();
    }
    directory
}

/// Runs `evalcmp ARGS --json` in a copy of the fixture directory `scenario`.
fn run_scenario(scenario: &str, args: &str) -> Value {
    TestDirectory::from_fixture(scenario)
        .run_command(&format!("{args} --json"))
        .parse_json()
}

/// Compares against a commit whose policy file differs from the one in the working tree.
fn compare_with_pending_policy() -> Value {
    let directory = TestDirectory::from_fixture("evalcmp/support-bot");
    for args in [
        "init",
        "add .",
        "-c user.name=test -c user.email=test@example.test commit -m base",
    ] {
        build_command("git", directory.root())
            .args(args.split(' '))
            .assert()
            .success();
    }
    directory.write_file("evalcmp.toml", "score-drop = 0.5");
    directory
        .run_command("diff baseline.jsonl current.jsonl --base-ref HEAD --json")
        .parse_json()
}

/// Compares tagged runs in which every verdict and score decreases, and the two baseline runs drift.
fn compare_with_broad_drop() -> Value {
    let directory = TestDirectory::new();
    for (name, score) in [("baseline", 0.9), ("pool", 0.8), ("current", 0.1)] {
        let build_line = |index: usize| {
            let record = json!({"case": index, "passed": score > 0.5, "score": score, "tags": {"parity": index % 2}});
            format!("{record}\n")
        };
        directory.write_file(
            format!("{name}.jsonl"),
            String::from_iter((0..20).map(build_line)),
        );
    }
    directory
        .run_command(
            "diff baseline.jsonl current.jsonl --gate noise-aware --pool pool.jsonl --json",
        )
        .parse_json()
}

/// Compares under a floor and the improvement gate, with a rerun that lacks attempts.
fn compare_with_floor_and_rerun() -> Value {
    let steady_cases = repeat_case("steady", 20, "P");
    let directory = create_comparison(
        &format!("a:P b:F {steady_cases}"),
        &format!("a:F b:P {steady_cases}"),
        "gate = 'noise-aware'\n[[check]]\nmatch = 'exact'\nmin-pass-rate = 0.5",
    );
    directory.write_file("baseline-rerun.jsonl", format_run("a:PP"));
    directory.write_file("current-rerun.jsonl", format_run("a:F"));
    run_diff(
        &directory,
        "--require-improvement --confirm baseline-rerun.jsonl current-rerun.jsonl",
    )
}

const INSPECT_SCENARIO: &str = "inspect/headline-up-check-down";

#[test]
fn diff_has_every_key() {
    let directory = create_inputs();
    let gate_flags =
        "--config policy.toml --held-out split.json --cases cases.json --harness harness";
    directory
        .run_command(&format!(
            "accept baseline current --case edited --reason reviewed {gate_flags}"
        ))
        .success();
    let documents = [
        directory
            .run_command(&format!("diff baseline current --json --all {gate_flags}"))
            .parse_json(),
        directory
            .run_command("diff baseline.jsonl current.jsonl --json")
            .parse_json(),
        run_scenario(INSPECT_SCENARIO, "diff baseline.eval current.eval"),
        run_scenario(
            "protest/twelve-runs",
            "diff history.jsonl@~0 history.jsonl@~5",
        ),
        compare_with_pending_policy(),
        run_scenario(
            "rank",
            "diff promptfoo.json --baseline-system premium --current-system standard",
        ),
        run_scenario(
            "inspect/one-topic-fell",
            "diff current.eval baseline.eval --gate noise-aware",
        ),
        compare_with_broad_drop(),
        compare_with_floor_and_rerun(),
        run_scenario(
            "pydantic-evals/positional-names-shift",
            "diff baseline.json current.json --all",
        ),
        run_scenario(
            "promptfoo/assertion-weakened",
            "diff baseline.json current.json --all",
        ),
    ];
    assert_key_paths("diff.txt", &documents);
}

#[test]
fn show_has_every_key() {
    let directory = create_inputs();
    let documents = [
        directory.run_command("show current --json").parse_json(),
        directory
            .run_command("show current.jsonl --json")
            .parse_json(),
        run_scenario(INSPECT_SCENARIO, "show current.eval"),
        run_scenario("rank", "show promptfoo.json"),
    ];
    assert_key_paths("show.txt", &documents);
}

#[test]
fn history_has_every_key() {
    let directory = create_inputs();
    let documents = [
        directory
            .run_command("history baseline current.jsonl --json")
            .parse_json(),
        run_scenario(INSPECT_SCENARIO, "history baseline.eval current.eval"),
        run_scenario("protest/twelve-runs", "history history.jsonl"),
        crate::history::create_topic_runs()
            .run_command("history runs --json --by topic --by absent --where topic!=other")
            .parse_json(),
    ];
    assert_key_paths("history.txt", &documents);
}

#[test]
fn rank_has_every_key() {
    let documents = [run_scenario(
        "rank",
        "rank promptfoo.json --by topic --exclude sum-1 --exclude absent",
    )];
    assert_key_paths("rank.txt", &documents);
}

#[test]
fn verify_has_every_key() {
    let directory = create_inputs();
    directory
        .run_command("diff baseline current --output report")
        .code(1);
    let documents = [
        directory.run_command("verify report --json").parse_json(),
        directory.run_command("verify missing --json").parse_json(),
    ];
    assert_key_paths("verify.txt", &documents);
}
