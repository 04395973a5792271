//! The result of the noise-aware gate.

use evalcmp_diff::noise;
use evalcmp_model::CaseFilterSyntax;
use serde::Serialize;

use super::convert::convert_all;
use super::slices::SliceFigures;
use crate::messages::{build_rerun_arguments, describe_named_check};

/// The number of cases in `rerun`.
const MAX_RERUN_CASES: usize = 20;

/// What the noise-aware gate found.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Statistics<'a> {
    /// What the statistics alone say. Missing or modified evidence can fail the gate whatever this is.
    verdict: Verdict,
    /// The requested false-alarm rate.
    alpha: f64,
    /// The part of it that the test of single checks uses.
    spent: f64,
    /// The p-value and the level of each test.
    tests: Tests,
    /// After a failure, the checks that broke.
    named_checks: Vec<NamedCheck<'a>>,
    /// After a failure that names no check and no slice, the checks with the clearest decreases.
    suspected_checks: Vec<NamedCheck<'a>>,
    /// After a failure, a decrease that is spread over the cases outside the named slices.
    broad_drop: Option<BroadDrop<'a>>,
    /// The p-value of the harm test.
    suite_p: f64,
    /// Whether the broad test or the harm test fails the gate.
    suite_worse: bool,
    /// The passes lost, plus one for each halving of a case's p-value, rounded.
    harm: u64,
    /// The mean of `harm` if nothing changed.
    expected_harm: f64,
    /// The number of cases whose mean decreased.
    cases_fell: usize,
    /// The number of cases whose mean increased.
    cases_rose: usize,
    /// The number of verdicts and scores that were tested, constant ones included.
    checks: usize,
    /// The number that always passed in the baseline and could have broken completely without a finding.
    blind_checks: usize,
    /// The number that decreased, on too few attempts for any decrease to be a finding.
    blind_falls: usize,
    /// With this many current attempts, and the baseline's in proportion, one broken check is always found.
    attempts_needed: u32,
    /// The decrease of the mean, from 0 to 1, that is detected about 80% of the time. Null if there is none.
    detectable_drop: Option<f64>,
    /// The digests of the pooled runs.
    pooled: &'a [String],
    /// Every undecided case. Null after a failure, and if nothing decreased.
    confirmation: Option<Rerun<'a>>,
    /// The first 20 cases of `confirmation`, for a comparison of those cases alone.
    rerun: Option<Rerun<'a>>,
}

impl<'a> Statistics<'a> {
    pub(super) fn new(
        statistics: &'a noise::Statistics,
        filter_syntax: Option<&CaseFilterSyntax>,
    ) -> Self {
        let build_rerun = |max_case_count: usize| {
            let confirmation = statistics.confirmation.as_ref()?;
            let cases = &confirmation.cases[..confirmation.cases.len().min(max_case_count)];
            Some(Rerun {
                cases: cases.iter().map(|case| case.case_id.as_str()).collect(),
                attempts: confirmation.attempts,
                selection: build_rerun_arguments(filter_syntax, cases),
            })
        };
        Self {
            verdict: statistics.verdict.into(),
            alpha: statistics.alpha,
            spent: statistics.tests.spent,
            tests: statistics.tests.into(),
            named_checks: convert_all(&statistics.named_checks),
            suspected_checks: convert_all(&statistics.suspected_checks),
            broad_drop: statistics.broad_drop.as_ref().map(|drop| BroadDrop {
                p: drop.p_value,
                figures: SliceFigures::from(&drop.figures),
            }),
            suite_p: statistics.tests.harm.p_value,
            suite_worse: statistics.tests.is_suite_worse(),
            harm: statistics.harm.round() as u64,
            expected_harm: statistics.expected_harm,
            cases_fell: statistics.decreased_case_count,
            cases_rose: statistics.increased_case_count,
            checks: statistics.column_count,
            blind_checks: statistics.power.underpowered_column_count,
            blind_falls: statistics.power.underpowered_decrease_count,
            attempts_needed: statistics.power.required_attempts,
            detectable_drop: statistics.power.detectable_drop,
            pooled: &statistics.pooled,
            confirmation: build_rerun(usize::MAX),
            rerun: build_rerun(MAX_RERUN_CASES),
        }
    }
}

/// The tests of the gate.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Tests {
    /// Whether the mean fell.
    broad: TestResult,
    /// Whether many cases lost passes.
    harm: TestResult,
    /// Whether a few checks broke.
    sparse: TestResult,
    /// Whether one check broke.
    case: TestResult,
    /// Whether one slice fell.
    slice: TestResult,
    /// If the baseline runs drift, a broad or harm finding also needs this test. Null without drift.
    run_level: Option<TestResult>,
}

impl From<noise::GateDecision> for Tests {
    fn from(decision: noise::GateDecision) -> Self {
        Self {
            broad: decision.broad.into(),
            harm: decision.harm.into(),
            sparse: decision.sparse.into(),
            case: decision.case.into(),
            slice: decision.slice.into(),
            run_level: decision.run_level.map(TestResult::from),
        }
    }
}

/// A test is significant if `p` is at most `level`.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct TestResult {
    p: f64,
    level: f64,
}

impl From<noise::TestResult> for TestResult {
    fn from(result: noise::TestResult) -> Self {
        Self {
            p: result.p_value,
            level: result.level,
        }
    }
}

/// A decrease in the mean of all cases outside the named slices.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct BroadDrop<'a> {
    /// The p-value of the broad test on those cases.
    p: f64,
    #[serde(flatten)]
    figures: SliceFigures<'a>,
}

/// What the statistics alone say.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum Verdict {
    /// A check broke or the suite got worse.
    Fail,
    /// Neither, and a total break would have been seen.
    Pass,
    /// Neither, but a total break of some check could not have been seen.
    Inconclusive,
}

impl From<noise::Verdict> for Verdict {
    fn from(verdict: noise::Verdict) -> Self {
        match verdict {
            noise::Verdict::Fail => Self::Fail,
            noise::Verdict::Pass => Self::Pass,
            noise::Verdict::Inconclusive => Self::Inconclusive,
        }
    }
}

/// A check whose fall is too clear for noise.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct NamedCheck<'a> {
    /// Its case.
    case_id: &'a str,
    /// Its name.
    check: &'a str,
    /// The chance of such a fall in this check.
    p: f64,
    /// A bound on the chance of such a fall anywhere in the suite.
    adjusted_p: f64,
    /// The finding, as a sentence.
    explanation: String,
}

impl<'a> From<&'a noise::NamedCheck> for NamedCheck<'a> {
    fn from(named_check: &'a noise::NamedCheck) -> Self {
        Self {
            case_id: &named_check.case_id,
            check: &named_check.check,
            p: named_check.p,
            adjusted_p: named_check.adjusted_p,
            explanation: describe_named_check(named_check).to_backtick_text(),
        }
    }
}

/// Cases to run again on both sides.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Rerun<'a> {
    /// The ids of the cases, clearest decrease first.
    cases: Vec<&'a str>,
    /// The number of attempts to make on each side.
    attempts: u32,
    /// The tool's own flag and argument that select them, unquoted. Empty if it has none.
    selection: Vec<String>,
}
