//! The top-level object of the manifest.

use std::collections::BTreeMap;

use evalcmp_load::snapshot::StoredTableMapping;
use evalcmp_model::{Sha256, Source, TableMapping};
use evalcmp_render::CommandLine;
use serde::{Deserialize, Serialize};

use super::base_policy::StoredBasePolicy;
use super::leak_scan::StoredLeakScan;
use super::policy::StoredPolicy;
use super::provenance::{StoredProvenance, StoredSource};
use crate::comparison::ComparisonInputs;
use crate::{Format, Options, Policy, TextRetention};

pub(in crate::report) const SCHEMA_VERSION: &str = "evalcmp.report.v1";
pub(in crate::report) const EVALCMP_VERSION: &str = env!("CARGO_PKG_VERSION");

/// The resolved options of a report, and the digest of each of its files.
#[derive(Serialize, Deserialize)]
pub(in crate::report) struct ReportManifest {
    schema_version: String,
    pub(in crate::report) evalcmp_version: String,
    /// The SHA-256 of the manifest's text with this value empty.
    #[serde(rename = "seal")]
    checksum: String,
    pub(in crate::report) files: BTreeMap<String, Sha256>,
    policy: StoredPolicy,
    policy_source: Option<StoredSource>,
    #[serde(skip_serializing_if = "Option::is_none")]
    base_policy: Option<StoredBasePolicy>,
    format: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    table: Option<StoredTableMapping>,
    #[serde(rename = "keep")]
    retention: StoredRetention,
    transcript_metrics: bool,
    list_unchanged: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    command: Option<StoredCommandLine>,
    /// The baseline, the current run, and then the pooled runs.
    pub(in crate::report) runs: Vec<StoredRun>,
    /// The reruns of the baseline and of the current run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub(in crate::report) reruns: Option<[StoredRun; 2]>,
    pub(in crate::report) split: Option<StoredSource>,
    pub(in crate::report) cases: Option<StoredSource>,
    pub(in crate::report) leaks: Option<StoredLeakScan>,
}

#[derive(Serialize, Deserialize)]
struct StoredCommandLine {
    runs: Vec<String>,
    flags: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub(in crate::report) struct StoredRun {
    /// The file or directory to load, relative to the report directory.
    pub(in crate::report) path: String,
    /// The original names and digests, which a renamed copy or a snapshot does not have.
    pub(in crate::report) provenance: StoredProvenance,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredRetention {
    Nothing,
    Evidence,
    Text,
}

impl ReportManifest {
    pub(in crate::report) fn new(
        inputs: &ComparisonInputs,
        runs: Vec<StoredRun>,
        files: BTreeMap<String, Sha256>,
    ) -> Self {
        let options = &inputs.options;
        let split_source = inputs.split.as_ref().map(|split| &split.file.source);
        let cases_source = inputs.manifest.as_ref().map(|cases| &cases.file.source);
        Self {
            schema_version: SCHEMA_VERSION.to_owned(),
            evalcmp_version: EVALCMP_VERSION.to_owned(),
            checksum: String::new(),
            files,
            policy: StoredPolicy::from(&options.policy),
            policy_source: options.policy_source.as_ref().map(StoredSource::from),
            base_policy: options.base_policy.as_ref().map(Into::into),
            format: options.format.map(|format| format.name().to_owned()),
            table: (options.table != TableMapping::default()).then(|| options.table.clone().into()),
            retention: match options.text_retention {
                TextRetention::Nothing => StoredRetention::Nothing,
                TextRetention::Evidence => StoredRetention::Evidence,
                TextRetention::Text => StoredRetention::Text,
            },
            transcript_metrics: options.transcript_metrics,
            list_unchanged: options.list_unchanged,
            command: (options.command_line != CommandLine::default()).then(|| StoredCommandLine {
                runs: options.command_line.runs.clone(),
                flags: options.command_line.flags.clone(),
            }),
            runs,
            reruns: None,
            split: split_source.map(StoredSource::from),
            cases: cases_source.map(StoredSource::from),
            leaks: inputs.leaks.as_ref().map(StoredLeakScan::from),
        }
    }

    /// Returns the options that the report was written with.
    pub(in crate::report) fn to_options(&self) -> Options {
        let mut options = Options::from(Policy::from(&self.policy));
        options.policy_source = self.policy_source.as_ref().map(Source::from);
        options.base_policy = self.base_policy.as_ref().map(Into::into);
        options.format = self.format.as_deref().and_then(Format::named);
        options.table = self.table.clone().map_or_default(Into::into);
        options.text_retention = match self.retention {
            StoredRetention::Nothing => TextRetention::Nothing,
            StoredRetention::Evidence => TextRetention::Evidence,
            StoredRetention::Text => TextRetention::Text,
        };
        options.transcript_metrics = self.transcript_metrics;
        options.list_unchanged = self.list_unchanged;
        if let Some(command) = &self.command {
            options.command_line = CommandLine {
                runs: command.runs.clone(),
                flags: command.flags.clone(),
            };
        }
        options
    }
}
