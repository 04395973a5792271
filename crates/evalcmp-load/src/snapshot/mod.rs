//! A run as small, sorted, versioned JSON Lines: a header, then one case or definition a line.

mod definitions;
mod reader;
mod schema;
mod table_mapping;
mod trial_order;
mod writer;

pub(crate) use self::reader::SnapshotLoader;
pub use self::reader::read_table_mapping;
pub use self::table_mapping::StoredTableMapping;
pub use self::writer::{Detail, write};
