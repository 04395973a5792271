//! One run as a whole.

use std::collections::BTreeMap;

use evalcmp_diff::RunSummary;
use evalcmp_diff::summary::{Interval, PassRate};
use serde::Serialize;

use super::convert::{convert_all, convert_interval};
use super::source::{Sha256, Source};

/// One run as a whole.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Run<'a> {
    source: Input<'a>,
    /// Its recorded settings, with its `id`, `time` and `commit` where it has them.
    identity: BTreeMap<&'a str, &'a str>,
    incomplete: bool,
    incomplete_reason: Option<&'a str>,
    /// The tool's own headline metric.
    headline: Option<Headline<'a>>,
    cases: usize,
    checks: usize,
    /// The pass rate over all attempts of gating checks that have a verdict.
    check_pass_rate: Rate,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Input<'a> {
    name: &'a str,
    /// The digest of the file, or of the sorted digests of several files. Null for a run built in memory.
    sha256: Option<Sha256>,
    /// For a snapshot, the digest of the run that it was made from.
    #[serde(skip_serializing_if = "Option::is_none")]
    snapshot_of: Option<Sha256>,
    /// Each file, where there are several.
    #[serde(skip_serializing_if = "Option::is_none")]
    files: Option<Vec<Source<'a>>>,
}

#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(super) struct Rate {
    value: Option<f64>,
    passed: u64,
    assessed: u64,
    interval_95: Option<[f64; 2]>,
}

impl From<&PassRate> for Rate {
    fn from(rate: &PassRate) -> Self {
        Self {
            value: rate.to_fraction(),
            passed: rate.pass_count,
            assessed: rate.verdict_count,
            interval_95: rate.compute_interval().map(round_interval),
        }
    }
}

pub(super) fn round_interval(interval: Interval) -> [f64; 2] {
    convert_interval(interval.map(|bound| (bound * 1e6).round() / 1e6))
}

impl<'a> From<&'a RunSummary> for Run<'a> {
    fn from(run: &'a RunSummary) -> Self {
        let info = &run.info;
        let provenance = &info.provenance;
        let metadata = [
            ("id", &info.id),
            ("time", &info.time),
            ("commit", &info.commit),
        ];
        let metadata = metadata
            .into_iter()
            .filter_map(|(name, value)| Some((name, value.as_deref()?)));
        Self {
            source: Input {
                name: &provenance.name,
                sha256: provenance.sha256().map(Sha256::from),
                snapshot_of: provenance.origin.map(Sha256::from),
                files: (provenance.sources.len() > 1).then(|| convert_all(&provenance.sources)),
            },
            identity: info
                .settings
                .iter()
                .map(|(name, value)| (name.as_str(), value.as_str()))
                .chain(metadata)
                .collect(),
            incomplete: info.unfinished.is_some(),
            incomplete_reason: info.unfinished.as_deref(),
            headline: info.headline.as_ref().map(Headline::from),
            cases: run.case_count,
            checks: run.check_count,
            check_pass_rate: (&run.pass_rate).into(),
        }
    }
}

/// The metric with which a tool summarizes a run.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Headline<'a> {
    /// What the tool calls it.
    name: &'a str,
    /// Its value.
    value: f64,
}

impl<'a> From<&'a evalcmp_model::Headline> for Headline<'a> {
    fn from(headline: &'a evalcmp_model::Headline) -> Self {
        Self {
            name: &headline.name,
            value: headline.value,
        }
    }
}
