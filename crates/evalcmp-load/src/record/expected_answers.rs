//! The digest of a record's input or expected answer, and the expected answer of its case.

use evalcmp_model::{CaseId, Digest, Fingerprint, RunBuilder};
use foldhash::HashMap;
use serde_json::Value;

use super::field::Field;

/// The digest of an input or an expected answer in both fingerprint versions.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct ContentDigest {
    v1: Digest,
    latest: Digest,
}

impl ContentDigest {
    /// Version 2 hashes a number or a boolean as text, so that it equals the same cell of a CSV file.
    pub(super) fn from_field(field: &Field) -> Option<Self> {
        let v1 = field.compute_digest()?;
        let latest = match field.as_other() {
            Some(scalar @ (Value::Number(_) | Value::Bool(_))) => {
                Digest::from_content(scalar.to_string().trim_suffix(".0"))
            }
            _ => v1,
        };
        Some(Self { v1, latest })
    }

    /// Returns `fingerprint` with `digest` as its part `name`.
    pub(super) fn add_part(
        fingerprint: Fingerprint,
        name: &'static str,
        digest: Option<Self>,
    ) -> Fingerprint {
        match digest {
            Some(Self { v1, latest }) => {
                fingerprint.with_revised_part(name, Some(v1), Some(latest))
            }
            None => fingerprint,
        }
    }
}

impl From<Digest> for ContentDigest {
    fn from(digest: Digest) -> Self {
        Self {
            v1: digest,
            latest: digest,
        }
    }
}

/// The expected answer of each case, or `None` if its checks expect different answers.
#[derive(Default)]
pub(crate) struct ExpectedAnswers(HashMap<CaseId, Option<ContentDigest>>);

impl ExpectedAnswers {
    /// Adds the expected answer of one record of `case`, if it has one.
    pub(crate) fn add_answer(&mut self, case: CaseId, digest: Option<ContentDigest>) {
        if digest.is_some() {
            let case_digest = self.0.entry(case).or_insert(digest);
            if *case_digest != digest {
                *case_digest = None;
            }
        }
    }

    /// Adds the expected answer to the fingerprint of each case whose records agree on it.
    pub(crate) fn extend_fingerprints(self, builder: &mut RunBuilder) {
        for (case, digest) in self.0 {
            let part =
                ContentDigest::add_part(Fingerprint::default(), Fingerprint::EXPECTED, digest);
            builder.resume_case(case).extend_fingerprint(&part);
        }
    }
}
