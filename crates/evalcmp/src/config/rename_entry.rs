//! The `[[rename]]` tables of a policy file. The field names here are the stored keys.

use evalcmp_diff::{NameScope, RenameRule};
use serde::Deserialize;

/// One `[[rename]]` table.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct RenameEntry {
    regex: String,
    replace: String,
    scope: Option<Vec<NameScope>>,
}

impl From<RenameEntry> for RenameRule {
    fn from(entry: RenameEntry) -> Self {
        let mut rule = Self::new(entry.regex, entry.replace);
        rule.scopes = entry.scope.unwrap_or(rule.scopes);
        rule
    }
}
