//! The status of a test, as an attribute or a child element gives it.

use evalcmp_model::Attempt;

/// Ordered by precedence: when a testcase has several statuses, the greatest applies.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Status {
    #[default]
    Passed,
    /// An attribute value such as `timeout` that is not known to mean a pass. It counts as an error.
    Unknown,
    Skipped,
    Error,
    Failure,
}

impl Status {
    /// Parses the value of a `status` or `result` attribute.
    pub(super) fn from_attribute(value: &str) -> Self {
        match value.trim().to_ascii_lowercase().as_str() {
            "" | "pass" | "passed" | "success" | "successful" | "succeeded" | "ok" | "run"
            | "completed" => Self::Passed,
            "skip" | "skipped" | "disabled" | "notrun" | "ignored" | "suppressed" | "pending"
            | "untested" => Self::Skipped,
            "fail" | "failed" | "failure" => Self::Failure,
            "error" => Self::Error,
            _ => Self::Unknown,
        }
    }

    pub(super) fn is_error(self) -> bool {
        matches!(self, Self::Error | Self::Unknown)
    }

    /// Whether a suite counts this status in its `failures` or `errors` attribute.
    pub(super) fn is_failure_or_error(self) -> bool {
        self == Self::Failure || self.is_error()
    }

    pub(super) fn to_attempt(self, evidence: String) -> Attempt {
        let attempt = match self {
            Self::Passed => Attempt::verdict(true),
            Self::Skipped => Attempt::skipped(),
            Self::Unknown | Self::Error => Attempt::error(),
            Self::Failure => Attempt::verdict(false),
        };
        attempt.with_evidence(evidence)
    }
}
