//! Plants a credential in each string field of each format, one field at a time.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use evalcmp::{Comparison, render};
use serde_json::Value;

use crate::support::{SECRET, Workspace, create_report_options, get_fixture_path, list_files};

/// A copy of a file with a credential in one field.
struct PlantedFile {
    field: String,
    content: String,
}

fn format_credential() -> String {
    format!(" sk_live_{SECRET}")
}

/// Lists the JSON pointer of each string and each key. Of the items of an array, only the first with a field counts.
fn list_fields(value: &Value, pointer: &str, fields: &mut Vec<(String, Option<String>)>) {
    match value {
        Value::String(_) => fields.push((pointer.to_owned(), None)),
        Value::Array(items) => {
            for (index, item) in items.iter().enumerate() {
                list_fields(item, &format!("{pointer}/{index}"), fields);
            }
        }
        Value::Object(members) => {
            // Only the first key is renamed, which suffices for a map from names to values.
            // The parts of a snapshot's fingerprint are named by a loader, never by an input.
            if let Some(key) = members.keys().next()
                && !pointer.ends_with("/fingerprint")
            {
                fields.push((pointer.to_owned(), Some(key.clone())));
            }
            for (key, member) in members {
                let escaped_key = key.replace('~', "~0").replace('/', "~1");
                list_fields(member, &format!("{pointer}/{escaped_key}"), fields);
            }
        }
        _ => {}
    }
}

fn plant_in_json(text: &str) -> Vec<PlantedFile> {
    let stream = serde_json::Deserializer::from_str(text).into_iter::<Value>();
    let documents = Value::Array(stream.map(Result::unwrap).collect());
    let mut fields = Vec::new();
    list_fields(&documents, "", &mut fields);
    let mut planted_fields = BTreeSet::new();
    let mut files = Vec::new();
    // The last line of a history is the run that is loaded.
    for (pointer, key) in fields.into_iter().rev() {
        let field = format!("{pointer} {key:?}").replace(char::is_numeric, "");
        if !planted_fields.insert(field.clone()) {
            continue;
        }
        let mut planted = documents.clone();
        match (planted.pointer_mut(&pointer).unwrap(), key) {
            (Value::Object(members), Some(key)) => {
                let member = members.remove(&key).unwrap();
                members.insert(key + &format_credential(), member);
            }
            (Value::String(text), _) => text.insert_str(0, &(format_credential() + " ")),
            _ => unreachable!(),
        }
        let lines = planted.as_array().unwrap().iter();
        let content = lines.map(|line| format!("{line}\n")).collect();
        files.push(PlantedFile { field, content });
    }
    files
}

/// Plants a credential at the start of each attribute value and after each tag.
fn plant_in_xml(text: &str) -> Vec<PlantedFile> {
    let starts = text.match_indices("=\"").chain(text.match_indices('>'));
    let files = starts.map(|(offset, delimiter)| {
        let (head, tail) = text.split_at(offset + delimiter.len());
        PlantedFile {
            field: format!("byte {offset}"),
            content: format!("{head}{} {tail}", format_credential()),
        }
    });
    files.collect()
}

/// Returns the text of every output for the run at `current`, or `Err` with the error message.
fn render_outputs(
    workspace: &Workspace,
    baseline: &Path,
    current: &Path,
) -> Result<String, String> {
    let options = create_report_options();
    let comparison =
        Comparison::from_files(baseline, current, &options).map_err(|error| error.to_string())?;
    let mut snapshot = Vec::new();
    // An unfinished run is refused, and then writes nothing.
    let snapshot_result =
        evalcmp::write_snapshot(&options.load_run(current).unwrap(), &mut snapshot);
    Ok([
        workspace.write_report(&comparison),
        evalcmp::summary(comparison.diff()),
        render::junit(comparison.diff()),
        String::from_utf8(snapshot).unwrap(),
        format!("{snapshot_result:?}"),
    ]
    .concat())
}

fn assert_no_field_leaks(fixture: &str) {
    let original = get_fixture_path(fixture);
    let workspace = Workspace::new();
    let get_copy_path = |path: &Path| {
        PathBuf::from("current").join(path.strip_prefix(original.parent().unwrap()).unwrap())
    };
    let current = workspace.get_path(get_copy_path(&original));
    let paths = list_files(&original);
    for path in &paths {
        workspace.write_file(get_copy_path(path), fs::read(path).unwrap());
    }
    let mut leaking_fields = Vec::new();
    let mut compared_count = 0;
    for path in &paths {
        let text = fs::read_to_string(path).unwrap();
        let planted_files = if text.starts_with('<') {
            plant_in_xml(&text)
        } else if text.starts_with(['{', '[']) {
            plant_in_json(&text)
        } else {
            vec![PlantedFile {
                field: path.display().to_string(),
                content: format!("{text}{}\n", format_credential()),
            }]
        };
        for planted in planted_files {
            workspace.write_file(get_copy_path(path), planted.content);
            let outputs = render_outputs(&workspace, &original, &current);
            compared_count += usize::from(outputs.is_ok());
            if outputs
                .unwrap_or_else(|message| message)
                .contains(&SECRET[..8])
            {
                leaking_fields.push(planted.field);
            }
        }
        workspace.write_file(get_copy_path(path), text);
    }
    assert_eq!(leaking_fields, [""; 0]);
    assert!(compared_count >= 5, "only {compared_count} files loaded");
}

#[test]
fn no_field_of_deepeval_leaks() {
    assert_no_field_leaks("deepeval/score-drop-success-kept/current.json");
}

#[test]
fn no_field_of_evalcmp_leaks() {
    assert_no_field_leaks("evalcmp/support-bot/current.jsonl");
}

#[test]
fn no_field_of_evalite_leaks() {
    assert_no_field_leaks("evalite/task-throws/current.json");
}

#[test]
fn no_field_of_harbor_leaks() {
    assert_no_field_leaks("harbor/task-checksum-changed/baseline");
}

#[test]
fn no_field_of_swe_bench_leaks() {
    assert_no_field_leaks("swe-bench/pass-to-pass-breaks/current");
}

#[test]
fn no_field_of_inspect_leaks() {
    assert_no_field_leaks("inspect/eval-vs-json/current.json");
}

#[test]
fn no_field_of_junit_leaks() {
    assert_no_field_leaks("junit/property-score-drop/current.xml");
    assert_no_field_leaks("junit/same-rate-swap/current.xml");
}

#[test]
fn no_field_of_lm_eval_leaks() {
    assert_no_field_leaks("lm-eval/multi-filter/current");
}

#[test]
fn no_field_of_promptfoo_leaks() {
    assert_no_field_leaks("promptfoo/assert-set/current.json");
}

#[test]
fn no_field_of_protest_leaks() {
    assert_no_field_leaks("protest/score-drop-under-limit/history.jsonl");
}

#[test]
fn no_field_of_pydantic_evals_leaks() {
    assert_no_field_leaks("pydantic-evals/evaluator-failure/current.json");
}

#[test]
fn no_field_of_a_snapshot_leaks() {
    assert_no_field_leaks("stored/v1/report/current.snapshot.jsonl");
}
