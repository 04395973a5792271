//! Redacts a complete run. Configuration can come last in a file, so this runs after all of it is read.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Bound, Range};

use aho_corasick::{AhoCorasick, MatchKind};
use evalcmp_model::{Run, TextKind};

use super::identity::{Redaction, format_digest_suffix, get_digest_suffix, is_identity};
use super::recent_texts::RecentTexts;
use super::secret_set::SecretSet;
use super::text_sanitizer::TextSanitizer;
use crate::credentials::anchor_search::contains_anchor;
use crate::credentials::secret_patterns::{
    MASK, find_credential_ranges, mask_ranges, redact_credentials,
};
use crate::credentials::v1_rules;

/// Shorter secrets are not searched for in other text, where they would match ordinary words.
const MIN_SEARCHED_SECRET_BYTES: usize = 6;
/// The shortest start of a secret that is masked where truncation cut the secret.
const MIN_TRUNCATED_SECRET_BYTES: usize = 4;
/// One long text is searched much faster than many short ones.
const SEARCH_BATCH_BYTES: usize = 1 << 16;

/// Masks every credential in `run`, including each repeat of one that `sanitizer` has recorded.
///
/// A snapshot has its version 1 names already, so they are derived only if `is_snapshot` is false.
pub(crate) fn redact_run(
    run: &mut Run,
    sanitizer: &mut TextSanitizer,
    is_snapshot: bool,
) -> Redaction {
    let search = search_run(run, &mut sanitizer.secrets, is_snapshot);
    let mut redaction = Redaction {
        has_redacted_identity: search.has_redacted_identity,
        v1_texts: BTreeMap::new(),
    };
    let secrets = &mut sanitizer.secrets;
    if is_snapshot {
        secrets.v1_values.clear();
    } else if search.has_v1_token {
        search_v1_case_names(run, secrets);
    }
    if secrets.is_empty() && secrets.v1_values.is_empty() {
        return redaction;
    }
    let all_values = &secrets.strong_values | &secrets.weak_values;
    let mut redactor = RunRedactor {
        strong_secrets: SecretSearcher::new(&secrets.strong_values),
        all_secrets: SecretSearcher::new(&all_values),
        v1_secrets: SecretSearcher::new(&secrets.v1_values),
        digest_suffixes: SecretSearcher::new(&sanitizer.digest_suffixes),
        has_redacted_identity: false,
        v1_texts: BTreeMap::new(),
    };
    // Gates compare these with other runs and with settings, so a weak secret must not change them.
    let info = run.info();
    let compared_fields = [&info.id, &info.time, &info.commit]
        .map(|field| Some(redactor.redact_identity(field.as_deref()?)));
    run.visit_text_mut(|kind, text| {
        Some(redactor.redact_text(kind, text)).filter(|new| new != text)
    });
    let info = run.info_mut();
    [info.id, info.time, info.commit] = compared_fields;

    redaction.has_redacted_identity |= redactor.has_redacted_identity;
    redaction.v1_texts = redactor.v1_texts;
    redaction
}

/// What [`search_run`] saw apart from credentials.
#[derive(Default)]
struct RunSearch {
    /// Whether a name or a label is redacted already.
    has_redacted_identity: bool,
    /// Whether a searched text has a token that version 1 masked.
    has_v1_token: bool,
}

/// Records the credentials in every text of `run`.
fn search_run(run: &mut Run, secrets: &mut SecretSet, is_snapshot: bool) -> RunSearch {
    let mut search = RunSearch::default();
    let mut recent_labels = RecentTexts::default();
    let mut batch = String::new();
    let mut search_batch = |batch: &mut String| {
        if contains_anchor(batch) {
            search.has_v1_token |= v1_rules::contains_token(batch);
            secrets.record_credentials(batch);
        }
        batch.clear();
    };
    let mut previous_start = 0;
    run.visit_text_mut(|kind, text| {
        let is_searched = match kind {
            // The sanitizer has searched all content, except that of a snapshot.
            TextKind::Content => !is_snapshot,
            TextKind::Label => !recent_labels.insert(text),
            // A name is visited twice in a row if its version 1 name is the same.
            TextKind::Name => {
                batch
                    .get(previous_start..)
                    .and_then(|previous| previous.strip_suffix('\0'))
                    == Some(text)
            }
            TextKind::V1Name | TextKind::Metadata => false,
        };
        search.has_redacted_identity |= is_identity(kind) && get_digest_suffix(text).is_some();
        if !is_searched {
            if batch.len() >= SEARCH_BATCH_BYTES {
                search_batch(&mut batch);
            }
            previous_start = batch.len();
            batch.push_str(text);
            batch.push('\0');
        }
        None
    });
    search_batch(&mut batch);
    search
}

fn search_v1_case_names(run: &Run, secrets: &mut SecretSet) {
    for cases in run.cases().chunks(1000) {
        let names = cases
            .iter()
            .flat_map(|case| [case.v1_name().unwrap_or(case.name()), "\n"]);
        secrets.search_v1_tokens(&String::from_iter(names));
    }
}

struct RunRedactor<'a> {
    strong_secrets: SecretSearcher<'a>,
    all_secrets: SecretSearcher<'a>,
    v1_secrets: SecretSearcher<'a>,
    /// The suffixes that the sanitizer appended to names and labels, which version 1 did not have.
    digest_suffixes: SecretSearcher<'a>,
    has_redacted_identity: bool,
    v1_texts: BTreeMap<String, String>,
}

impl RunRedactor<'_> {
    fn redact_text(&mut self, kind: TextKind, text: &str) -> String {
        match kind {
            TextKind::Content | TextKind::Metadata => mask_credentials(text, &self.all_secrets),
            TextKind::V1Name => self.redact_identity(&self.convert_to_v1(text)),
            TextKind::Name | TextKind::Label => {
                let redacted = self.redact_identity(text);
                let v1_text = self.convert_to_v1(text);
                if v1_text != text {
                    let v1_text = self.redact_identity(&v1_text);
                    self.v1_texts.insert(redacted.clone(), v1_text);
                }
                redacted
            }
        }
    }

    fn redact_identity(&mut self, text: &str) -> String {
        let masked = mask_credentials(text, &self.strong_secrets);
        if masked == text {
            return masked;
        }
        self.has_redacted_identity = true;
        masked + &format_digest_suffix(text)
    }

    /// Returns `text` as version 1 stored it. The result may hold a credential that version 1 missed.
    fn convert_to_v1(&self, text: &str) -> String {
        let without_suffixes = self.digest_suffixes.replace_all(text, "");
        let masked = self.v1_secrets.replace_all(&without_suffixes, MASK);
        let truncated_secret = self.v1_secrets.find_truncated_secret(&masked);
        mask_ranges(&masked, Vec::from_iter(truncated_secret)).into_owned()
    }
}

/// Masks the known `secrets` and anything with the shape of a credential.
fn mask_credentials(text: &str, secrets: &SecretSearcher) -> String {
    let mut ranges = find_credential_ranges(text);
    ranges.extend(secrets.find_ranges(text));
    ranges.extend(secrets.find_truncated_secret(text));
    let mut masked = mask_ranges(text, ranges).into_owned();
    // A mask can turn an expression into a value. Reading a snapshot again must not mask more.
    if masked != text {
        masked = redact_credentials(&masked).into_owned();
    }
    masked
}

/// Searches text for a set of known values.
struct SecretSearcher<'a> {
    values: &'a BTreeSet<String>,
    /// `None` if the values exceed the automaton's capacity. All text is then taken to be secret.
    automaton: Option<AhoCorasick>,
}

impl<'a> SecretSearcher<'a> {
    fn new(values: &'a BTreeSet<String>) -> Self {
        let searched_values = values
            .iter()
            .filter(|value| value.len() >= MIN_SEARCHED_SECRET_BYTES);
        let automaton = AhoCorasick::builder()
            .match_kind(MatchKind::LeftmostLongest)
            .build(searched_values)
            .ok();
        Self { values, automaton }
    }

    fn find_ranges(&self, text: &str) -> Vec<Range<usize>> {
        let Some(automaton) = &self.automaton else {
            return Vec::from_iter(std::iter::once(0..text.len()));
        };
        let matches = automaton.find_iter(text);
        matches.map(|secret| secret.range()).collect()
    }

    fn replace_all(&self, text: &str, replacement: &str) -> String {
        let mut replaced = String::with_capacity(text.len());
        let mut position = 0;
        for range in self.find_ranges(text) {
            replaced.extend([&text[position..range.start], replacement]);
            position = range.end;
        }
        replaced + &text[position..]
    }

    /// Finds the start of a value just before the last `…`, where truncation cut it.
    fn find_truncated_secret(&self, text: &str) -> Option<Range<usize>> {
        let (kept_text, _) = text.rsplit_once('…')?;
        let is_secret_prefix = |tail: &str| {
            let bounds = (Bound::Included(tail), Bound::Unbounded);
            let next_value = self.values.range::<str, _>(bounds).next();
            tail.len() >= MIN_TRUNCATED_SECRET_BYTES
                && next_value.is_some_and(|value| value.starts_with(tail))
        };
        let (start, _) = kept_text
            .char_indices()
            .find(|(start, _)| is_secret_prefix(&kept_text[*start..]))?;
        Some(start..kept_text.len())
    }
}

#[cfg(test)]
mod tests {
    use evalcmp_model::Attempt;

    use super::*;
    use crate::options::TextRetention;

    fn redact_with_field(mut run: Run, field_name: &str, value: &str) -> Run {
        let mut sanitizer = TextSanitizer::new(TextRetention::Text);
        sanitizer.secrets.search_field(field_name, value);
        redact_run(&mut run, &mut sanitizer, false);
        run
    }

    #[test]
    fn known_secret_is_masked_even_if_truncated() {
        let mut builder = Run::builder();
        for evidence in ["sent open-sesame twice", "ends with open-ses…"] {
            builder.record("case", "check", Attempt::error().with_evidence(evidence));
        }
        let run = redact_with_field(builder.finish(), "password", "open-sesame");
        let attempts = run.cases()[0].checks()[0].attempts();
        let evidence: Vec<_> = attempts.iter().filter_map(Attempt::evidence).collect();
        assert_eq!(evidence, ["sent *** twice", "ends with ***…"]);
    }

    #[test]
    fn weak_field_name_changes_only_the_v1_name() {
        let mut run = Run::builder().pass("TEAM-1231", "check").finish();
        run.info_mut().id = Some("TEAM-1231".to_owned());
        let run = redact_with_field(run, "team_key", "TEAM-1231");
        assert_eq!(run.cases()[0].name(), "TEAM-1231");
        assert_eq!(run.cases()[0].v1_name(), Some(MASK));
        assert_eq!(run.info().id.as_deref(), Some("TEAM-1231"));
    }
}
