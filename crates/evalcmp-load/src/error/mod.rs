//! Why an input could not be loaded.

mod cause;
mod limit;
mod load_error;
mod location;
mod table;
mod unrecognised;

pub use cause::LoadErrorCause;
pub use limit::Limit;
pub use load_error::LoadError;
pub(crate) use load_error::Result;
pub use location::Location;
pub use table::{ColumnSummary, ColumnType, TableError, UnknownTable};
pub use unrecognised::UnrecognisedContent;
