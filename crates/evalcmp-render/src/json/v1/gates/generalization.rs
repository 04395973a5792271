//! The result of the held-out split.

use evalcmp_diff::gates;
use serde::Serialize;

use crate::json::v1::convert::convert_interval;
use crate::json::v1::source::Source;
use crate::messages::describe_generalization_state;

/// Tuning against held-out cases.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Generalization<'a> {
    /// The split that was used.
    split: SplitSummary<'a>,
    /// The two partitions.
    partitions: Partitions,
    /// What they show together.
    state: State,
    /// The same, as a sentence.
    explanation: &'static str,
}

impl<'a> From<&'a gates::Generalization> for Generalization<'a> {
    fn from(generalization: &'a gates::Generalization) -> Self {
        Self {
            split: SplitSummary::from(&generalization.split),
            partitions: Partitions {
                tuning: Partition::from(&generalization.tuning),
                held_out: Partition::from(&generalization.held_out),
            },
            state: generalization.state.into(),
            explanation: describe_generalization_state(generalization.state),
        }
    }
}

/// The split that was used.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct SplitSummary<'a> {
    /// Its file.
    source: Option<Source<'a>>,
    /// Its description.
    description: Option<&'a str>,
    /// Its names and globs.
    entries: &'a [String],
    /// The cases that they match.
    held_out_cases: &'a [String],
}

impl<'a> From<&'a gates::SplitSummary> for SplitSummary<'a> {
    fn from(split: &'a gates::SplitSummary) -> Self {
        Self {
            source: split.source.as_ref().map(Source::from),
            description: split.description.as_deref(),
            entries: &split.patterns,
            held_out_cases: &split.held_out_cases,
        }
    }
}

/// The two partitions of a split.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Partitions {
    /// The cases that were not held out.
    tuning: Partition,
    /// The cases that were held out.
    held_out: Partition,
}

/// One partition of a split. Its statistics cover the comparable cases.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Partition {
    /// How many cases it has.
    cases: usize,
    /// How many of them could not be compared.
    left_out: usize,
    /// Its attempts in the baseline.
    baseline: PartitionSide,
    /// Its attempts in the current run.
    current: PartitionSide,
    /// The mean change in pass rate, with the case as the unit.
    delta: Option<f64>,
    /// The 95% interval of that change.
    interval_95: Option<[f64; 2]>,
    /// Whether the whole interval is above zero.
    improved_beyond_noise: bool,
    /// How many of its checks block.
    blocking_changes: usize,
}

impl From<&gates::Partition> for Partition {
    fn from(partition: &gates::Partition) -> Self {
        Self {
            cases: partition.case_count,
            left_out: partition.omitted_case_count,
            baseline: PartitionSide::from(&partition.baseline),
            current: PartitionSide::from(&partition.current),
            delta: partition.delta,
            interval_95: partition.interval_95.map(convert_interval),
            improved_beyond_noise: partition.improved_beyond_noise,
            blocking_changes: partition.blocking_change_count,
        }
    }
}

/// The attempts of one partition in one run.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct PartitionSide {
    /// The number of attempts that passed.
    passed: u64,
    /// The number of attempts that passed or failed.
    assessed: u64,
    /// The number of attempts, graded or not.
    attempts: u64,
    /// `passed` divided by `assessed`.
    pass_rate: Option<f64>,
}

impl From<&gates::PartitionSide> for PartitionSide {
    fn from(side: &gates::PartitionSide) -> Self {
        Self {
            passed: side.pass_count,
            assessed: side.verdict_count,
            attempts: side.attempt_count,
            pass_rate: side.pass_rate,
        }
    }
}

/// What a split shows: the first of these that holds.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum State {
    /// A held-out case has a blocking change.
    HeldOutRegressions,
    /// Held-out cases gained beyond noise.
    Generalizes,
    /// Only the tuning cases did.
    OverfittingSignal,
    /// Held-out cases gained, but within noise.
    HeldOutGainWithinNoise,
    /// None of the above.
    NoMeasurableGain,
}

impl From<gates::GeneralizationState> for State {
    fn from(state: gates::GeneralizationState) -> Self {
        match state {
            gates::GeneralizationState::HeldOutRegressions => Self::HeldOutRegressions,
            gates::GeneralizationState::Generalizes => Self::Generalizes,
            gates::GeneralizationState::OverfittingSignal => Self::OverfittingSignal,
            gates::GeneralizationState::HeldOutGainWithinNoise => Self::HeldOutGainWithinNoise,
            gates::GeneralizationState::NoMeasurableGain => Self::NoMeasurableGain,
        }
    }
}
