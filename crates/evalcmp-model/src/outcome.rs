//! The result of an attempt.

use crate::number::FiniteF64;

/// The result of an attempt. The first three variants are *graded*.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome<'a> {
    /// A pass or a fail.
    Judged {
        /// The verdict.
        passed: bool,
        /// The score that the verdict is based on, if there is one.
        score: Option<FiniteF64>,
    },
    /// A score with no verdict.
    Measured(FiniteF64),
    /// Text with no order.
    Labelled(&'a str),
    /// Not run.
    Skipped,
    /// The system or its grader failed, the score is not finite, or the sample was invalidated.
    Error,
}

impl<'a> Outcome<'a> {
    /// The verdict, if there is one.
    #[inline]
    pub fn passed(self) -> Option<bool> {
        match self {
            Self::Judged { passed, .. } => Some(passed),
            _ => None,
        }
    }

    /// The score, if there is one.
    #[inline]
    pub fn score(self) -> Option<f64> {
        match self {
            Self::Judged { score, .. } => score.map(FiniteF64::get),
            Self::Measured(score) => Some(score.get()),
            _ => None,
        }
    }

    /// The label, if there is one.
    #[inline]
    pub fn label(self) -> Option<&'a str> {
        match self {
            Self::Labelled(label) => Some(label),
            _ => None,
        }
    }

    /// Whether the attempt was judged, measured or labelled.
    #[inline]
    pub fn is_graded(self) -> bool {
        !matches!(self, Self::Skipped | Self::Error)
    }
}
