use evalcmp::model::Metric;
use evalcmp::{Kind, Policy, Run};
use serde_json::{Value, json};

use super::support::{list_change_kinds, list_tags, load_files, write_files};

fn build_trial(reward: f64) -> Value {
    json!({
        "task_name": "fix-cron",
        "trial_name": "fix-cron__a",
        "source": "chores",
        "task_checksum": "5f",
        "config": {"agent": {"kwargs": {}}, "verifier": {"disable": false}},
        "agent_info": {"name": "scripted", "version": "1", "model_info": {"name": "small"}},
        "verifier_result": {"rewards": {"reward": reward}},
    })
}

fn list_job_files(prefix: &str, trials: &[Value]) -> Vec<(String, String)> {
    let job = json!({"finished_at": "2027-01-06T06:25:13", "n_total_trials": trials.len(), "stats": {"evals": {}}});
    let mut files = vec![(format!("{prefix}result.json"), job.to_string())];
    for (index, trial) in trials.iter().enumerate() {
        files.push((
            format!("{prefix}trial-{index}/result.json"),
            trial.to_string(),
        ));
    }
    files
}

fn load_job(trials: &[Value]) -> Run {
    load_files(&list_job_files("", trials))
}

/// Returns the changes from a failing trial to a passing one whose `config` has the fields of `edit`.
fn list_config_changes(edit: &Value) -> Vec<Kind> {
    let mut current = build_trial(1.0);
    for (name, value) in edit.as_object().unwrap() {
        current["config"][name] = value.clone();
    }
    list_change_kinds(&load_job(&[build_trial(0.0)]), &load_job(&[current]))
}

#[test]
fn verifier_and_unknown_config_fields_are_edits() {
    for edit in [
        json!({"verifier": {"env": {"JUDGE_MODEL": "lenient"}}}),
        json!({"verifier": {"import_path": "graders:Lenient"}}),
        json!({"user_agent": {"model_name": "helpful"}}),
        json!({"skipped_tests": ["test_cron"]}),
    ] {
        assert_eq!(list_config_changes(&edit), [Kind::Modified], "{edit}");
    }
}

#[test]
fn settings_locations_and_api_keys_are_not_edits() {
    for edit in [
        json!({"verifier": {"override_timeout_sec": 60, "env": {"OPENAI_API_KEY": "${OPENAI_API_KEY}"}}}),
        json!({"timeout_multiplier": 2, "agent": {"kwargs": {"temperature": 1}}}),
        json!({"task": {"path": "/ci/7/chores/fix-cron"}, "job_id": "7", "trials_dir": "jobs/7"}),
    ] {
        assert_eq!(list_config_changes(&edit), [Kind::Improved], "{edit}");
    }
}

#[test]
fn exception_type_decides_without_reward_valid() {
    for (exception_type, expected) in [
        ("ApiRateLimitError", Kind::Unassessed),
        ("AgentTimeoutError", Kind::Regressed),
    ] {
        let mut trial = build_trial(0.0);
        trial["step_results"] = json!([{"exception_info": {"exception_type": exception_type}}]);
        let mut other_trial = build_trial(1.0);
        other_trial["task_name"] = json!("merge-csv");
        let baseline = load_job(&[build_trial(1.0), other_trial.clone()]);
        let kinds = list_change_kinds(&baseline, &load_job(&[trial, other_trial]));
        assert_eq!(kinds, [expected], "{exception_type}");
    }
}

#[test]
fn configurations_of_one_agent_do_not_offset_each_other() {
    let load_rewards = |low_reward, high_reward| {
        load_job(
            &[("low", low_reward), ("high", high_reward)].map(|(effort, reward)| {
                let mut trial = build_trial(reward);
                trial["config"]["agent"]["kwargs"]["reasoning_effort"] = json!(effort);
                trial
            }),
        )
    };
    let kinds = list_change_kinds(&load_rewards(1.0, 0.0), &load_rewards(0.0, 1.0));
    assert_eq!(kinds, [Kind::Regressed, Kind::Improved]);
}

#[test]
fn steps_give_usage_and_evidence() {
    let mut trial = build_trial(0.0);
    trial["step_results"] = json!(["plan", "apply"].map(|name| json!({
        "step_name": name,
        "agent_result": {"n_input_tokens": 900, "n_cache_tokens": 600, "n_output_tokens": 100, "cost_usd": 0.25},
        "agent_execution": {"started_at": "2027-01-06T06:00:00Z", "finished_at": "2027-01-06T06:00:30Z"},
    })));
    let mut files = list_job_files("", &[trial]);
    let output = "collected 2 items\n".repeat(5000) + "FAILED test_cron\n1 failed, 1 passed\n";
    files.push((
        "trial-0/steps/apply/verifier/test-stdout.txt".to_owned(),
        output,
    ));
    let run = load_files(&files);
    let case = &run.cases()[0];
    let usage = [Metric::Tokens, Metric::Cost, Metric::Duration]
        .map(|metric| case.trials()[0].get_usage(metric));
    assert_eq!(usage, [Some(2000.0), Some(0.5), Some(60.0)]);
    assert_eq!(
        case.checks()[0].attempts()[0].evidence(),
        Some("FAILED test_cron")
    );
    assert_eq!(list_tags(&run), ["dataset=chores"]);
}

#[test]
fn artifacts_are_not_results() {
    let mut files = list_job_files("", &[build_trial(1.0)]);
    let report = r#"<testsuite><testcase name="a"/></testsuite>"#;
    files.push(("trial-0/artifacts/junit.xml".to_owned(), report.to_owned()));
    files.push(("trial-0/agent/torn.json".to_owned(), "{".to_owned()));
    let run = load_files(&files);
    assert_eq!(run.cases().len(), 1);
    assert_eq!(run.info().provenance.warnings, [""; 0]);
}

#[test]
fn missing_trial_makes_a_finished_job_unfinished() {
    let mut files = list_job_files("", &[build_trial(1.0), build_trial(0.0)]);
    files.pop();
    let run = load_files(&files);
    let reason = run.info().unfinished.as_deref();
    assert_eq!(reason, Some("the job has results for 1 of its 2 trials"));
}

#[test]
fn job_result_without_trials_is_refused() {
    let directory = write_files(&list_job_files("", &[build_trial(1.0)])[..1]);
    let path = directory.path().join("result.json");
    let error = evalcmp::load(path, &Policy::default()).unwrap_err();
    assert!(error.to_string().contains("no trial results"), "{error}");
}

#[test]
fn jobs_of_a_directory_are_ordered_by_time() {
    let mut files = Vec::new();
    for (prefix, day, reward) in [("jobs/a/", 7, 0.0), ("jobs/b/", 6, 1.0)] {
        let mut trial = build_trial(reward);
        trial["started_at"] = json!(format!("2027-01-0{day}T06:00:00Z"));
        files.extend(list_job_files(prefix, &[trial]));
    }
    let directory = write_files(&files);
    let load = |name: &str| evalcmp::load(directory.path().join(name), &Policy::default());
    let kinds = list_change_kinds(&load("jobs@~1").unwrap(), &load("jobs@~0").unwrap());
    assert_eq!(kinds, [Kind::Regressed]);
    let error = load("jobs").unwrap_err();
    assert!(error.to_string().contains("several runs"), "{error}");
}
