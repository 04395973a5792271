//! Escapes input text so that a terminal or a CI service does not interpret it.

use std::borrow::Cow;

/// The prefixes that CI services read as a command when they follow `##` anywhere in a log line.
pub(crate) const CI_COMMAND_PREFIXES: [&str; 3] = ["[", "vso[", "teamcity["];

/// Whether `character` is a control character, a line separator, a bidirectional override or invalid in XML.
fn is_unsafe(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// Replaces unsafe whitespace with a space, and any other unsafe character with U+FFFD.
pub(crate) fn to_single_line(text: &str) -> Cow<'_, str> {
    let is_printable_ascii = text.bytes().all(|byte| (b' '..=b'~').contains(&byte));
    if is_printable_ascii || !text.contains(is_unsafe) {
        return text.into();
    }
    text.chars().map(replace_unsafe).collect()
}

/// As [`to_single_line`], but keeps line feeds and tabs, and drops the carriage return of a line ending.
pub(crate) fn to_multiple_lines(text: &str) -> Cow<'_, str> {
    let is_kept = |character| matches!(character, '\n' | '\t');
    if !text.contains(|character| is_unsafe(character) && !is_kept(character)) {
        return text.into();
    }
    let text = text.replace("\r\n", "\n");
    let characters = text.chars();
    characters
        .map(|character| {
            if is_kept(character) {
                character
            } else {
                replace_unsafe(character)
            }
        })
        .collect()
}

fn replace_unsafe(character: char) -> char {
    if !is_unsafe(character) {
        character
    } else if character.is_whitespace() {
        ' '
    } else {
        char::REPLACEMENT_CHARACTER
    }
}

/// Inserts a space into each CI workflow command in `line`, which must be a complete output line.
pub(crate) fn escape_ci_commands(line: &str) -> Cow<'_, str> {
    let mut escaped = Cow::Borrowed(line);
    if line.trim_start().starts_with("::") {
        escaped = line.replacen("::", ": :", 1).into();
    }
    if line.contains("##") {
        for prefix in CI_COMMAND_PREFIXES {
            escaped = escaped
                .replace(&format!("##{prefix}"), &format!("## {prefix}"))
                .into();
        }
    }
    escaped
}

/// Converts any text, such as an error message, into one line that is safe to print in a terminal or a CI log.
pub fn escape_log_line(text: &str) -> String {
    escape_ci_commands(&to_single_line(text)).into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_are_replaced() {
        assert_eq!(
            escape_log_line("a\x1b[2Jb\n::error::c\u{202e}"),
            "a\u{fffd}[2Jb ::error::c\u{fffd}"
        );
    }

    #[test]
    fn workflow_commands_are_escaped() {
        assert_eq!(
            escape_log_line(" ::stop-commands::x ##[error]y ##vso[z]"),
            " : :stop-commands::x ## [error]y ## vso[z]"
        );
    }
}
