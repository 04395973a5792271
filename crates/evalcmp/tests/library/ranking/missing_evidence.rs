//! Missing or non-comparable evidence never helps a system, and is always reported.

use std::assert_matches;

use evalcmp::model::{CaseKey, CheckSpec, Digest, Fingerprint, Role};
use evalcmp::policy::EditScope;
use evalcmp::ranking::{OmissionCause, RankError, RankWarning, Ranking};
use evalcmp::{Attempt, Policy, Run};
use proptest::prelude::*;

use super::support::*;
use crate::support::{build_policy, parse_run};

#[track_caller]
fn assert_standing(ranking: &Ranking, run_index: usize, value: f64, missing_counts: [u64; 2]) {
    let standing = get_system(ranking, run_index).standing;
    assert_close(standing.value, value);
    assert_eq!(
        [standing.error_count, standing.absent_count],
        missing_counts
    );
}

#[test]
fn error_and_skip_count_as_failures() {
    let ranking = rank_runs(&["PPPP", "PEXS"].map(parse_cases));
    assert_standing(&ranking, 1, 0.25, [2, 1]);
    assert_eq!(ranking.omissions, []);
}

#[test]
fn case_that_errors_in_every_system_counts_as_a_failure() {
    assert_standing(&rank_runs(&["PX", "PX"].map(parse_cases)), 0, 0.5, [1, 0]);
}

#[test]
fn errored_score_counts_as_the_worst_observed() {
    let ranking = rank_runs(&["a: 0.2; b: 0.6", "a: 0.8; b: X"].map(parse_run));
    assert_standing(&ranking, 1, 0.5, [1, 0]);
}

#[test]
fn dropped_attempt_counts_as_a_failure() {
    let runs = ["a: P P; b: P F; c: P F", "a: P P; b: P; c: P"].map(parse_run);
    assert_standing(&rank_runs(&runs), 1, 2.0 / 3.0, [0, 2]);
}

#[test]
fn fewer_epochs_are_not_absent_attempts() {
    let ranking = rank_runs(&["a: P P P; b: P P P; c: P P", "a: P; b: P; c: P"].map(parse_run));
    assert_standing(&ranking, 0, 8.0 / 9.0, [0, 1]);
    assert_standing(&ranking, 1, 1.0, [0, 0]);
}

#[test]
fn extra_attempts_of_one_case_do_not_raise_the_plan() {
    let ranking = rank_runs(&["a: P P P; b: P; c: P", "a: P; b: P; c: P"].map(parse_run));
    assert_standing(&ranking, 0, 1.0, [0, 0]);
    assert_standing(&ranking, 1, 1.0, [0, 0]);
}

#[test]
fn unshared_case_and_check_are_left_out() {
    let ranking = rank_runs(&["a: P; a/tone: F; b: F; c: F", "a: P"].map(parse_run));
    assert_standing(&ranking, 0, 1.0, [0, 0]);
    assert_eq!(ranking.omitted_case_count, 2);
    assert_eq!(get_system(&ranking, 1).lacking_case_count, 2);
    let [cases, check] = &ranking.omissions[..] else {
        panic!("expected 2 omissions: {:?}", ranking.omissions);
    };
    assert_eq!(cases.cause, OmissionCause::Absent);
    assert_eq!(cases.system_names, ["run 2"]);
    assert_eq!(check.check.as_deref(), Some("tone"));
}

#[test]
fn unfinished_run_does_not_shrink_the_shared_cases() {
    let mut runs = ["PPPF", "PP"].map(parse_cases);
    runs[1].info_mut().unfinished = Some("it was cancelled".into());
    let ranking = rank_runs(&runs);
    assert_eq!(ranking.case_count, 4);
    assert_standing(&ranking, 1, 0.5, [0, 2]);
}

#[test]
fn unfinished_run_cannot_lead() {
    let mut runs = [40, 20, 0].map(build_forty_cases);
    runs[0].info_mut().unfinished = Some("it was cancelled".into());
    let ranking = rank_runs(&runs);
    assert_eq!(list_names(&ranking), ["run 2", "run 3", "run 1"]);
    assert_eq!(list_rank_intervals(&ranking), [[1, 2], [2, 3], [2, 3]]);
}

fn build_edited_run(question: &str, grader: &str) -> Run {
    let build_fingerprint =
        |part, text| Fingerprint::from_parts([(part, Some(Digest::from_content(text)))]);
    let spec =
        CheckSpec::new("judge").with_fingerprint(build_fingerprint(Fingerprint::GRADER, grader));
    let key =
        CaseKey::new("asked").with_fingerprint(build_fingerprint(Fingerprint::INPUT, question));
    let mut builder = Run::builder();
    builder
        .case(key)
        .record(&CheckSpec::new("exact"), Attempt::verdict(true));
    builder.case("judged").record(&spec, Attempt::verdict(true));
    builder.fail("steady", "exact").finish()
}

#[test]
fn edited_case_and_grader_are_left_out() {
    let runs = [
        build_edited_run("hard", "lenient"),
        build_edited_run("hard", "strict"),
        build_edited_run("easy", "strict"),
    ];
    let ranking = rank_runs(&runs);
    assert_eq!(ranking.case_count, 1);
    for (omission, system_name) in ranking.omissions.iter().zip(["run 1", "run 3"]) {
        assert_eq!(omission.cause, OmissionCause::Modified);
        assert_eq!(omission.system_names, [system_name]);
    }

    let policy = build_policy(|policy| policy.ignore_edits = vec![EditScope::Case]);
    let ranking = try_rank_runs(&runs, &policy, &[]).unwrap();
    assert_eq!(ranking.case_count, 2);
    assert_eq!(ranking.warnings, [RankWarning::IgnoredEdits(1)]);
}

#[test]
fn advisory_check_is_ranked_only_by_name() {
    let mut builder = Run::builder();
    let spec = CheckSpec::new("tone").with_role(Role::Advisory);
    builder.case("a").record(&spec, Attempt::verdict(false));
    let run = builder.pass("a", "exact").finish();
    let runs = [run.clone(), run];
    assert_eq!(rank_runs(&runs).omissions[0].cause, OmissionCause::Advisory);
    assert_standing(
        &try_rank_runs(&runs, &Policy::default(), &["tone"]).unwrap(),
        0,
        0.0,
        [0, 0],
    );
}

#[test]
fn excluded_case_is_reported() {
    let policy = build_policy(|policy| policy.exclude = vec!["case-1".into()]);
    let ranking = try_rank_runs(&["PF", "PP"].map(parse_cases), &policy, &[]).unwrap();
    assert_standing(&ranking, 0, 1.0, [0, 0]);
    assert_eq!(ranking.omissions[0].cause, OmissionCause::Excluded);
}

#[test]
fn runs_without_a_shared_result_are_refused() {
    for cases in [["a: P", "b: P"], ["a: X", "a: E"]] {
        let result = try_rank_runs(&cases.map(parse_run), &Policy::default(), &[]);
        assert_matches!(result, Err(RankError::NothingShared { .. }));
    }
}

proptest! {
    #![proptest_config(crate::support::build_proptest_config(200))]

    #[test]
    fn losing_an_attempt_never_raises_a_value(
        verdicts in prop::collection::vec(prop::sample::select(vec!["P", "F"]), 18),
        lost_index in 0..18_usize,
        replacement in prop::sample::select(vec!["E", "X", "S", ""]),
    ) {
        let build_run = |symbols: &[&str]| {
            let cases = symbols.chunks(3).enumerate();
            let cases = cases.map(|(index, attempts)| format!("{index}: {}", attempts.join(" ")));
            parse_run(&Vec::from_iter(cases).join(";"))
        };
        let mut damaged = verdicts.clone();
        damaged[lost_index] = replacement;
        let ranking = rank_runs(&[build_run(&verdicts), build_run(&damaged)]);
        let standing = get_system(&ranking, 1).standing;
        prop_assert!(standing.value <= get_system(&ranking, 0).standing.value);
        prop_assert_eq!(standing.error_count + standing.absent_count, 1);
    }
}
