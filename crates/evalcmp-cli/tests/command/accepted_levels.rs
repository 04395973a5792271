//! `accept --where`, and accepted levels under the noise-aware gate.

use serde_json::json;

use crate::run_notation::{
    build_records, count_acceptances, create_comparison, format_records, format_run,
    list_reason_codes, repeat_case, run_accept, run_diff,
};
use crate::support::{DIFF_ARGS, OutputExt, TestDirectory, assert_contains};

const NOISE_AWARE: &str = "gate = 'noise-aware'\n";

/// Formats 30 cases of each of two topics, whose attempts cycle through the given lists.
fn format_topics(warranty: &[&str], refunds: &[&str]) -> String {
    let mut records = Vec::new();
    for (topic, attempt_lists) in [("warranty", warranty), ("refunds", refunds)] {
        for (index, attempts) in attempt_lists.iter().cycle().take(30).enumerate() {
            for mut record in build_records(&format!("{topic}-{index}"), attempts) {
                record["tags"] = json!({"topic": topic});
                records.push(record);
            }
        }
    }
    format_records(records)
}

/// The topic `warranty` fell from 83% to 50%, and that is accepted.
fn create_accepted_slice(policy: &str) -> TestDirectory {
    let directory = create_comparison("", "", policy);
    directory.write_file("baseline.jsonl", format_topics(&["PPP", "PPF"], &["PPP"]));
    directory.write_file("current.jsonl", format_topics(&["PFF", "PPF"], &["PPP"]));
    directory.run_command(DIFF_ARGS).code(1);
    run_accept(&directory, "--where topic=warranty").success();
    directory
}

#[test]
fn slice_is_accepted_with_one_entry() {
    let directory = create_accepted_slice(NOISE_AWARE);
    let policy = directory.read_file("evalcmp.toml");
    assert_eq!(count_acceptances(&directory), 1);
    assert_contains(
        &policy,
        r#"levels = [{ check = "exact", passed = 45, assessed = 90 }]"#,
    );
    directory
        .run_command(&format!("{DIFF_ARGS} --output report"))
        .success();
    directory
        .run_command("verify report --require-passed")
        .success();
}

#[test]
fn slice_level_holds_on_a_rerun_in_which_other_cases_fail() {
    let directory = create_accepted_slice(NOISE_AWARE);
    directory.write_file(
        "current.jsonl",
        format_topics(&["PPF", "FFF", "PPF"], &["PPP"]),
    );
    directory.run_command(DIFF_ARGS).success();
}

#[test]
fn slice_significantly_below_its_level_fails_until_it_is_accepted_again() {
    let directory = create_accepted_slice(NOISE_AWARE);
    directory.write_file("current.jsonl", format_topics(&["PFF", "FFF"], &["PPP"]));
    let output = directory.run_command(DIFF_ARGS).code(1);
    assert_contains(
        output.get_stdout(),
        "The pass rate of exact in topic=warranty is 16.7%, and 50.0% was accepted.",
    );

    run_accept(&directory, "--where topic=warranty").success();
    assert_eq!(count_acceptances(&directory), 1);
    directory.run_command(DIFF_ARGS).success();
}

#[test]
fn slice_level_is_exact_under_the_strict_gate() {
    let directory = create_accepted_slice("");
    directory.run_command(DIFF_ARGS).success();
    directory.write_file(
        "current.jsonl",
        format_topics(&["PPF", "FFF", "PPF"], &["PPP"]),
    );
    assert_eq!(
        list_reason_codes(&run_diff(&directory, "")),
        ["below_accepted_level", "blocking_changes"]
    );
}

#[test]
fn accepted_slice_waives_neither_another_slice_nor_missing_evidence() {
    let directory = create_accepted_slice(NOISE_AWARE);
    directory.write_file("current.jsonl", format_topics(&["PFF", "PPF"], &["PFF"]));
    assert_contains(
        directory.run_command(DIFF_ARGS).code(1).get_stdout(),
        "topic = refunds",
    );
    directory.write_file("current.jsonl", format_topics(&["PEE", "PPE"], &["PPP"]));
    assert_eq!(run_diff(&directory, "")["counts"]["less_covered"], 30);
}

#[test]
fn case_that_is_tagged_into_an_accepted_slice_is_not_waived() {
    let directory = create_accepted_slice("");
    let current = format_topics(&["PFF", "PPF"], &["PPP"])
        .replace(r#""topic":"refunds""#, r#""topic":"warranty""#);
    directory.write_file("current.jsonl", current);
    directory.run_command(DIFF_ARGS).code(1);
}

#[test]
fn slice_entry_is_stale_for_another_baseline() {
    let directory = create_accepted_slice(NOISE_AWARE);
    directory.write_file("baseline.jsonl", format_topics(&["PPP"], &["PPP"]));
    let diff = run_diff(&directory, "");
    assert_eq!(diff["gate_passed"], false);
    assert_eq!(
        diff["policy"]["stale_acceptances"][0]["where"],
        json!(["topic=warranty"])
    );
    directory
        .run_command("accept baseline.jsonl current.jsonl --prune")
        .success();
    assert_eq!(directory.read_file("evalcmp.toml"), NOISE_AWARE);
}

#[test]
fn slice_without_a_loss_cannot_be_accepted() {
    let directory = create_accepted_slice(NOISE_AWARE);
    for (condition, expected) in [
        ("topic=refunds", "(cases: 30)"),
        ("topic=typo", "(cases: 0)"),
    ] {
        let output = run_accept(&directory, &format!("--where {condition}")).code(2);
        assert_contains(output.get_stderr(), expected);
    }
}

#[test]
fn where_narrows_case_patterns() {
    let directory = create_accepted_slice("");
    directory.write_file("evalcmp.toml", "");
    directory.write_file("current.jsonl", format_topics(&["FFF"], &["FFF"]));
    let output = run_accept(&directory, "--case *-29 --where topic=refunds").success();
    assert_eq!(count_acceptances(&directory), 1);
    assert_contains(output.get_stdout(), "refunds-29");
}

#[test]
fn score_level_of_the_whole_suite_holds_until_it_is_significantly_worse() {
    let directory = create_comparison(
        "",
        "",
        "gate = 'noise-aware'\nlower-is-better = ['latency']\n",
    );
    let write_latencies = |name: &str, mean: f64| {
        let records = (0..90).map(|index| json!({"case": index / 3, "check": "latency", "score": mean + f64::from(index % 7) / 5.0}));
        directory.write_file(name, format_records(records));
    };
    write_latencies("baseline.jsonl", 1.0);
    write_latencies("current.jsonl", 3.0);
    run_accept(&directory, "--all-cases").success();
    for (mean, exit_code) in [(2.0, 0), (3.08, 0), (3.5, 1)] {
        write_latencies("current.jsonl", mean);
        directory.run_command(DIFF_ARGS).code(exit_code);
    }
}

fn format_case_with_passes(pass_count: usize) -> String {
    format!(
        "a:{}{} b:P",
        "P".repeat(pass_count),
        "F".repeat(20 - pass_count)
    )
}

/// The case `a` fell from 20 passes to `pass_count`, and that is accepted.
fn create_accepted_case(pass_count: usize) -> TestDirectory {
    let baseline = format_case_with_passes(20);
    let directory = create_comparison(&baseline, &format_case_with_passes(pass_count), NOISE_AWARE);
    run_accept(&directory, "--case a").success();
    directory
}

#[test]
fn case_level_holds_until_the_result_is_significantly_below_it() {
    let directory = create_accepted_case(10);
    for (pass_count, exit_code) in [(10, 0), (7, 0), (1, 1)] {
        directory.write_file(
            "current.jsonl",
            format_run(&format_case_with_passes(pass_count)),
        );
        directory.run_command(DIFF_ARGS).code(exit_code);
    }
}

#[test]
fn case_level_covers_another_kind_of_decrease() {
    let directory = create_accepted_case(0);
    directory.write_file("current.jsonl", format_run(&format_case_with_passes(1)));
    directory.run_command(DIFF_ARGS).success();
}

#[test]
fn accepted_cases_that_all_fall_further_fail_together() {
    let directory = create_comparison(
        &repeat_case("a", 20, "PPP"),
        &repeat_case("a", 20, "PPF"),
        NOISE_AWARE,
    );
    run_accept(&directory, "--case *").success();
    directory.run_command(DIFF_ARGS).success();
    directory.write_file("current.jsonl", format_run(&repeat_case("a", 20, "FFF")));
    assert_eq!(
        list_reason_codes(&run_diff(&directory, "")),
        ["below_accepted_level"]
    );
}
