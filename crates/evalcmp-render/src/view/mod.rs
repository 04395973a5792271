//! Selects, orders and words the content of each report, independently of the output format.

mod cells;
mod diff;
mod finding;
#[cfg(feature = "html")]
mod highlights;
mod history;
mod overview;
mod ranking;
mod report;
mod section;

pub(crate) use self::finding::{FindingScope, FindingTable, FindingView};
pub use self::report::View;
pub(crate) use self::section::Block;
#[cfg(feature = "html")]
pub(crate) use self::{
    diff::slices::SliceRow,
    finding::{
        AttemptGroup, AttemptPair, ComparedText, DetailLimits, FindingColumn, FindingDetail,
        Segment, TextContent,
    },
    highlights::{Highlights, RunDifference},
    report::VisibleSection,
};
