//! Compares each output with its file in `fixtures/golden`.
//!
//! `SNAPSHOTS=overwrite cargo test --workspace golden` updates the files.

use std::path::Path;

use snapbox::{Data, assert_data_eq};

use crate::support::{BINARY_PATH, OutputExt, TestDirectory, build_command, get_fixture_path};

const SUPPORT_BOT_RUNS: &str = "baseline.jsonl current.jsonl";

#[track_caller]
fn assert_golden(path: &str, actual: String) {
    let expected = Data::read_from(&get_fixture_path("golden").join(path), None);
    assert_data_eq!(actual, expected.raw());
}

/// Runs `evalcmp ARGS [FLAG PATH]...` in `fixtures/evalcmp/support-bot` and returns its standard output.
#[track_caller]
fn capture_stdout(args: &str, outputs: &[(&str, &Path)]) -> String {
    let mut command = build_command(BINARY_PATH, &get_fixture_path("evalcmp/support-bot"))
        .args(args.split_whitespace());
    for (flag, path) in outputs {
        command = command.arg(flag).arg(path);
    }
    let output = command.assert();
    assert_ne!(output.get_stdout(), "", "{}", output.get_stderr());
    output.get_stdout().to_owned()
}

#[track_caller]
fn assert_diff_goldens(name: &str, args: &str) {
    let directory = TestDirectory::new();
    let report_path = directory.resolve_path("report");
    let junit_path = directory.resolve_path("junit.xml");
    let stdout = capture_stdout(
        &format!("diff {args}"),
        &[("--output", &report_path), ("--junit", &junit_path)],
    );
    assert_golden(&format!("{name}/terminal.txt"), stdout);
    assert_golden(
        &format!("{name}/junit.xml"),
        directory.read_file("junit.xml"),
    );
    for file_name in ["diff.json", "summary.md", "index.html"] {
        let actual = directory.read_file(&format!("report/{file_name}"));
        assert_golden(&format!("{name}/{file_name}"), actual);
    }
}

#[test]
fn failing_diff_is_unchanged() {
    assert_diff_goldens("failing", SUPPORT_BOT_RUNS);
}

#[test]
fn passing_diff_is_unchanged() {
    assert_diff_goldens(
        "passing",
        "../../inspect/headline-up-check-down/baseline.eval ../../inspect/prompt-only/current.eval",
    );
}

#[test]
fn modified_diff_is_unchanged() {
    assert_diff_goldens(
        "modified",
        "../../promptfoo/assertion-weakened/baseline.json ../../promptfoo/assertion-weakened/current.json",
    );
}

#[test]
fn release_gates_diff_is_unchanged() {
    let flags = "--held-out split.json --cases cases.json --harness prompt.txt \
        --gate noise-aware --max-cost-ratio 1.1 \
        --max-error-share 0.05 --require-generalization --require-regression-suite --require-f2p";
    assert_diff_goldens("release-gates", &format!("{SUPPORT_BOT_RUNS} {flags}"));
}

#[test]
fn history_is_unchanged() {
    let args = "history ../../protest/twelve-runs/history.jsonl";
    let directory = TestDirectory::new();
    let stdout = capture_stdout(args, &[("--output", &directory.resolve_path("index.html"))]);
    assert_golden("history/terminal.txt", stdout);
    assert_golden("history/index.html", directory.read_file("index.html"));
    assert_golden(
        "history/history.json",
        capture_stdout(&format!("{args} --json"), &[]),
    );
}

#[test]
fn rank_is_unchanged() {
    let args = "rank ../../rank/promptfoo.json --by topic";
    let directory = TestDirectory::new();
    let page_path = directory.resolve_path("index.html");
    let markdown_path = directory.resolve_path("summary.md");
    let stdout = capture_stdout(
        args,
        &[("--output", &page_path), ("--markdown", &markdown_path)],
    );
    assert_golden("rank/terminal.txt", stdout);
    for file_name in ["index.html", "summary.md"] {
        assert_golden(&format!("rank/{file_name}"), directory.read_file(file_name));
    }
    assert_golden(
        "rank/rank.json",
        capture_stdout(&format!("{args} --json"), &[]),
    );
    assert_golden(
        "rank/show.txt",
        capture_stdout("show ../../rank/promptfoo.json", &[]),
    );
}

#[test]
fn show_is_unchanged() {
    let args = "show current.jsonl";
    assert_golden("show/terminal.txt", capture_stdout(args, &[]));
    assert_golden(
        "show/show.json",
        capture_stdout(&format!("{args} --json"), &[]),
    );
}

#[test]
#[cfg_attr(windows, ignore = "the usage line names evalcmp.exe")]
fn help_is_unchanged() {
    assert_golden("help/evalcmp.txt", capture_stdout("--help", &[]));
    for subcommand in [
        "init",
        "diff",
        "accept",
        "snapshot",
        "export",
        "show",
        "history",
        "rank",
        "verify",
        "completions",
    ] {
        let stdout = capture_stdout(&format!("{subcommand} --help"), &[]);
        assert_golden(&format!("help/{subcommand}.txt"), stdout);
    }
}
