//! Repairs two things that real producers write and JSON forbids: Python's bare `NaN` and
//! `Infinity`, and JavaScript's escapes of unpaired surrogates.

/// Returns `text` with those replaced by `null` and `\ufffd`, or `None` if it has neither.
///
/// `text` must start outside a string.
pub(super) fn repair_json(text: &[u8]) -> Option<Vec<u8>> {
    let mut repaired = Vec::new();
    let mut copied_length = 0;
    let mut index = 0;
    let mut is_in_string = false;
    while let Some(remainder) = text.get(index..) {
        let offset = if is_in_string {
            memchr::memchr2(b'"', b'\\', remainder)
        } else {
            memchr::memchr3(b'"', b'N', b'I', remainder)
        };
        let Some(offset) = offset else { break };
        let mut start = index + offset;
        let token = &text[start..];
        let mut replacement = None;
        index = start + 1;
        if token[0] == b'"' {
            is_in_string = !is_in_string;
        } else if token[0] == b'\\' {
            let next_surrogate = token.get(6..).and_then(parse_surrogate);
            index = match (parse_surrogate(token), next_surrogate) {
                (Some(Surrogate::High), Some(Surrogate::Low)) => start + 12,
                (Some(_), _) => {
                    replacement = Some("\\ufffd");
                    start + 6
                }
                (None, _) => start + 2,
            };
        } else if token.starts_with(b"NaN") {
            replacement = Some("null");
            index = start + "NaN".len();
        } else if token.starts_with(b"Infinity") {
            replacement = Some("null");
            index = start + "Infinity".len();
            start -= usize::from(text[..start].ends_with(b"-"));
        }
        if let Some(replacement) = replacement {
            repaired.extend_from_slice(&text[copied_length..start]);
            repaired.extend_from_slice(replacement.as_bytes());
            copied_length = index;
        }
    }
    if copied_length == 0 {
        return None;
    }
    repaired.extend_from_slice(&text[copied_length..]);
    Some(repaired)
}

enum Surrogate {
    High,
    Low,
}

fn parse_surrogate(escape: &[u8]) -> Option<Surrogate> {
    let digits = std::str::from_utf8(escape.strip_prefix(b"\\u")?.get(..4)?).ok()?;
    match u16::from_str_radix(digits, 16).ok()? {
        0xd800..0xdc00 => Some(Surrogate::High),
        0xdc00..0xe000 => Some(Surrogate::Low),
        _ => None,
    }
}
