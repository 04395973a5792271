//! The name of a format. `registry` maps each name to its loader.

use std::fmt;

/// A format of result files.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Format(&'static str);

impl Format {
    pub(crate) const SNAPSHOT: Self = Self("snapshot");

    pub(crate) const fn new(name: &'static str) -> Self {
        Self(name)
    }

    /// The name that reports and the `format` setting use.
    pub fn name(self) -> &'static str {
        self.0
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}

impl fmt::Debug for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(self.0)
    }
}
