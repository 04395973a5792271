//! The gate does not pass on stale, repeated or missing evidence.

use std::assert_matches;
use std::time::Duration;

use evalcmp::findings::gates::{LeakMatch, LeakScan, ScannedFile, TextRole};
use evalcmp::history::{HistoryBuilder, HistoryFilter};
use evalcmp::model::{CaseKey, CheckSpec, Digest, Fingerprint, Lapse, Metric, RunSide, Sha256};
use evalcmp::{
    Attempt, CompareError, Diff, Extras, Gate, Kind, Policy, Run, compare, compare_with,
};
use tempfile::TempDir;

const NO_REASONS: [&str; 0] = [];

/// One check for each case: `P` is a pass, `F` a failure, `E` an error and `S` a skip.
fn build_run(outcomes: &str) -> Run {
    let mut builder = Run::builder();
    for (index, outcome) in outcomes.chars().enumerate() {
        let attempt = match outcome {
            'E' => Attempt::error(),
            'S' => Attempt::skipped(),
            verdict => Attempt::verdict(verdict == 'P'),
        };
        builder.record(&format!("case-{index}"), "exact", attempt);
    }
    builder.finish()
}

fn with_id(mut run: Run, id: &str) -> Run {
    run.info_mut().id = Some(id.to_owned());
    run
}

fn reload_as_snapshot(run: &Run) -> Run {
    let directory = TempDir::new().unwrap();
    let path = directory.path().join("snapshot.jsonl");
    evalcmp::save_snapshot(run, &path).unwrap();
    evalcmp::load(&path, &Policy::default()).unwrap()
}

fn list_reason_codes(baseline: &Run, current: &Run, policy: &Policy) -> Vec<String> {
    crate::support::list_reason_codes(&compare(baseline, current, policy).unwrap())
}

#[test]
fn same_run_fails_directly_and_through_a_snapshot() {
    let run = with_id(build_run("PFP"), "run-1");
    for baseline in [run.clone(), reload_as_snapshot(&run)] {
        let codes = list_reason_codes(&baseline, &run, &Policy::default());
        assert_eq!(codes, ["same_run"]);
    }
}

#[test]
fn same_run_passes_when_allowed_or_given_as_one_reference() {
    let run = with_id(build_run("PFP"), "run-1");
    let mut policy = Policy::default();
    assert_eq!(list_reason_codes(&run, &run, &policy), NO_REASONS);
    policy.allow_same_run = true;
    assert_eq!(list_reason_codes(&run.clone(), &run, &policy), NO_REASONS);
}

#[test]
fn rescored_log_and_deterministic_rerun_are_not_the_same_run() {
    let policy = Policy::default();
    let baseline = with_id(build_run("PFP"), "run-1");
    let rescored = with_id(build_run("PPP"), "run-1");
    let rerun = with_id(build_run("PFP"), "run-2");
    assert_eq!(list_reason_codes(&baseline, &rescored, &policy), NO_REASONS);
    assert_eq!(list_reason_codes(&baseline, &rerun, &policy), NO_REASONS);
    assert_eq!(
        list_reason_codes(&build_run("PFP"), &build_run("PFP"), &policy),
        NO_REASONS
    );
}

#[test]
fn current_run_older_than_its_baseline_is_reported() {
    let compare_times = |baseline_time: &str, current_time: &str| {
        let [baseline, current] = [baseline_time, current_time].map(|time| {
            let mut run = build_run("P");
            run.info_mut().time = Some(time.to_owned());
            run
        });
        compare(&baseline, &current, &Policy::default())
            .unwrap()
            .current_older_by
    };
    let one_hour = Some(Duration::from_secs(3600));
    assert_eq!(
        compare_times("2026-08-01T10:00:00", "2026-08-01T09:00:00"),
        one_hour
    );
    assert_eq!(
        compare_times("2026-08-01T10:00:00Z", "2026-08-01T11:00:00+02:00"),
        one_hour
    );
    assert_eq!(
        compare_times("2026-08-01T10:00:00Z", "2026-08-01T10:00:00Z"),
        None
    );
    assert_eq!(
        compare_times("2026-08-01T10:00:00Z", "2026-08-02T10:00:00Z"),
        None
    );
}

#[test]
fn expected_commit_matches_abbreviations_and_git_describe() {
    let mut policy = Policy::default();
    policy.expected_commit = Some("e9a9d7161f00aa11bb22cc33dd44ee55ff667788".to_owned());
    let table = [
        (Some("e9a9d71"), true),
        (Some("E9A9D7161"), true),
        (Some("v1.2-go-3-ge9a9d71"), true),
        (Some("v1.2"), true),
        (None, true),
        (Some("02526f4c"), false),
        (Some("v1.2-3-g02526f4"), false),
    ];
    for (commit, is_expected) in table {
        let mut current = build_run("P");
        current.info_mut().commit = commit.map(str::to_owned);
        let expected = if is_expected {
            vec![]
        } else {
            vec!["unexpected_commit"]
        };
        assert_eq!(
            list_reason_codes(&build_run("P"), &current, &policy),
            expected,
            "{commit:?}"
        );
    }
    policy.expected_commit = Some(String::new());
    assert!(policy.validate().is_err());
}

#[test]
fn failing_case_with_an_ungraded_baseline_does_not_count_as_overlap() {
    let policy = Policy::default();
    for baseline in [build_run("PEEE"), build_run("PSSS")] {
        let codes = list_reason_codes(&baseline, &build_run("PFFF"), &policy);
        assert_eq!(codes, ["low_overlap"]);
        assert_eq!(
            list_reason_codes(&baseline, &build_run("PPFF"), &policy),
            NO_REASONS
        );
    }
}

#[test]
fn error_share_counts_only_the_selected_cases() {
    let mut policy = Policy::default();
    policy.max_error_share = 0.3;
    policy.only = vec!["case-[01]".to_owned()];
    let baseline = build_run("PPPPPP");
    let diluted = list_reason_codes(&baseline, &build_run("PEPPPP"), &policy);
    assert_eq!(diluted, ["blocking_changes"]);

    policy.only = vec!["case-[0-3]".to_owned()];
    assert_eq!(
        list_reason_codes(&baseline, &build_run("PEPPEE"), &policy),
        NO_REASONS
    );
}

#[test]
fn error_majority_needs_more_than_half_of_the_cases_that_ran() {
    let count_cases = |outcomes: &str| {
        let majority = evalcmp_diff::find_error_majority(&build_run(outcomes))?;
        Some((majority.error_case_count, majority.case_count))
    };
    assert_eq!(count_cases("PFEE"), None);
    assert_eq!(count_cases("PEE"), Some((2, 3)));
    assert_eq!(count_cases("PEESSSS"), Some((2, 3)));
}

fn compare_pooled(baseline: &Run, current: &Run, pooled: &Run) -> Result<Diff, CompareError> {
    let mut policy = Policy::default();
    policy.gate = Gate::NoiseAware;
    let pool = [pooled];
    let mut extras = Extras::default();
    extras.pool = &pool;
    compare_with(baseline, current, &policy, extras)
}

#[test]
fn pool_refuses_equal_results_unless_the_runs_are_distinguishable() {
    let baseline = reload_as_snapshot(&with_id(build_run("PPF"), "run-1"));
    let current = reload_as_snapshot(&with_id(build_run("FPF"), "run-2"));
    for copy in [build_run("PPF"), build_run("FPF"), build_run("FP")] {
        let result = compare_pooled(&baseline, &current, &reload_as_snapshot(&copy));
        assert_matches!(result, Err(CompareError::Pool { .. }));
    }
    let rerun = reload_as_snapshot(&with_id(build_run("PPF"), "run-0"));
    assert!(compare_pooled(&baseline, &current, &rerun).is_ok());
}

#[test]
fn same_id_with_different_usage_is_an_edited_log() {
    let build_costed_run = |cost: f64| {
        let mut builder = Run::builder();
        builder
            .pass("a", "exact")
            .case("a")
            .trial_mut(0)
            .set_usage(Metric::Cost, cost);
        with_id(builder.finish(), "run-1")
    };
    let codes = list_reason_codes(
        &build_costed_run(1.0),
        &build_costed_run(2.0),
        &Policy::default(),
    );
    assert_eq!(codes, NO_REASONS);
}

fn compare_attempts(baseline: Vec<Attempt>, current: Vec<Attempt>) -> Vec<Kind> {
    let [baseline, current] = [baseline, current].map(|attempts| {
        let mut builder = Run::builder();
        for attempt in attempts {
            builder.record("a", "tone", attempt);
        }
        builder.finish()
    });
    let diff = compare(&baseline, &current, &Policy::default()).unwrap();
    diff.changes.iter().map(|change| change.kind).collect()
}

#[test]
fn label_fraction_must_move_by_half() {
    let compare_labels = |baseline: &str, current: &str| {
        let build_attempts = |labels: &str| labels.chars().map(Attempt::labelled).collect();
        compare_attempts(build_attempts(baseline), build_attempts(current))
    };
    assert_eq!(compare_labels("aaab", "abbb"), [Kind::LabelChanged]);
    assert_eq!(compare_labels("aaaaaabc", "aabbbccc"), [Kind::LabelChanged]);
    assert_eq!(compare_labels("aaab", "aabb"), []);
    assert_eq!(compare_labels("aaab", "aaaaaabb"), []);
}

#[test]
fn changed_label_beside_a_score_is_noted_and_hides_no_loss() {
    let build_attempts = |score: f64, label: &str| vec![Attempt::measured(score).with_label(label)];
    let baseline = || build_attempts(0.9, "safe");
    assert_eq!(
        compare_attempts(baseline(), build_attempts(0.9, "unsafe")),
        [Kind::Noted]
    );
    assert_eq!(
        compare_attempts(baseline(), build_attempts(0.2, "unsafe")),
        [Kind::ScoreRegression]
    );
    assert_eq!(
        compare_attempts(baseline(), vec![Attempt::measured(0.9)]),
        []
    );
}

/// One case whose `input` recipe changed in fingerprint version 2.
fn build_revised_run(input: &str, verdicts: &[bool]) -> Run {
    let fingerprint = Fingerprint::default().with_revised_part(
        Fingerprint::INPUT,
        Some(Digest::from_content(format!("v1 {input}"))),
        Some(Digest::from_content(format!("v2 {input}"))),
    );
    let mut builder = Run::builder();
    let mut case = builder.case(CaseKey::new("refund").with_fingerprint(fingerprint));
    for &passed in verdicts {
        case.record(&CheckSpec::new("exact"), Attempt::verdict(passed));
    }
    builder.finish()
}

#[test]
fn version_1_snapshot_is_compared_with_the_version_1_view() {
    let snapshot = build_revised_run("q", &[true]).to_v1_view();
    let policy = Policy::default();
    let unchanged = compare(&snapshot, &build_revised_run("q", &[true]), &policy).unwrap();
    assert_eq!(unchanged.changes, []);
    assert!(evalcmp::summary(&unchanged).contains("The baseline is a version 1 snapshot"));
    let edited = compare(&snapshot, &build_revised_run("other", &[true]), &policy).unwrap();
    assert_eq!(edited.changes[0].kind, Kind::Modified);
}

#[test]
fn version_1_snapshot_pools_with_a_version_2_baseline() {
    let baseline = build_revised_run("q", &[true; 2]);
    let current = build_revised_run("q", &[false; 2]);
    let is_passed = |pooled_input: &str| {
        let pooled = build_revised_run(pooled_input, &[true; 9]).to_v1_view();
        compare_pooled(&baseline, &current, &pooled)
            .unwrap()
            .passed()
    };
    assert!(!is_passed("q"));
    assert!(is_passed("other"));
}

#[test]
fn history_sees_no_edit_between_fingerprint_versions() {
    let run = build_revised_run("q", &[true]);
    let edited = build_revised_run("other", &[true]);
    let mut builder = HistoryBuilder::new(&Policy::default(), HistoryFilter::default()).unwrap();
    for (run, run_number) in [&run, &run.to_v1_view(), &run, &edited]
        .into_iter()
        .zip(1..)
    {
        builder.add_run(run_number, run).unwrap();
    }
    assert_eq!(builder.finish().checks[0].edited_at, [4]);
}

#[test]
fn leak_keeps_its_case_when_the_version_1_view_merges_cases() {
    let mut builder = Run::builder();
    for name in ["faq (a)", "faq (b)"] {
        builder.pass(name, "exact").case(name).set_v1_name("faq");
    }
    let current = builder
        .pass("refund", "exact")
        .pass("hours", "exact")
        .finish();
    let scan = LeakScan {
        scanned: vec![ScannedFile {
            path: "prompt.txt".to_owned(),
            sha256: Sha256::from_content(""),
            byte_count: 0,
        }],
        matches: vec![LeakMatch {
            file_index: 0,
            line: 1,
            side: RunSide::Current,
            case_index: 2,
            role: TextRole::Input,
            text: String::new(),
        }],
        ..LeakScan::default()
    };
    let mut extras = Extras::default();
    extras.leaks = Some(&scan);
    let diff = compare_with(&current.to_v1_view(), &current, &Policy::default(), extras).unwrap();
    assert_eq!(diff.gates.leakage.unwrap().hits[0].case_id, "refund");
}

#[test]
fn errors_that_imply_too_many_attempts_are_refused() {
    let mut baseline = Run::builder();
    let mut current = Run::builder();
    for index in 0..4000 {
        baseline.pass("a", &format!("check-{index:04}"));
        current
            .case("a")
            .record_lapse_at(index, Lapse::error("timeout"));
    }
    let result = compare(&baseline.finish(), &current.finish(), &Policy::default());
    assert_matches!(result, Err(CompareError::TooManyImpliedAttempts { .. }));
}

#[test]
fn report_names_the_label_whose_fraction_moved() {
    let [baseline, current] = ["aaab", "abbb"].map(|labels| {
        let mut builder = Run::builder();
        for label in labels.chars() {
            builder.record("a", "tone", Attempt::labelled(label));
        }
        builder.finish()
    });
    let summary = evalcmp::summary(&compare(&baseline, &current, &Policy::default()).unwrap());
    assert!(
        summary.contains("the label b went from 1/4 to 3/4 attempts"),
        "{summary}"
    );
}
