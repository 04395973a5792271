//! Recognises the JUnit XML that evalcmp writes, which is never read as results.

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::LazyLock;

use regex::bytes::Regex;

const HEAD_BYTES: u64 = 1024;

/// One suite named `evalcmp`, whose first test is the gate.
static REPORT_START: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r#"(?-u)<testsuites name="evalcmp"[^>]*>\s*<testsuite name="evalcmp"[^>]*>\s*<testcase classname="evalcmp" name="gate""#;
    Regex::new(pattern).expect("the pattern is constant")
});

/// Whether the file at `path` was written by `evalcmp diff --junit`.
pub fn is_own_junit_report(path: &Path) -> bool {
    File::open(path).is_ok_and(starts_own_junit_report)
}

/// Whether `text` starts like a report written by `evalcmp diff --junit`.
pub(crate) fn starts_own_junit_report(text: impl Read) -> bool {
    let mut head = Vec::new();
    text.take(HEAD_BYTES).read_to_end(&mut head).is_ok()
        && head.trim_ascii_start().starts_with(b"<")
        && REPORT_START.is_match(&head)
}
