//! The paired difference in pass rate, overall and for each check name.

use std::cmp::Reverse;

use foldhash::HashMap;

use crate::case_results::{CaseResultTable, compute_mean_rate_difference};
use crate::selection::CaseSelection;
use crate::stats::{Estimate, Moments};

/// Some tools name a check after its expected value, which gives as many names as there are cases.
const MAX_LISTED_CHECKS: usize = 50;

/// The mean change in pass rate over the comparable cases.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct PairedDifference {
    /// The change over all gating checks, averaged within each case first.
    pub overall: Estimate,
    /// The number of checks that have a verdict but could not be compared.
    pub omitted_check_count: usize,
    /// The change for each check name, with the most cases first. It is limited to 50 names: those whose
    /// pass rate decreased, and then those with the most cases.
    pub by_check: Vec<CheckDifference>,
    /// The number of check names that have a comparable verdict.
    pub check_name_count: usize,
}

/// The mean change in pass rate of the checks of one name.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CheckDifference {
    /// The name of the check.
    pub check: String,
    /// The change.
    pub estimate: Estimate,
}

/// Returns `None` if no selected case has a comparable verdict.
pub(crate) fn summarize_differences(
    results: &CaseResultTable,
    selection: &CaseSelection,
) -> Option<PairedDifference> {
    let mut overall = Moments::default();
    let mut moments_by_check: HashMap<&str, Moments> = HashMap::default();
    let mut omitted_check_count = 0;
    for case_index in selection.iter() {
        if let Some(difference) = compute_mean_rate_difference(results.get_checks(case_index)) {
            overall.add_difference(difference);
        }
        for check in results.iter_gating_checks(case_index) {
            if let Some(difference) = check.compute_rate_difference()
                && let Some(spec) = check.spec
            {
                moments_by_check
                    .entry(spec.name())
                    .or_default()
                    .add_difference(difference);
            } else if check
                .sides
                .iter()
                .flatten()
                .any(|totals| totals.verdict_count > 0)
            {
                omitted_check_count += 1;
            }
        }
    }
    Some(PairedDifference {
        overall: overall.estimate_mean()?,
        omitted_check_count,
        check_name_count: moments_by_check.len(),
        by_check: list_most_common_checks(moments_by_check),
    })
}

fn list_most_common_checks<'a>(
    moments_by_check: HashMap<&'a str, Moments>,
) -> Vec<CheckDifference> {
    let get_sort_key = |(name, moments): &(&'a str, Moments)| (Reverse(moments.count), *name);
    let mut checks = Vec::from_iter(moments_by_check);
    if checks.len() > MAX_LISTED_CHECKS {
        checks.select_nth_unstable_by_key(MAX_LISTED_CHECKS, |check| {
            (!check.1.has_negative_mean(), get_sort_key(check))
        });
        checks.truncate(MAX_LISTED_CHECKS);
    }
    checks.sort_unstable_by_key(get_sort_key);
    let mut differences = Vec::new();
    for (name, moments) in checks {
        if let Some(estimate) = moments.estimate_mean() {
            differences.push(CheckDifference {
                check: name.to_owned(),
                estimate,
            });
        }
    }
    differences
}
