use evalcmp::{Kind, Run};
use serde_json::{Value, json};

use super::support::{list_change_kinds, list_tags, load_files};

/// The results file and the only row of a task called `quiz`.
struct TaskFiles {
    results: Value,
    row: Value,
}

impl TaskFiles {
    fn new() -> Self {
        let config = json!({"output_type": "multiple_choice", "target_delimiter": " ", "repeats": 1, "metric_list": [{"metric": "acc"}]});
        Self {
            results: json!({"n-shot": {"quiz": 0}, "results": {"quiz": {"acc,none": 1}}, "configs": {"quiz": config}}),
            row: json!({
                "doc_id": 0, "doc": {"q": "capital"}, "target": "0", "resps": [], "filter": "none", "metrics": ["acc"], "acc": 1,
                "arguments": build_arguments("Q:", [" Paris", " Rome"]),
            }),
        }
    }

    fn with_config(mut self, field: &str, value: Value) -> Self {
        self.results["configs"]["quiz"][field] = value;
        self
    }

    fn with_row_field(mut self, field: &str, value: Value) -> Self {
        self.row[field] = value;
        self
    }

    fn load_run(&self) -> Run {
        load_files(&[
            ("results_2027.json", &self.results.to_string()),
            ("samples_quiz_2027.jsonl", &self.row.to_string()),
        ])
    }

    fn list_changes_from(&self, baseline: &Self) -> Vec<Kind> {
        list_change_kinds(&baseline.load_run(), &self.load_run())
    }
}

fn build_arguments(prompt: &str, [first, second]: [&str; 2]) -> Value {
    json!({"gen_args_0": {"arg_0": prompt, "arg_1": first}, "gen_args_1": {"arg_0": prompt, "arg_1": second}})
}

#[test]
fn edited_choices_and_unknown_fields_are_modifications() {
    for current in [
        TaskFiles::new().with_row_field("arguments", build_arguments("Q:", [" Paris", " Mars"])),
        TaskFiles::new().with_row_field("arguments", build_arguments("Q:", [" Rome", " Paris"])),
        TaskFiles::new().with_row_field("tolerance", json!(2)),
        TaskFiles::new().with_config("judge_model", json!("small")),
        TaskFiles::new().with_config("repeats", json!(5)),
    ] {
        assert_eq!(
            current.list_changes_from(&TaskFiles::new()),
            [Kind::Modified],
            "{}",
            current.row
        );
    }
}

#[test]
fn prompt_changes_and_unset_fields_are_not_modifications() {
    for current in [
        TaskFiles::new().with_row_field("arguments", build_arguments("Answer:", ["Paris", "Rome"])),
        TaskFiles::new().with_row_field("arguments", json!([["Q:", " Paris"], ["Q:", " Rome"]])),
        TaskFiles::new()
            .with_config("target_delimiter", json!(" -> "))
            .with_row_field(
                "arguments",
                build_arguments("Q:", [" -> Paris", " -> Rome"]),
            ),
        TaskFiles::new().with_config("dataset_kwargs", json!({"data_files": "other/quiz.jsonl"})),
        TaskFiles::new().with_config("new_option", json!(false)),
    ] {
        assert_eq!(
            current.list_changes_from(&TaskFiles::new()),
            [],
            "{}",
            current.row
        );
    }
}

#[test]
fn memory_address_in_a_document_is_not_a_modification() {
    let [baseline, current] = ["0x7F10", "0x7F20"].map(|address| {
        TaskFiles::new().with_row_field(
            "doc",
            json!({"image": format!("<PIL.Image.Image size=8x8 at {address}>")}),
        )
    });
    assert_eq!(current.list_changes_from(&baseline), []);
}

#[test]
fn only_lists_of_verdicts_become_attempts() {
    for (metric, value, expected_attempt_count) in [
        ("inst_level_acc", json!([true, false]), 2),
        ("inst_level_acc", json!(["True", "False", "True"]), 3),
        ("inst_level_acc", json!([1, 0, 1]), 3),
        ("balanced_acc", json!([1, 0]), 0),
        ("f1", json!([true, false]), 0),
        ("confusion", json!([1, 0, 0]), 0),
    ] {
        let files = TaskFiles::new().with_row_field("metrics", json!([metric]));
        let run = files.with_row_field(metric, value.clone()).load_run();
        let checks = run.cases()[0].checks().iter();
        let attempt_count: usize = checks.map(|check| check.attempts().len()).sum();
        assert_eq!(attempt_count, expected_attempt_count, "{metric} {value}");
    }
}

#[test]
fn settings_hold_no_free_text_address_or_credential() {
    let mut files = TaskFiles::new().with_config("doc_to_text", json!("Private template {{q}}"));
    files.results["config"] = json!({
        "batch_size": 8,
        "gen_kwargs": {"system": "Private instructions"},
        "model_args": "dtype=float16,api_key=Private-1234567,base_url=https://Private.example/v1",
    });
    let run = files.load_run();
    let settings = &run.info().settings;
    assert_eq!(settings["batch size"], "8");
    assert_eq!(settings["model_args.dtype"], "float16");
    for name in [
        "generation options",
        "prompt template",
        "model_args.base_url",
    ] {
        assert!(settings[name].starts_with('#'), "{name}");
    }
    assert!(!format!("{settings:?}").contains("Private"));
}

#[test]
fn short_fields_other_than_the_question_and_answer_are_tags() {
    let document =
        json!({"q": "2+2", "answer": "4", "subject": "sums", "level": 1, "steps": ["add"]});
    let files = TaskFiles::new().with_config("doc_to_text", json!("Q: {{q}}"));
    let run = files.with_row_field("doc", document).load_run();
    assert_eq!(list_tags(&run), ["level=1", "subject=sums"]);
}
