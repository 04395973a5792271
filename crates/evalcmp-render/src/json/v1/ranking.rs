//! The JSON of `evalcmp rank`.

use std::io::{self, Write};

use evalcmp_diff::ranking::{self as domain, OmissionCause, RankMetric, Ranking};
use evalcmp_model::{Metric, RunInfo};
use serde::Serialize;

use super::convert::{convert_all, convert_interval};
use super::source::Sha256;
use crate::json::serialize::write_document;
use crate::messages::ranking::list_ranking_warnings;

/// Several systems, compared on the cases that all of them share.
#[derive(Serialize)]
#[cfg_attr(
    feature = "schema",
    derive(schemars::JsonSchema),
    schemars(title = "evalcmp.rank.v1")
)]
struct Document<'a> {
    schema_version: &'static str,
    /// The format of the inputs.
    format: &'a str,
    /// What each `value` is.
    metric: ValueMetric,
    lower_is_better: bool,
    /// The names of the ranked checks.
    checks: &'a [String],
    /// The number of ranked cases.
    cases: usize,
    /// The number of cases that some system has, but that are not ranked.
    cases_left_out: usize,
    /// The significance level for all pairs together.
    alpha: f64,
    /// The finished systems that no finished system is significantly better than, best first.
    leaders: Vec<&'a str>,
    /// The leader that uses the least of `cost_metric`, among those that record it on every attempt.
    cheapest_not_worse: Option<&'a str>,
    /// The usage by which systems are compared. Null if no system records either on every attempt.
    cost_metric: Option<CostMetric>,
    /// Best first. Unfinished systems are last.
    systems: Vec<System<'a>>,
    pairs: Vec<Pair<'a>>,
    slices: Vec<Slice<'a>>,
    left_out: Vec<Omission<'a>>,
    /// The number of cases on which the systems' values differ.
    disagreement_count: usize,
    /// At most 100 of those cases, starting with those whose values vary most.
    disagreements: Vec<Disagreement<'a>>,
    warnings: Vec<String>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum ValueMetric {
    PassRate,
    MeanScore,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum CostMetric {
    Cost,
    Tokens,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct System<'a> {
    #[serde(flatten)]
    standing: Standing<'a>,
    incomplete: bool,
    incomplete_reason: Option<&'a str>,
    /// The number of cases that are left out because this system lacks them.
    cases_lacking: usize,
    /// Null if it is not recorded.
    cost: Option<Usage>,
    /// Null if they are not recorded.
    tokens: Option<Usage>,
    /// Null if it is not recorded.
    latency_seconds: Option<Latency>,
    /// Whether no other system is at least as good and as cheap, and better in one of the two.
    on_frontier: bool,
    sources: Vec<Input<'a>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Standing<'a> {
    name: &'a str,
    /// 1 plus the number of systems that are significantly better. At least 2 for an unfinished system.
    best_rank: usize,
    /// The number of systems minus the number that are significantly worse.
    worst_rank: usize,
    /// The pass rate or the mean score, in which an errored or absent attempt has the worst value.
    value: f64,
    interval_95: [f64; 2],
    /// The number of attempts in `value`, including `errors` and `absent`.
    attempts: u64,
    errors: u64,
    /// The number of attempts that were skipped or not recorded.
    absent: u64,
}

/// Usage over the ranked cases, without errored and cached attempts.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Usage {
    /// Per attempt, averaged within each case first.
    mean: f64,
    total: f64,
    /// Whether every attempt records it.
    complete: bool,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Latency {
    median: f64,
    p95: f64,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Input<'a> {
    name: &'a str,
    /// Of the file; for several files, of their sorted digests. Null for a run built in memory.
    sha256: Option<Sha256>,
}

/// The paired test of two systems.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Pair<'a> {
    first: &'a str,
    second: &'a str,
    /// The value of `first` minus that of `second`.
    difference: f64,
    /// Not adjusted for the number of pairs.
    interval_95: [f64; 2],
    p_value: f64,
    /// After Holm's adjustment over all pairs.
    adjusted_p_value: f64,
    /// The system that is significantly better, if either is.
    better: Option<&'a str>,
}

/// A ranking on the cases that have one value of a key.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Slice<'a> {
    key: &'a str,
    value: &'a str,
    cases: usize,
    /// In the order of the overall ranking.
    systems: Vec<Standing<'a>>,
}

/// Cases, or one check of them, that are not ranked.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Omission<'a> {
    cause: Cause,
    /// Null for whole cases.
    check: Option<&'a str>,
    /// The systems that lack them, or that differ from the majority.
    systems: &'a [String],
    cases: usize,
    /// The first few case ids.
    examples: Vec<&'a str>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum Cause {
    Absent,
    Modified,
    Ungraded,
    Advisory,
    Excluded,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Disagreement<'a> {
    case_id: &'a str,
    /// The value of the case in each system, in the order of `systems`.
    values: Vec<f64>,
}

/// Returns the JSON Schema of the output of [`write_ranking`].
#[cfg(feature = "schema")]
pub fn build_ranking_schema() -> schemars::Schema {
    let settings = schemars::generate::SchemaSettings::default().for_serialize();
    settings.into_generator().into_root_schema_for::<Document>()
}

/// Writes a ranking as JSON.
pub fn write_ranking(ranking: &Ranking, output: impl Write) -> io::Result<()> {
    let get_name = |index: usize| ranking.systems[index].name.as_str();
    let warnings = list_ranking_warnings(ranking);
    let document = Document {
        schema_version: "evalcmp.rank.v1",
        format: ranking.runs.first().map_or("", |run| &run.format),
        metric: match ranking.metric {
            RankMetric::PassRate => ValueMetric::PassRate,
            RankMetric::MeanScore => ValueMetric::MeanScore,
        },
        lower_is_better: ranking.lower_is_better,
        checks: &ranking.checks,
        cases: ranking.case_count,
        cases_left_out: ranking.omitted_case_count,
        alpha: ranking.alpha,
        leaders: ranking
            .iter_leaders()
            .map(|system| system.name.as_str())
            .collect(),
        cheapest_not_worse: ranking.cheapest_leader_index.map(get_name),
        cost_metric: ranking.cost_metric.map(|metric| match metric {
            Metric::Cost => CostMetric::Cost,
            _ => CostMetric::Tokens,
        }),
        systems: Vec::from_iter(
            ranking
                .systems
                .iter()
                .map(|system| System::new(ranking, system)),
        ),
        pairs: Vec::from_iter(ranking.pairs.iter().map(|pair| Pair::new(ranking, pair))),
        slices: Vec::from_iter(
            ranking
                .slices
                .iter()
                .map(|slice| Slice::new(ranking, slice)),
        ),
        left_out: convert_all(&ranking.omissions),
        disagreement_count: ranking.disagreement_count,
        disagreements: convert_all(&ranking.disagreements),
        warnings: warnings
            .iter()
            .map(|line| line.to_backtick_text())
            .collect(),
    };
    write_document(&document, output)
}

impl<'a> System<'a> {
    fn new(ranking: &'a Ranking, system: &'a domain::RankedSystem) -> Self {
        let runs = system.run_indices.iter().map(|index| &ranking.runs[*index]);
        Self {
            standing: Standing::new(&system.name, &system.standing),
            incomplete: system.unfinished.is_some(),
            incomplete_reason: system.unfinished.as_deref(),
            cases_lacking: system.lacking_case_count,
            cost: system.cost.map(Usage::from),
            tokens: system.tokens.map(Usage::from),
            latency_seconds: system.latency.map(|latency| Latency {
                median: latency.median,
                p95: latency.p95,
            }),
            on_frontier: system.is_on_frontier,
            sources: runs.map(Input::from).collect(),
        }
    }
}

impl<'a> Standing<'a> {
    fn new(name: &'a str, standing: &domain::Standing) -> Self {
        Self {
            name,
            best_rank: standing.best_rank,
            worst_rank: standing.worst_rank,
            value: standing.value,
            interval_95: convert_interval(standing.interval_95),
            attempts: standing.attempt_count,
            errors: standing.error_count,
            absent: standing.absent_count,
        }
    }
}

impl From<domain::UsageMean> for Usage {
    fn from(usage: domain::UsageMean) -> Self {
        Self {
            mean: usage.mean,
            total: usage.total,
            complete: usage.is_complete,
        }
    }
}

impl<'a> From<&'a RunInfo> for Input<'a> {
    fn from(info: &'a RunInfo) -> Self {
        Self {
            name: &info.provenance.name,
            sha256: info.provenance.sha256().map(Sha256::from),
        }
    }
}

impl<'a> Pair<'a> {
    fn new(ranking: &'a Ranking, pair: &domain::PairComparison) -> Self {
        let get_name = |index: usize| ranking.systems[index].name.as_str();
        Self {
            first: get_name(pair.first_index),
            second: get_name(pair.second_index),
            difference: pair.difference,
            interval_95: convert_interval(pair.interval_95),
            p_value: pair.p_value,
            adjusted_p_value: pair.adjusted_p_value,
            better: pair.winner_index.map(get_name),
        }
    }
}

impl<'a> Slice<'a> {
    fn new(ranking: &'a Ranking, slice: &'a domain::SliceRanking) -> Self {
        let standings = ranking.systems.iter().zip(&slice.standings);
        Self {
            key: slice.id.key(),
            value: &slice.id.value,
            cases: slice.case_count,
            systems: standings
                .map(|(system, standing)| Standing::new(&system.name, standing))
                .collect(),
        }
    }
}

impl<'a> From<&'a domain::Omission> for Omission<'a> {
    fn from(omission: &'a domain::Omission) -> Self {
        Self {
            cause: match omission.cause {
                OmissionCause::Absent => Cause::Absent,
                OmissionCause::Modified => Cause::Modified,
                OmissionCause::Ungraded => Cause::Ungraded,
                OmissionCause::Advisory => Cause::Advisory,
                OmissionCause::Excluded => Cause::Excluded,
            },
            check: omission.check.as_deref(),
            systems: &omission.system_names,
            cases: omission.cases.count,
            examples: omission.cases.first.iter().map(String::as_str).collect(),
        }
    }
}

impl<'a> From<&'a domain::Disagreement> for Disagreement<'a> {
    fn from(case: &'a domain::Disagreement) -> Self {
        Self {
            case_id: &case.case_id,
            values: case.answers.iter().map(|answer| answer.value).collect(),
        }
    }
}
