//! Named digests that reveal whether a case or a grader was edited between two runs.
//!
//! Snapshots store fingerprints, so a recipe cannot simply change. Each part has a [`PartScope`],
//! which lets one fingerprint be compared with those of either snapshot version.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};

use smallvec::SmallVec;

use crate::digest::Digest;

/// The comparisons in which a [`FingerprintPart`] is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartScope {
    /// Both fingerprint versions have this part, with the same recipe.
    Shared,
    /// Version 1 lacks this part, or computes it differently.
    Added,
    /// A difference is not an edit, but a gain across it is not confirmed.
    Advisory,
    /// The digest that version 1 computes. Only [`Fingerprint::to_v1_view`] uses it.
    Superseded,
}

/// One named digest of a [`Fingerprint`].
#[derive(Clone, Debug, Eq, PartialOrd, Ord)]
pub struct FingerprintPart {
    /// What the digest covers, such as [`Fingerprint::INPUT`].
    pub name: Cow<'static, str>,
    /// The digest of that content.
    pub digest: Digest,
    /// The comparisons in which the part is used.
    pub scope: PartScope,
}

// Nearly all equal names are the same constant, which needs no comparison of text.
impl PartialEq for FingerprintPart {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        self.digest == other.digest
            && self.scope == other.scope
            && (std::ptr::eq(&*self.name, &*other.name) || self.name == other.name)
    }
}

impl FingerprintPart {
    fn new(name: &'static str, digest: Digest, scope: PartScope) -> Self {
        Self {
            name: Cow::Borrowed(name),
            digest,
            scope,
        }
    }

    /// Returns the key that is unique within a fingerprint. Identity parts sort first.
    fn get_sort_key(&self) -> (PartScope, &str) {
        match self.scope {
            PartScope::Added => (PartScope::Shared, &self.name),
            scope => (scope, &self.name),
        }
    }

    fn is_identity(&self) -> bool {
        self.scope <= PartScope::Added
    }

    fn is_location(&self) -> bool {
        self.name == Fingerprint::LOCATION
    }
}

/// A set of named digests. Two fingerprints differ only in parts that both of them have.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint(Box<[FingerprintPart]>);

/// The result of [`Fingerprint::compare_parts`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FingerprintMatch {
    /// Both have the same parts with the same digests, or neither has any part.
    Same,
    /// No edit is visible, but a part is missing on one side, an advisory part differs, or content
    /// was withheld.
    Unconfirmed,
    /// A part that both have differs.
    Differs,
}

impl Fingerprint {
    /// The part for a case's question. A case that has it can be paired under a new name.
    pub const INPUT: &'static str = "input";
    /// The part for the expected answer.
    pub const EXPECTED: &'static str = "expected";
    /// The part for what a check measures. A check that has it can be paired under a new name.
    pub const MEASURE: &'static str = "measure";
    /// The part for a grader's configuration.
    pub const GRADER: &'static str = "grader";
    /// The part whose presence means that some content could not be fingerprinted.
    pub const WITHHELD: &'static str = "withheld";
    /// The part for where a case is defined. See [`with_location`](Self::with_location).
    const LOCATION: &'static str = "location";

    /// Builds a fingerprint from the parts whose digest is known.
    pub fn from_parts(parts: impl IntoIterator<Item = (&'static str, Option<Digest>)>) -> Self {
        parts
            .into_iter()
            .filter_map(|(name, digest)| {
                Some(FingerprintPart::new(name, digest?, PartScope::Shared))
            })
            .collect()
    }

    /// Adds a part that version 1 lacks. `None` means that the input shows the field to be unset.
    #[must_use]
    pub fn with_added_part(self, name: &'static str, digest: Option<Digest>) -> Self {
        self.with_part(
            name,
            Some(digest.unwrap_or(Digest::UNSET)),
            PartScope::Added,
        )
    }

    /// Adds a part whose recipe changed. `None` means that the version has no such part.
    #[must_use]
    pub fn with_revised_part(
        self,
        name: &'static str,
        v1_digest: Option<Digest>,
        digest: Option<Digest>,
    ) -> Self {
        if v1_digest == digest {
            return self.with_part(name, digest, PartScope::Shared);
        }
        self.with_part(name, v1_digest, PartScope::Superseded)
            .with_part(name, digest, PartScope::Added)
    }

    /// Adds a part for content that the system under test may write. `None` means no such content.
    #[must_use]
    pub fn with_advisory_part(self, name: &'static str, digest: Option<Digest>) -> Self {
        self.with_part(name, digest, PartScope::Advisory)
    }

    /// Records that some content could not be fingerprinted, so that equal parts confirm nothing.
    #[must_use]
    pub fn with_withheld_content(self) -> Self {
        self.with_part(Self::WITHHELD, Some(Digest::UNSET), PartScope::Advisory)
    }

    /// Sets the digest of where a case is defined, such as its suite and source file.
    ///
    /// Cases of one name in different locations are different cases, but a case that moves to
    /// another location is not edited.
    #[must_use]
    pub fn with_location(self, digest: Digest) -> Self {
        self.with_part(Self::LOCATION, Some(digest), PartScope::Added)
    }

    /// Whether it has no part that could reveal an edit.
    pub fn is_empty(&self) -> bool {
        self.0.iter().all(FingerprintPart::is_location)
    }

    /// Every part, of any scope.
    pub fn parts(&self) -> &[FingerprintPart] {
        &self.0
    }

    /// The parts that identify a case or a check, as a key for pairing.
    pub fn identity(&self) -> FingerprintIdentity<'_> {
        let identity_count = self.0.iter().take_while(|part| part.is_identity()).count();
        FingerprintIdentity(&self.0[..identity_count])
    }

    /// Returns the digest of the identity part called `name`.
    pub fn get_part(&self, name: &str) -> Option<Digest> {
        let part = self
            .0
            .iter()
            .find(|part| part.is_identity() && part.name == name)?;
        Some(part.digest)
    }

    /// Hashes the identity parts into one digest.
    pub fn to_digest(&self) -> Digest {
        let mut bytes = SmallVec::<u8, 128>::new();
        for (name, digest) in self.identity().iter() {
            bytes.extend(name.as_bytes());
            bytes.extend(digest.to_bytes());
        }
        Digest::from_content(bytes)
    }

    /// Compares this fingerprint with `other`, part by part.
    pub fn compare_parts(&self, other: &Self) -> FingerprintMatch {
        let is_equal = self == other;
        let is_same_content = is_equal || self.iter_content().eq(other.iter_content());
        if !is_same_content && self.find_differing_parts(other).next().is_some() {
            return FingerprintMatch::Differs;
        }
        let is_same_advisory = is_equal
            || self
                .find_parts(PartScope::Advisory)
                .eq(other.find_parts(PartScope::Advisory));
        if is_same_content && is_same_advisory && !self.has_withheld_content() {
            FingerprintMatch::Same
        } else {
            FingerprintMatch::Unconfirmed
        }
    }

    /// Returns the names of the parts that show an edit: both fingerprints have them, with
    /// different digests.
    pub fn find_differing_parts(&self, other: &Self) -> impl Iterator<Item = &str> {
        self.iter_content()
            .filter(|(name, digest)| other.get_part(name).is_some_and(|other| other != *digest))
            .map(|(name, _)| name)
    }

    /// Adds the parts that only `other` has. An advisory part that differs becomes withheld content.
    pub fn merge_missing_parts(&mut self, other: &Self) {
        if self == other {
            return;
        }
        let mut parts = self.0.to_vec();
        for part in &other.0 {
            match parts
                .iter_mut()
                .find(|known| known.get_sort_key() == part.get_sort_key())
            {
                None => parts.push(part.clone()),
                Some(known) if known.is_identity() || known.digest == part.digest => {}
                Some(known) => {
                    // The minimum does not depend on the order in which attempts are read.
                    known.digest = known.digest.min(part.digest);
                    if part.scope == PartScope::Advisory {
                        parts.extend(Self::default().with_withheld_content().0);
                    }
                }
            }
        }
        *self = parts.into_iter().collect();
    }

    /// Returns the fingerprint that version 1 computes for the same content.
    ///
    /// If that omits content which is set, the result has withheld content, since a version 1
    /// fingerprint cannot show that the content is unchanged.
    #[must_use]
    pub fn to_v1_view(&self) -> Self {
        let superseded = self.find_parts(PartScope::Superseded);
        let v1_parts = superseded.chain(self.find_parts(PartScope::Shared));
        let view: Self = v1_parts
            .map(|part| FingerprintPart {
                scope: PartScope::Shared,
                ..part.clone()
            })
            .collect();
        let omits_content = self
            .find_parts(PartScope::Added)
            .any(|part| part.digest != Digest::UNSET && !part.is_location())
            || self.find_parts(PartScope::Advisory).next().is_some();
        if omits_content {
            view.with_withheld_content()
        } else {
            view
        }
    }

    /// Whether no identity part that both fingerprints have differs.
    pub(crate) fn is_compatible_with(&self, other: &Self) -> bool {
        self == other
            || self
                .identity()
                .iter()
                .all(|(name, digest)| other.get_part(name).is_none_or(|other| other == digest))
    }

    /// Iterates over the identity parts except the location.
    fn iter_content(&self) -> impl Iterator<Item = (&str, Digest)> {
        let parts = self.identity().iter();
        parts.filter(|(name, _)| *name != Self::LOCATION)
    }

    fn has_withheld_content(&self) -> bool {
        self.0
            .iter()
            .any(|part| part.scope != PartScope::Superseded && part.name == Self::WITHHELD)
    }

    fn find_parts(&self, scope: PartScope) -> impl Iterator<Item = &FingerprintPart> {
        self.0.iter().filter(move |part| part.scope == scope)
    }

    /// Adds a part, or replaces the one that has the same name and use.
    fn with_part(self, name: &'static str, digest: Option<Digest>, scope: PartScope) -> Self {
        let Some(digest) = digest else { return self };
        let part = FingerprintPart::new(name, digest, scope);
        let mut parts = self.0.into_vec();
        match parts.binary_search_by(|known| known.get_sort_key().cmp(&part.get_sort_key())) {
            Ok(position) => parts[position] = part,
            Err(position) => {
                parts.reserve_exact(1);
                parts.insert(position, part);
            }
        }
        Self(parts.into_boxed_slice())
    }
}

/// Of several parts with the same name and use, the first is kept.
impl FromIterator<FingerprintPart> for Fingerprint {
    fn from_iter<I: IntoIterator<Item = FingerprintPart>>(parts: I) -> Self {
        // Collected on the stack first, so that the one allocation has its exact size.
        let mut parts = SmallVec::<FingerprintPart, 8>::from_iter(parts);
        parts.sort_by(|a, b| a.get_sort_key().cmp(&b.get_sort_key()));
        parts.dedup_by(|a, b| a.get_sort_key() == b.get_sort_key());
        Self(parts.into_boxed_slice())
    }
}

impl Hash for Fingerprint {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

/// The parts of a [`Fingerprint`] that distinguish two cases or two checks with one name.
#[derive(Clone, Copy, Debug, Eq)]
pub struct FingerprintIdentity<'a>(&'a [FingerprintPart]);

impl<'a> FingerprintIdentity<'a> {
    /// Iterates over the name and the digest of each part, in order of name.
    pub fn iter(self) -> impl Iterator<Item = (&'a str, Digest)> {
        self.0.iter().map(|part| (&*part.name, part.digest))
    }
}

impl PartialEq for FingerprintIdentity<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0 || self.iter().eq(other.iter())
    }
}

// The digests alone are selective enough, and hashing the names too was visible in profiles.
impl Hash for FingerprintIdentity<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        for part in self.0 {
            part.digest.hash(state);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::FingerprintMatch::{Differs, Same, Unconfirmed};
    use super::*;

    fn hash_text(text: &str) -> Option<Digest> {
        Some(Digest::from_content(text))
    }

    fn build_question() -> Fingerprint {
        Fingerprint::from_parts([("input", hash_text("q"))])
    }

    #[test]
    fn fingerprints_differ_only_in_parts_that_both_have() {
        let complete =
            Fingerprint::from_parts([("input", hash_text("q")), ("expected", hash_text("a"))]);
        let edited = Fingerprint::from_parts([("expected", hash_text("b"))]);
        assert_eq!(complete.compare_parts(&complete), Same);
        assert_eq!(complete.compare_parts(&build_question()), Unconfirmed);
        assert_eq!(complete.compare_parts(&edited), Differs);
    }

    #[test]
    fn setting_an_added_part_is_an_edit_that_version_1_cannot_confirm() {
        let unset = build_question().with_added_part("setup", None);
        let set = build_question().with_added_part("setup", hash_text("touch answer"));
        assert_eq!(unset.compare_parts(&set), Differs);
        assert_eq!(unset.to_v1_view(), build_question());
        assert_eq!(
            build_question().compare_parts(&set.to_v1_view()),
            Unconfirmed
        );
    }

    #[test]
    fn superseded_digest_counts_only_in_the_v1_view() {
        let [first, second] = ["timeout=1", "timeout=2"].map(|config| {
            Fingerprint::default().with_revised_part("judge", hash_text(config), hash_text("judge"))
        });
        assert_eq!(first.compare_parts(&second), Same);
        assert_eq!(
            first.to_v1_view().compare_parts(&second.to_v1_view()),
            Differs
        );
    }

    #[test]
    fn location_separates_cases_but_is_not_an_edit() {
        let [first, second] = ["a.test.js", "b.test.js"]
            .map(|file| Fingerprint::default().with_location(Digest::from_content(file)));
        assert!(!first.is_compatible_with(&second));
        assert_eq!(first.compare_parts(&second), Same);
        assert_eq!(first.compare_parts(&Fingerprint::default()), Same);
        assert_eq!(first.to_v1_view(), Fingerprint::default());
    }

    #[test]
    fn advisory_part_is_no_part_of_identity() {
        let [first, second] =
            ["a", "b"].map(|text| build_question().with_advisory_part("metadata", hash_text(text)));
        assert_eq!(first.identity(), second.identity());
        assert_eq!(first.compare_parts(&first), Same);
        assert_eq!(first.compare_parts(&second), Unconfirmed);

        let mut merged = first.clone();
        merged.merge_missing_parts(&second);
        assert_eq!(merged.compare_parts(&merged), Unconfirmed);
    }
}
