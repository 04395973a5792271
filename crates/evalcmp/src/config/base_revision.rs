//! Settings from the base revision of a change, so that the change cannot relax its own gate.
//!
//! Only `[[accept]]` entries come from the working tree. So does the content of `harness`: it is the code under test,
//! and the base revision's copy could not contain a leak that the change introduces.

use std::path::{Path, PathBuf};

use evalcmp_diff::{BasePolicy, PendingPolicyChange};
use evalcmp_load::{Input, compute_file_digest};

use super::options::Options;
use super::policy_file::PolicyFile;
use super::sources::ConfigSources;
use crate::Result;
use crate::error::GitError;
use crate::git::RevisionCheckout;

impl ConfigSources {
    /// Reads the policy file from `checkout` and its acceptances from the working tree, and applies the overrides.
    ///
    /// With `allow_new_policy`, a policy file that `checkout` lacks is read from the working tree.
    pub(crate) fn load_base_options(
        &self,
        checkout: &RevisionCheckout,
        allow_new_policy: bool,
    ) -> Result<Options> {
        let policy_path = self.get_policy_path();
        let Some(repository_path) = checkout.to_repository_path(policy_path)? else {
            // A change cannot edit a file outside the repository.
            return self.load_options();
        };
        let base_copy = checkout.extract_path(&repository_path)?;
        // A change may add or delete the file. An explicit path that is in neither revision is a mistake.
        let proposed_file =
            self.read_policy_file(self.allow_missing_policy_file || base_copy.is_some())?;
        let base_file = match base_copy {
            Some(copy_path) => {
                let object_name = checkout.format_object_name(&repository_path);
                PolicyFile::read_copy(&copy_path, policy_path, Path::new(&object_name))?
            }
            None if allow_new_policy => proposed_file.clone(),
            None => PolicyFile::default(),
        };

        let base_policy = BasePolicy {
            commit: checkout.commit().to_owned(),
            pending_changes: list_setting_changes(&base_file, &proposed_file),
        };
        let mut options = base_file.into_options(self.overrides.clone());
        let proposed_options = proposed_file.into_options(self.overrides.clone());
        options.policy.accepted = proposed_options.policy.accepted;
        options.policy.accepted_slices = proposed_options.policy.accepted_slices;
        options.base_policy = Some(base_policy);
        Ok(options)
    }
}

/// Points `cases`, `held_out` and `pool` at their copies from `checkout`, and records their edits as pending changes.
pub(crate) fn redirect_files_to_base(
    options: &mut Options,
    checkout: &RevisionCheckout,
) -> Result<()> {
    let setting_paths = [
        ("cases", options.cases.as_mut_slice()),
        ("held-out", options.held_out.as_mut_slice()),
        ("pool", options.pool.as_mut_slice()),
    ];
    for (setting, paths) in setting_paths {
        for path in paths {
            let change = redirect_path(checkout, setting, path)?;
            if let Some(base_policy) = &mut options.base_policy {
                base_policy.pending_changes.extend(change);
            }
        }
    }
    Ok(())
}

/// Lists the keys other than `accept` whose values differ between two policy files, in alphabetical order.
fn list_setting_changes(
    base_file: &PolicyFile,
    proposed_file: &PolicyFile,
) -> Vec<PendingPolicyChange> {
    let mut keys: Vec<&String> = base_file
        .table
        .keys()
        .chain(proposed_file.table.keys())
        .collect();
    keys.sort_unstable();
    keys.dedup();
    let mut changes = Vec::new();
    for key in keys {
        let base_value = base_file.table.get(key);
        let proposed_value = proposed_file.table.get(key);
        if key != "accept" && base_value != proposed_value {
            changes.push(PendingPolicyChange {
                setting: key.clone(),
                base_value: base_value.map(ToString::to_string),
                proposed_value: proposed_value.map(ToString::to_string),
            });
        }
    }
    changes
}

/// Replaces `path` with its copy from the base revision, and returns the working tree's edit of that file, if any.
///
/// A path that is not under version control, such as a downloaded run, is left as it is.
fn redirect_path(
    checkout: &RevisionCheckout,
    setting: &'static str,
    path: &mut PathBuf,
) -> Result<Option<PendingPolicyChange>> {
    let Some(repository_path) = checkout.to_repository_path(path)? else {
        return Ok(None);
    };
    let Some(copy_path) = checkout.extract_run(&repository_path)? else {
        if checkout.is_under_version_control(Input::from(&*path).path())? {
            return Err(GitError::MissingSettingFile {
                reference: checkout.reference().to_owned(),
                setting,
                path: path.clone(),
            }
            .into());
        }
        return Ok(None);
    };
    let change = find_file_edit(
        format!("{setting} file {repository_path}"),
        Some(&copy_path),
        path,
    );
    *path = copy_path;
    Ok(change)
}

/// Records a pending change if the baseline at `path` differs from `base_copy`, since it will gate later changes.
pub(crate) fn record_baseline_edit(options: &mut Options, base_copy: Option<&Path>, path: &Path) {
    if let Some(base_policy) = &mut options.base_policy {
        let name = path.file_name().unwrap_or_default().display();
        let change = find_file_edit(format!("baseline file {name}"), base_copy, path);
        base_policy.pending_changes.extend(change);
    }
}

fn find_file_edit(
    setting: String,
    base_copy: Option<&Path>,
    path: &Path,
) -> Option<PendingPolicyChange> {
    let base_value = base_copy.and_then(format_file_digest);
    let proposed_value = format_file_digest(path);
    (base_value != proposed_value).then_some(PendingPolicyChange {
        setting,
        base_value,
        proposed_value,
    })
}

fn format_file_digest(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    let digest = compute_file_digest(path).ok()?;
    Some(format!("sha256 {}", digest.to_short_hex()))
}
