//! The credential rules of fingerprint version 1.
//!
//! Stored digests and names depend on these rules, so their results must never change.

use std::borrow::Cow;
use std::sync::LazyLock;

use regex::Regex;
use serde_json::Value;

use super::anchor_search::contains_anchor;
use super::field_names::{
    FieldSensitivity, NameSuffix, PASSWORD_SUFFIXES, V1_ACCESS_KEY_SUFFIXES, WEAK_SUFFIXES,
};
use super::secret_patterns::MASK;

const MIN_TOKEN_BYTES: usize = 12;
const MIN_API_KEY_BYTES: usize = 20;

static TOKEN_REGEX: LazyLock<Regex> = LazyLock::new(|| {
    let shapes = [
        r"\b(?:sk-|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|hf_|gsk_|AIza)[\w-]{20,}",
        r"\bA[KS]IA[0-9A-Z]{16}\b",
        r"\bBearer [\w.~+/=-]{12,}",
        r"\bBasic [A-Za-z+/]*[0-9][A-Za-z0-9+/]{10,}",
        r"://[\w.%+-]+:[!$-.0-9;=A-~]+@",
        r"(?:api_?[kK]ey|API_KEY|token|TOKEN|password|PASSWORD|secret|SECRET|[?&]key|[?&]sig)=[\w.~+/%-]{8,}",
        r#"(?:api[-_]?[kK]ey|API[-_]KEY|[aA]uthorization|password|PASSWORD)["']?: ?["'][\w .~+/=%-]{8,}"#,
    ];
    Regex::new(&format!("(?-u){}", shapes.join("|"))).expect("the patterns are constant")
});

thread_local! {
    /// Threads that share one `Regex` contend for its cache.
    static THREAD_TOKEN_REGEX: Regex = TOKEN_REGEX.clone();
}

pub(crate) fn contains_token(text: &str) -> bool {
    text.len() >= MIN_TOKEN_BYTES
        && contains_anchor(text)
        && THREAD_TOKEN_REGEX.with(|regex| regex.is_match(text))
}

/// Replaces each token in `text`, with its field name, as version 1 did.
pub(crate) fn mask_tokens(text: &str) -> Cow<'_, str> {
    if contains_token(text) {
        TOKEN_REGEX.replace_all(text, MASK)
    } else {
        text.into()
    }
}

/// Returns the value that version 1 recorded as a secret for each token in `text`.
pub(crate) fn find_token_values(text: &str) -> Vec<&str> {
    if !contains_token(text) {
        return Vec::new();
    }
    let mut values = Vec::new();
    for token in TOKEN_REGEX.find_iter(text) {
        let trimmed = token.as_str().trim_end_matches(['=', ' ']);
        values.extend(trimmed.rsplit(['=', ' ', '"', '\'']).next());
    }
    values
}

/// Returns the sensitivity that version 1 gave to the field `name`.
pub(crate) fn classify_field_name(name: &str) -> FieldSensitivity {
    if !NameSuffix::may_be_sensitive(name.as_bytes()) {
        return FieldSensitivity::None;
    }
    let suffix = NameSuffix::new(name.as_bytes());
    if suffix.ends_with_any(&V1_ACCESS_KEY_SUFFIXES) {
        FieldSensitivity::AccessKey
    } else if suffix.ends_with_any(&PASSWORD_SUFFIXES)
        || suffix.ends_with_any(&["secret"]) && name != "secret"
    {
        FieldSensitivity::Password
    } else if suffix.ends_with_any(&WEAK_SUFFIXES) {
        FieldSensitivity::Weak
    } else {
        FieldSensitivity::None
    }
}

/// Whether all of `text` is a key of a well-known shape.
pub(crate) fn is_api_key(text: &str) -> bool {
    text.len() >= MIN_API_KEY_BYTES
        && !text.contains([' ', '=', ':'])
        && contains_anchor(text)
        && THREAD_TOKEN_REGEX
            .with(|regex| regex.find(text))
            .is_some_and(|token| token.len() == text.len())
}

/// Whether the field `name` with `value` must not be shown.
pub(crate) fn is_secret_field(name: &str, value: &Value) -> bool {
    value
        .as_str()
        .is_some_and(|value| classify_field_name(name).is_met_by(value))
}

/// Whether a field is omitted from a fingerprint. A doubtful one is not, so that an edit to it is seen.
pub(crate) fn only_grants_access(name: &str, value: &Value) -> bool {
    value.is_string() && classify_field_name(name) == FieldSensitivity::AccessKey
}

/// Whether the value of the field `name` is omitted from a case name that is built from fields.
pub(crate) fn is_sensitive_field_name(name: &str) -> bool {
    classify_field_name(name) != FieldSensitivity::None
}
