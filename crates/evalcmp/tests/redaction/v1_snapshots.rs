//! A version 1 snapshot pairs with a fresh run, whether or not version 1 masked its names.
//!
//! Each `snapshot.jsonl` was written by evalcmp 0.1.0 from the `run` file beside it.

use evalcmp::{Comparison, InputStorage, Kind};

use crate::support::{SECRET, Workspace, create_report_options, get_fixture_path};

fn assert_unchanged_without_leak(name: &str, extension: &str) {
    let directory = get_fixture_path("redaction/v1").join(name);
    let run = directory.join("run").with_extension(extension);
    for inputs in [InputStorage::Copy, InputStorage::Snapshot] {
        let mut options = create_report_options();
        options.policy.allow_same_run = true;
        options.input_storage = inputs;
        let comparison =
            Comparison::from_files(directory.join("snapshot.jsonl"), &run, &options).unwrap();
        for change in &comparison.diff().changes {
            assert_eq!(change.kind, Kind::Unchanged, "{change:?}");
        }
        assert!(!Workspace::new().write_report(&comparison).contains(SECRET));
    }
}

#[test]
fn case_names_pair() {
    assert_unchanged_without_leak("case-names", "xml");
}

#[test]
fn check_names_and_labels_pair() {
    assert_unchanged_without_leak("checks-and-labels", "jsonl");
}

#[test]
fn group_names_pair() {
    assert_unchanged_without_leak("groups", "json");
}
