//! Whether a piece of text reports a success, a failure or a warning.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Status {
    Success,
    Failure,
    Warning,
    Neutral,
}

impl Status {
    /// Returns the symbol that precedes the text, so that color is never the only indicator.
    pub(crate) fn get_prefix(self) -> &'static str {
        match self {
            Self::Success => "✓ ",
            Self::Failure => "✗ ",
            Self::Warning => "! ",
            Self::Neutral => "",
        }
    }
}
