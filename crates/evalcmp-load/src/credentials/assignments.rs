//! Finds values that text assigns to a sensitive name, as in `API_KEY=…`, `password: …` or `--token …`.

use std::ops::Range;

use super::anchor_search::AnchorMatch;
use super::byte_scan::{limit_length, take_while, trim_end_matches};
use super::field_names::{FieldSensitivity, NameSuffix};

/// Values that state something about a credential instead of being one.
const ORDINARY_VALUES: [&str; 25] = [
    "denied",
    "disabled",
    "dummy",
    "empty",
    "enabled",
    "expired",
    "failed",
    "false",
    "hidden",
    "include",
    "incorrect",
    "invalid",
    "missing",
    "none",
    "null",
    "optional",
    "provided",
    "redacted",
    "rejected",
    "required",
    "same-origin",
    "string",
    "true",
    "undefined",
    "unset",
];

const AUTHORIZATION_SCHEMES: [&str; 4] = ["basic ", "bearer ", "token ", "apikey "];

/// Separators of a name and its value: assignments, XML attributes and elements, and JSON name-value pairs.
const SEPARATORS: [&str; 7] = [
    "=>",
    ":=",
    "=",
    ":",
    "value=",
    ",\"value\":",
    ", \"value\":",
];

const MAX_NAME_BYTES: usize = 64;
/// Only this much of a value is tested, so that a rejected assignment costs constant time.
const MAX_TESTED_VALUE_BYTES: usize = 256;

/// The value of an assignment that holds a credential.
pub(super) struct AssignedValue {
    pub(super) range: Range<usize>,
    /// Whether the name is weak or the value is a word, so that the value may also be ordinary data.
    pub(super) is_weak: bool,
}

/// Returns the assigned credentials at `anchors` of `text`, in ascending order.
pub(super) fn find_assigned_values(text: &[u8], anchors: &[AnchorMatch]) -> Vec<AssignedValue> {
    let mut values = Vec::new();
    let mut checked_end = 0;
    for anchor in anchors {
        if anchor.shape.is_some() || anchor.range.start < checked_end {
            continue;
        }
        if let Some(assignment) = Assignment::parse(text, anchor.range.start)
            && let Some(value) = assignment.find_credential(text)
        {
            checked_end = value.range.end;
            values.push(value);
        }
    }
    values
}

struct Assignment<'a> {
    name: &'a [u8],
    sensitivity: FieldSensitivity,
    value_start: usize,
    /// The quote that opens the value.
    quote: Option<u8>,
    /// Whether it is `name=value` without spaces, or a command-line flag. Prose and most code are not.
    is_compact: bool,
    is_url_parameter: bool,
}

impl<'a> Assignment<'a> {
    /// Parses the assignment whose name contains the byte at `offset`, if that name is sensitive.
    fn parse(text: &'a [u8], offset: usize) -> Option<Self> {
        let is_name_byte = |byte: u8| byte.is_ascii_alphanumeric() || b"_-".contains(&byte);
        let name_tail = take_while(limit_length(&text[offset..], 24), is_name_byte);
        let name_end = offset + name_tail.len();
        // Most anchors are in names such as `input_tokens`, which this rejects at once.
        if name_tail.ends_with(b"okens") {
            return None;
        }
        let preceding = text[..offset].iter().rev().take(MAX_NAME_BYTES);
        let mut name_start = offset - preceding.take_while(|byte| is_name_byte(**byte)).count();
        if text[..name_start].ends_with(b"\\") && b"nrt".contains(&text[name_start]) {
            // In an environment variable, a lower-case first letter can only be part of an escape.
            name_start += usize::from(text[name_start + 1].is_ascii_uppercase());
        }
        let name = &text[name_start..name_end];
        let is_url_parameter = matches!(text[..name_start], [.., b'?' | b'&']);
        let mut sensitivity = FieldSensitivity::from_field_name(name);
        if is_url_parameter && NameSuffix::new(name).ends_with_any(&["sig", "signature"]) {
            sensitivity = FieldSensitivity::Weak;
        }
        if sensitivity == FieldSensitivity::None {
            return None;
        }

        let after_name = skip_any(&text[name_end..], b"\\\"'] \t");
        let is_flag = name.starts_with(b"--") && text[name_end..].starts_with(b" ");
        let is_xml_element = text[..name_start].ends_with(b"<") && after_name.starts_with(b">");
        let separator = SEPARATORS
            .iter()
            .find(|separator| after_name.starts_with(separator.as_bytes()));
        let after_separator = match separator {
            Some(separator) => &after_name[separator.len()..],
            None if is_xml_element => &after_name[1..],
            None if is_flag => &text[name_end..],
            None => return None,
        };
        let mut value = skip_any(after_separator, b" \t");
        let is_compact =
            is_flag || text[name_end..].starts_with(b"=") && value.len() == after_separator.len();
        let mut quote = is_xml_element.then_some(b'<');
        if let [opening @ (b'"' | b'\'' | b'`'), quoted @ ..] = skip_any(value, b"\\b") {
            quote = Some(*opening);
            value = quoted;
        }
        for scheme in AUTHORIZATION_SCHEMES {
            if limit_length(value, scheme.len()).eq_ignore_ascii_case(scheme.as_bytes()) {
                value = &value[scheme.len()..];
            }
        }
        Some(Self {
            name,
            sensitivity,
            value_start: text.len() - value.len(),
            quote,
            is_compact,
            is_url_parameter,
        })
    }

    fn find_credential(&self, text: &[u8]) -> Option<AssignedValue> {
        let rest = &text[self.value_start..];
        let value = self.take_value(limit_length(rest, MAX_TESTED_VALUE_BYTES));
        let is_ordinary = ORDINARY_VALUES
            .iter()
            .any(|ordinary| value.eq_ignore_ascii_case(ordinary.as_bytes()));
        if is_ordinary || is_placeholder(rest) || self.quote.is_none() && is_code(value) {
            return None;
        }
        let is_credential = if self.sensitivity == FieldSensitivity::Weak {
            self.is_weak_credential(value)
        } else if self.quote.is_some() {
            // A prompt that ends in `password:` is followed by its closing quote and JSON syntax.
            value.len() >= 4
                && !b",]}: ".contains(&value[0])
                && value
                    .iter()
                    .any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
        } else {
            let starts_sentence = matches!(rest[value.len()..], [b' ', b'a'..=b'z', ..]);
            value.len() >= 6 && (self.is_compact || !is_word(value) || !starts_sentence)
        };
        is_credential.then(|| AssignedValue {
            range: self.value_start..self.value_start + self.take_value(rest).len(),
            is_weak: self.sensitivity == FieldSensitivity::Weak || is_word(value),
        })
    }

    fn is_weak_credential(&self, value: &[u8]) -> bool {
        let is_token_byte = |byte: &u8| byte.is_ascii_alphanumeric() || b"_.~+/%=-".contains(byte);
        let suffix = NameSuffix::new(self.name);
        // `PWD` is also the working directory.
        if value.len() < 8 || self.name.ends_with(b"PWD") && value.starts_with(b"/") {
            return false;
        }
        if self.is_compact && (self.is_url_parameter || !suffix.ends_with_any(&["key", "auth"])) {
            return !value.contains(&b' ');
        }
        let has_digit = value.iter().any(u8::is_ascii_digit);
        let has_capital = value.iter().any(u8::is_ascii_uppercase);
        let has_lower_case = value.iter().any(u8::is_ascii_lowercase);
        // A bare `key` usually holds an identifier, such as a digest or a UUID.
        let is_random = if self.name.eq_ignore_ascii_case(b"key") {
            has_capital && has_lower_case
        } else {
            has_capital || has_lower_case
        };
        value.len() >= 16 && has_digit && is_random && value.iter().all(is_token_byte)
    }

    /// Returns the value at the start of `text`.
    fn take_value<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        let suffix = NameSuffix::new(self.name);
        let is_password = self.sensitivity == FieldSensitivity::Password;
        let is_cookie_header = !self.is_compact && suffix.ends_with_any(&["cookie"]);
        let mut length = 0;
        while let Some(&byte) = text.get(length) {
            let is_end = match byte {
                ..b' ' => true,
                _ if text[length..].starts_with("…".as_bytes()) => true,
                _ if let Some(quote) = self.quote => byte == quote,
                b' ' => !(is_cookie_header && text[..length].ends_with(b";")),
                b'"' | b'\'' | b'`' => true,
                b'\\' => !is_password || matches!(text.get(length + 1), Some(b'n' | b'r' | b't')),
                b'&' => !is_password || self.is_url_parameter,
                b',' | b';' | b')' | b']' | b'}' | b'<' | b'>' | 0x80.. => !is_password,
                _ => false,
            };
            if is_end {
                break;
            }
            length += 1;
        }
        let trailing_syntax: &[u8] = match self.quote {
            Some(_) => b"\\",
            None => b"\\.,;:)]}",
        };
        trim_end_matches(&text[..length], trailing_syntax)
    }
}

fn skip_any<'a>(text: &'a [u8], skipped_bytes: &[u8]) -> &'a [u8] {
    let skipped = take_while(limit_length(text, 16), |byte| skipped_bytes.contains(&byte));
    &text[skipped.len()..]
}

/// Whether `text` starts with a mask, a digest, a variable or a template instead of a value.
pub(super) fn is_placeholder(text: &[u8]) -> bool {
    let is_variable_byte = |byte: u8| byte.is_ascii_uppercase() || byte == b'_';
    match limit_length(text, MAX_TESTED_VALUE_BYTES) {
        [b'*', b'*', b'*', ..] | [b'$', b'{' | b'(', ..] | [b'{', b'{' | b'"' | b'\'', ..] => true,
        [b'$', rest @ ..] => take_while(rest, is_variable_byte).len() >= 3,
        [b'#', rest @ ..] => take_while(rest, |byte| byte.is_ascii_hexdigit()).len() >= 8,
        [b'{' | b'<' | b'[', rest @ ..] => {
            let name = take_while(rest, |byte| {
                byte.is_ascii_alphabetic() || b"_-. ".contains(&byte)
            });
            matches!(rest[name.len()..], [b'}' | b'>' | b']', ..])
        }
        _ => false,
    }
}

/// Whether an unquoted `value` is a call, a subscript, an attribute or a variable that names a credential.
fn is_code(value: &[u8]) -> bool {
    let identifier = take_while(value, |byte| {
        byte.is_ascii_alphabetic() || b"_.".contains(&byte)
    });
    match value[identifier.len()..] {
        [b'(' | b'[', ref arguments @ ..] => !arguments.iter().any(u8::is_ascii_digit),
        [] => {
            identifier.contains(&b'.')
                || FieldSensitivity::from_field_name(identifier) != FieldSensitivity::None
        }
        // The second half of `==` or `::`.
        [b'=' | b':', ..] => identifier.is_empty(),
        _ => false,
    }
}

fn is_word(value: &[u8]) -> bool {
    let [first, rest @ ..] = value else {
        return false;
    };
    value.len() < 16 && first.is_ascii_alphabetic() && rest.iter().all(u8::is_ascii_lowercase)
}
