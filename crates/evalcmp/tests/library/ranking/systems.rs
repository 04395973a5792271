//! How runs are divided into systems, and how systems are named and selected.

use std::assert_matches;

use evalcmp::model::{Axis, CaseKey, CheckSpec, Group, Paired};
use evalcmp::overview::Overview;
use evalcmp::ranking::RankError;
use evalcmp::{Attempt, CompareError, Diff, Kind, Policy, Run, compare};
use serde_json::json;

use super::support::*;
use crate::support::{TestDirectory, build_policy, list_kinds, list_reason_codes};

/// Builds a run of `task` with one case for each model. Only the model `weak` fails it.
fn build_run(task: &str, models: &[&str]) -> Run {
    let mut builder = Run::builder();
    builder.info().id = Some("run-1".into());
    builder.info().set_setting("model", Some(models.join(", ")));
    for &model in models {
        let group = Group::from_task(task)
            .with_axis(Axis::new("model", model))
            .with_axis(Axis::new("task arguments", task));
        let key = CaseKey::new("greet").in_group(builder.add_group(group));
        builder
            .case(key)
            .record(&CheckSpec::new("exact"), Attempt::verdict(model != "weak"));
    }
    builder.finish()
}

fn compare_systems(run: &Run, baseline: &str, current: &str) -> Result<Diff, CompareError> {
    let systems = Paired::new(baseline, current).map(|name| Some(name.to_owned()));
    compare(
        run,
        &run.clone(),
        &build_policy(|policy| policy.systems = systems),
    )
}

#[test]
fn runs_of_one_model_on_different_tasks_are_one_system() {
    let ranking = rank_runs(&[
        build_run("sums", &["weak"]),
        build_run("sums", &["strong"]),
        build_run("dates", &["strong", "weak"]),
    ]);
    assert_eq!(list_names(&ranking), ["strong", "weak"]);
    assert_eq!(ranking.case_count, 2);
}

#[test]
fn runs_of_one_model_on_one_task_are_named_by_their_settings() {
    let runs = ["0", "1"].map(|temperature| {
        let mut run = build_run("sums", &["strong"]);
        run.info_mut().set_setting("temperature", Some(temperature));
        run
    });
    assert_eq!(
        list_names(&rank_runs(&runs)),
        ["temperature=0", "temperature=1"]
    );
}

#[test]
fn files_of_one_name_are_named_by_their_directories() {
    let directory = TestDirectory::new();
    let records = [json!({"case": "greet", "passed": true})];
    let paths = ["a/out/run.jsonl", "b/out/run.jsonl", "b/other.jsonl"]
        .map(|name| directory.write_records(name, &records));
    let ranking = evalcmp::rank_files(&paths, &Policy::default()).unwrap();
    assert_eq!(
        list_names(&ranking),
        ["a/out/run.jsonl", "b/out/run.jsonl", "other.jsonl"]
    );
}

#[test]
fn one_system_is_refused() {
    let result = try_rank_runs(&[build_run("sums", &["strong"])], &Policy::default(), &[]);
    assert_matches!(result, Err(RankError::TooFewSystems { .. }));
}

#[test]
fn runs_of_different_formats_are_refused() {
    let mut runs = [build_run("sums", &["strong"]), build_run("sums", &["weak"])];
    runs[1].info_mut().format = "junit".into();
    let result = try_rank_runs(&runs, &Policy::default(), &[]);
    assert_matches!(result, Err(RankError::IncompatibleRuns { .. }));
}

#[test]
fn two_systems_of_one_run_are_not_the_same_run() {
    let run = build_run("sums", &["steady", "strong", "weak"]);
    let regression = compare_systems(&run, "strong", "w*").unwrap();
    assert_eq!(list_kinds(&regression), [Kind::Regressed]);
    assert_eq!(regression.current.info.model(), Some("weak"));
    assert!(compare_systems(&run, "strong", "steady").unwrap().passed());
}

#[test]
fn one_system_under_two_names_is_the_same_run() {
    let diff = compare_systems(&build_run("sums", &["strong", "weak"]), "strong", "str*").unwrap();
    assert_eq!(list_reason_codes(&diff), ["same_run"]);
}

#[test]
fn system_name_must_match_exactly_one_system() {
    let run = build_run("sums", &["steady", "strong", "weak"]);
    assert_matches!(
        compare_systems(&run, "st*", "weak"),
        Err(CompareError::SystemNotUnique { match_count: 2, .. })
    );
    assert_matches!(
        compare_systems(&run, "strong", "absent"),
        Err(CompareError::SystemNotUnique { match_count: 0, .. })
    );
}

#[test]
fn overview_lists_systems_apart() {
    let overview = Overview::new(&build_run("sums", &["strong", "weak"]));
    let rates = overview
        .systems
        .iter()
        .map(|system| system.pass_rate.to_fraction());
    assert_eq!(Vec::from_iter(rates), [Some(1.0), Some(0.0)]);
    assert_eq!(Overview::new(&build_run("sums", &["strong"])).systems, []);
}
