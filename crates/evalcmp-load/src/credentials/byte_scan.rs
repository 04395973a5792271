//! Helpers for matching patterns in bytes.

pub(super) fn take_while(text: &[u8], predicate: impl Fn(u8) -> bool) -> &[u8] {
    let length = text.iter().take_while(|byte| predicate(**byte)).count();
    &text[..length]
}

pub(super) fn limit_length(text: &[u8], max_length: usize) -> &[u8] {
    &text[..text.len().min(max_length)]
}

pub(super) fn trim_end_matches<'a>(text: &'a [u8], trimmed_bytes: &[u8]) -> &'a [u8] {
    let last_kept = text.iter().rposition(|byte| !trimmed_bytes.contains(byte));
    &text[..last_kept.map_or(0, |index| index + 1)]
}
