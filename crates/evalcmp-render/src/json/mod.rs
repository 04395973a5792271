//! Writes results as JSON. The same result always gives the same bytes: there is no clock and no absolute path.

mod serialize;
mod v1;

pub use self::serialize::write_escaped;
pub(crate) use self::v1::list_non_default_settings;
pub use self::v1::{
    Verification, diff, write_diff, write_diff_summary, write_history, write_overview,
    write_ranking, write_verification, write_verification_error,
};
#[cfg(feature = "schema")]
pub use self::v1::{build_diff_schema, build_ranking_schema};
