//! Workflow commands that make GitHub Actions show findings beside a run.

use crate::document::{Line, Status};
use crate::escape::escape_log_line;
use crate::view::{FindingTable, FindingView, View};

/// GitHub shows at most this many annotations of one level for a step.
const MAX_ANNOTATIONS: usize = 10;

/// The level at which a failed gate is annotated.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum AnnotationLevel {
    /// For a gate that fails the job.
    Error,
    /// For a gate that only reports.
    Warning,
}

/// Formats one annotation for the verdict and one for each of the first blocking findings.
/// A pass without warnings has none.
pub fn format_annotations(view: &View, failure_level: AnnotationLevel) -> String {
    let level = match view.status {
        Status::Failure => failure_level,
        Status::Warning => AnnotationLevel::Warning,
        Status::Success | Status::Neutral => return String::new(),
    };
    let mut verdict_parts = vec![view.verdict.to_plain_text()];
    verdict_parts.extend(view.explanations.iter().map(Line::to_plain_text));
    let mut commands = format_command(level, &verdict_parts.join(" · "));
    let blockers = view.blockers.into_iter().flat_map(FindingTable::iter);
    for finding in blockers.take(MAX_ANNOTATIONS - 1) {
        commands += &format_command(level, &describe_finding(finding));
    }
    commands
}

fn describe_finding(finding: FindingView) -> String {
    format!(
        "{}: {}, {}; {}",
        finding.build_kind().to_plain_text(),
        finding.build_name().to_plain_text(),
        finding.format_results(),
        finding.build_failing_attempt().to_plain_text()
    )
}

fn format_command(level: AnnotationLevel, message: &str) -> String {
    let command = match level {
        AnnotationLevel::Error => "error",
        AnnotationLevel::Warning => "warning",
    };
    // Input text goes only after the second `::`, where nothing but a line break could start another command.
    let message = escape_log_line(message).replace('%', "%25");
    format!("::{command} title=evalcmp::{message}\n")
}
