//! The identity of a slice.

use std::fmt;

/// Identifies a slice: the cases of one group, the cases with one tag value, or the checks of one name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SliceId {
    /// What the suite is divided by.
    pub dimension: SliceDimension,
    /// The label of the group, the value of the tag or the name of the check.
    pub value: String,
}

/// What a suite is divided by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum SliceDimension {
    /// The tag with this key.
    Tag(String),
    /// The task, and what was under test in it.
    Group,
    /// The name of the check.
    Check,
}

impl SliceId {
    /// Returns the key of the tag, `group` or `check`.
    pub fn key(&self) -> &str {
        match &self.dimension {
            SliceDimension::Tag(key) => key,
            SliceDimension::Group => "group",
            SliceDimension::Check => "check",
        }
    }
}

impl fmt::Display for SliceId {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{} = {}", self.key(), self.value)
    }
}
