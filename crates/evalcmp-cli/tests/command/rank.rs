//! `evalcmp rank`, and the system flags of `diff`, on real Inspect and promptfoo output.

use serde_json::{Value, json};

use crate::support::{OutputExt, TestDirectory, assert_contains};

fn find_system<'a>(document: &'a Value, name: &str) -> &'a Value {
    let mut systems = document["systems"].as_array().unwrap().iter();
    systems.find(|system| system["name"] == name).unwrap()
}

#[test]
fn inspect_models_are_ranked_from_files_and_from_their_directory() {
    let directory = TestDirectory::from_fixture("rank");
    for inputs in [
        "inspect",
        "inspect/large.eval inspect/medium.eval inspect/small.eval inspect/crashing.eval",
    ] {
        let output = directory
            .run_command(&format!("rank {inputs} --json"))
            .success();
        let document = output.parse_json();
        assert_eq!(document["cases"], 16);
        assert_eq!(document["systems"][0]["name"], "scripted/large");
        assert_eq!(find_system(&document, "scripted/crashing")["errors"], 8);
        assert_ne!(find_system(&document, "scripted/small")["best_rank"], 1);
    }
}

#[test]
fn promptfoo_providers_are_ranked_from_one_file() {
    let directory = TestDirectory::from_fixture("rank");
    let output = directory
        .run_command("rank promptfoo.json --by topic --json")
        .success();
    let document = output.parse_json();
    assert_eq!(document["leaders"].as_array().unwrap().len(), 2);
    assert_eq!(document["cheapest_not_worse"], "standard");
    assert_eq!(find_system(&document, "budget")["best_rank"], 3);
    let [large, small] = [0, 1].map(|index| &document["slices"][index]);
    assert_eq!(large["value"], "large");
    assert_eq!(find_system(large, "budget")["best_rank"], 3);
    assert_eq!(find_system(small, "budget")["best_rank"], 1);
}

#[test]
fn page_escapes_names_and_outputs_and_honors_no_text() {
    let directory = TestDirectory::new();
    for (name, passed) in [("a.jsonl", true), ("b.jsonl", false)] {
        let record = json!({"case": "<i>", "passed": passed, "output": "<img src=x>"});
        directory.write_file(name, record.to_string());
    }
    directory
        .run_command("rank a.jsonl b.jsonl --output page")
        .success();
    let page = directory.read_file("page/index.html");
    assert_contains(&page, "&lt;img src=x&gt;");
    assert!(!page.contains("<i>"));

    directory
        .run_command("rank a.jsonl b.jsonl --output page --no-text")
        .success();
    assert!(!directory.read_file("page/index.html").contains("img src=x"));
}

#[test]
fn output_never_replaces_an_input_or_another_page() {
    let directory = TestDirectory::from_fixture("rank");
    directory.write_file("site/index.html", "home");
    let before = directory.read_files(".");
    directory
        .run_command("rank promptfoo.json --output site")
        .code(2);
    directory
        .run_command("rank promptfoo.json --markdown promptfoo.json")
        .code(2);
    assert!(directory.read_files(".") == before);
}

#[test]
fn diff_of_two_systems_survives_verification() {
    let directory = TestDirectory::from_fixture("rank");
    for storage in ["copy", "snapshot"] {
        let output = directory.run_command(&format!(
            "diff promptfoo.json --baseline-system premium --current-system budget \
             --json --output report --inputs {storage}"
        ));
        let document = output.code(1).parse_json();
        assert_eq!(document["current"]["cases"], 24);
        assert_eq!(document["current"]["identity"]["model"], "budget");
        assert_eq!(document["counts"]["removed"], 0);
        directory.run_command("verify report").success();
    }
}

#[test]
fn unknown_system_lists_the_names() {
    let output = TestDirectory::from_fixture("rank")
        .run_command("diff promptfoo.json --baseline-system premium --current-system cheap")
        .code(2);
    assert_contains(output.get_stderr(), "`budget`, `premium`, `standard`");
}
