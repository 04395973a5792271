//! Helpers that the library tests share.

mod assertions;
mod files;
mod notation;
mod run_strategy;

pub use self::assertions::{assert_contains, list_kinds, list_reason_codes};
pub use self::files::{TestDirectory, compare_records, get_fixture_path, load_fixture, load_path};
pub use self::notation::{build_policy, compare_cases, parse_attempt, parse_run};
pub use self::run_strategy::{
    RunSpec, build_proptest_config, generate_run, generate_shuffled_runs,
};
