//! The stored text of fingerprints, axes, directions and roles. Exported files depend on it.

use compact_str::CompactString;
use evalcmp_model::{Axis, Digest, Direction, Fingerprint, FingerprintPart, PartScope, Role};
use serde::{Deserialize, Serialize};

use crate::error::TableError;

const DIRECTIONS: [(&str, Direction); 3] = [
    ("higher", Direction::Higher),
    ("lower", Direction::Lower),
    ("unknown", Direction::Unknown),
];
const ROLES: [(&str, Role); 3] = [
    ("gating", Role::Gating),
    ("advisory", Role::Advisory),
    ("summary", Role::Summary),
];
/// The text between the name and the digest of a part. A superseded part is not exported.
const SCOPES: [(&str, PartScope); 3] = [
    (":added=", PartScope::Added),
    (":advisory=", PartScope::Advisory),
    ("=", PartScope::Shared),
];

#[derive(Serialize, Deserialize)]
struct StoredAxis {
    name: String,
    value: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    alias: Option<String>,
}

pub(super) fn format_direction(direction: Direction) -> Option<&'static str> {
    find_name(&DIRECTIONS, direction)
}

pub(crate) fn parse_direction(text: &str) -> Result<Direction, TableError> {
    find_value(&DIRECTIONS, text, "direction")
}

pub(super) fn format_role(role: Role) -> Option<&'static str> {
    find_name(&ROLES, role)
}

pub(crate) fn parse_role(text: &str) -> Result<Role, TableError> {
    find_value(&ROLES, text, "role")
}

/// Returns parts such as `input=ba7816bf8f01cfea`, joined by commas, or `None` if there is none.
pub(super) fn format_fingerprint(fingerprint: &Fingerprint) -> Option<String> {
    let mut parts = Vec::new();
    for part in fingerprint.parts() {
        if let Some(separator) = find_name(&SCOPES, part.scope) {
            parts.push(format!("{}{separator}{}", part.name, part.digest));
        }
    }
    (!parts.is_empty()).then(|| parts.join(","))
}

pub(crate) fn parse_fingerprint(
    text: &str,
    column: &'static str,
) -> Result<Fingerprint, TableError> {
    let parse_part = |part: &str| {
        SCOPES.into_iter().find_map(|(separator, scope)| {
            let (name, digest) = part.split_once(separator)?;
            let digest = Digest::try_from(CompactString::from(digest)).ok()?;
            Some(FingerprintPart {
                name: name.to_owned().into(),
                digest,
                scope,
            })
        })
    };
    let parts: Option<Fingerprint> = text.split_terminator(',').map(parse_part).collect();
    parts.ok_or(TableError::InvalidExportCell { column })
}

/// The prefix keeps a spreadsheet from reading a digest such as `12e4…` as a number.
pub(super) fn format_digest(digest: Digest) -> String {
    format!("digest={digest}")
}

pub(crate) fn parse_digest(text: &str, column: &'static str) -> Result<Option<Digest>, TableError> {
    Ok(parse_fingerprint(text, column)?.get_part("digest"))
}

/// Returns a JSON array with one object for each axis, or `None` if there is none.
pub(super) fn format_axes(axes: &[Axis]) -> Option<String> {
    if axes.is_empty() {
        return None;
    }
    let stored_axes = axes.iter().map(|axis| StoredAxis {
        name: axis.name.clone(),
        value: axis.value.clone(),
        alias: axis.alias.clone(),
    });
    serde_json::to_string(&Vec::from_iter(stored_axes)).ok()
}

pub(crate) fn parse_axes(text: &str) -> Result<Vec<Axis>, TableError> {
    if text.is_empty() {
        return Ok(Vec::new());
    }
    let stored_axes: Vec<StoredAxis> =
        serde_json::from_str(text).map_err(|_| TableError::InvalidExportCell { column: "axes" })?;
    let axes = stored_axes.into_iter().map(|stored| {
        let mut axis = Axis::new(stored.name, stored.value);
        axis.alias = stored.alias;
        axis
    });
    Ok(axes.collect())
}

fn find_name<T: PartialEq>(names: &[(&'static str, T)], value: T) -> Option<&'static str> {
    let (name, _) = names
        .iter()
        .find(|(_, named_value)| *named_value == value)?;
    Some(name)
}

/// An empty cell is the default.
fn find_value<T: Copy + Default>(
    names: &[(&str, T)],
    text: &str,
    column: &'static str,
) -> Result<T, TableError> {
    match names
        .iter()
        .find(|(name, _)| text.trim().eq_ignore_ascii_case(name))
    {
        Some((_, value)) => Ok(*value),
        None if text.is_empty() => Ok(T::default()),
        None => Err(TableError::InvalidExportCell { column }),
    }
}
