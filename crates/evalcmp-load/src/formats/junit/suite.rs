//! An open `testsuite` or `testsuites` element.

use evalcmp_model::{CaseId, text};
use foldhash::HashSet;
use quick_xml::events::BytesStart;

use super::testcase::TestCase;
use crate::error::Result;
use crate::syntax::xml::visit_attributes;

/// Bounds the scope of deeply nested suites, each of which holds a copy of its parent's.
const MAX_SCOPE_NAME_CHARS: usize = 500;

/// A test runner whose reports need special handling.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    Plain,
    /// Writes a failed try that was retried as a testcase that looks like a pass.
    Pytest,
    /// Writes a failed try that was retried as a failure.
    Go,
    /// Writes a failed try that was retried as skipped.
    TestNg,
    /// Writes each retry or repetition as a testcase with a `repetition` property.
    Xcode,
    /// Writes a test with an empty title as a testcase with an empty name.
    Jest,
    /// Writes a failed hook as a testcase that is named after its `describe` block.
    Vitest,
    /// Writes the name of a project in `hostname`.
    Playwright,
}

pub(super) struct Suite {
    pub(super) name: String,
    pub(super) dialect: Dialect,
    /// The Playwright project and the names of the enclosing suites, down to this one.
    pub(super) scope: String,
    /// The Playwright project, or empty.
    pub(super) project: String,
    /// The source file, or empty.
    pub(super) file: String,
    pub(super) timestamp: Option<String>,
    /// The id of the first case that was new in this suite.
    pub(super) first_case_id: CaseId,
    /// The `tests` attribute.
    pub(super) declared_test_count: Option<usize>,
    /// The number of testcases that are direct children.
    pub(super) test_count: usize,
    /// The sum of the `failures` and `errors` attributes.
    pub(super) declared_failure_count: usize,
    /// The number of failures and errors in testcases at any depth.
    pub(super) failure_count: usize,
    /// The names of the `describe` blocks seen so far, for Vitest only.
    pub(super) block_names: HashSet<String>,
}

impl Suite {
    /// Creates the suite that stands for the whole file.
    pub(super) fn new(first_case_id: CaseId) -> Self {
        Self {
            name: String::new(),
            dialect: Dialect::Plain,
            scope: String::new(),
            project: String::new(),
            file: String::new(),
            timestamp: None,
            first_case_id,
            declared_test_count: None,
            test_count: 0,
            declared_failure_count: 0,
            failure_count: 0,
            block_names: HashSet::default(),
        }
    }

    pub(super) fn from_element(
        element: &BytesStart,
        parent: &Self,
        first_case_id: CaseId,
    ) -> Result<Self> {
        let mut suite = Self::new(first_case_id);
        let mut hostname = String::new();
        let mut has_id = false;
        visit_attributes(element, |key, value| match key {
            "name" => suite.name = value.into_owned(),
            "file" => suite.file = value.into_owned(),
            "hostname" => hostname = value.into_owned(),
            "timestamp" => suite.timestamp = Some(value.into_owned()),
            "id" => has_id = true,
            "tests" => suite.declared_test_count = value.parse().ok(),
            "failures" | "errors" => {
                let count = value.trim().parse().unwrap_or(0);
                suite.declared_failure_count = suite.declared_failure_count.saturating_add(count);
            }
            _ => {}
        })?;

        let is_root = element.local_name().as_ref() == "testsuites";
        suite.dialect = match suite.name.as_str() {
            "pytest" | "pytest tests" => Dialect::Pytest,
            "jest tests" => Dialect::Jest,
            "vitest tests" => Dialect::Vitest,
            _ if is_root && has_id => Dialect::Playwright,
            _ => parent.dialect,
        };
        suite.scope.clone_from(&parent.scope);
        // The name of the root, and of pytest's only suite, describes the job and not its tests.
        if is_root || suite.dialect == Dialect::Pytest {
            return Ok(suite);
        }
        // Other runners write a root `id` too, but do not name their suites after scripts.
        if suite.dialect == Dialect::Playwright && is_script_path(&suite.name) {
            extend_scope(&mut suite.scope, &hostname);
            suite.project = hostname;
        }
        if !is_absolute_path(&suite.name) {
            extend_scope(&mut suite.scope, strip_timestamp(&suite.name));
        } else if suite.file.is_empty() {
            suite.file.clone_from(&suite.name);
        }
        Ok(suite)
    }

    /// Counts `test`, a direct child of this suite.
    pub(super) fn count_testcase(&mut self, test: &TestCase) {
        let has_failed = test.result.status.is_failure_or_error();
        self.test_count += 1;
        self.failure_count += test.failure_count.max(usize::from(has_failed));
        if test.markers.is_repetition && self.dialect == Dialect::Plain {
            self.dialect = Dialect::Xcode;
        }
        if self.dialect == Dialect::Vitest {
            let block_names = test.name().rsplit(" > ").skip(1);
            self.block_names.extend(block_names.map(str::to_owned));
        }
    }
}

/// Whether `name` is the path of a JavaScript or TypeScript file.
pub(super) fn is_script_path(name: &str) -> bool {
    const EXTENSIONS: [&str; 8] = ["js", "jsx", "mjs", "cjs", "ts", "tsx", "mts", "cts"];
    name.rsplit_once('.')
        .is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

/// Whether `path` is absolute on any operating system, or a `file:` URL.
pub(super) fn is_absolute_path(path: &str) -> bool {
    path.starts_with(['/', '\\']) || path.starts_with("file:") || path.get(1..2) == Some(":")
}

fn extend_scope(scope: &mut String, name: &str) {
    if !scope.is_empty() && !name.is_empty() {
        scope.push_str(" > ");
    }
    scope.push_str(&text::truncate_distinct(name, MAX_SCOPE_NAME_CHARS));
}

/// Removes the `-YYYYMMDDhhmmss` that unittest-xml-reporting appends to the name of a suite.
fn strip_timestamp(name: &str) -> &str {
    match name.rsplit_once('-') {
        Some((stem, suffix))
            if suffix.len() == 14 && suffix.bytes().all(|byte| byte.is_ascii_digit()) =>
        {
            stem
        }
        _ => name,
    }
}
