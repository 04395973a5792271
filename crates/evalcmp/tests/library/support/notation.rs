//! A compact notation for runs.

use evalcmp::model::{CheckSpec, Lapse};
use evalcmp::{Attempt, Diff, Policy, Run, compare};

/// Applies `edit` to the default policy.
pub fn build_policy(edit: impl FnOnce(&mut Policy)) -> Policy {
    let mut policy = Policy::default();
    edit(&mut policy);
    policy
}

/// Parses `P` (pass), `F` (fail), `E` (error), `S` (skip), `0.5` (score), `P0.5` (verdict and score) or `'a` (label).
pub fn parse_attempt(symbol: &str) -> Attempt {
    match symbol.split_at(1) {
        ("P" | "F", "") => Attempt::verdict(symbol == "P"),
        (verdict @ ("P" | "F"), score) => Attempt::scored(verdict == "P", score.parse().unwrap()),
        ("E", _) => Attempt::error(),
        ("S", _) => Attempt::skipped(),
        ("'", label) => Attempt::labelled(label),
        _ => Attempt::measured(symbol.parse().unwrap()),
    }
}

/// Parses cases such as `refund: P F; hours/tone: 0.5`. The default check name is `check`.
/// In addition to the symbols of [`parse_attempt`], `X` is an error of the whole case.
pub fn parse_run(cases: &str) -> Run {
    let mut builder = Run::builder();
    for (name, symbols) in cases
        .split(';')
        .filter_map(|case| case.trim().split_once(':'))
    {
        let (case_name, check_name) = name.split_once('/').unwrap_or((name, "check"));
        for (symbol, attempt_index) in symbols.split_whitespace().zip(0..) {
            let mut case = builder.case(case_name);
            if symbol == "X" {
                case.record_lapse_at(attempt_index, Lapse::error("timeout"));
            } else {
                case.record_at(
                    attempt_index,
                    &CheckSpec::new(check_name),
                    parse_attempt(symbol),
                );
            }
        }
    }
    builder.finish()
}

/// Compares two runs in the notation of [`parse_run`], after adding one passing case to each.
#[track_caller]
pub fn compare_cases(baseline: &str, current: &str, policy: &Policy) -> Diff {
    let baseline = parse_run(&format!("steady: P; {baseline}"));
    let current = parse_run(&format!("steady: P; {current}"));
    compare(&baseline, &current, policy).unwrap()
}
