//! The `[[accept]]` tables of a policy file. The field names here are the stored keys.

use evalcmp_diff::{Acceptance, AcceptanceSet, AcceptedLevel, Kind, SliceAcceptance};
use evalcmp_model::Digest;
use serde::{Deserialize, Serialize};

use super::keyword::Keyword;

/// One `[[accept]]` table. It is for a slice if it has the key `where`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "AcceptTable", into = "AcceptTable")]
pub(super) enum AcceptEntry {
    Change(Acceptance),
    Slice(SliceAcceptance),
}

/// Lists the entries of `acceptances`, with the slices first.
pub(super) fn list_entries(acceptances: AcceptanceSet) -> impl Iterator<Item = AcceptEntry> {
    let slices = acceptances.slices.into_iter().map(AcceptEntry::Slice);
    slices.chain(acceptances.changes.into_iter().map(AcceptEntry::Change))
}

pub(super) fn collect_acceptances(entries: Vec<AcceptEntry>) -> AcceptanceSet {
    let mut acceptances = AcceptanceSet::default();
    for entry in entries {
        match entry {
            AcceptEntry::Change(change) => acceptances.changes.push(change),
            AcceptEntry::Slice(slice) => acceptances.slices.push(slice),
        }
    }
    acceptances
}

/// The keys of both types of entry.
#[derive(Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct AcceptTable {
    r#where: Option<Vec<String>>,
    case: Option<String>,
    check: Option<String>,
    kind: Option<Keyword<Kind>>,
    reason: Option<String>,
    fingerprint: Option<Digest>,
    baseline: Option<Digest>,
    passed: Option<u32>,
    assessed: Option<u32>,
    graded: Option<u32>,
    attempts: Option<u32>,
    score: Option<f64>,
    labels: Option<Digest>,
    levels: Option<Vec<LevelTable>>,
}

#[derive(PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct LevelTable {
    check: String,
    passed: u32,
    assessed: u32,
    score: Option<f64>,
    scored: Option<u32>,
}

impl TryFrom<AcceptTable> for AcceptEntry {
    type Error = String;

    fn try_from(mut table: AcceptTable) -> Result<Self, String> {
        let reason = take_value(&mut table.reason, "reason")?;
        let fingerprint = take_value(&mut table.fingerprint, "fingerprint")?;
        let entry = match table.r#where.take() {
            Some(tag_conditions) => Self::Slice(SliceAcceptance {
                tag_conditions,
                reason,
                fingerprint,
                baseline: take_value(&mut table.baseline, "baseline")?,
                levels: take_value(&mut table.levels, "levels")?
                    .into_iter()
                    .map(AcceptedLevel::try_from)
                    .collect::<Result<_, _>>()?,
            }),
            None => Self::Change(Acceptance {
                case: take_value(&mut table.case, "case")?,
                check: take_value(&mut table.check, "check")?,
                kind: take_value(&mut table.kind, "kind")?.into_inner(),
                reason,
                fingerprint,
                baseline: table.baseline.take(),
                pass_count: take_value(&mut table.passed, "passed")?,
                verdict_count: take_value(&mut table.assessed, "assessed")?,
                graded_count: take_value(&mut table.graded, "graded")?,
                trial_count: take_value(&mut table.attempts, "attempts")?,
                score: table.score.take(),
                labels: table.labels.take(),
            }),
        };
        if table != AcceptTable::default() {
            return Err("an `[[accept]]` entry mixes the keys of a slice (`where`, `levels`) with those of a case".to_owned());
        }
        Ok(entry)
    }
}

fn take_value<T>(value: &mut Option<T>, key: &str) -> Result<T, String> {
    value.take().ok_or_else(|| format!("missing field `{key}`"))
}

impl From<AcceptEntry> for AcceptTable {
    fn from(entry: AcceptEntry) -> Self {
        match entry {
            AcceptEntry::Change(change) => Self {
                case: Some(change.case),
                check: Some(change.check),
                kind: Some(Keyword(change.kind)),
                reason: Some(change.reason),
                fingerprint: Some(change.fingerprint),
                baseline: change.baseline,
                passed: Some(change.pass_count),
                assessed: Some(change.verdict_count),
                graded: Some(change.graded_count),
                attempts: Some(change.trial_count),
                score: change.score,
                labels: change.labels,
                ..Self::default()
            },
            AcceptEntry::Slice(slice) => Self {
                r#where: Some(slice.tag_conditions),
                reason: Some(slice.reason),
                fingerprint: Some(slice.fingerprint),
                baseline: Some(slice.baseline),
                levels: Some(slice.levels.into_iter().map(LevelTable::from).collect()),
                ..Self::default()
            },
        }
    }
}

impl TryFrom<LevelTable> for AcceptedLevel {
    type Error = String;

    fn try_from(table: LevelTable) -> Result<Self, String> {
        let score_count = table.scored.unwrap_or_default();
        let is_score_valid = table
            .score
            .is_none_or(|score| score.is_finite() && score_count > 0);
        if table.passed > table.assessed || !is_score_valid {
            return Err(format!(
                "the level of `{}` needs `passed` of at most `assessed`, and a positive `scored` beside a finite `score`",
                table.check
            ));
        }
        Ok(Self {
            check: table.check,
            pass_count: table.passed,
            verdict_count: table.assessed,
            score: table.score,
            score_count,
        })
    }
}

impl From<AcceptedLevel> for LevelTable {
    fn from(level: AcceptedLevel) -> Self {
        Self {
            check: level.check,
            passed: level.pass_count,
            assessed: level.verdict_count,
            score: level.score,
            scored: level.score.and(Some(level.score_count)),
        }
    }
}
