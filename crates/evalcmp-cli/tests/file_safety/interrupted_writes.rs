//! A failed or killed write leaves the previous state, or one that the next run repairs.

use crate::workspace::Workspace;

/// Under this limit, writing a file of more than 4 KiB kills the process.
const SIZE_LIMIT: &str = "ulimit -c 0 -f 4";

#[test]
fn failed_markdown_append_leaves_the_file_as_it_was() {
    let workspace = Workspace::new(500);
    let script = format!("{SIZE_LIMIT}; evalcmp diff pass.jsonl fail.jsonl --markdown summary.md");
    workspace.assert_exit(&script, 2);
    assert!(!workspace.get_path("summary.md").exists());

    workspace.write_file("summary.md", "An earlier step.\n");
    workspace.assert_exit(&script, 2);
    assert_eq!(workspace.read_file("summary.md"), "An earlier step.\n");
}

#[test]
fn killed_snapshot_leaves_the_previous_file_and_the_next_run_cleans_up() {
    let workspace = Workspace::new(500);
    workspace.write_file("out/baseline.jsonl", "previous");
    let command = "evalcmp snapshot pass.jsonl -o out/baseline.jsonl";
    workspace.run_script(&format!("{SIZE_LIMIT}; {command}"));
    assert_eq!(workspace.read_file("out/baseline.jsonl"), "previous");

    workspace.assert_exit(command, 0);
    assert_eq!(workspace.read_all_files("out").len(), 1);
}

#[test]
fn kill_while_staging_leaves_the_previous_report_and_no_copy_survives_the_next_run() {
    let workspace = Workspace::new(500);
    workspace.assert_exit("evalcmp diff pass.jsonl pass.jsonl -o report", 0);
    workspace.run_script(&format!(
        "{SIZE_LIMIT}; evalcmp diff pass.jsonl fail.jsonl -o report"
    ));
    assert!(workspace.read_all_files("report").len() > 6);
    workspace.assert_exit("evalcmp verify report --require-passed", 0);

    workspace.write_file("report/.evalcmp-notes/todo.txt", "not a staging directory");
    workspace.assert_exit("evalcmp diff pass.jsonl fail.jsonl -o report --no-text", 1);
    assert_eq!(workspace.read_all_files("report").len(), 7);
}

#[test]
fn kill_while_replacing_fails_verification_and_is_repaired() {
    let workspace = Workspace::new(2);
    workspace.assert_exit("evalcmp diff pass.jsonl pass.jsonl -o report", 0);
    // The state after the manifest is marked and two files are moved out.
    workspace.assert_exit(
        "cd report && mkdir -p .evalcmp-a1b2c3/new && touch .evalcmp-lock \
         && mv baseline.jsonl .evalcmp-a1b2c3/old-0 && mv diff.json .evalcmp-a1b2c3/old-2",
        0,
    );
    let manifest = workspace.read_file("report/evalcmp-report.json");
    let marked_manifest = manifest.replacen('{', r#"{"incomplete": true,"#, 1);
    workspace.write_file("report/evalcmp-report.json", &marked_manifest);
    assert!(
        workspace
            .assert_exit("evalcmp verify report", 2)
            .contains("was interrupted")
    );

    workspace.assert_exit("evalcmp diff pass.jsonl fail.jsonl -o report --no-text", 1);
    workspace.assert_exit("evalcmp verify report", 0);
    assert_eq!(workspace.read_all_files("report").len(), 6);
}

#[test]
fn failure_while_replacing_restores_the_previous_report() {
    let workspace = Workspace::new(2);
    workspace.assert_exit("evalcmp diff pass.jsonl pass.jsonl -o report", 0);
    // A file cannot be renamed onto a directory.
    workspace.write_file("report/current.snapshot.jsonl/notes.txt", "mine");
    let files_before = workspace.read_all_files("report");

    workspace.assert_exit("evalcmp diff pass.jsonl fail.jsonl -o report --no-text", 2);
    assert!(workspace.read_all_files("report") == files_before);
}
