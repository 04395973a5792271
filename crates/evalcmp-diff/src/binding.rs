//! The digests that bind an acceptance to one change. Policy files store them, so the recipes must not change.

use std::sync::OnceLock;

use evalcmp_model::{Attempt, Digest, Direction, Fingerprint, Role};

use crate::digest_builder::DigestBuilder;
use crate::labels::collect_labels;
use crate::pairing::{CasePair, CheckEvidence, CheckPair, Pairing};
use crate::run_identity::digest_run_identity;

/// The digests that bind an acceptance to one check of one case.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Binding {
    /// Covers the group, the names, and the fingerprints in both runs.
    pub(crate) fingerprint: Digest,
    /// Covers the identity of the baseline run and its results for the check.
    pub(crate) baseline: Digest,
}

/// Computes the bindings of the checks of one pairing.
pub(crate) struct BindingFactory<'p> {
    pairing: &'p Pairing<'p>,
    baseline_identity: OnceLock<Digest>,
}

impl<'p> BindingFactory<'p> {
    pub(crate) fn new(pairing: &'p Pairing<'p>) -> Self {
        Self {
            pairing,
            baseline_identity: OnceLock::new(),
        }
    }

    pub(crate) fn compute_binding(&self, case: &CasePair, pair: &CheckPair) -> Binding {
        Binding {
            fingerprint: self.digest_fingerprints(case, pair),
            baseline: self.digest_baseline(pair),
        }
    }

    fn digest_fingerprints(&self, case: &CasePair, pair: &CheckPair) -> Digest {
        let mut builder = DigestBuilder::default();
        builder.add_group(self.pairing.get_group(case));
        builder.add_text(case.latest.name());
        builder.add_text(pair.spec.name());
        builder.add_digest(case.sides.baseline.unwrap_or(case.latest).check_set());
        for side in pair.sides.iter() {
            let spec = side.as_ref().and_then(CheckEvidence::spec);
            builder.add_digest(
                side.as_ref()
                    .map(|side| side.case.fingerprint().to_digest()),
            );
            builder.add_digest(spec.map(|spec| spec.fingerprint.to_digest()));
            builder.add_flag(spec.is_some_and(|spec| spec.role == Role::Advisory));
            builder.add_flag(spec.is_some_and(|spec| spec.direction == Direction::Lower));
        }
        builder.finish()
    }

    fn digest_baseline(&self, pair: &CheckPair) -> Digest {
        let identity = self
            .baseline_identity
            .get_or_init(|| digest_run_identity(self.pairing.runs.baseline));
        let mut builder = DigestBuilder::default();
        builder.add_digest(Some(*identity));
        if let Some(baseline) = &pair.sides.baseline {
            builder.add_outcomes(baseline.attempts.iter());
        }
        builder.finish()
    }
}

/// Computes the `fingerprint` of an acceptance that version 0.1 wrote.
pub(crate) fn digest_v1_fingerprints(pair: &CheckPair) -> Digest {
    let digest_v1_view = |fingerprint: Option<&Fingerprint>| {
        fingerprint
            .map_or_default(Fingerprint::to_v1_view)
            .to_digest()
    };
    let mut digests = Vec::new();
    for side in pair.sides.iter() {
        let spec = side.as_ref().and_then(CheckEvidence::spec);
        let is_advisory =
            spec.is_some_and(|spec| spec.v1_role().unwrap_or(spec.role) == Role::Advisory);
        let is_lower_better = spec.is_some_and(|spec| spec.direction == Direction::Lower);
        digests.push(digest_v1_view(
            side.as_ref().map(|side| side.case.fingerprint()),
        ));
        digests.push(digest_v1_view(spec.map(|spec| &spec.fingerprint)));
        digests.push(Digest::from_content([
            u8::from(is_advisory),
            u8::from(is_lower_better),
        ]));
    }
    Digest::from_sequence(digests)
}

/// Computes the digest of the set of labels of `attempts`, if they have any.
pub(crate) fn digest_labels(attempts: &[Attempt]) -> Option<Digest> {
    let labels = collect_labels(attempts);
    if labels.is_empty() {
        return None;
    }
    Some(Digest::from_sequence(
        labels.into_iter().map(Digest::from_content),
    ))
}
