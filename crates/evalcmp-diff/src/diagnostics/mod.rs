//! What a comparison has to say, as data. The render crate puts it into words.

mod change_note;
mod examples;
mod failure_reason;
mod level_breach;
mod pairing_note;
mod warning;

pub use self::change_note::{ChangeNote, NamedCheck, NotedCause};
pub use self::examples::{CheckRef, Examples};
pub use self::failure_reason::{FailureReason, GeneralizationFailure, GeneralizationState};
pub use self::level_breach::{AcceptedSubject, LevelBreach};
pub use self::pairing_note::PairingNote;
pub use self::warning::ComparisonWarning;
