//! The result of confirming decreases by a rerun.

use evalcmp_diff::SecondStageOutcome;
use evalcmp_model::{Provenance, RunSide};
use serde::Serialize;

use super::convert::convert_all;
use super::source::Sha256;

/// The result of testing the reruns of `statistics.confirmation`.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct SecondStage<'a> {
    outcome: Outcome,
    /// The p-value of the test of single checks, on the fresh attempts alone. Null if they were not tested.
    p: Option<f64>,
    /// The level of that test.
    level: Option<f64>,
    /// The checks for which a rerun has too few attempts.
    shortfalls: Vec<Shortfall<'a>>,
    baseline_rerun: RerunSource<'a>,
    current_rerun: RerunSource<'a>,
}

/// What the reruns show.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[cfg_attr(feature = "schema", schemars(rename = "SecondStageOutcome"))]
#[serde(rename_all = "snake_case")]
enum Outcome {
    /// The first stage left no case undecided.
    NotNeeded,
    /// A rerun is unfinished, or has too few attempts.
    Incomplete,
    /// No decrease is significant.
    Cleared,
    /// The decreases of `statistics.named_checks` are significant.
    Confirmed,
}

impl<'a> From<&'a evalcmp_diff::SecondStage> for SecondStage<'a> {
    fn from(stage: &'a evalcmp_diff::SecondStage) -> Self {
        let mut shortfalls = Vec::new();
        let (outcome, test) = match &stage.outcome {
            SecondStageOutcome::NotNeeded => (Outcome::NotNeeded, None),
            SecondStageOutcome::Unfinished(_) => (Outcome::Incomplete, None),
            SecondStageOutcome::Incomplete(checks) => {
                shortfalls = convert_all(checks);
                (Outcome::Incomplete, None)
            }
            SecondStageOutcome::Cleared(test) => (Outcome::Cleared, Some(test)),
            SecondStageOutcome::Confirmed { test, .. } => (Outcome::Confirmed, Some(test)),
        };
        Self {
            outcome,
            p: test.map(|test| test.p_value),
            level: test.map(|test| test.level),
            shortfalls,
            baseline_rerun: (&stage.reruns.baseline).into(),
            current_rerun: (&stage.reruns.current).into(),
        }
    }
}

/// A check for which a rerun has too few attempts.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Shortfall<'a> {
    /// `baseline` or `current`.
    side: &'static str,
    case_id: &'a str,
    check: &'a str,
    /// The number of independent, graded attempts.
    attempt_count: usize,
}

impl<'a> From<&'a evalcmp_diff::Shortfall> for Shortfall<'a> {
    fn from(shortfall: &'a evalcmp_diff::Shortfall) -> Self {
        Self {
            side: match shortfall.side {
                RunSide::Baseline => "baseline",
                RunSide::Current => "current",
            },
            case_id: &shortfall.case_id,
            check: &shortfall.check,
            attempt_count: shortfall.attempt_count,
        }
    }
}

/// The file or directory of a rerun.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct RerunSource<'a> {
    name: &'a str,
    sha256: Option<Sha256>,
}

impl<'a> From<&'a Provenance> for RerunSource<'a> {
    fn from(provenance: &'a Provenance) -> Self {
        Self {
            name: &provenance.name,
            sha256: provenance.sha256().map(Sha256::from),
        }
    }
}
