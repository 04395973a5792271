//! How flags combine with the settings in a policy file or a snapshot.

use evalcmp::model::Sha256;

use crate::support::{DIFF_ARGS, OutputExt, TestDirectory, assert_contains};

/// Passes the support bot's runs, unless `score-drop` is lowered.
const LENIENT_POLICY: &str = "# Team policy\nscore-drop = 0.5\nonly = ['shipping-*']\n";

fn create_directory_with_policy() -> TestDirectory {
    let directory = TestDirectory::from_support_bot();
    directory.write_file("evalcmp.toml", LENIENT_POLICY);
    directory
}

#[test]
fn policy_file_applies_and_is_named_in_the_output() {
    let directory = create_directory_with_policy();
    let diff = directory
        .run_command(&format!("{DIFF_ARGS} --json"))
        .success()
        .parse_json();
    assert_eq!(diff["policy"]["settings"]["score-drop"], 0.5);
    let digest = Sha256::from_content(LENIENT_POLICY).to_short_hex();
    assert_contains(
        directory.run_command(DIFF_ARGS).get_stdout(),
        &format!("evalcmp.toml sha256 {digest}"),
    );
}

#[test]
fn flag_overrides_the_policy_file_in_diff_and_accept() {
    let directory = create_directory_with_policy();
    let diff_args = format!("{DIFF_ARGS} --score-drop 0.1");
    directory.run_command(&diff_args).code(1);
    directory
        .run_command(
            "accept baseline.jsonl current.jsonl --score-drop 0.1 --case *-abroad --reason shorter",
        )
        .success();
    directory.run_command(&diff_args).success();
    assert!(
        directory
            .read_file("evalcmp.toml")
            .starts_with(LENIENT_POLICY)
    );
}

#[test]
fn snapshot_keeps_its_threshold() {
    let directory = TestDirectory::from_fixture("inspect/score-drop");
    directory
        .run_command("snapshot baseline.eval --threshold 0.8 -o baseline.jsonl")
        .success();
    let output = directory
        .run_command("diff baseline.jsonl current.eval --threshold 0.5")
        .code(2);
    assert_contains(
        output.get_stderr(),
        "numeric pass threshold 0.8 (baseline) != 0.5 (current)",
    );
}
