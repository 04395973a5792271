//! Reference values through the whole engine, from SciPy and from enumeration.

use evalcmp_model::{Attempt, Paired, Run};

use super::{Statistics, Verdict};
use crate::{Gate, Policy, compare};

#[track_caller]
fn assert_close(actual: f64, expected: f64) {
    assert!(
        (actual - expected).abs() < 1e-6,
        "expected {expected}, got {actual}"
    );
}

/// Each case is `[baseline passes, attempts, current passes, attempts]`.
fn compute_statistics(cases: &[[u32; 4]]) -> Statistics {
    let runs = Paired::new(0, 2).map(|offset| {
        let mut run = Run::builder();
        for (case_number, counts) in cases.iter().enumerate() {
            for attempt_index in 0..counts[offset + 1] {
                run.record(
                    &case_number.to_string(),
                    "exact",
                    Attempt::verdict(attempt_index < counts[offset]),
                );
            }
        }
        run.finish()
    });
    let policy = Policy {
        gate: Gate::NoiseAware,
        ..Policy::default()
    };
    compare(&runs.baseline, &runs.current, &policy)
        .unwrap()
        .statistics
        .unwrap()
}

#[test]
fn single_break_needs_four_attempts() {
    let three_attempts = compute_statistics(&[[3, 3, 0, 3]]);
    assert_eq!(three_attempts.verdict, Verdict::Inconclusive);
    assert_close(three_attempts.tests.harm.p_value, 0.052632);

    let four_attempts = compute_statistics(&[[4, 4, 0, 4]]);
    assert_eq!(four_attempts.verdict, Verdict::Fail);
    assert_close(four_attempts.named_checks[0].p, 0.014286);
    assert_close(four_attempts.named_checks[0].adjusted_p, 0.014493);
    assert_close(four_attempts.harm, 4.0 + 70f64.log2());
}

#[test]
fn gain_does_not_offset_a_break() {
    let statistics = compute_statistics(&[[5, 5, 0, 5], [0, 5, 5, 5], [4, 5, 3, 5], [5, 5, 5, 5]]);
    assert_eq!(statistics.verdict, Verdict::Fail);
    assert_eq!(statistics.named_checks.len(), 1);
    assert_eq!(statistics.named_checks[0].means, Paired::new(1.0, 0.0));
    assert_close(statistics.named_checks[0].adjusted_p, 0.004425);
    assert_close(statistics.tests.harm.p_value, 0.002414);
    assert_eq!(statistics.confirmation, None);
}

#[test]
fn small_decreases_add_up() {
    let statistics = compute_statistics(&[&[[3, 3, 2, 3]; 9][..], &[[1, 3, 2, 3]]].concat());
    assert_eq!(statistics.verdict, Verdict::Fail);
    assert_eq!(statistics.named_checks, []);
    assert_eq!(statistics.decreased_case_count, 9);
    assert_eq!(statistics.increased_case_count, 1);
    assert_close(
        statistics
            .broad_drop
            .unwrap()
            .figures
            .pass_rate
            .unwrap()
            .difference,
        -8.0 / 30.0,
    );
}

#[test]
fn five_flips_fail_at_one_attempt() {
    // Four checks broke without a finding, so the result is not a pass.
    assert_eq!(
        compute_statistics(&[[1, 1, 0, 1]; 4]).verdict,
        Verdict::Inconclusive
    );
    let statistics = compute_statistics(&[[1, 1, 0, 1]; 5]);
    assert_eq!(statistics.verdict, Verdict::Fail);
    assert_close(statistics.tests.broad.p_value, 0.03125);
}

#[test]
fn confirmation_lists_every_decreased_case_with_the_clearest_first() {
    let cases = [
        &[[2, 3, 1, 3]; 30][..],
        &[[1, 3, 2, 3]; 30],
        &[[3, 3, 0, 3]],
    ]
    .concat();
    let confirmation = compute_statistics(&cases).confirmation.unwrap();
    assert_eq!(confirmation.cases.len(), 31);
    assert_eq!(confirmation.cases[0].case_id, "60");
    assert_eq!(confirmation.attempts, 8);
}
