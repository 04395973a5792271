//! Assembles fingerprints that can be compared with snapshots of either version.

use evalcmp_model::{Digest, Fingerprint};

/// A value as snapshot version 1 computed it, and as version 2 does.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Versioned<T> {
    pub(super) v1: T,
    pub(super) v2: T,
}

impl<T: Copy + PartialEq> Versioned<T> {
    /// Creates a value that is the same in both versions.
    pub(super) fn from_shared(value: T) -> Self {
        Self {
            v1: value,
            v2: value,
        }
    }

    pub(super) fn to_optional(self) -> Versioned<Option<T>> {
        Versioned {
            v1: Some(self.v1),
            v2: Some(self.v2),
        }
    }
}

/// Applies `combine` to the `digests` of each version. It hashes once if the versions agree.
pub(super) fn combine_digests(
    digests: impl Iterator<Item = Versioned<Digest>> + Clone,
    combine: fn(Vec<Digest>) -> Digest,
) -> Versioned<Digest> {
    let v1 = combine(digests.clone().map(|digest| digest.v1).collect());
    if digests.clone().all(|digest| digest.v1 == digest.v2) {
        return Versioned::from_shared(v1);
    }
    Versioned {
        v1,
        v2: combine(digests.map(|digest| digest.v2).collect()),
    }
}

/// Returns `digest` combined with `additions`, or `digest` itself if there are none.
pub(super) fn extend_digest(digest: Digest, additions: impl IntoIterator<Item = Digest>) -> Digest {
    digest_all(additions).map_or(digest, |added| Digest::from_sequence([digest, added]))
}

/// Returns one digest for `digests` in any order, or `None` if there are none.
pub(super) fn digest_all(digests: impl IntoIterator<Item = Digest>) -> Option<Digest> {
    let mut digests = digests.into_iter().peekable();
    digests.peek()?;
    Some(Digest::from_unordered(digests))
}

/// Builds a fingerprint from named `parts`, allocating once if the versions agree on all of them.
pub(super) fn build_fingerprint(
    parts: &[(&'static str, Versioned<Option<Digest>>)],
) -> Fingerprint {
    let shared_parts = parts.iter().filter(|(_, digest)| digest.v1 == digest.v2);
    let mut fingerprint =
        Fingerprint::from_parts(shared_parts.map(|(name, digest)| (*name, digest.v1)));
    for (name, digest) in parts {
        if digest.v1 != digest.v2 {
            fingerprint = fingerprint.with_revised_part(name, digest.v1, digest.v2);
        }
    }
    fingerprint
}
