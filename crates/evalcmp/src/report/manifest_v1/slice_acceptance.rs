//! A stored acceptance of a slice.

use evalcmp_diff::{AcceptedLevel, SliceAcceptance};
use evalcmp_model::Digest;
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredSliceAcceptance {
    r#where: Vec<String>,
    reason: String,
    fingerprint: Digest,
    baseline: Digest,
    levels: Vec<StoredLevel>,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredLevel {
    check: String,
    passed: u32,
    assessed: u32,
    score: Option<f64>,
    scored: u32,
}

impl From<&SliceAcceptance> for StoredSliceAcceptance {
    fn from(entry: &SliceAcceptance) -> Self {
        let levels = entry.levels.iter().map(|level| StoredLevel {
            check: level.check.clone(),
            passed: level.pass_count,
            assessed: level.verdict_count,
            score: level.score,
            scored: level.score_count,
        });
        Self {
            r#where: entry.tag_conditions.clone(),
            reason: entry.reason.clone(),
            fingerprint: entry.fingerprint,
            baseline: entry.baseline,
            levels: levels.collect(),
        }
    }
}

impl From<&StoredSliceAcceptance> for SliceAcceptance {
    fn from(stored: &StoredSliceAcceptance) -> Self {
        let levels = stored.levels.iter().map(|level| AcceptedLevel {
            check: level.check.clone(),
            pass_count: level.passed,
            verdict_count: level.assessed,
            score: level.score,
            score_count: level.scored,
        });
        Self {
            tag_conditions: stored.r#where.clone(),
            reason: stored.reason.clone(),
            fingerprint: stored.fingerprint,
            baseline: stored.baseline,
            levels: levels.collect(),
        }
    }
}
