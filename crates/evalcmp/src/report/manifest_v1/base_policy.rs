//! The stored origin of a policy that was read from a base revision.

use evalcmp_diff::{BasePolicy, PendingPolicyChange};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(super) struct StoredBasePolicy {
    commit: String,
    pending_changes: Vec<StoredPendingChange>,
}

#[derive(Serialize, Deserialize)]
struct StoredPendingChange {
    setting: String,
    base_value: Option<String>,
    proposed_value: Option<String>,
}

impl From<&BasePolicy> for StoredBasePolicy {
    fn from(policy: &BasePolicy) -> Self {
        let convert_change = |change: &PendingPolicyChange| StoredPendingChange {
            setting: change.setting.clone(),
            base_value: change.base_value.clone(),
            proposed_value: change.proposed_value.clone(),
        };
        Self {
            commit: policy.commit.clone(),
            pending_changes: policy.pending_changes.iter().map(convert_change).collect(),
        }
    }
}

impl From<&StoredBasePolicy> for BasePolicy {
    fn from(stored: &StoredBasePolicy) -> Self {
        let convert_change = |change: &StoredPendingChange| PendingPolicyChange {
            setting: change.setting.clone(),
            base_value: change.base_value.clone(),
            proposed_value: change.proposed_value.clone(),
        };
        Self {
            commit: stored.commit.clone(),
            pending_changes: stored.pending_changes.iter().map(convert_change).collect(),
        }
    }
}
