//! The ways in which a check got worse, and why one may not block.

use crate::kind::Kind;

/// One way in which a check got worse.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Loss {
    /// The kind of loss.
    pub kind: Kind,
    /// Why the loss does not block, or `None` if it blocks.
    pub waiver: Option<Waiver>,
}

/// Why a loss does not block.
#[derive(Clone, Debug, PartialEq)]
pub enum Waiver {
    /// The noise-aware gate cannot distinguish it from noise.
    Noise,
    /// Errors caused it, and they are within `max-error-share`.
    ErrorShare,
    /// It was reviewed and accepted, for this reason.
    Accepted(String),
}

impl Loss {
    pub(crate) fn is_blocking(&self) -> bool {
        self.waiver.is_none()
    }

    pub(crate) fn is_blocking_decrease(&self) -> bool {
        self.kind.is_decrease() && self.is_blocking()
    }
}

/// Returns the kind of the first loss that blocks, or else of the first loss.
pub(crate) fn find_decisive_kind(losses: &[Loss]) -> Option<Kind> {
    let loss = losses
        .iter()
        .find(|loss| loss.is_blocking())
        .or(losses.first())?;
    Some(loss.kind)
}
