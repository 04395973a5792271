//! Questions and expected answers in a form that does not depend on the container.
//!
//! Snapshots store these digests, so a change to the normalization needs a new snapshot version.

use std::borrow::Cow;

use evalcmp_model::Digest;
use serde_json::Value;

use super::cell::Cell;
use super::literal::parse_python_literal;
use crate::canonical;

/// Returns the list or the dictionary that `cell` holds, either typed or as JSON or Python text.
pub(crate) fn parse_structure(cell: &Cell) -> Option<Value> {
    let mut value = match cell {
        Cell::Nested(value) => Value::clone(value),
        Cell::Text(text) if text.trim_start().starts_with(['[', '{']) => serde_json::from_str(text)
            .ok()
            .or_else(|| parse_python_literal(text))?,
        _ => return None,
    };
    remove_null_fields(&mut value);
    Some(value)
}

/// Returns the structure that `cell` holds, or else its value.
pub(crate) fn to_content(cell: Cell) -> Value {
    parse_structure(&cell).unwrap_or_else(|| cell.into_value())
}

/// Returns the digest of `cell`, or `None` if it is empty. A scalar is hashed as text, since CSV has no types.
pub(crate) fn digest_cell(cell: Cell) -> Option<Digest> {
    if cell.is_empty() {
        return None;
    }
    if let Some(value) = parse_structure(&cell) {
        return Some(canonical::digest_value(&value));
    }
    let text = cell.into_text();
    let text = normalize_spacing(&text);
    let digest = if let Some(integer) = text.strip_suffix(".0")
        && integer.parse::<i64>().is_ok()
    {
        Digest::from_content(integer)
    } else if text.eq_ignore_ascii_case("true") || text.eq_ignore_ascii_case("false") {
        Digest::from_content(text.to_ascii_lowercase())
    } else {
        Digest::from_content(&*text)
    };
    Some(digest)
}

/// Undoes what saving a file can do to a text: padding, no-break spaces and CRLF.
pub(crate) fn normalize_spacing(text: &str) -> Cow<'_, str> {
    const NO_BREAK_SPACE_LEAD_BYTE: u8 = 0xc2;

    if memchr::memchr2(b'\r', NO_BREAK_SPACE_LEAD_BYTE, text.as_bytes()).is_none() {
        return text.trim_matches(' ').into();
    }
    let text = text.replace("\r\n", "\n").replace('\u{a0}', " ");
    text.trim_matches(' ').to_owned().into()
}

/// Parquet gives every dictionary of a column the keys of all of them, and fills the absent ones with null.
fn remove_null_fields(value: &mut Value) {
    match value {
        Value::Array(items) => items.iter_mut().for_each(remove_null_fields),
        Value::Object(fields) => {
            fields.retain(|_, field| !field.is_null());
            fields.values_mut().for_each(remove_null_fields);
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn digest_does_not_depend_on_the_container() {
        let equal_cells: [[Cell; 3]; 4] = [
            [Cell::Integer(42), 42.0.into(), "42.0".into()],
            [true.into(), "True".into(), "TRUE".into()],
            ["a\nb".into(), "a\r\nb".into(), " a\nb\u{a0}".into()],
            [
                json!({"q": ["it's", 1], "unused": null}).into(),
                r#"{"q": ["it's", 1.0]}"#.into(),
                r#"{'q': ["it's", 1]}"#.into(),
            ],
        ];
        for [first, second, third] in equal_cells {
            let expected = digest_cell(first);
            assert_eq!(digest_cell(second), expected);
            assert_eq!(digest_cell(third), expected);
        }
        assert_ne!(digest_cell("007".into()), digest_cell("7".into()));
    }
}
