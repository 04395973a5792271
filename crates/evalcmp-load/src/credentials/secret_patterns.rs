//! Finds and masks the credentials that text reveals by itself, without knowledge of the run.

use std::borrow::Cow;
use std::ops::Range;

use super::anchor_search::find_anchors;
use super::assignments::{find_assigned_values, is_placeholder};
use super::token_shapes::find_tokens;

/// The text that replaces a credential.
pub(crate) const MASK: &str = "***";

/// The length of the shortest text with a credential, such as `://:p@host`.
const MIN_TEXT_BYTES: usize = 10;

/// A credential in a text.
pub(crate) struct CredentialMatch {
    pub(crate) range: Range<usize>,
    /// Whether the same value may be ordinary data elsewhere.
    pub(crate) is_weak: bool,
}

/// Returns the credentials in `text`. They may overlap. A NUL byte is never part of one.
pub(crate) fn find_credentials(text: &[u8]) -> Vec<CredentialMatch> {
    let mut matches = Vec::new();
    if text.len() < MIN_TEXT_BYTES {
        return matches;
    }
    let anchors = Vec::from_iter(find_anchors(text));
    for range in find_tokens(text, &anchors) {
        if !is_placeholder(&text[range.clone()]) {
            // The password in `postgres://app:postgres@db` is also an ordinary word.
            let is_weak = text[range.clone()].iter().all(u8::is_ascii_lowercase);
            matches.push(CredentialMatch { range, is_weak });
        }
    }
    for value in find_assigned_values(text, &anchors) {
        matches.push(CredentialMatch {
            range: value.range,
            is_weak: value.is_weak,
        });
    }
    matches
}

pub(crate) fn find_credential_ranges(text: &str) -> Vec<Range<usize>> {
    let matches = find_credentials(text.as_bytes()).into_iter();
    matches.map(|credential| credential.range).collect()
}

/// Replaces each credential in `text` with `***`.
pub fn redact_credentials(text: &str) -> Cow<'_, str> {
    mask_ranges(text, find_credential_ranges(text))
}

/// Replaces `ranges` of `text` with [`MASK`]. They may overlap, and may extend past the end of `text`.
pub(crate) fn mask_ranges(text: &str, mut ranges: Vec<Range<usize>>) -> Cow<'_, str> {
    ranges.retain(|range| range.start < text.len());
    if ranges.is_empty() {
        return text.into();
    }
    ranges.sort_unstable_by_key(|range| range.start);
    let mut masked = String::with_capacity(text.len());
    let mut position = 0;
    for range in ranges {
        let start = text.floor_char_boundary(range.start);
        if start > position || masked.is_empty() {
            masked.push_str(&text[position..start]);
            masked.push_str(MASK);
        }
        position = position.max(text.ceil_char_boundary(range.end));
    }
    masked.push_str(&text[position..]);
    masked.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Assembled at run time, so that secret scanners do not report this file.
    const BODY: &str = "Zq7Lm2Xc9Vb4Nd8Kf3Hs6Wt1";

    #[test]
    fn assigned_values_are_masked() {
        for template in [
            "STRIPE_SECRET_KEY=@ was set",
            "export HF_TOKEN=@",
            "OPENAI_API_KEY_2=\"@\"",
            "DB_PASS=@",
            r"line\nSERVICE_KEY=@\nline",
            "Client(api_key='@', timeout=3)",
            "api_key = \"@\"",
            "{'access_token': '@', 'client_secret': '@'}",
            r#"{\"refresh_token\":\"@\"}"#,
            "headers['x-api-key'] = '@'",
            "x-api-key: @",
            "Ocp-Apim-Subscription-Key: @",
            "authorization: bearer @",
            "Authorization: Token @",
            "sent bearer @.",
            "password: @",
            "Cookie: @",
            "curl --api-key @ --verbose",
            "https://example.test/v1?key=@&alt=json",
            "https://example.test/blob?sv=1&sig=@",
            "Endpoint=db;AccountKey=@;Port=1",
            "redis://:@\u{1}cache.test:6379/0",
            r#"<property name="api_key" value="@"/>"#,
            r#"{"name": "DB_PASSWORD", "value": "@"}"#,
            "<password>@</password>",
        ] {
            let fill = |value| template.replace('@', value).replace('\u{1}', "@");
            assert_eq!(redact_credentials(&fill(BODY)), fill(MASK));
            assert_eq!(redact_credentials(&fill(MASK)), fill(MASK));
        }
    }

    #[test]
    fn passwords_with_punctuation_are_masked_whole() {
        for password in [
            "p@ss!w0rd#1",
            "$ecr3t,&;x",
            "Tr0ub4dor&3",
            "a/b+c=d?e1",
            "pässwörd",
        ] {
            for template in [
                "password=_ next",
                "password: _",
                "{'password': '_'}",
                "db://ci:_@h/",
            ] {
                let text = template.replace('_', password);
                assert_eq!(redact_credentials(&text), template.replace('_', MASK));
            }
        }
    }

    #[test]
    fn provider_keys_are_masked_after_any_word_boundary() {
        let prefixes = "sk- sk-ant-api03- sk-proj- sk_live_ rk_live_ whsec_ gsk_ hf_ xai- pplx- r8_ \
            nvapi- lsv2_pt_ dapi AIza ya29. GOCSPX- ghp_ github_pat_ glpat- npm_ pypi- SG. xoxb- \
            eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.";
        for prefix in prefixes.split(' ') {
            for context in ["", "key ", r"line\n", "q%3D", "\u{1b}[31m", "é"] {
                let text = format!("{context}{prefix}{BODY}. Retry");
                assert_eq!(redact_credentials(&text), format!("{context}***. Retry"));
            }
        }
    }

    #[test]
    fn private_key_is_masked_even_if_truncated() {
        let [begin, end] = ["BEGIN", "END"].map(|word| format!("-----{word} RSA PRIVATE KEY-----"));
        for line_break in ["\n", r"\n", " "] {
            let start = format!("got {begin}{line_break}{BODY}{line_break}{BODY}");
            assert_eq!(redact_credentials(&start), "got ***");
            let whole = format!("{start}{line_break}{end}!");
            assert_eq!(redact_credentials(&whole), "got ***!");
        }
    }

    #[test]
    fn ordinary_text_is_unchanged() {
        for text in [
            "Invalid password: please try again",
            "password: required",
            "Bearer authentication failed; basic understanding is required",
            "client = OpenAI(api_key=os.environ['OPENAI_API_KEY'], token=token)",
            "def login(password: str, api_key=None): return self.secret == other.secret",
            "api_key=${OPENAI_API_KEY} password: {{ env.PW }} token=<your token>",
            r#"{"input_tokens": 123456789, "max_tokens": 1024, "api_key": null, "x": 1}"#,
            r#"{"prompt": "Enter your password:", "target": "no"}"#,
            "{'answer_key': 'Paris_1789_Bastille', 'key': '3f2a9c1e-77aa-4b0e-9d51-0c6e5a8b1f42'}",
            "risk-assessment-for-every-single-case hf_hub_download_to_cache_dir",
            "http://localhost:8080/users/me@example.test PWD=/home/runner/work",
            "FAIL_TO_PASS=test_addition KeyError: 'temperature' auth::tests::rejects_expired",
            "The key: understanding fractions. The secret: practice",
            "-----BEGIN PRIVATE KEY----- starts a PEM file.",
        ] {
            assert_eq!(redact_credentials(text), text);
        }
    }
}
