//! Removes JSON and XML escapes from a stream of bytes, so that they cannot hide a credential.

/// The length of the longest escape that is decoded, such as `&#x0000041;`.
const MAX_ESCAPE_BYTES: usize = 12;

/// What replaces an escaped non-ASCII character. Only ASCII characters affect a search.
const NON_ASCII_BYTE: u8 = 0x80;

/// A decoded escape.
struct Escape {
    byte: u8,
    length: usize,
}

/// Appends `input` to `output` without its escapes, and returns the number of bytes consumed.
///
/// Unless `is_last` is set, an escape near the end is left for the next call. XML has no backslash escapes.
pub(super) fn append_unescaped(
    input: &[u8],
    is_xml: bool,
    is_last: bool,
    output: &mut Vec<u8>,
) -> usize {
    let escape_start = if is_xml { b'&' } else { b'\\' };
    let mut position = 0;
    while let Some(offset) = memchr::memchr2(escape_start, b'&', &input[position..]) {
        output.extend_from_slice(&input[position..position + offset]);
        position += offset;
        let rest = &input[position..];
        if rest.len() < MAX_ESCAPE_BYTES && !is_last {
            return position;
        }
        let escape = decode_escape(rest).unwrap_or(Escape {
            byte: rest[0],
            length: 1,
        });
        output.push(escape.byte);
        position += escape.length;
    }
    output.extend_from_slice(&input[position..]);
    input.len()
}

fn decode_escape(text: &[u8]) -> Option<Escape> {
    let (byte, length) = match text {
        [b'\\', b'n', ..] => (b'\n', 2),
        [b'\\', b'r', ..] => (b'\r', 2),
        [b'\\', b't', ..] => (b'\t', 2),
        [b'\\', b'b' | b'f', ..] => (b' ', 2),
        [b'\\', byte @ (b'"' | b'\\' | b'/'), ..] => (*byte, 2),
        [b'\\', b'u', digits @ ..] => (decode_code_point(digits.get(..4)?, 16)?, 6),
        [b'&', rest @ ..] => {
            let mut candidates = rest.iter().take(MAX_ESCAPE_BYTES - 1);
            let name_length = candidates.position(|byte| *byte == b';')?;
            (decode_entity(&rest[..name_length])?, name_length + 2)
        }
        _ => return None,
    };
    Some(Escape { byte, length })
}

fn decode_entity(name: &[u8]) -> Option<u8> {
    match name {
        b"quot" => Some(b'"'),
        b"apos" => Some(b'\''),
        b"amp" => Some(b'&'),
        b"lt" => Some(b'<'),
        b"gt" => Some(b'>'),
        [b'#', b'x', digits @ ..] => decode_code_point(digits, 16),
        [b'#', digits @ ..] => decode_code_point(digits, 10),
        _ => None,
    }
}

fn decode_code_point(digits: &[u8], radix: u32) -> Option<u8> {
    let code_point = u32::from_str_radix(str::from_utf8(digits).ok()?, radix).ok()?;
    let ascii_byte = u8::try_from(code_point).ok().filter(u8::is_ascii);
    Some(ascii_byte.unwrap_or(NON_ASCII_BYTE))
}
