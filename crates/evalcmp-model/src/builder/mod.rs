//! The one way to construct a [`Run`](crate::Run), for loaders and harnesses alike.

mod case_builder;
mod case_table;
mod check_table;
mod run_builder;
mod run_size;

pub use self::case_builder::CaseBuilder;
pub use self::case_table::{CaseId, CaseKey};
pub use self::run_builder::RunBuilder;
pub use self::run_size::RunSize;
