//! Pairs each group, case and check of the baseline with its counterpart in the current run.

mod cases;
mod checks;
mod group_labels;
mod groups;
mod matching;

pub(crate) use self::cases::{CaseIndex, CasePair, Pairing, match_cases, split_cases_by_group};
pub(crate) use self::checks::{
    CASE_CHECK_NAME, CheckEvidence, CheckPair, pair_checks, pair_checks_with_summaries,
    validate_implied_attempts,
};
pub(crate) use self::group_labels::{build_group_labels, format_case_id};
pub(crate) use self::groups::collect_tasks;
