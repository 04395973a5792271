//! Redaction of names and labels, which are compared and so must keep their identity.
//!
//! A redacted name ends in the digest of the original, as in `login[password=***] #0123456789ab`.

use std::cell::{Cell, RefCell};
use std::collections::BTreeMap;

use evalcmp_model::{Digest, Run, TextKind};

use crate::credentials::secret_patterns::MASK;

const SUFFIX_START: &str = " #";
const SUFFIX_DIGIT_COUNT: usize = 12;

const V1_LABEL_WARNING: &str = "The other run is a version 1 snapshot, which stores some of this run's labels as `***`, so a change between those labels is not seen. Make the snapshot again.";

/// Returns the suffix that identifies `original` after it is masked.
pub(super) fn format_digest_suffix(original: &str) -> String {
    let digest = Digest::from_content(original).to_string();
    format!("{SUFFIX_START}{}", &digest[..SUFFIX_DIGIT_COUNT])
}

/// Returns the digest suffix of `text`, if it is a redacted name or label.
pub(super) fn get_digest_suffix(text: &str) -> Option<&str> {
    let start = text
        .len()
        .checked_sub(SUFFIX_START.len() + SUFFIX_DIGIT_COUNT)?;
    let suffix = text.get(start..)?;
    let digits = suffix.strip_prefix(SUFFIX_START)?;
    (digits.bytes().all(|byte| byte.is_ascii_hexdigit()) && text.contains(MASK)).then_some(suffix)
}

pub(super) fn is_identity(kind: TextKind) -> bool {
    matches!(kind, TextKind::Name | TextKind::V1Name | TextKind::Label)
}

/// What redaction did to the names and labels of a run. [`align_redactions`] needs it.
#[derive(Clone, Debug, Default)]
pub struct Redaction {
    pub(super) has_redacted_identity: bool,
    /// The version 1 form of each label and name for which version 1 masked something else.
    pub(super) v1_texts: BTreeMap<String, String>,
}

impl<'a> FromIterator<&'a Self> for Redaction {
    /// Combines the redactions of the shards of one run.
    fn from_iter<I: IntoIterator<Item = &'a Self>>(shards: I) -> Self {
        let mut merged = Self::default();
        for shard in shards {
            merged.has_redacted_identity |= shard.has_redacted_identity;
            merged.v1_texts.extend(shard.v1_texts.clone());
        }
        merged
    }
}

impl Redaction {
    /// Masks the labels and group axes of `run` as version 1 did, for a comparison with its snapshot.
    /// Cases and checks carry their own version 1 names.
    pub fn restore_v1_texts(&self, run: &mut Run) {
        if self.v1_texts.is_empty() {
            return;
        }
        let has_masked_label = Cell::new(false);
        run.visit_text_mut(|kind, text| {
            if kind != TextKind::Label {
                return None;
            }
            let v1_text = self.v1_texts.get(text)?;
            has_masked_label.set(true);
            Some(v1_text.clone())
        });
        run.update_groups(|group| {
            for axis in &mut group.axes {
                if let Some(v1_text) = self.v1_texts.get(&axis.value) {
                    axis.value.clone_from(v1_text);
                }
            }
        });
        let warnings = &mut run.info_mut().provenance.warnings;
        if has_masked_label.get() && !warnings.iter().any(|warning| warning == V1_LABEL_WARNING) {
            warnings.push(V1_LABEL_WARNING.to_owned());
        }
    }
}

/// Gives equal names and labels the same text in all `runs`, although each run knew other secrets.
pub fn align_redactions(runs: &mut [(&mut Run, &Redaction)]) {
    let redacted_by_suffix = RefCell::new(BTreeMap::new());
    for (run, redaction) in runs.iter_mut() {
        if redaction.has_redacted_identity {
            run.visit_text_mut(|kind, text| {
                if is_identity(kind) {
                    record_redacted_text(&mut redacted_by_suffix.borrow_mut(), text);
                }
                None
            });
        }
    }
    let redacted_by_suffix = redacted_by_suffix.into_inner();
    if redacted_by_suffix.is_empty() {
        return;
    }
    for (run, _) in runs {
        run.visit_text_mut(|kind, text| {
            if !is_identity(kind) {
                return None;
            }
            let redacted = redacted_by_suffix
                .get(&format_digest_suffix(text))
                .or_else(|| redacted_by_suffix.get(get_digest_suffix(text)?))?;
            (redacted != text).then(|| redacted.clone())
        });
    }
}

/// Keeps the shortest redacted form of each original, which is the one with the most masked.
fn record_redacted_text(redacted_by_suffix: &mut BTreeMap<String, String>, text: &str) {
    let Some(suffix) = get_digest_suffix(text) else {
        return;
    };
    let shortest = redacted_by_suffix
        .entry(suffix.to_owned())
        .or_insert_with(|| text.to_owned());
    if (text.len(), text) < (shortest.len(), shortest.as_str()) {
        text.clone_into(shortest);
    }
}
