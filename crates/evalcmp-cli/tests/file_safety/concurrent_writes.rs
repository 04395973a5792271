//! Concurrent writers take turns.

use crate::workspace::Workspace;

#[test]
fn concurrent_acceptances_are_all_recorded() {
    let workspace = Workspace::new(500);
    workspace.assert_exit(
        "evalcmp accept pass.jsonl fail.jsonl --case 'c[2-9]*' --reason earlier
         for case in c1 c10 c11 c12; do
             evalcmp accept pass.jsonl fail.jsonl --case $case --reason concurrent &
         done
         wait",
        0,
    );
    let policy = workspace.read_file("evalcmp.toml");
    assert_eq!(policy.matches("concurrent").count(), 4);
    assert_eq!(workspace.read_all_files("").len(), 3);
}

#[test]
fn concurrent_reports_leave_one_complete_report() {
    let workspace = Workspace::new(20);
    let output = workspace.assert_exit(
        "for inputs in copy snapshot copy snapshot copy snapshot; do
             (evalcmp diff pass.jsonl fail.jsonl --inputs $inputs -o report; echo \"exit $?\") &
         done
         wait",
        0,
    );
    assert_eq!(output.matches("exit 1").count(), 6, "{output}");
    workspace.assert_exit("evalcmp verify report", 0);
    assert_eq!(workspace.read_all_files("report").len(), 6);
}
