//! A file gives the same result whatever its encoding, line endings, compression, key order or transport.

use std::fs;
use std::io::Write;
use std::path::Path;

use flate2::Compression;
use flate2::write::GzEncoder;
use serde_json::{Value, json};

use crate::support::{OutputExt, TestDirectory, get_fixture_path};

const TEXT_FIXTURES: [&str; 11] = [
    "inspect/eval-vs-json/current.json",
    "promptfoo/same-rate-swap/current.json",
    "promptfoo/jsonl-output/current.jsonl",
    "junit/same-rate-swap/current.xml",
    "protest/twelve-runs/history.jsonl",
    "deepeval/conversational/current.json",
    "pydantic-evals/repeat/current.json",
    "evalite/task-throws/current.json",
    "swe-bench/same-subset/current.json",
    "evalcmp/support-bot/current.jsonl",
    "stored/v1/promptfoo.jsonl",
];

/// Returns the snapshot of `path` without its header line: every fingerprint and outcome.
#[track_caller]
fn snapshot_cases(directory: &TestDirectory, path: &Path) -> String {
    let output = directory
        .build_command("snapshot")
        .arg(path)
        .assert()
        .success();
    let (_header, cases) = output.get_stdout().split_once('\n').unwrap();
    cases.to_owned()
}

fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Encodes `text` with a byte order mark and CRLF line endings, as PowerShell does.
fn encode_utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    text.encode_utf16().flat_map(to_bytes).collect()
}

/// Serializes `value` with the keys of each object in reverse alphabetical order.
fn serialize_with_reversed_keys(value: &Value) -> String {
    if let Value::Object(fields) = value {
        let fields: Vec<String> = fields
            .iter()
            .rev()
            .map(|(key, value)| format!("{}:{}", json!(key), serialize_with_reversed_keys(value)))
            .collect();
        format!("{{{}}}", fields.join(","))
    } else if let Value::Array(items) = value {
        let items: Vec<String> = items.iter().map(serialize_with_reversed_keys).collect();
        format!("[{}]", items.join(","))
    } else {
        value.to_string()
    }
}

/// Returns the file name and the content of each equivalent form of `text`.
fn list_equivalent_files(text: &str) -> Vec<(&'static str, Vec<u8>)> {
    let utf16_little_endian = encode_utf16(text, u16::to_le_bytes);
    let with_blank_lines = format!("\n\n{}\n\n", text.replace("}\n{", "}\n \n\n{"));
    let mut files = vec![
        ("bom", format!("\u{feff}{text}").into_bytes()),
        ("crlf", text.replace('\n', "\r\n").into_bytes()),
        ("blank-lines", with_blank_lines.into_bytes()),
        ("RÉSULTATS du jour.JSON.GZ", compress_gzip(text.as_bytes())),
        ("gzip-utf-16", compress_gzip(&utf16_little_endian)),
        ("little-endian", utf16_little_endian),
        ("big-endian", encode_utf16(text, u16::to_be_bytes)),
    ];
    let values: Vec<Value> = serde_json::Deserializer::from_str(text)
        .into_iter()
        .map_while(Result::ok)
        .collect();
    if !values.is_empty() {
        let sorted: String = values.iter().map(|value| format!("{value}\n")).collect();
        files.push(("sorted-keys", sorted.into_bytes()));
        let reversed: String = values
            .iter()
            .map(|value| serialize_with_reversed_keys(value) + "\n")
            .collect();
        files.push(("reversed-keys", reversed.into_bytes()));
    }
    files
}

#[test]
fn equivalent_files_give_the_same_cases() {
    let directory = TestDirectory::new();
    for fixture in TEXT_FIXTURES {
        let path = get_fixture_path(fixture);
        let expected = snapshot_cases(&directory, &path);
        for (name, content) in list_equivalent_files(&fs::read_to_string(&path).unwrap()) {
            directory.write_file(name, content);
            let actual = snapshot_cases(&directory, Path::new(name));
            assert_eq!(actual, expected, "{fixture} as {name}");
        }
    }
}

#[test]
fn xml_encoding_declaration_applies_unless_the_bytes_contradict_it() {
    let directory = TestDirectory::new();
    directory.write_file("latin-1.xml", b"<?xml version='1.0' encoding='ISO-8859-1'?><testsuite><testcase name='caf\xe9'/></testsuite>");
    directory.write_file(
        "utf-8.xml",
        "<?xml version='1.0' encoding='UTF-16'?><testsuite><testcase name='café'/></testsuite>",
    );
    let diff = directory
        .run_command("diff latin-1.xml utf-8.xml --json")
        .parse_json();
    assert_eq!(diff["counts"]["unchanged"], 1);
}

#[test]
fn standard_input_equals_the_file_and_its_report_verifies() {
    let archive = "inspect/headline-up-check-down/current.eval";
    for fixture in TEXT_FIXTURES.into_iter().chain([archive]) {
        let path = get_fixture_path(fixture);
        let directory = TestDirectory::new();
        let output = directory
            .build_command("diff --json --output report -")
            .arg(&path)
            .stdin(fs::read(&path).unwrap())
            .assert();
        assert_eq!(output.parse_json()["changes"], json!([]), "{fixture}");
        directory.run_command("verify report").success();
    }
}

#[cfg(unix)]
#[test]
fn process_substitution_equals_the_files() {
    use crate::support::{BINARY_PATH, build_command};

    let script = format!("'{BINARY_PATH}' diff <(cat baseline.eval) <(cat current.eval) --json");
    let output = build_command("bash", &get_fixture_path("inspect/headline-up-check-down"))
        .args(["-c", &script])
        .assert()
        .code(1);
    assert_eq!(output.parse_json()["blocking_changes"], 2);
}
