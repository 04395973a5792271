use std::collections::HashSet;
use std::sync::Mutex;

use serde_json::{Value, json};

use super::driver::SEQUENTIAL_PREFIX_BYTES;
use super::{Member, decode_lines, decode_members};
use crate::context::LoadContext;
use crate::error::Result;
use crate::format::Format;
use crate::options::LoadOptions;
use crate::syntax::json::JsonReader;

const RECORD_COUNT: usize = 2000;
/// More threads than there are tests that can decode a file at the same time.
const THREAD_COUNT: usize = 16;

#[derive(Debug, PartialEq)]
struct Decoded {
    records: Vec<Value>,
    error_message: Option<String>,
}

/// Returns about 2 MB of records, with braces, quotes and escapes inside their strings.
fn generate_records() -> Vec<String> {
    let padding = "x".repeat(1000);
    let generate_record = |index| {
        let record = json!({"index": index, "text": "} \" { \\", "nested": [{"padding": padding}]});
        format!("{record:#}")
    };
    (0..RECORD_COUNT).map(generate_record).collect()
}

fn run_with_threads(
    thread_count: usize,
    decode: impl FnOnce(&mut LoadContext, &mut Vec<Value>) -> Result<()> + Send,
) -> Decoded {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count);
    pool.build().unwrap().install(|| {
        let options = LoadOptions::default();
        let mut context = LoadContext::new(Format::new("test"), &options);
        let mut records = Vec::new();
        let error = decode(&mut context, &mut records).err();
        Decoded {
            records,
            error_message: error.map(|error| error.to_string()),
        }
    })
}

/// Returns the decoded records, and the number of threads that decoded them.
fn decode_text(text: &str, thread_count: usize) -> (Decoded, usize) {
    let thread_ids = Mutex::new(HashSet::new());
    let decoded = run_with_threads(thread_count, |context, records| {
        JsonReader::read_all(&mut text.as_bytes(), &mut Vec::new(), |reader| {
            decode_lines(
                context,
                reader,
                |reader, _, _| {
                    thread_ids
                        .lock()
                        .unwrap()
                        .insert(std::thread::current().id());
                    reader.read_value()
                },
                |_, record| {
                    records.push(record);
                    Ok(())
                },
            )
        })
    });
    (decoded, thread_ids.into_inner().unwrap().len())
}

fn format_layouts(records: &[String]) -> [String; 2] {
    [records.join("\n"), format!("[{}]", records.join(" ,\n"))]
}

#[test]
fn records_are_the_same_for_one_thread_and_many() {
    let mut records = generate_records();
    records[1500] = r#"{"score": NaN}"#.to_owned();
    records[1600] = "7".to_owned();
    records[1700] = json!({"large": "x".repeat(600_000)}).to_string();
    for text in format_layouts(&records) {
        let (expected, _) = decode_text(&text, 1);
        assert_eq!(expected.error_message, None);
        assert_eq!(expected.records.len(), RECORD_COUNT);
        assert!(decode_text(&text, THREAD_COUNT).0 == expected);
    }
}

#[test]
fn first_error_is_the_same_for_one_thread_and_many() {
    for invalid_record in [
        r#"{"a": ?}"#,
        r#"{"a": "unclosed}"#,
        r#"{"a": {"#,
        r#"{"a": [}"#,
        "}",
    ] {
        let mut records = generate_records();
        records[1500] = invalid_record.to_owned();
        records[1900] = r#"{"later": !}"#.to_owned();
        for text in format_layouts(&records) {
            let (expected, _) = decode_text(&text, 1);
            let (actual, _) = decode_text(&text, THREAD_COUNT);
            assert!(expected.error_message.is_some());
            assert_eq!(actual.error_message, expected.error_message);
            assert_eq!(actual.records.len(), 1500);
        }
    }
}

#[test]
fn small_input_is_decoded_on_the_calling_thread() {
    let text = generate_records()[..800].join("\n");
    assert!((text.len() as u64) < SEQUENTIAL_PREFIX_BYTES);
    let (_, thread_count) = decode_text(&text, THREAD_COUNT);
    assert_eq!(thread_count, 1);
}

#[test]
fn error_in_a_member_names_the_member() {
    let mut texts = generate_records();
    texts[1500] = "{} trailing".to_owned();
    for thread_count in [1, THREAD_COUNT] {
        let members = texts.iter().enumerate().map(|(index, text)| {
            Ok(Member {
                name: format!("{index}.json"),
                bytes: text.clone().into_bytes(),
            })
        });
        let decoded = run_with_threads(thread_count, |context, records| {
            decode_members(
                context,
                members,
                |reader, _, _| reader.read_value(),
                |_, record| {
                    records.push(record);
                    Ok(())
                },
            )
        });
        assert_eq!(decoded.records.len(), 1500);
        let message = decoded.error_message.unwrap();
        assert!(
            message.starts_with("member `1500.json`, line 1, column 4:"),
            "{message}"
        );
    }
}
