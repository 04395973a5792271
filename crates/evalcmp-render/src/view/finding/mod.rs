//! The presentation of a change to one check of one case.

#[cfg(feature = "html")]
mod attempt_group;
#[cfg(feature = "html")]
mod compared_text;
#[cfg(feature = "html")]
mod detail;
mod failing_attempt;
mod finding_view;
mod note;
mod sides;
mod table;
#[cfg(feature = "html")]
mod text_diff;
#[cfg(feature = "html")]
mod tool_calls;

pub(crate) use self::finding_view::FindingView;
pub(crate) use self::table::{FindingScope, FindingTable};
#[cfg(feature = "html")]
pub(crate) use self::{
    attempt_group::AttemptGroup,
    compared_text::{ComparedText, TextContent},
    detail::{AttemptPair, DetailLimits, FindingDetail},
    finding_view::FindingColumn,
    text_diff::Segment,
};
