use std::assert_matches;

use proptest::prelude::*;
use serde_json::{Value, json};

use super::test_support::{build_config, generate_document};
use super::*;
use crate::error::{Limit, LoadErrorCause, Result};

/// Rebuilds a document by stepping through `depth` of its containers.
fn rebuild_value(reader: &mut JsonReader, depth: u8) -> Result<Value> {
    Ok(match reader.peek_byte()? {
        Some(b'{') if depth > 0 => {
            let mut fields = serde_json::Map::new();
            reader.read_object(|reader, key| {
                rebuild_value(reader, depth - 1).map(|value| _ = fields.insert(key.into(), value))
            })?;
            fields.into()
        }
        Some(b'[') if depth > 0 => {
            let mut items = Vec::new();
            reader.read_array(|reader| {
                rebuild_value(reader, depth - 1).map(|value| items.push(value))
            })?;
            items.into()
        }
        _ => reader.read_value()?,
    })
}

fn parse_text(text: &str, window_size: usize, depth: u8) -> Result<Value> {
    JsonReader::read_all(&mut text.as_bytes(), &mut vec![0; window_size], |reader| {
        rebuild_value(reader, depth)
    })
}

proptest! {
    #![proptest_config(build_config())]

    #[test]
    fn agrees_with_serde_json_at_any_window_size(
        document in generate_document(),
        window_size in 1usize..24,
        depth in 0u8..4,
        null in prop::sample::select(&["null", "NaN", "Infinity", "-Infinity"][..]),
    ) {
        // No generated string holds a space after a colon or a bracket, so only real nulls are replaced.
        let text = format!("{:#}", json!({"a": null, "b": document})).replace(": null", &format!(": {null}"));
        prop_assert_eq!(parse_text(&text, window_size, depth).unwrap(), json!({"a": null, "b": document}));
    }

    #[test]
    fn truncated_document_is_an_error(document in generate_document(), window_size in 1usize..24, end: prop::sample::Index) {
        let text = json!([document]).to_string();
        if let Some(start) = text.get(..end.index(text.len())) {
            prop_assert!(parse_text(start, window_size, 2).is_err());
        }
    }
}

#[test]
fn unpaired_surrogate_becomes_the_replacement_character() {
    for window_size in 1..40 {
        let value = parse_text(
            r#"["\ud83d\ude00 \ud83d", "\\ud83d\ude00"]"#,
            window_size,
            1,
        )
        .unwrap();
        assert_eq!(value, json!(["😀 \u{fffd}", "\\ud83d\u{fffd}"]));
    }
}

#[test]
fn error_has_its_line_and_column_in_the_file() {
    for (window_size, depth) in [(1, 0), (3, 1), (100, 2)] {
        let error =
            parse_text("[\n  {\"a\": 1},\n  {\"a\": ?}\n]", window_size, depth).unwrap_err();
        assert_eq!(error.location().unwrap().to_string(), "line 3, column 9");
    }
}

#[test]
fn deep_nesting_is_refused_only_where_it_is_parsed() {
    let deep = format!("{}{}", "[".repeat(100_000), "]".repeat(100_000));
    let error = parse_text(&deep, 64, 0).unwrap_err();
    assert_matches!(error.cause(), LoadErrorCause::Limit(Limit::Nesting));
    assert!(
        JsonReader::read_all(&mut deep.as_bytes(), &mut Vec::new(), |reader| reader
            .skip_value())
        .is_ok()
    );
}

#[test]
fn value_limit_counts_only_parsed_values() {
    #[derive(serde::Deserialize)]
    struct OnlyName {
        name: String,
    }

    let text = format!(
        r#"{{"name": "a", "rows": [{}{{}}]}}"#,
        "{},".repeat(1_000_000)
    );
    let error = parse_text(&text, text.len() + 1, 0).unwrap_err();
    assert_matches!(error.cause(), LoadErrorCause::Limit(Limit::RecordValues));

    let record: Result<OnlyName> =
        JsonReader::read_all(&mut text.as_bytes(), &mut Vec::new(), |reader| {
            reader.read_value()
        });
    assert_eq!(record.unwrap().name, "a");
}
