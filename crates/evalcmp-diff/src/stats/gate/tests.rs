//! Reference values, computed independently with NumPy and SciPy.

use super::*;

const ALPHA: f64 = 0.05;
const SCORE_SCALE: Option<ScoreScale> = Some(ScoreScale {
    check_range: 0.75,
    score_drop: 0.05,
});

fn build_column(
    kind: usize,
    score_scale: Option<ScoreScale>,
    baseline: &[f64],
    current: &[f64],
) -> Column {
    let mut observations = Vec::new();
    for (run, values) in [(0, baseline), (Slot::CURRENT_RUN, current)] {
        observations.extend((0..).zip(values).map(|(trial, &value)| Observation {
            slot: Slot { run, trial },
            value,
        }));
    }
    Column {
        kind,
        score_scale,
        observations,
    }
}

/// Each of `pass_counts` is the baseline's and the current passes of a case with one verdict.
fn build_evidence(
    pass_counts: &[(usize, usize)],
    baseline_count: usize,
    current_count: usize,
) -> GateEvidence {
    let build_verdicts = |passes: usize, count: usize| {
        Vec::from_iter((0..count).map(|index| f64::from(index < passes)))
    };
    let mut evidence = GateEvidence::new(1);
    for &(baseline_passes, current_passes) in pass_counts {
        let baseline = build_verdicts(baseline_passes, baseline_count);
        let current = build_verdicts(current_passes, current_count);
        evidence.add_case(&mut [build_column(0, None, &baseline, &current)]);
    }
    evidence
}

/// `expected` is the broad, harm, sparse and case p-value, the spent level and the slice p-value.
#[track_caller]
fn assert_decision(evidence: &GateEvidence, expected: &str, has_finding: bool) {
    let decision = decide_gate(evidence, &[], ALPHA);
    let GateDecision {
        broad,
        harm,
        sparse,
        case,
        slice,
        spent,
        ..
    } = decision;
    let actual = [
        broad.p_value,
        harm.p_value,
        sparse.p_value,
        case.p_value,
        spent,
        slice.p_value,
    ];
    assert_eq!(
        actual.map(|value| format!("{value:.6}")).join(" "),
        expected
    );
    assert_eq!(decision.has_finding(), has_finding);
}

fn list_named_slices(attribution: &Attribution) -> Vec<usize> {
    attribution
        .case_slices
        .iter()
        .filter(|slice| slice.is_named)
        .map(|slice| slice.index)
        .collect()
}

#[test]
fn gain_does_not_offset_a_broken_case() {
    let evidence = build_evidence(&[(5, 0), (0, 5), (4, 3), (5, 5)], 5, 5);
    assert_decision(
        &evidence,
        "0.360907 0.002414 0.002414 0.004425 0.004425 1.000000",
        true,
    );
}

#[test]
fn unequal_attempt_counts_match_the_reference() {
    let evidence = build_evidence(&[(15, 1), (14, 3), (8, 1), (12, 2), (9, 3), (13, 3)], 15, 3);
    assert_decision(
        &evidence,
        "0.251609 0.135749 0.029538 0.044118 0.004902 1.000000",
        false,
    );
}

#[test]
fn verdict_with_a_score_matches_the_reference() {
    let mut evidence = GateEvidence::new(1);
    evidence.add_case(&mut [
        build_column(0, None, &[1.0; 4], &[0.0; 3]),
        build_column(1, SCORE_SCALE, &[0.9, 0.8, 0.85, 0.95], &[0.3, 0.4, 0.2]),
    ]);
    evidence.add_case(&mut [
        build_column(0, None, &[1.0; 4], &[1.0; 3]),
        build_column(1, SCORE_SCALE, &[0.7, 0.8, 0.9, 0.8], &[0.75, 0.9, 0.7]),
    ]);
    assert_decision(
        &evidence,
        "0.024490 0.032258 0.032258 0.032258 0.000000 0.048980",
        true,
    );
}

#[test]
fn constant_columns_have_no_finding() {
    let evidence = build_evidence(&[(3, 3), (0, 0)], 3, 3);
    assert_decision(
        &evidence,
        "1.000000 1.000000 1.000000 1.000000 0.000000 1.000000",
        false,
    );
}

#[test]
fn thousands_of_attempts_do_not_overflow() {
    // scipy.stats.hypergeom.cdf(1450, 6000, 2950, 3000)
    let attribution = attribute_losses(&build_evidence(&[(1500, 1450)], 3000, 3000), &[], ALPHA);
    assert!((attribution.unconfirmed_columns[0].p_value - 0.1028709976).abs() < 1e-9);
}

#[test]
fn fallen_slice_is_named_and_an_overlapping_one_is_not() {
    let pass_counts = [[(3, 1); 20], [(2, 2); 20], [(2, 2); 20]].concat();
    let slices = [0..20, 20..40, 40..60, 10..40].map(Vec::from_iter);
    let attribution = attribute_losses(&build_evidence(&pass_counts, 3, 3), &slices, ALPHA);
    assert_eq!(list_named_slices(&attribution), [0]);
    assert_eq!(attribution.broad_drop_p_value, None);
}

#[test]
fn uniform_drop_names_no_slice() {
    let slices = [0..30, 30..60].map(Vec::from_iter);
    let attribution = attribute_losses(&build_evidence(&[(3, 2); 60], 3, 3), &slices, ALPHA);
    assert_eq!(list_named_slices(&attribution), [0usize; 0]);
    assert!(attribution.broad_drop_p_value.is_some());
}

#[test]
fn one_broken_case_does_not_name_its_slice() {
    let pass_counts = [&[(10, 0)][..], &[(10, 10); 19]].concat();
    let slices = [0..5, 5..20].map(Vec::from_iter);
    let attribution = attribute_losses(&build_evidence(&pass_counts, 10, 10), &slices, ALPHA);
    assert_eq!(
        Vec::from_iter(
            attribution
                .named_columns
                .iter()
                .map(|column| column.column_index)
        ),
        [0]
    );
    assert_eq!(list_named_slices(&attribution), [0usize; 0]);
}

#[test]
fn power_depends_on_the_attempt_count() {
    let estimate = |attempt_count: usize| {
        let pass_counts = [[(attempt_count, attempt_count); 100], [(1, 1); 100]].concat();
        let evidence = build_evidence(&pass_counts, attempt_count, attempt_count);
        estimate_power(&evidence, &decide_gate(&evidence, &[], ALPHA), ALPHA)
    };
    assert_eq!(estimate(2).underpowered_column_count, 100);
    assert_eq!(estimate(2).required_attempts, 9);
    assert_eq!(estimate(9).underpowered_column_count, 0);
    assert!(estimate(9).detectable_drop < estimate(2).detectable_drop);
}

#[test]
fn confirmation_attempts_grow_slowly_with_the_column_count() {
    // The least k with C(2k, k) >= 250 * column_count.
    assert_eq!(
        [1, 13, 14, 200].map(|count| compute_confirmation_attempts(count, ALPHA)),
        [5, 7, 8, 10]
    );
}
