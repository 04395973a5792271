use std::assert_matches;

use super::SeriesFinding::{Deterministic, Shifted, Steady, Unconfirmed};
use super::*;

const ALPHA: f64 = 0.03;

/// `marks` has a `+` for each run that passed and a `-` for each that failed.
fn parse_verdicts(marks: &str) -> Series {
    Series::Verdicts(
        marks
            .chars()
            .map(|mark| PassCount {
                passed: usize::from(mark == '+'),
                judged: 1,
            })
            .collect(),
    )
}

/// Tests each of `series` as the only one of a case.
fn detect_findings(series: &[Series]) -> Vec<SeriesFinding> {
    let series_by_case: Vec<_> = series.chunks(1).map(<[_]>::to_vec).collect();
    detect_shifts(&series_by_case, ALPHA).findings
}

fn detect_score_shift(values: &[f64]) -> SeriesFinding {
    detect_findings(&[Series::Scores {
        values: values.to_vec(),
        score_drop: 0.05,
    }])[0]
}

#[test]
fn step_in_a_noisy_score_is_dated() {
    assert_matches!(
        detect_score_shift(&[0.9, 0.9, 0.3, 0.36, 0.3, 0.36]),
        Shifted(Shift::Step { index: 2, .. })
    );
}

#[test]
fn score_within_its_own_noise_is_steady() {
    assert_eq!(
        detect_score_shift(&[0.9, 0.7, 0.95, 0.75, 0.9, 0.7]),
        Steady
    );
}

#[test]
fn gradual_decrease_is_drift() {
    let values = [0.9, 0.86, 0.87, 0.83, 0.8, 0.81, 0.77, 0.74, 0.75, 0.7];
    assert_matches!(detect_score_shift(&values), Shifted(Shift::Drift { .. }));
}

#[test]
fn decrease_after_an_increase_is_found() {
    let values = [
        [0.5, 0.51].repeat(5),
        [0.9, 0.91].repeat(5),
        [0.5, 0.51].repeat(3),
    ]
    .concat();
    assert_matches!(
        detect_score_shift(&values),
        Shifted(Shift::Step { index: 20, .. })
    );
}

#[test]
fn last_failure_is_confirmed_only_where_checks_seldom_flake() {
    let mut series = vec![parse_verdicts("+++++++-"), parse_verdicts("++-+++++")];
    assert_eq!(detect_findings(&series), [Deterministic, Steady]);
    series.push(parse_verdicts("++++-+++"));
    assert_eq!(detect_findings(&series), [Unconfirmed, Steady, Steady]);
}

#[test]
fn flaky_check_can_break_and_recover() {
    let series = ["++-+++++-+++++----------", "++-++++++------------+++++++++"].map(parse_verdicts);
    let expected = [
        Shifted(Shift::Decrease { index: 14 }),
        Shifted(Shift::TemporaryDecrease { start: 9, end: 21 }),
    ];
    assert_eq!(detect_findings(&series), expected);
}

#[test]
fn score_that_recovered_has_no_step() {
    let values = [
        [0.9, 0.91].repeat(5),
        [0.3, 0.31].repeat(8),
        [0.9, 0.91].repeat(2),
    ]
    .concat();
    assert_eq!(detect_score_shift(&values), Steady);
}

#[test]
fn score_that_changes_in_lasting_steps_is_deterministic() {
    assert_eq!(
        detect_score_shift(&[0.8, 0.9, 0.9, 0.95, 0.95, 0.7]),
        Deterministic
    );
}

#[test]
fn checks_of_one_flaky_case_are_one_source_of_noise() {
    let series_by_case = [
        vec![parse_verdicts("+++++++-")],
        vec![parse_verdicts("++-+++++"); 3],
    ];
    assert_eq!(
        detect_shifts(&series_by_case, ALPHA).findings[0],
        Deterministic
    );
}
