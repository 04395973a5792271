//! The order in which summaries list checks.

use std::cmp::Reverse;

/// Returns the key that sorts the checks with the most cases first, and then by name.
pub(crate) fn build_check_sort_key(case_count: usize, check_name: &str) -> impl Ord + use<> {
    (Reverse(case_count), check_name.to_owned())
}
