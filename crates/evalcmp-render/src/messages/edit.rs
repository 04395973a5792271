//! The description of an edit to a case or a grader.

use evalcmp_diff::{Edit, EditScope};

/// Returns a clause such as `the question changed`.
pub(crate) fn describe_edit(edit: &Edit) -> &'static str {
    match edit {
        Edit::Direction => "the direction of the score changed",
        Edit::Advisory => "the check became advisory",
        Edit::Fingerprint { scope, part } => match (scope, part.as_str()) {
            (_, "expected") => "the expected answer changed",
            (EditScope::Case, _) => "the question changed",
            (EditScope::Grader, "judge") => "the grader's model changed",
            (EditScope::Grader, "version") => "the task's version changed",
            (EditScope::Grader, "threshold") => "the grader's threshold changed",
            (EditScope::Grader, _) => "the grader changed",
        },
    }
}
