//! JUnit has no status for the run. These rules recognise a failure that no test accounts for.

use evalcmp_model::text;

use super::suite::{Dialect, Suite, is_script_path};
use super::testcase::TestCase;

/// Names of the testcases that Go, Gradle and Surefire write for a failure outside any test.
const SYNTHETIC_TEST_NAMES: [&str; 7] = [
    "[build failed]",
    "[setup failed]",
    "Failure",
    "TestMain",
    "initializationError",
    "executionError",
    "classMethod",
];

/// Prefixes of the names that Python's unittest gives to a failed class or module fixture.
const FIXTURE_NAME_PREFIXES: [&str; 4] = [
    "setUpClass",
    "tearDownClass",
    "setUpModule",
    "tearDownModule",
];

/// Parts of the ids that Mocha, Jest and Vitest give to a failed hook or file.
const HOOK_ID_PARTS: [&str; 7] = [
    "\"before all\" hook",
    "\"before each\" hook",
    "\"after each\" hook",
    "\"after all\" hook",
    "Test execution failure: could be caused by test hooks",
    "Test suite failed to run::",
    "vitest unhandled errors::",
];

/// Returns why the run is unfinished, if `test` shows that it is.
pub(super) fn check_testcase(test: &TestCase, suite: &Suite) -> Option<String> {
    if test.markers.is_interrupted {
        return Some("it was interrupted inside a test".to_owned());
    }
    if test.result.status.is_failure_or_error() && is_synthetic(test, suite) {
        let id = text::quote_text(&test.id);
        return Some(format!(
            "{id} failed outside any test, so tests may be missing"
        ));
    }
    None
}

/// Whether the failed `test` stands for a hook, a class or a file.
fn is_synthetic(test: &TestCase, suite: &Suite) -> bool {
    let name = test.name();
    if name.is_empty() {
        // Surefire and GoogleTest leave the name empty for a failure of the whole class.
        return suite.dialect != Dialect::Jest;
    }
    // Vitest and Node.js name a failure of the whole file after the file.
    let is_file_failure = is_script_path(name) && (name == suite.name || test.file.ends_with(name));
    is_file_failure
        || suite.block_names.contains(name)
        || test.markers.is_collection_failure
        || test.id == "pytest::internal"
        || SYNTHETIC_TEST_NAMES.contains(&name)
        || FIXTURE_NAME_PREFIXES
            .iter()
            .any(|prefix| name.starts_with(prefix))
        || HOOK_ID_PARTS.iter().any(|part| test.id.contains(part))
}

/// Returns why the run is unfinished, if `suite` declares more failures than its testcases show.
pub(super) fn check_suite(suite: &Suite) -> Option<String> {
    (suite.declared_failure_count > suite.failure_count).then(|| {
        format!(
            "{} declares {} failed, but its testcases show {}",
            describe_suite(suite),
            text::format_count(suite.declared_failure_count, "test"),
            suite.failure_count
        )
    })
}

/// Returns why the run is unfinished when `suite` itself has a `failure` or `error` child.
pub(super) fn describe_suite_failure(suite: &Suite) -> String {
    format!(
        "{} failed outside any test, so tests may be missing",
        describe_suite(suite)
    )
}

fn describe_suite(suite: &Suite) -> String {
    if suite.name.is_empty() {
        "the report".to_owned()
    } else {
        format!("the suite {}", text::quote_text(&suite.name))
    }
}

/// Node.js writes a test that has subtests as a suite, with no status of its own.
/// Only the comments at the end of the report count its failure.
#[derive(Default)]
pub(super) struct NodeSummary {
    failed_count: usize,
    cancelled_count: usize,
    has_duration: bool,
    /// Failed testcases and the suites around them, which fail when a subtest does.
    explained_count: usize,
}

impl NodeSummary {
    /// Reads a comment such as `fail 1`. The summary comes last, so it overrides a test's diagnostics.
    pub(super) fn read_comment(&mut self, comment: &str) {
        match comment.trim().split_once(' ') {
            Some(("fail", count)) => self.failed_count = count.parse().unwrap_or(0),
            Some(("cancelled", count)) => self.cancelled_count = count.parse().unwrap_or(0),
            Some(("duration_ms", _)) => self.has_duration = true,
            _ => {}
        }
    }

    /// Counts a failed testcase, or a suite that contains one.
    pub(super) fn count_explained_failure(&mut self) {
        self.explained_count += 1;
    }

    /// Returns why the run is unfinished, if the summary counts more failures than are explained.
    pub(super) fn check_counts(&self) -> Option<String> {
        let declared_count = self.failed_count.saturating_add(self.cancelled_count);
        (self.has_duration && declared_count > self.explained_count).then(|| {
            format!(
                "the summary counts {} as failed or cancelled, but the testcases explain {}, so a parent test failed outside its subtests",
                text::format_count(declared_count, "test"),
                self.explained_count
            )
        })
    }
}
