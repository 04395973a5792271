//! An error in a policy file names the file and the line, and suggests a correction.

use std::assert_matches;

use evalcmp::{CompareError, Error, Options};

use crate::support::{TestDirectory, assert_contains};

#[track_caller]
fn get_policy_error(text: &str) -> Error {
    let directory = TestDirectory::new();
    let error = Options::from_policy_file(directory.write_file("evalcmp.toml", text)).unwrap_err();
    assert_contains(&error.to_string(), "evalcmp.toml");
    error
}

#[test]
fn unknown_key_suggests_the_closest_key() {
    for (text, expected_line, expected_message) in [
        (
            "alpha = 0.1\nscore_drop = 0.1",
            2,
            "unknown key `score_drop`. Did you mean `score-drop`?",
        ),
        ("heldout = 'split.json'", 1, "Did you mean `held-out`?"),
        (
            "[[check]]\nmatch = 'a'\nadvisry = true",
            3,
            "unknown key `advisry`. Did you mean `advisory`?",
        ),
    ] {
        let error = get_policy_error(text);
        assert_matches!(error, Error::UnknownPolicyKey { line, .. } if line == expected_line);
        assert_contains(&error.to_string(), expected_message);
    }
}

#[test]
fn unknown_keyword_suggests_the_closest_keyword() {
    let error = get_policy_error("gate = 'noise_aware'");
    assert_matches!(error, Error::ParsePolicyFile { line: 1, .. });
    assert_contains(&error.to_string(), "Did you mean `noise-aware`?");
}

#[test]
fn wrong_type_is_reported_with_its_line() {
    let error = get_policy_error("\nthreshold = 'high'");
    assert_matches!(error, Error::ParsePolicyFile { line: 2, .. });
    assert_contains(&error.to_string(), "line 2: invalid type");
}

#[test]
fn out_of_range_value_names_its_setting() {
    assert_matches!(
        get_policy_error("score-drop = 0"),
        Error::InvalidPolicySetting { source, .. } if matches!(*source, CompareError::InvalidSetting { setting: "score-drop", .. })
    );
}
