//! Keys and values that categorize cases.

use compact_str::CompactString;

/// A key and a value that categorize a case, such as `topic = refunds`. It is not fingerprinted.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Tag {
    pub(crate) key: CompactString,
    pub(crate) value: CompactString,
}

impl Tag {
    /// The value of a tag that a producer records as a bare name.
    pub const FLAG_VALUE: &'static str = "true";

    /// Creates the tag `key = value`.
    pub fn new(key: &str, value: &str) -> Self {
        Self {
            key: key.into(),
            value: value.into(),
        }
    }

    /// The dimension, such as `topic`.
    pub fn key(&self) -> &str {
        &self.key
    }

    /// The category within that dimension, such as `refunds`.
    pub fn value(&self) -> &str {
        &self.value
    }
}
