//! A stored `[[rename]]` rule.

use evalcmp_diff::{NameScope, RenameRule};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredRenameRule {
    regex: String,
    replace: String,
    scope: Vec<NameScope>,
}

impl From<&RenameRule> for StoredRenameRule {
    fn from(rule: &RenameRule) -> Self {
        Self {
            regex: rule.regex.clone(),
            replace: rule.replacement.clone(),
            scope: rule.scopes.clone(),
        }
    }
}

impl From<&StoredRenameRule> for RenameRule {
    fn from(stored: &StoredRenameRule) -> Self {
        let mut rule = Self::new(&stored.regex, &stored.replace);
        rule.scopes = stored.scope.clone();
        rule
    }
}
