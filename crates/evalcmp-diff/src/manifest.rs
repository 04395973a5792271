//! The case manifest, in the layout of `evalarc.case-manifest.v1`.

use std::collections::BTreeMap;

use evalcmp_model::{Source, Tag};
use serde::{Deserialize, Deserializer};

use crate::error::ManifestEntryError;

const MAX_OWNER_CHARS: usize = 200;

/// Assigns cases to suites, and says what is expected of them.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// The entries. A case takes the first one that matches it.
    pub cases: Vec<ManifestEntry>,
    /// The file that the manifest was read from.
    #[serde(skip)]
    pub source: Option<Source>,
}

/// The attributes of the cases that match a pattern.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ManifestEntry {
    /// The name of a case, or a glob.
    #[serde(rename = "match")]
    pub pattern: String,
    /// Where the cases came from.
    pub source: Origin,
    /// The suite of the cases.
    pub suite: Option<SuiteKind>,
    /// Whether the system should act on the cases.
    pub expect_action: Option<Action>,
    /// How the results of the cases should change.
    pub expect_change: Option<ExpectedChange>,
    /// The severity of a loss in the cases.
    pub impact: Option<Impact>,
    /// The person or team to notify.
    pub owner: Option<String>,
    /// Free text.
    pub difficulty: Option<String>,
    /// Free text.
    pub note: Option<String>,
    /// Tags of the cases. Each replaces a recorded tag of the same key.
    #[serde(default, deserialize_with = "deserialize_tags")]
    pub tags: Vec<Tag>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`tags` must be an object of strings or a list of names"
)]
enum TagList {
    Values(BTreeMap<String, String>),
    Names(Vec<String>),
}

fn deserialize_tags<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Tag>, D::Error> {
    Ok(match TagList::deserialize(deserializer)? {
        TagList::Values(values) => values
            .iter()
            .map(|(key, value)| Tag::new(key, value))
            .collect(),
        TagList::Names(names) => names
            .iter()
            .map(|name| Tag::new(name, Tag::FLAG_VALUE))
            .collect(),
    })
}

/// The attributes that a manifest gives one case.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Attributes {
    /// The suite of the case.
    pub suite: Option<SuiteKind>,
    /// Whether the system should act on the case.
    pub expect_action: Option<Action>,
    /// How the result of the case should change.
    pub expect_change: Option<ExpectedChange>,
    /// The severity of a loss in the case.
    pub impact: Option<Impact>,
    /// The person or team to notify.
    pub owner: Option<String>,
}

/// Where a case came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// It was observed in production.
    Production,
    /// It came from a bug report.
    BugReport,
    /// It came from a support ticket.
    SupportTicket,
    /// It was sampled from user traffic.
    UserTraffic,
    /// A person wrote it.
    Manual,
    /// It was generated.
    Synthetic,
    /// A model's failure revealed it.
    ModelFailure,
}

/// The purpose of a suite.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum SuiteKind {
    /// The system is not yet expected to pass these cases.
    Capability,
    /// These cases must always pass.
    Regression,
}

/// What the system should do in a case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Action {
    /// The system should act.
    Act,
    /// The system should not act.
    Abstain,
}

/// How the result of a case should change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ExpectedChange {
    /// The change under test should fix the case.
    FailToPass,
    /// The change under test should not break the case.
    PassToPass,
}

/// The severity of a loss. The most severe sorts first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Impact {
    /// The highest severity.
    Critical,
    /// High severity.
    High,
    /// Normal severity.
    Normal,
    /// Low severity.
    Low,
}

impl ManifestEntry {
    /// Returns `None` if the entry sets no attribute.
    pub(crate) fn to_attributes(&self) -> Option<Attributes> {
        let attributes = Attributes {
            suite: self.suite,
            expect_action: self.expect_action,
            expect_change: self.expect_change,
            impact: self.impact,
            owner: self.owner.clone(),
        };
        (attributes != Attributes::default()).then_some(attributes)
    }

    /// `is_reachable` is whether the entry is the first match of some case.
    pub(crate) fn validate(&self, is_reachable: bool) -> Result<(), ManifestEntryError> {
        if let Some(owner) = &self.owner
            && (owner.trim().is_empty()
                || owner.chars().count() > MAX_OWNER_CHARS
                || owner.contains(['\n', '\r']))
        {
            return Err(ManifestEntryError::InvalidOwner);
        }
        if self
            .difficulty
            .as_ref()
            .is_some_and(|text| text.trim().is_empty())
        {
            return Err(ManifestEntryError::BlankDifficulty);
        }
        if !is_reachable && (self.to_attributes().is_some() || !self.tags.is_empty()) {
            return Err(ManifestEntryError::Unreachable);
        }
        Ok(())
    }
}
