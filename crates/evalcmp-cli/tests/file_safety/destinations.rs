//! Every destination is checked against every input and every other destination.

use crate::workspace::Workspace;

const JUNIT: &str = r#"<testsuite><testcase name="login"/></testsuite>"#;

fn create_workspace() -> Workspace {
    let workspace = Workspace::new(2);
    workspace.write_file("base/shard.xml", JUNIT);
    workspace.write_file("cur/shard.xml", JUNIT);
    workspace.write_file("prompts/system.md", "Be brief.");
    workspace.assert_exit(
        "mkdir runs && cp pass.jsonl runs/1.jsonl && cp fail.jsonl page.html && cp pass.jsonl pool.jsonl \
         && ln cur/shard.xml hard.xml && ln -s cur link && ln -s out.xml dangling.md \
         && cp -r $FIXTURES/lm-eval/multi-filter/current/* lm \
         && evalcmp diff pass.jsonl pass.jsonl -o report",
        0,
    );
    workspace
}

#[track_caller]
fn assert_refused(workspace: &Workspace, arguments: &str, expected_message: &str) {
    let files_before = workspace.read_all_files("");
    let output = workspace.assert_exit(&format!("evalcmp {arguments}"), 2);
    assert!(output.contains(expected_message), "{arguments}\n{output}");
    assert!(workspace.read_all_files("") == files_before, "{arguments}");
}

#[test]
fn destination_that_is_an_input_is_refused() {
    let workspace = create_workspace();
    for arguments in [
        "diff base cur --junit cur/shard.xml",
        "diff base cur --junit link/shard.xml",
        "diff base cur --markdown hard.xml",
        "diff base cur --junit missing/../cur/shard.xml",
        "diff base cur --harness prompts --markdown prompts/system.md",
        "diff base cur --junit evalcmp.toml",
        "diff pass.jsonl fail.jsonl --gate noise-aware --pool pool.jsonl --junit pool.jsonl",
        "diff pass.jsonl - --junit fail.jsonl < fail.jsonl",
        "diff report/current.jsonl fail.jsonl -o report",
        "diff report/current.jsonl fail.jsonl -o missing/../report",
        "snapshot runs -o runs/1.jsonl",
        "snapshot runs@~0 -o runs/1.jsonl",
        "snapshot lm/results_* -o lm/samples_*",
        "history pass.jsonl page.html -o page.html",
    ] {
        assert_refused(&workspace, arguments, "is one of the inputs");
    }
}

#[test]
fn snapshot_does_not_replace_other_results() {
    let workspace = create_workspace();
    workspace.write_file("table.csv", "id,correct\nrefund,true\n");
    for destination in ["fail.jsonl", "cur/shard.xml", "table.csv"] {
        let arguments = format!("snapshot pass.jsonl -o {destination}");
        assert_refused(&workspace, &arguments, "is not a snapshot");
    }
}

#[test]
fn suggested_snapshot_command_keeps_a_baseline_of_results() {
    let workspace = create_workspace();
    let output = workspace.assert_exit(
        "cp fail.jsonl baseline.jsonl && evalcmp diff baseline.jsonl pass.jsonl",
        0,
    );
    let command = "evalcmp snapshot pass.jsonl -o baseline.snapshot.jsonl";
    assert!(output.contains(command), "{output}");
    workspace.assert_exit(command, 0);
}

#[test]
fn snapshot_replaces_a_snapshot_even_with_a_merge_conflict() {
    let workspace = create_workspace();
    workspace.assert_exit("evalcmp snapshot fail.jsonl -o baseline.jsonl", 0);
    workspace.assert_exit("evalcmp snapshot pass.jsonl -o baseline.jsonl", 0);
    let expected = workspace.read_file("baseline.jsonl");
    let conflict = format!("<<<<<<< HEAD\n{expected}=======\n{expected}>>>>>>> main\n");
    workspace.write_file("baseline.jsonl", &conflict);
    workspace.assert_exit("evalcmp snapshot pass.jsonl -o baseline.jsonl", 0);
    assert_eq!(workspace.read_file("baseline.jsonl"), expected);
}

#[test]
fn destinations_that_collide_are_refused() {
    let workspace = create_workspace();
    for options in [
        "--junit out.xml --markdown ./out.xml",
        "--junit out.xml --markdown dangling.md",
        "--junit out --markdown out/summary.md",
        "--junit ./new/diff.json -o new",
        "--junit new/current/shard.xml -o new",
        "--junit new -o new",
        "--markdown report/baseline.jsonl -o report",
    ] {
        assert_refused(
            &workspace,
            &format!("diff base cur {options}"),
            "conflicts with",
        );
    }
}

#[test]
fn outputs_inside_an_input_directory_are_not_read_by_a_rerun() {
    let workspace = create_workspace();
    let command =
        "evalcmp diff base cur --json --junit cur/gate.xml --markdown cur/gate.md -o cur/report";
    for _ in 0..2 {
        let diff: serde_json::Value =
            serde_json::from_str(&workspace.assert_exit(command, 0)).unwrap();
        assert_eq!(diff["counts"]["added"], 0);
    }
    for options in ["", "--format junit"] {
        let output = workspace.assert_exit(&format!("evalcmp diff base cur/gate.xml {options}"), 2);
        assert!(output.contains("result of a comparison"), "{output}");
    }
}

#[test]
fn standard_output_takes_several_outputs() {
    let output = Workspace::new(1).assert_exit(
        "evalcmp diff pass.jsonl fail.jsonl --junit /dev/stdout --markdown /dev/stdout",
        1,
    );
    assert!(output.contains("<testsuites"));
    assert!(output.contains("### Why the gate failed"));
}
