//! Selects and partitions any list of cases by their tags.

mod filter;
mod slice_id;
mod slice_resolver;

pub use self::filter::TagFilter;
pub(crate) use self::filter::find_tag_value;
pub use self::slice_id::{SliceDimension, SliceId};
pub(crate) use self::slice_resolver::{CaseSlice, ResolvedSlices, SliceResolver};
