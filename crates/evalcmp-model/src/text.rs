//! Truncation and quoting of text that came from an input.

use std::borrow::Cow;

use crate::digest::Digest;

/// How many characters of a value or of evidence a row of a report shows.
pub const MAX_EXCERPT_CHARS: usize = 120;

/// The first `limit` characters.
pub fn take_chars(text: &str, limit: usize) -> &str {
    if text.len() <= limit {
        return text;
    }
    if text.as_bytes()[..limit].is_ascii() {
        return &text[..limit];
    }
    // Unlike `CharIndices`, `Chars` skips whole blocks of bytes.
    let mut rest = text.chars();
    match rest.nth(limit) {
        Some(next) => &text[..text.len() - rest.as_str().len() - next.len_utf8()],
        None => text,
    }
}

/// The first `limit` characters, with `…` after them if there were more.
pub fn truncate_text(text: &str, limit: usize) -> Cow<'_, str> {
    match take_chars(text, limit) {
        unchanged if unchanged.len() == text.len() => Cow::Borrowed(unchanged),
        start => Cow::Owned([start, "…"].concat()),
    }
}

/// As [`truncate_text`], but two texts that differ only past `limit` still give different results.
pub fn truncate_distinct(text: &str, limit: usize) -> Cow<'_, str> {
    match truncate_text(text, limit) {
        Cow::Owned(truncated) => Cow::Owned(format!(
            "{truncated}#{}",
            Digest::from_content(text).to_short_hex()
        )),
        unchanged => unchanged,
    }
}

/// Quotes input text in a message. Renderers format text between backticks as code.
pub fn quote_text(text: &str) -> String {
    format!(
        "`{}`",
        truncate_text(text, 2 * MAX_EXCERPT_CHARS).replace('`', "'")
    )
}

/// The first few of `items`, quoted, and how many more there are.
pub fn quote_list<T: AsRef<str>>(items: impl IntoIterator<Item = T>) -> String {
    let mut items = items.into_iter();
    let shown: Vec<String> = items
        .by_ref()
        .take(5)
        .map(|item| quote_text(item.as_ref()))
        .collect();
    match items.count() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}

/// `1 case`, `2 cases`.
pub fn format_count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// A number to four decimals, or six if it is small, without trailing zeros, or in exponent form where that would hide it.
pub fn format_decimal(value: f64) -> String {
    if value.abs() >= 1e12 || (value.abs() < 1e-4 && value.abs() > 1e-12) {
        return format!("{value:.2e}");
    }
    let decimals = if value.abs() < 0.01 { 6 } else { 4 };
    match format!("{value:.decimals$}")
        .trim_end_matches('0')
        .trim_end_matches('.')
    {
        "-0" => "0".to_owned(),
        digits => digits.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncation_counts_characters_and_is_idempotent() {
        assert_eq!(truncate_text("ééé", 3), "ééé");
        assert_eq!(truncate_text("éééé", 3), "ééé…");
        assert_eq!(
            truncate_text(&"aé語🙂".repeat(50), 103),
            "aé語🙂".repeat(25) + "aé語…"
        );
        assert_eq!(truncate_text(&truncate_text("éééé", 3), 3), "ééé…");
        assert_ne!(
            truncate_distinct("same start, a", 5),
            truncate_distinct("same start, b", 5)
        );
    }

    #[test]
    fn quoted_text_cannot_end_its_own_quote() {
        assert_eq!(quote_text("a`b"), "`a'b`");
    }

    #[test]
    fn decimal_format_drops_rounding_error_but_not_small_values() {
        let shown = [0.62 - 0.95, 100.0, -1e-17, 0.00002].map(format_decimal);
        assert_eq!(shown, ["-0.33", "100", "0", "2.00e-5"]);
    }
}
