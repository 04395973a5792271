//! Adding and deleting the `[[accept]]` tables of a policy file while preserving its comments and layout.

use std::collections::BTreeSet;
use std::path::Path;

use evalcmp_diff::{AcceptanceSet, Diff};
use foldhash::{HashMap, HashSet};
use toml_edit::{ArrayOfTables, DocumentMut, Item, RawString, Table};

use super::accept_entry::{AcceptEntry, collect_acceptances, list_entries};
use crate::fs::update_file;
use crate::{Error, Result};

/// The keys whose values identify the entry of a single check.
const IDENTITY_KEYS: [&str; 4] = ["case", "check", "kind", "fingerprint"];

/// Adds acceptances to the policy file at `path`, which is created if it is missing.
///
/// An existing entry for the same case, check, kind and fingerprint, or for the same slice, is updated in place.
/// Comments and layout are preserved.
pub fn record_acceptances(
    path: impl AsRef<Path>,
    acceptances: impl Into<AcceptanceSet>,
) -> Result<()> {
    let entries = list_entries(acceptances.into());
    edit_entries(path.as_ref(), |editor| editor.insert_entries(entries))
}

/// Deletes the entries that `diff` lists as stale from the policy file at `path`, and returns those that
/// the file still had.
///
/// An unfinished current run is an error, because it makes entries look stale that still apply.
pub fn prune_acceptances(path: impl AsRef<Path>, diff: &Diff) -> Result<AcceptanceSet> {
    if let Some(reason) = diff.current.info.unfinished.clone() {
        return Err(Error::PruneUnfinishedRun { reason });
    }
    let stale_entries = Vec::from_iter(list_entries(AcceptanceSet {
        changes: diff.stale_acceptances.clone(),
        slices: diff.stale_slice_acceptances.clone(),
    }));
    let mut deleted_entries = Vec::new();
    if !stale_entries.is_empty() {
        edit_entries(path.as_ref(), |editor| {
            deleted_entries = editor.delete_entries(&stale_entries)?;
            Ok(())
        })?;
    }
    Ok(collect_acceptances(deleted_entries))
}

type EditResult<T> = Result<T, Box<dyn std::error::Error + Send + Sync>>;

#[derive(PartialEq, Eq, Hash)]
enum EntryIdentity {
    Change([Option<String>; IDENTITY_KEYS.len()]),
    Slice(BTreeSet<String>),
}

/// The `[[accept]]` tables of a policy file, and the comments after the file's last table.
struct EntryEditor {
    tables: ArrayOfTables,
    trailing_text: String,
    is_file_empty: bool,
}

fn edit_entries(path: &Path, edit: impl FnOnce(&mut EntryEditor) -> EditResult<()>) -> Result<()> {
    update_file(path, |original_text| {
        edit_text(&original_text, edit).map_err(|source| Error::EditPolicyFile {
            path: path.to_owned(),
            source,
        })
    })
}

fn edit_text(
    original_text: &str,
    edit: impl FnOnce(&mut EntryEditor) -> EditResult<()>,
) -> EditResult<String> {
    let mut document: DocumentMut = original_text.replace("\r\n", "\n").parse()?;
    let mut editor = EntryEditor {
        tables: document
            .remove("accept")
            .and_then(|item| item.into_array_of_tables().ok())
            .unwrap_or_default(),
        trailing_text: document.trailing().as_str().unwrap_or_default().to_owned(),
        is_file_empty: original_text.is_empty(),
    };
    edit(&mut editor)?;
    document.set_trailing(editor.trailing_text);
    document.insert("accept", Item::ArrayOfTables(editor.tables));

    let updated_text = document.to_string();
    if original_text.contains("\r\n") {
        return Ok(updated_text.replace('\n', "\r\n"));
    }
    Ok(updated_text)
}

impl EntryEditor {
    fn insert_entries(&mut self, entries: impl Iterator<Item = AcceptEntry>) -> EditResult<()> {
        let mut existing_indices: HashMap<_, usize> =
            self.tables.iter().map(get_identity).zip(0..).collect();
        for entry in entries {
            let mut table = toml_edit::ser::to_document(&entry)?.into_table();
            if let Some(index) = existing_indices.remove(&get_identity(&table))
                && let Some(existing_table) = self.tables.get_mut(index)
            {
                replace_values(existing_table, table);
                continue;
            }
            // Comments at the end of the file stay ahead of the appended entries.
            let mut prefix = std::mem::take(&mut self.trailing_text);
            if !self.is_file_empty || !self.tables.is_empty() {
                prefix.push('\n');
            }
            table.set_position(None);
            table.decor_mut().set_prefix(prefix);
            self.tables.push(table);
        }
        Ok(())
    }

    /// A comment directly above an entry is deleted with it. One that a blank line separates from it is kept.
    fn delete_entries(&mut self, entries: &[AcceptEntry]) -> EditResult<Vec<AcceptEntry>> {
        let mut deleted_texts = HashSet::default();
        for entry in entries {
            deleted_texts.insert(toml_edit::ser::to_string(entry)?);
        }
        let mut deleted_entries = Vec::new();
        let mut kept_comments = String::new();
        for mut table in std::mem::take(&mut self.tables) {
            let entry: AcceptEntry =
                toml_edit::de::from_document(DocumentMut::from(table.clone()))?;
            let prefix = table
                .decor()
                .prefix()
                .and_then(RawString::as_str)
                .unwrap_or_default();
            if !deleted_texts.contains(&toml_edit::ser::to_string(&entry)?) {
                let prefix = std::mem::take(&mut kept_comments) + prefix;
                table.decor_mut().set_prefix(prefix);
                self.tables.push(table);
                continue;
            }
            deleted_entries.push(entry);
            if let Some((separate_text, _)) = prefix.rsplit_once("\n\n")
                && separate_text.contains('#')
            {
                kept_comments.extend([separate_text, "\n"]);
            }
        }
        self.trailing_text.insert_str(0, &kept_comments);
        Ok(deleted_entries)
    }
}

fn get_identity(table: &Table) -> EntryIdentity {
    if let Some(conditions) = table.get("where").and_then(Item::as_array) {
        let conditions = conditions.iter().filter_map(|condition| condition.as_str());
        return EntryIdentity::Slice(conditions.map(str::to_owned).collect());
    }
    EntryIdentity::Change(IDENTITY_KEYS.map(|key| table.get(key)?.as_str().map(str::to_owned)))
}

/// Gives `target` the keys and values of `replacement`, and keeps the comments of the keys that remain.
fn replace_values(target: &mut Table, replacement: Table) {
    target.retain(|key, _| replacement.contains_key(key));
    for (key, mut item) in replacement {
        let target_item = target.entry(&key).or_insert(Item::None);
        if let Some(value) = item.as_value_mut()
            && let Some(previous_value) = target_item.as_value()
        {
            *value.decor_mut() = previous_value.decor().clone();
        }
        *target_item = item;
    }
}
