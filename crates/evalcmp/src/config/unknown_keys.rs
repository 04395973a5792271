//! Finding the first key of a policy file that is not a setting.

use std::fmt::Display;

use serde::de::value::MapDeserializer;
use serde::de::{self, DeserializeOwned};
use toml::de::DeTable;

use super::accept_entry::AcceptEntry;
use super::check_entry::CheckEntry;
use super::partial_options::PartialOptions;
use super::rename_entry::RenameEntry;
use super::table_options::TableOptions;

pub(super) struct UnknownKey {
    pub(super) key: String,
    pub(super) byte_offset: usize,
    /// The keys that are valid in the same table.
    pub(super) known_keys: &'static [&'static str],
}

/// Returns an unknown key of the top-level table, or else of `[table]` or a `[[check]]`, `[[rename]]` or `[[accept]]` table.
pub(super) fn find_unknown_key(document: &DeTable) -> Option<UnknownKey> {
    find_in_table(document, list_keys::<PartialOptions>())
        .or_else(|| {
            find_in_table(
                document.get("table")?.get_ref().as_table()?,
                list_keys::<TableOptions>(),
            )
        })
        .or_else(|| find_in_array(document, "check", list_keys::<CheckEntry>()))
        .or_else(|| find_in_array(document, "rename", list_keys::<RenameEntry>()))
        .or_else(|| find_in_array(document, "accept", list_keys::<AcceptEntry>()))
}

fn find_in_array(
    document: &DeTable,
    array_key: &str,
    known_keys: &'static [&'static str],
) -> Option<UnknownKey> {
    let entries = document.get(array_key)?.get_ref().as_array()?;
    entries
        .iter()
        .find_map(|entry| find_in_table(entry.get_ref().as_table()?, known_keys))
}

fn find_in_table(table: &DeTable, known_keys: &'static [&'static str]) -> Option<UnknownKey> {
    let key = table
        .keys()
        .filter(|key| !known_keys.contains(&key.get_ref().as_ref()))
        .min_by_key(|key| key.span().start)?;
    Some(UnknownKey {
        key: key.get_ref().to_string(),
        byte_offset: key.span().start,
        known_keys,
    })
}

/// Returns the keys of a struct that denies unknown fields, which serde reports when it is given the empty key.
pub(super) fn list_keys<T: DeserializeOwned>() -> &'static [&'static str] {
    let deserializer = MapDeserializer::<_, ExpectedKeys>::new([("", ())].into_iter());
    T::deserialize(deserializer)
        .err()
        .map_or_default(|error| error.0)
}

/// A deserialization error that keeps the `expected` list of [`de::Error::unknown_field`].
#[derive(Debug, thiserror::Error)]
#[error("expected one of {0:?}")]
struct ExpectedKeys(&'static [&'static str]);

impl de::Error for ExpectedKeys {
    fn custom<T: Display>(_message: T) -> Self {
        Self(&[])
    }

    fn unknown_field(_field: &str, expected: &'static [&'static str]) -> Self {
        Self(expected)
    }
}
