//! Finds credentials that have a recognisable shape, such as a provider's prefix.

use std::ops::Range;

use memchr::memmem;

use super::anchor_search::AnchorMatch;
use super::anchors::Shape::{
    self, AwsKeyId, Basic, Bearer, Jwt, PrivateKey, RandomToken, Token, UrlPassword, Webhook,
};
use super::byte_scan::{limit_length, take_while, trim_end_matches};

const MIN_TOKEN_BYTES: usize = 16;
/// The length from which a run of letters and digits is taken to be random.
const MIN_RANDOM_BYTES: usize = 16;
const MAX_URL_USER_INFO_BYTES: usize = 512;

/// Returns the byte ranges of the credentials at `anchors` of `text`, in ascending order.
pub(super) fn find_tokens(text: &[u8], anchors: &[AnchorMatch]) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut checked_end = 0;
    for anchor_match in anchors {
        let Some(shape) = anchor_match.shape else {
            continue;
        };
        let anchor = anchor_match.range.clone();
        let needs_word_start = !matches!(shape, UrlPassword | PrivateKey);
        if anchor.start < checked_end || needs_word_start && !is_word_start(text, anchor.start) {
            continue;
        }
        if let Some(range) = match_shape(shape, text, anchor) {
            checked_end = range.end;
            ranges.push(range);
        }
    }
    ranges
}

/// Whether a word starts at `offset`. An escape such as `\n`, `%20` or a color code ends a word.
fn is_word_start(text: &[u8], offset: usize) -> bool {
    match text[..offset] {
        [] | [.., b'\\', b'n' | b'r' | b't'] | [.., b'%', _, _] => true,
        [.., b'\\', b'u', _, _, _, _] | [.., b'\\', b'x', _, _] => true,
        [.., b'[' | b';', b'0'..=b'9', b'm'] | [.., b'[' | b';', _, b'0'..=b'9', b'm'] => true,
        [.., previous] => !previous.is_ascii_alphanumeric(),
    }
}

fn match_shape(shape: Shape, text: &[u8], anchor: Range<usize>) -> Option<Range<usize>> {
    let rest = &text[anchor.end..];
    let with_anchor = |length: usize| anchor.start..anchor.end + length;
    let without_anchor = |length: usize| anchor.end..anchor.end + length;
    match shape {
        Token => {
            let body = take_token(rest);
            let is_long = body.len() >= MIN_TOKEN_BYTES + 4;
            let has_digit = body.len() >= MIN_TOKEN_BYTES && body.iter().any(u8::is_ascii_digit);
            (is_long || has_digit).then(|| with_anchor(body.len()))
        }
        // Only the start is tested, so that a rejected anchor costs constant time.
        RandomToken => has_random_run(take_token(limit_length(rest, 64)))
            .then(|| with_anchor(take_token(rest).len())),
        AwsKeyId => {
            let body = take_while(limit_length(rest, 17), |byte| byte.is_ascii_alphanumeric());
            (body.len() == 16 && !body.iter().any(u8::is_ascii_lowercase)).then(|| with_anchor(16))
        }
        Basic => {
            let body = take_while(rest, is_base64_byte);
            let has_inner_capital = || body[1..].iter().any(u8::is_ascii_uppercase);
            let is_encoded = body.len() >= 11
                && has_inner_capital()
                && body.iter().any(u8::is_ascii_lowercase)
                && body.iter().any(|byte| matches!(byte, b'0'..=b'9' | b'='));
            is_encoded.then(|| without_anchor(body.len()))
        }
        Bearer => {
            let body = take_while(rest, |byte| is_base64_byte(byte) || b"._~-".contains(&byte));
            let body = trim_end_matches(body, b".");
            let is_word = body.len() < MIN_RANDOM_BYTES && body.iter().all(u8::is_ascii_alphabetic);
            (body.len() >= 12 && !is_word).then(|| without_anchor(body.len()))
        }
        Jwt => {
            let body = take_token(limit_length(rest, 8192));
            memmem::find(body, b".ey").map(|_| with_anchor(body.len()))
        }
        PrivateKey => measure_private_key(rest).map(with_anchor),
        UrlPassword => find_url_password(rest)
            .map(|password| anchor.end + password.start..anchor.end + password.end),
        Webhook => {
            let path = take_while(rest, is_base64_byte);
            (path.len() >= MIN_TOKEN_BYTES).then(|| without_anchor(path.len()))
        }
    }
}

/// Returns the length of a PEM private key, given the text after `-----BEGIN `. The end may be missing.
fn measure_private_key(text: &[u8]) -> Option<usize> {
    const DELIMITER: &[u8] = b"-----";
    let label_length = memmem::find(limit_length(text, 40), DELIMITER)?;
    memmem::find(&text[..label_length], b"PRIVATE KEY")?;
    let body_start = label_length + DELIMITER.len();
    let rest = &text[body_start..];
    let body_length = memmem::find(rest, DELIMITER).unwrap_or(rest.len());
    let body = take_while(&rest[..body_length], |byte| {
        is_base64_byte(byte) || byte.is_ascii_whitespace() || b"\\:,-".contains(&byte)
    });
    let mut lines = body.split(|byte| !is_base64_byte(*byte));
    if !lines.any(|line| line.len() >= MIN_RANDOM_BYTES) {
        return None;
    }
    let end = body_start + body.len();
    let footer_length = b"-----END ".len() + label_length + DELIMITER.len();
    let footer = limit_length(&text[end..], footer_length);
    if footer.starts_with(b"-----END ") && footer.ends_with(DELIMITER) {
        return Some(end + footer.len());
    }
    Some(end)
}

/// Returns the range of the password in the text after `://`. The user name may be empty.
fn find_url_password(text: &[u8]) -> Option<Range<usize>> {
    let is_url_byte = |byte: u8| byte > b' ' && !b"\"'`<>\\".contains(&byte);
    let text = limit_length(text, MAX_URL_USER_INFO_BYTES);
    let user = take_while(text, |byte| is_url_byte(byte) && !b":/[,".contains(&byte));
    if text.get(user.len()) != Some(&b':') {
        return None;
    }
    let start = user.len() + 1;
    let rest = take_while(&text[start..], is_url_byte);
    let first_at_sign = memchr::memchr(b'@', rest)?;
    let digit_count = take_while(rest, |byte| byte.is_ascii_digit()).len();
    let is_port = digit_count > 0 && b"/?,".contains(&rest[digit_count]);
    // A password may hold an unescaped `@`, so it ends at the last one before the path.
    let authority = take_while(&rest[first_at_sign..], |byte| !b"/?,".contains(&byte));
    let length = first_at_sign + memchr::memrchr(b'@', authority)?;
    (length > 0 && !is_port).then(|| start..start + length)
}

/// Whether `token` has a long run of letters and digits, which an identifier made of words lacks.
fn has_random_run(token: &[u8]) -> bool {
    let mut runs = token.split(|byte| !byte.is_ascii_alphanumeric());
    runs.any(|run| run.len() >= MIN_RANDOM_BYTES)
}

fn take_token(text: &[u8]) -> &[u8] {
    let token = take_while(text, |byte| {
        byte.is_ascii_alphanumeric() || b"_-.".contains(&byte)
    });
    trim_end_matches(token, b".")
}

fn is_base64_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"+/=".contains(&byte)
}
