//! The attributes that a manifest gives to a case.

use evalcmp_diff::gates;
use serde::Serialize;

/// What a manifest says of one case.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Attributes<'a> {
    /// Its suite.
    #[serde(skip_serializing_if = "Option::is_none")]
    suite: Option<SuiteKind>,
    /// Whether the system should act on it.
    #[serde(skip_serializing_if = "Option::is_none")]
    expect_action: Option<Action>,
    /// How its result should change.
    #[serde(skip_serializing_if = "Option::is_none")]
    expect_change: Option<ExpectedChange>,
    /// The severity of a loss in the case.
    #[serde(skip_serializing_if = "Option::is_none")]
    impact: Option<Impact>,
    /// The person or team responsible for the case.
    #[serde(skip_serializing_if = "Option::is_none")]
    owner: Option<&'a str>,
}

impl<'a> From<&'a gates::Attributes> for Attributes<'a> {
    fn from(attributes: &'a gates::Attributes) -> Self {
        Self {
            suite: attributes.suite.map(SuiteKind::from),
            expect_action: attributes.expect_action.map(Action::from),
            expect_change: attributes.expect_change.map(ExpectedChange::from),
            impact: attributes.impact.map(Impact::from),
            owner: attributes.owner.as_deref(),
        }
    }
}

/// What a suite is for.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum SuiteKind {
    /// Cases that the system is still learning to pass.
    Capability,
    /// Cases that must always pass.
    Regression,
}

impl From<gates::SuiteKind> for SuiteKind {
    fn from(kind: gates::SuiteKind) -> Self {
        match kind {
            gates::SuiteKind::Capability => Self::Capability,
            gates::SuiteKind::Regression => Self::Regression,
        }
    }
}

/// What the system should do on a case.
#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Action {
    /// It should act.
    Act,
    /// It should not act.
    Abstain,
}

impl From<gates::Action> for Action {
    fn from(action: gates::Action) -> Self {
        match action {
            gates::Action::Act => Self::Act,
            gates::Action::Abstain => Self::Abstain,
        }
    }
}

/// How a case's result should change.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum ExpectedChange {
    /// The change should fix it.
    FailToPass,
    /// The change should not break it.
    PassToPass,
}

impl From<gates::ExpectedChange> for ExpectedChange {
    fn from(change: gates::ExpectedChange) -> Self {
        match change {
            gates::ExpectedChange::FailToPass => Self::FailToPass,
            gates::ExpectedChange::PassToPass => Self::PassToPass,
        }
    }
}

/// The severity of a loss, in descending order.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
pub(crate) enum Impact {
    /// The highest severity.
    Critical,
    /// High severity.
    High,
    /// Normal severity.
    Normal,
    /// The lowest severity.
    Low,
}

impl From<gates::Impact> for Impact {
    fn from(impact: gates::Impact) -> Self {
        match impact {
            gates::Impact::Critical => Self::Critical,
            gates::Impact::High => Self::High,
            gates::Impact::Normal => Self::Normal,
            gates::Impact::Low => Self::Low,
        }
    }
}
