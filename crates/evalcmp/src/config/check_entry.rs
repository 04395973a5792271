//! The `[[check]]` tables of a policy file. The field names here are the stored keys.

use evalcmp_diff::CheckRule;
use evalcmp_model::Direction;
use serde::Deserialize;

use super::keyword::Keyword;

/// One `[[check]]` table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(super) struct CheckEntry {
    #[serde(rename = "match")]
    pattern: String,
    direction: Option<Keyword<Direction>>,
    score_drop: Option<f64>,
    relative_score_drop: Option<f64>,
    threshold: Option<f64>,
    advisory: Option<bool>,
    min_pass_rate: Option<f64>,
    min_score: Option<f64>,
}

impl From<CheckEntry> for CheckRule {
    fn from(entry: CheckEntry) -> Self {
        let mut rule = Self::new(entry.pattern);
        rule.direction = entry.direction.map(Keyword::into_inner);
        rule.score_drop = entry.score_drop;
        rule.relative_score_drop = entry.relative_score_drop;
        rule.threshold = entry.threshold;
        rule.advisory = entry.advisory;
        rule.min_pass_rate = entry.min_pass_rate;
        rule.min_score = entry.min_score;
        rule
    }
}
