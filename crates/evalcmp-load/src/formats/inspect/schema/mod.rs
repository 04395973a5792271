//! The fields of an Inspect log that are read.

mod events;
mod header;
mod sample;
mod transcript;

pub(super) use self::events::ScorerEvents;
pub(super) use self::header::{EvalSpec, Header, Results, ScorerSpec};
pub(super) use self::sample::{
    AttachmentsField, LegacyOutputField, ModelUsage, Sample, SampleLimit, Score,
};
pub(super) use self::transcript::{ToolCall, Transcript};
