//! SHA-256 digests: whole ones for files, and truncated ones for fingerprints.

use std::fmt;
use std::num::NonZeroU64;

use compact_str::CompactString;
use serde::{Deserialize, Serialize};
use sha2::Digest as _;
use smallvec::SmallVec;

/// The first 64 bits of a SHA-256, serialized as 16 hex digits.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "CompactString")]
pub struct Digest(NonZeroU64);

impl Digest {
    /// Stands for a field that the input shows to be unset, so that setting it later is an edit.
    pub const UNSET: Self = Self(NonZeroU64::MAX);

    /// Hashes text or bytes.
    pub fn from_content(content: impl AsRef<[u8]>) -> Self {
        Sha256::from_content(content).into()
    }

    /// Hashes a sequence of digests, in order.
    pub fn from_sequence(digests: impl IntoIterator<Item = Self>) -> Self {
        let mut bytes = SmallVec::<u8, 128>::new();
        for digest in digests {
            bytes.extend(digest.to_bytes());
        }
        Self::from_content(bytes)
    }

    /// Hashes a collection of digests, regardless of their order.
    pub fn from_unordered(digests: impl IntoIterator<Item = Self>) -> Self {
        let mut digests = SmallVec::<Self, 8>::from_iter(digests);
        digests.sort_unstable();
        Self::from_sequence(digests)
    }

    /// Returns the first eight hex digits, which suffice to keep two names distinct.
    pub fn to_short_hex(self) -> String {
        hex::encode(&self.to_bytes()[..4])
    }

    pub(crate) fn to_bytes(self) -> [u8; 8] {
        self.0.get().to_be_bytes()
    }
}

impl From<Sha256> for Digest {
    fn from(sha256: Sha256) -> Self {
        let prefix = u64::from_be_bytes(std::array::from_fn(|index| sha256.0[index]));
        Self(NonZeroU64::new(prefix).unwrap_or(NonZeroU64::MIN))
    }
}

impl fmt::Display for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

impl fmt::Debug for Digest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Digest> for String {
    fn from(digest: Digest) -> Self {
        digest.to_string()
    }
}

impl TryFrom<CompactString> for Digest {
    type Error = &'static str;

    fn try_from(text: CompactString) -> Result<Self, Self::Error> {
        const MESSAGE: &str = "a digest is 16 hex digits";
        let bytes = hex::FromHex::from_hex(text.as_str()).map_err(|_| MESSAGE)?;
        NonZeroU64::new(u64::from_be_bytes(bytes))
            .map(Self)
            .ok_or(MESSAGE)
    }
}

/// A SHA-256, written as hex.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Sha256(pub [u8; 32]);

impl Sha256 {
    /// Hashes text or bytes.
    pub fn from_content(content: impl AsRef<[u8]>) -> Self {
        Self(sha2::Sha256::digest(content).into())
    }

    /// Returns the first twelve hex digits, which reports show.
    pub fn to_short_hex(&self) -> String {
        hex::encode(&self.0[..6])
    }
}

impl fmt::Display for Sha256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&hex::encode(self.0))
    }
}

impl fmt::Debug for Sha256 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl From<Sha256> for String {
    fn from(digest: Sha256) -> Self {
        digest.to_string()
    }
}

impl TryFrom<String> for Sha256 {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        hex::FromHex::from_hex(text)
            .map(Self)
            .map_err(|_| "a SHA-256 is 64 hex digits")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn digest_is_a_prefix_of_the_sha256() {
        assert_eq!(Digest::from_content("abc").to_string(), "ba7816bf8f01cfea");
    }
}
