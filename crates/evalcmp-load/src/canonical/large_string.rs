//! The digest and the start of a large JSON string, which is never unescaped as a whole.

use evalcmp_model::{Digest, Sha256};
use sha2::Digest as _;

/// The length of the longest escape, which is a surrogate pair.
const MAX_ESCAPE_BYTES: usize = 12;

/// Unescapes `escaped`, the text between the quotes, in pieces of about `piece_bytes`. Returns the digest
/// of the whole string, and its first piece.
pub(super) fn digest_large_string(
    mut escaped: &str,
    piece_bytes: usize,
) -> serde_json::Result<(Digest, String)> {
    let mut hasher = sha2::Sha256::new();
    let mut first_piece = None;
    while !escaped.is_empty() {
        let (piece, rest) = escaped.split_at(find_piece_end(escaped, piece_bytes));
        let text: String = serde_json::from_str(&format!("\"{piece}\""))?;
        hasher.update(&text);
        first_piece.get_or_insert(text);
        escaped = rest;
    }
    let digest = Sha256(hasher.finalize().into()).into();
    Ok((digest, first_piece.unwrap_or_default()))
}

/// Returns the first offset from `min_offset` on that is inside neither a character nor an escape.
fn find_piece_end(escaped: &str, min_offset: usize) -> usize {
    let bytes = escaped.as_bytes();
    let is_boundary = |offset: &usize| {
        let preceding = &bytes[offset.saturating_sub(MAX_ESCAPE_BYTES)..*offset];
        bytes[*offset] == b' ' || escaped.is_char_boundary(*offset) && !preceding.contains(&b'\\')
    };
    (min_offset..bytes.len())
        .find(is_boundary)
        .unwrap_or(bytes.len())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digest_does_not_depend_on_the_piece_length() {
        let escaped =
            r#"é\ud83d\ude00 \\\"x\n日本語のテキストです\\u0041\u0041abcdefghijklmnop"#.repeat(3);
        let text: String = serde_json::from_str(&format!("\"{escaped}\"")).unwrap();
        for piece_bytes in 1..escaped.len() {
            let (digest, first_piece) = digest_large_string(&escaped, piece_bytes).unwrap();
            assert_eq!(digest, Digest::from_content(&text), "{piece_bytes}");
            assert!(text.starts_with(&first_piece));
        }
    }
}
