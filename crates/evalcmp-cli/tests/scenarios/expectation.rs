//! Comparison of the result of `evalcmp diff` with a scenario's `expect.json`.

use serde_json::{Value, json};

use crate::scenario::{ExpectedChange, Scenario};
use crate::support::{OutputExt, assert_contains};

pub fn assert_expected_result(scenario: &Scenario) {
    let expected = &scenario.expected;
    let output = scenario.build_diff_command().arg("--json").assert();
    assert_eq!(
        output.get_output().status.code(),
        Some(expected.exit),
        "{}\n{}",
        expected.story,
        output.get_stderr()
    );
    for text in &expected.stderr {
        assert_contains(&output.get_stderr().to_lowercase(), &text.to_lowercase());
    }
    if scenario.is_refused() {
        assert_eq!(output.get_stdout(), "", "a refusal must print no result");
        return;
    }

    let diff = output.parse_json();
    assert_eq!(diff["gate_passed"], expected.exit == 0);
    let reasons = diff["reasons"].as_array().unwrap();
    for code in &expected.reasons {
        assert!(
            reasons.iter().any(|reason| reason["code"] == *code),
            "no reason has the code {code}: {reasons:?}"
        );
    }
    let changes = diff["changes"].as_array().unwrap();
    for expected_change in &expected.changes {
        assert!(
            changes
                .iter()
                .any(|change| is_match(expected_change, change)),
            "no change matches {expected_change:?}"
        );
    }
    for (kind, count) in &expected.counts {
        assert_eq!(diff["counts"][kind], *count, "count of {kind}");
    }
}

fn is_match(expected: &ExpectedChange, change: &Value) -> bool {
    change["kind"] == expected.kind
        && change["case_id"].as_str().unwrap().contains(&expected.case)
        && change["check"].as_str().unwrap().contains(&expected.check)
        && has_counts(&change["baseline"], expected.baseline)
        && has_counts(&change["current"], expected.current)
}

fn has_counts(side: &Value, expected: Option<[u64; 2]>) -> bool {
    expected.is_none_or(|counts| json!(counts) == json!([side["passed"], side["assessed"]]))
}
