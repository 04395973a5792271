//! The fingerprints of cases and checks.

mod case;
mod check;
mod judge;
mod judge_calls;
mod question;
mod scorer_index;

pub(super) use self::case::fingerprint_case;
pub(super) use self::check::fingerprint_checks;
pub(super) use self::judge_calls::JudgeCalls;
pub(super) use self::question::Question;
