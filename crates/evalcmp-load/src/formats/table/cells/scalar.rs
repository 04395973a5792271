//! Verdicts and numbers, as programs and spreadsheets write them.

use super::cell::Cell;
use crate::syntax::number::parse_decimal;

const PASS_WORDS: &[&str] = &["true", "yes", "pass", "passed", "wahr", "vrai", "verdadero"];
const FAIL_WORDS: &[&str] = &["false", "no", "fail", "failed", "falsch", "faux", "falso"];
/// What data frames and databases write for a missing value.
const NULL_WORDS: &[&str] = &["", "none", "null", "na", "n/a", "<na>", "#n/a", "\\n", "-"];

/// The meaning of a cell in a check column.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Scalar {
    Verdict(bool),
    /// A finite number.
    Number(f64),
    /// Null, empty, NaN or infinite.
    Missing,
    Other,
}

impl Scalar {
    pub(crate) fn to_number(self) -> Option<f64> {
        match self {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// Returns the verdict of a column that holds only verdicts, in which 0 and 1 are verdicts too.
    pub(crate) fn to_verdict(self) -> Option<bool> {
        match self {
            Self::Verdict(passed) => Some(passed),
            Self::Number(number @ (0.0 | 1.0)) => Some(number == 1.0),
            _ => None,
        }
    }
}

/// Interprets `cell`. With `uses_decimal_comma`, `1,000` is 1; without it, that text is ambiguous.
pub(crate) fn parse_scalar(cell: &Cell, uses_decimal_comma: bool) -> Scalar {
    let number = match cell {
        Cell::Null => return Scalar::Missing,
        Cell::Boolean(flag) => return Scalar::Verdict(*flag),
        Cell::Integer(number) => *number as f64,
        Cell::Float(number) => *number,
        Cell::Nested(_) => return Scalar::Other,
        Cell::Text(text) => return parse_text(text.trim(), uses_decimal_comma),
    };
    classify_number(number)
}

/// Whether `cell`, which is in an error column, reports an error. False and 0 report none.
pub(crate) fn is_error_message(cell: &Cell) -> bool {
    let scalar = parse_scalar(cell, false);
    match cell {
        Cell::Text(text) if text.trim().to_ascii_lowercase().starts_with("fail") => true,
        _ => scalar != Scalar::Missing && scalar.to_verdict() != Some(false),
    }
}

fn parse_text(text: &str, uses_decimal_comma: bool) -> Scalar {
    let is_one_of = |words: &[&str]| words.iter().any(|word| text.eq_ignore_ascii_case(word));
    if let [digit @ b'0'..=b'9'] = text.as_bytes() {
        Scalar::Number(f64::from(digit - b'0'))
    } else if is_one_of(PASS_WORDS) {
        Scalar::Verdict(true)
    } else if let Ok(number) = text.parse() {
        classify_number(number)
    } else if is_one_of(FAIL_WORDS) {
        Scalar::Verdict(false)
    } else if is_one_of(NULL_WORDS) {
        Scalar::Missing
    } else {
        parse_formatted_number(text, uses_decimal_comma).map_or(Scalar::Other, classify_number)
    }
}

fn classify_number(number: f64) -> Scalar {
    if number.is_finite() {
        Scalar::Number(number)
    } else {
        Scalar::Missing
    }
}

/// Parses a percentage, or a number with a decimal comma or with separators between thousands.
fn parse_formatted_number(text: &str, uses_decimal_comma: bool) -> Option<f64> {
    let mut text: String = text.chars().filter_map(normalize_character).collect();
    let is_percentage = text.ends_with('%');
    text.truncate(text.trim_suffix('%').trim_end().len());
    let number = parse_separated_number(&text, uses_decimal_comma)?;
    if is_percentage {
        // Division would not give the float that the text `0.07` gives.
        format!("{number}e-2").parse().ok()
    } else {
        Some(number)
    }
}

/// Converts a minus sign and full-width forms to ASCII, and removes no-break spaces.
fn normalize_character(character: char) -> Option<char> {
    const FULL_WIDTH_OFFSET: u32 = 0xfee0;

    match character {
        '\u{2212}' => Some('-'),
        '\u{a0}' | '\u{202f}' => None,
        '\u{ff01}'..='\u{ff5e}' => char::from_u32(u32::from(character) - FULL_WIDTH_OFFSET),
        other => Some(other),
    }
}

fn parse_separated_number(text: &str, uses_decimal_comma: bool) -> Option<f64> {
    match (text.rfind('.'), text.rfind(',')) {
        (Some(point), Some(comma)) => {
            let (integer, fraction) = text.split_at(point.max(comma));
            let mut groups = integer.split(if point < comma { '.' } else { ',' });
            let mut digits = groups.next()?.to_owned();
            for group in groups {
                if group.len() != 3 {
                    return None;
                }
                digits.push_str(group);
            }
            format!("{digits}.{}", &fraction[1..]).parse().ok()
        }
        (None, Some(_)) if uses_decimal_comma => text.replace(',', ".").parse().ok(),
        _ => parse_decimal(text),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formatted_numbers_equal_plain_ones() {
        for (text, expected) in [
            (" 0.85 ", 0.85),
            ("0,85", 0.85),
            ("7%", 0.07),
            ("12,5\u{a0}%", 0.125),
            ("\u{2212}1.5", -1.5),
            ("1,234.5", 1234.5),
            ("1.234,5", 1234.5),
            ("０.８５", 0.85),
            ("1E-3", 0.001),
        ] {
            let actual = parse_scalar(&text.into(), false);
            assert_eq!(actual, Scalar::Number(expected), "{text}");
        }
    }

    #[test]
    fn ambiguous_comma_depends_on_the_delimiter() {
        assert_eq!(parse_scalar(&"1,000".into(), true), Scalar::Number(1.0));
        assert_eq!(parse_scalar(&"1,000".into(), false), Scalar::Other);
    }

    #[test]
    fn missing_and_unparsable_text_is_never_a_number() {
        for text in ["", " ", "NaN", "-inf", "None", "#N/A"] {
            assert_eq!(parse_scalar(&text.into(), true), Scalar::Missing, "{text}");
        }
        for text in ["#DIV/0!", "%", "5%%", "1,2.5", "0.5 or so", "1,2,3"] {
            assert_eq!(parse_scalar(&text.into(), true), Scalar::Other, "{text}");
        }
    }

    #[test]
    fn error_column_ignores_false_and_missing_values() {
        for text in ["", "False", "0", "0.0", "None", "nan"] {
            assert!(!is_error_message(&text.into()), "{text}");
        }
        for text in ["timeout", "True", "429", "FAILED"] {
            assert!(is_error_message(&text.into()), "{text}");
        }
    }
}
