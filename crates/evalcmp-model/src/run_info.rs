//! The properties of a run as a whole.

use std::collections::{BTreeMap, BTreeSet};

use jiff::Timestamp;

use crate::digest::Digest;
use crate::provenance::Provenance;
use crate::table_mapping::TableMapping;

/// The properties of a run as a whole.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct RunInfo {
    /// The format that the run was recorded in. Only runs of one format can be compared.
    pub format: String,
    /// The producer's id for the run.
    pub id: Option<String>,
    /// When the run was made, in RFC 3339 or as a date and time with no zone.
    pub time: Option<String>,
    /// The commit that the run was made at.
    pub commit: Option<String>,
    /// The task, `model`, versions and generation options. Never credentials.
    pub settings: BTreeMap<String, String>,
    /// The full text of prompts and other long settings, if text was retained.
    pub setting_texts: BTreeMap<String, String>,
    /// The producer's headline metric.
    pub headline: Option<Headline>,
    /// The pass threshold that was applied to the run.
    pub threshold: Option<f64>,
    /// Why the run is unfinished, if it is.
    pub unfinished: Option<String>,
    /// The producer's flag for running only some cases.
    pub selector: Option<CaseFilterSyntax>,
    /// Whether the producer omits a case that crashed, so that a crash looks like a removal.
    pub omits_crashes: bool,
    /// The version of the fingerprint recipes. It is 1 for a version 1 snapshot.
    pub fingerprint_version: u32,
    /// Tag keys whose value differed between the trials of a case. No case keeps such a tag.
    pub unstable_tag_keys: BTreeSet<String>,
    /// For a table, the mapping that it was read with. It is empty if the columns were detected.
    pub table_mapping: Option<Box<TableMapping>>,
    /// Whether the run comes from a snapshot that omits the outputs, the usage and the order of its trials.
    pub omits_trials: bool,
    /// With `omits_trials`, the [digest](crate::Run::digest_trials) of the original trials, unless cases were added or removed.
    pub omitted_trials_digest: Option<Digest>,
    /// The digests of the rename rules that were applied to the run.
    pub applied_renames: Vec<Digest>,
    /// The files that the run was read from.
    pub provenance: Provenance,
}

impl Default for RunInfo {
    fn default() -> Self {
        Self {
            format: String::new(),
            id: None,
            time: None,
            commit: None,
            settings: BTreeMap::new(),
            setting_texts: BTreeMap::new(),
            headline: None,
            threshold: None,
            unfinished: None,
            selector: None,
            omits_crashes: false,
            fingerprint_version: Self::LATEST_FINGERPRINT_VERSION,
            unstable_tag_keys: BTreeSet::new(),
            table_mapping: None,
            omits_trials: false,
            omitted_trials_digest: None,
            applied_renames: Vec::new(),
            provenance: Provenance::default(),
        }
    }
}

impl RunInfo {
    /// The fingerprint version of every run that is not read from an older snapshot.
    pub const LATEST_FINGERPRINT_VERSION: u32 = 2;

    /// Records the setting `name`, unless `value` is absent or empty.
    pub fn set_setting(&mut self, name: &str, value: Option<impl Into<String>>) {
        if let Some(value) = value.map(Into::into)
            && !value.is_empty()
        {
            self.settings.insert(name.to_owned(), value);
        }
    }

    /// Parses [`time`](Self::time). A time with no zone is read as UTC, which keeps the order of
    /// one producer's runs.
    pub fn parse_time(time: &str) -> Option<Timestamp> {
        time.parse().or_else(|_| format!("{time}Z").parse()).ok()
    }

    /// The model under test, if the producer records it.
    pub fn model(&self) -> Option<&str> {
        self.settings.get("model").map(String::as_str)
    }
}

/// The metric by which a producer summarizes a run.
#[derive(Clone, Debug, PartialEq)]
pub struct Headline {
    /// The name of the metric.
    pub name: String,
    /// Its value.
    pub value: f64,
}

/// A producer's flag for running only some cases, by the syntax of its argument.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CaseFilterSyntax {
    /// `FLAG a,b`
    List(String),
    /// `FLAG '^(a|b)$'`
    Regex(String),
    /// `FLAG '{"task": [1, 2]}'`
    NumbersByTask(String),
    /// `FLAG 'a or b'`, with the function names of tests.
    Keywords(String),
}
