//! Prepares input text for storage in a run.

use std::borrow::Cow;
use std::collections::BTreeSet;

use evalcmp_model::{Attempt, CaseText, Digest, Trial, text};
use serde_json::Value;

use super::identity::format_digest_suffix;
use super::secret_set::SecretSet;
use crate::canonical;
use crate::credentials::secret_patterns::mask_ranges;
use crate::credentials::v1_rules;
use crate::options::TextRetention;
use crate::syntax::json;

/// The length of a grader's reason under `TextRetention::Text`.
const MAX_EVIDENCE_CHARS: usize = 600;
/// The length of an output or a question. A report clips them further, around their differences.
pub(super) const MAX_TEXT_CHARS: usize = 16_000;
/// The length of a name that is built from a prompt, variables or a value.
const MAX_NAME_CHARS: usize = 60;
/// The search extends this far past a truncation, so that a cut credential is still recognised.
const LOOKAHEAD_CHARS: usize = 128;

/// The longest setting that is stored as text.
const MAX_READABLE_SETTING_BYTES: usize = 80;

/// Applies `retention`, secret redaction and length limits to input text before it is stored in a `Run`.
pub(crate) struct TextSanitizer {
    retention: TextRetention,
    pub(crate) secrets: SecretSet,
    /// The digest suffixes that were appended to masked names and labels.
    pub(super) digest_suffixes: BTreeSet<String>,
}

impl TextSanitizer {
    /// Creates a sanitizer that knows no secret. Each decoding thread has its own.
    pub(crate) fn new(retention: TextRetention) -> Self {
        Self {
            retention,
            secrets: SecretSet::default(),
            digest_suffixes: BTreeSet::new(),
        }
    }

    /// Takes over what `other`, the sanitizer of a decoding thread, has found.
    pub(crate) fn merge_from(&mut self, other: Self) {
        self.secrets.merge_from(&other.secrets);
        self.digest_suffixes.extend(other.digest_suffixes);
    }

    /// Returns a short scalar such as `0.7` or `high` as it is, and free text as `#` and a digest.
    pub(crate) fn sanitize_setting(&mut self, value: &Value) -> String {
        digest_free_text(&self.format_setting(value)).into_owned()
    }

    /// Returns `value` as text. Two settings that differ only in a credential give the same text.
    pub(crate) fn format_setting(&mut self, value: &Value) -> String {
        self.secrets.search_value(value);
        let setting = json::to_plain_text(value);
        let masked = v1_rules::mask_tokens(&setting);
        text::truncate_distinct(&masked, text::MAX_EXCERPT_CHARS).into_owned()
    }

    pub(crate) fn retains(&self, level: TextRetention) -> bool {
        self.retention >= level
    }

    /// Returns the start of a grader's reason, or nothing if `retention` excludes evidence.
    pub(crate) fn sanitize_evidence(&mut self, evidence: &str) -> String {
        match self.retention {
            TextRetention::Nothing => String::new(),
            TextRetention::Evidence => {
                self.create_excerpt(evidence.trim(), text::MAX_EXCERPT_CHARS)
            }
            TextRetention::Text => self.create_excerpt(evidence.trim(), MAX_EVIDENCE_CHARS),
        }
    }

    /// Returns the first line of an error message, which omits the stack trace and its local paths.
    pub(crate) fn sanitize_error(&mut self, message: &str) -> String {
        self.sanitize_evidence(message.trim().lines().next().unwrap_or_default())
    }

    /// Adds `value`, as the producer wrote it, to `attempt`.
    pub(crate) fn attach_raw_value(&mut self, attempt: Attempt, value: &str) -> Attempt {
        if self.retains(TextRetention::Evidence) {
            attempt.with_value(&self.create_excerpt(value, text::MAX_EXCERPT_CHARS))
        } else {
            attempt
        }
    }

    /// Returns a label under any `retention`. Distinct labels stay distinct.
    pub(crate) fn sanitize_label(&mut self, label: &str) -> String {
        self.truncate_identity(label, text::MAX_EXCERPT_CHARS)
    }

    /// Returns a one-line name for a prompt, variables or a value. Distinct names stay distinct.
    pub(crate) fn sanitize_name(&mut self, name: &str) -> String {
        self.truncate_identity(name, MAX_NAME_CHARS)
            .replace(['\n', '\r', '\t'], " ")
    }

    /// Returns the start of `question`, by which a reader can recognise a case.
    pub(crate) fn sanitize_hint(&mut self, question: &str) -> Option<String> {
        (self.retains(TextRetention::Evidence) && !question.is_empty())
            .then(|| self.create_excerpt(question, MAX_NAME_CHARS))
    }

    /// Returns the text of a case. `get_pieces` gives the question and the expected answers, and is called only if needed.
    pub(crate) fn sanitize_case_text<'t>(
        &mut self,
        get_pieces: impl FnOnce() -> [Vec<Cow<'t, str>>; 2],
    ) -> Option<CaseText> {
        self.retains(TextRetention::Text).then(|| {
            let [input, expected] = get_pieces().map(|pieces| {
                pieces
                    .iter()
                    .filter(|piece| !piece.is_empty())
                    .map(|piece| self.create_excerpt(piece, MAX_TEXT_CHARS))
                    .collect()
            });
            CaseText::new(input, expected)
        })
    }

    /// Records an output, unless there is none.
    pub(crate) fn record_output(&mut self, trial: &mut Trial, output: &Value) {
        if !output.is_null() {
            let digest = canonical::digest_value(output);
            self.record_output_text(trial, digest, || json::to_plain_text(output));
        }
    }

    /// As `record_output`, for an output of any size.
    pub(crate) fn record_digested_output(
        &mut self,
        trial: &mut Trial,
        output: &canonical::DigestedValue,
    ) {
        if !output.is_null() {
            self.record_output_text(trial, output.digest(), || {
                json::to_plain_text(output.preview())
            });
        }
    }

    /// Records the output that has `digest`. `get_text` is called only if text is retained.
    pub(crate) fn record_output_text<'t>(
        &mut self,
        trial: &mut Trial,
        digest: Digest,
        get_text: impl FnOnce() -> Cow<'t, str>,
    ) {
        let text = self
            .retains(TextRetention::Text)
            .then(|| self.create_excerpt(&get_text(), MAX_TEXT_CHARS));
        trial.set_output(digest, text);
    }

    /// Masks and truncates `original` where version 1 did, so that its stored names can be derived.
    /// `redact_run` masks the remaining credentials.
    fn truncate_identity(&mut self, original: &str, max_chars: usize) -> String {
        self.secrets.search_text(original);
        let masked = v1_rules::mask_tokens(original);
        let mut identity = text::truncate_distinct(&masked, max_chars).into_owned();
        if masked != original {
            let suffix = format_digest_suffix(original);
            identity.push_str(&suffix);
            self.digest_suffixes.insert(suffix);
        }
        identity
    }

    /// Returns the first `max_chars` characters of `original`, with its credentials masked.
    pub(super) fn create_excerpt(&mut self, original: &str, max_chars: usize) -> String {
        let searched_text = text::take_chars(original, max_chars + LOOKAHEAD_CHARS);
        let ranges = self.secrets.record_credentials(searched_text);
        if !ranges.is_empty() {
            self.secrets.search_v1_tokens(searched_text);
        }
        let kept_text = text::take_chars(original, max_chars);
        let ellipsis = if kept_text.len() < original.len() {
            "…"
        } else {
            ""
        };
        // Appending to the text would double its capacity, which a run then keeps.
        [&mask_ranges(kept_text, ranges), ellipsis].concat()
    }
}

/// Replaces a `setting` that is long, or holds whitespace or non-ASCII characters, with `#` and its digest.
///
/// For a setting that version 1 stored as text, this gives the result of [`TextSanitizer::sanitize_setting`].
pub(crate) fn digest_free_text(setting: &str) -> Cow<'_, str> {
    let is_readable = setting.len() <= MAX_READABLE_SETTING_BYTES
        && setting.bytes().all(|byte| byte.is_ascii_graphic());
    if is_readable {
        return setting.into();
    }
    format!("#{}", Digest::from_content(setting).to_short_hex()).into()
}
