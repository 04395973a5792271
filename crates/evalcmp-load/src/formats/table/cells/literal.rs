//! The `repr` of Python lists and dictionaries, which is what pandas writes to a CSV cell.

use serde_json::{Map, Value};

use crate::limits::{MAX_NESTING_DEPTH, MAX_RECORD_VALUES};
use crate::syntax::json;

/// Parses `text`, or returns `None` if it holds anything but containers, strings, numbers and constants.
pub(super) fn parse_python_literal(text: &str) -> Option<Value> {
    let mut parser = LiteralParser {
        rest: text,
        remaining_values: MAX_RECORD_VALUES,
    };
    let value = parser.parse_value(0)?;
    parser.rest.trim().is_empty().then_some(value)
}

struct LiteralParser<'a> {
    rest: &'a str,
    remaining_values: usize,
}

impl LiteralParser<'_> {
    fn parse_value(&mut self, depth: usize) -> Option<Value> {
        self.remaining_values = self.remaining_values.checked_sub(1)?;
        if depth >= MAX_NESTING_DEPTH {
            return None;
        }
        if self.consume_char('[') {
            self.parse_sequence(']', depth)
        } else if self.consume_char('(') {
            self.parse_sequence(')', depth)
        } else if self.consume_char('{') {
            self.parse_dictionary(depth)
        } else if self.consume_char('\'') {
            self.parse_string('\'')
        } else if self.consume_char('"') {
            self.parse_string('"')
        } else {
            self.parse_word()
        }
    }

    /// Commas are optional, because NumPy prints an array without them.
    fn parse_sequence(&mut self, closing_char: char, depth: usize) -> Option<Value> {
        let mut items = Vec::new();
        while !self.consume_char(closing_char) {
            items.push(self.parse_value(depth + 1)?);
            self.consume_char(',');
        }
        Some(items.into())
    }

    fn parse_dictionary(&mut self, depth: usize) -> Option<Value> {
        let mut fields = Map::new();
        while !self.consume_char('}') {
            let key = self.parse_value(depth + 1)?;
            if key.is_array() || key.is_object() || !self.consume_char(':') {
                return None;
            }
            fields.insert(
                json::to_plain_text(&key).into(),
                self.parse_value(depth + 1)?,
            );
            self.consume_char(',');
        }
        Some(fields.into())
    }

    fn parse_string(&mut self, quote: char) -> Option<Value> {
        let mut text = String::new();
        loop {
            let length = self.rest.find([quote, '\\'])?;
            text.push_str(self.take_bytes(length)?);
            if self.take_bytes(1)? != "\\" {
                return Some(text.into());
            }
            text.push(self.parse_escape()?);
        }
    }

    fn parse_escape(&mut self) -> Option<char> {
        let digit_count = match self.take_bytes(1)? {
            "n" => return Some('\n'),
            "r" => return Some('\r'),
            "t" => return Some('\t'),
            escaped @ ("\\" | "'" | "\"") => return escaped.chars().next(),
            "x" => 2,
            "u" => 4,
            "U" => 8,
            _ => return None,
        };
        let code_point = u32::from_str_radix(self.take_bytes(digit_count)?, 16).ok()?;
        Some(char::from_u32(code_point).unwrap_or(char::REPLACEMENT_CHARACTER))
    }

    fn parse_word(&mut self) -> Option<Value> {
        let length = self.rest.find(|character: char| {
            !character.is_ascii_alphanumeric() && !"+-.".contains(character)
        })?;
        match self.take_bytes(length)? {
            "None" => Some(Value::Null),
            "True" => Some(true.into()),
            "False" => Some(false.into()),
            word if let Ok(integer) = word.parse::<i64>() => Some(integer.into()),
            // A longer integer would lose digits as a float.
            word if word
                .trim_prefix('-')
                .bytes()
                .all(|byte| byte.is_ascii_digit()) =>
            {
                None
            }
            word => word.parse::<f64>().ok().map(Value::from),
        }
    }

    /// Skips whitespace, and then `expected` if it is next.
    fn consume_char(&mut self, expected: char) -> bool {
        self.rest = self.rest.trim_start();
        let is_next = self.rest.starts_with(expected);
        self.rest = self.rest.trim_prefix(expected);
        is_next
    }

    fn take_bytes(&mut self, length: usize) -> Option<&str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn repr_is_parsed_as_the_equivalent_json() {
        let text =
            r#"{'a': [1, -2.5e-3, None, nan], 3: (True,), "it's": 'x\n\'\xe9\\', 'n': ['p' 'q']}"#;
        let expected = json!({
            "a": [1, -0.0025, null, null], "3": [true], "it's": "x\n'é\\", "n": ["p", "q"]
        });
        assert_eq!(parse_python_literal(text), Some(expected));
    }

    #[test]
    fn other_text_is_no_literal() {
        let deep_text = "[".repeat(10_000);
        for text in [
            "[draft] hello",
            "[1] x",
            "{'a'}",
            "['é",
            "['\\é']",
            "[,]",
            &deep_text,
        ] {
            assert_eq!(parse_python_literal(text), None, "{text}");
        }
    }
}
