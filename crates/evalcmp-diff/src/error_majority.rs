//! Detects a run that is unfit to be a baseline because most of its cases only errored.

use evalcmp_model::{Attempt, Case, Check, Lapse, Outcome, Role, Run};

/// The case counts of a run in which more than half of the cases have only errors.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ErrorMajority {
    /// The number of cases with an error and no graded attempt of a gating check.
    pub error_case_count: usize,
    /// The number of cases that ran. Cases that were only skipped are not counted.
    pub case_count: usize,
}

/// Returns the case counts if more than half of the cases that ran have only errors.
pub fn find_error_majority(run: &Run) -> Option<ErrorMajority> {
    let mut error_case_count = 0;
    let mut case_count = 0;
    for case in run.cases() {
        if has_graded_gating_attempt(case) {
            case_count += 1;
        } else if has_error(case) {
            case_count += 1;
            error_case_count += 1;
        }
    }
    (2 * error_case_count > case_count).then_some(ErrorMajority {
        error_case_count,
        case_count,
    })
}

fn has_graded_gating_attempt(case: &Case) -> bool {
    case.checks()
        .iter()
        .filter(|check| check.spec().role != Role::Advisory)
        .flat_map(Check::attempts)
        .any(|attempt| attempt.outcome().is_graded())
}

fn has_error(case: &Case) -> bool {
    let check_attempts = case.checks().iter().flat_map(Check::attempts);
    let lapse_attempts = case.lapses().iter().map(Lapse::attempt);
    check_attempts
        .chain(lapse_attempts)
        .map(Attempt::outcome)
        .any(|outcome| outcome == Outcome::Error)
}
