//! Settings as the named arguments of a function in another language.

use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::partial_options::PartialOptions;
use super::table_options::TableOptions;
use super::unknown_keys::list_keys;
use crate::suggestion::format_suggestion;

const TABLE_KEY: &str = "table";

/// A named argument that is not a valid setting.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum SettingError {
    /// No setting has this name.
    #[error("unknown setting `{name}`. {suggestion}")]
    UnknownName {
        /// The name that was given.
        name: String,
        /// A sentence with the most similar name, or with all names.
        suggestion: String,
    },
    /// The value has the wrong type, or is not one of the setting's keywords.
    #[error("invalid setting `{name}`: {source}")]
    InvalidValue {
        /// The name of the setting.
        name: String,
        /// The cause.
        source: serde_json::Error,
    },
}

impl PartialOptions {
    /// Lists the names that [`from_named_settings`](Self::from_named_settings) accepts.
    pub fn list_setting_names() -> Vec<String> {
        let keys = list_keys::<Self>()
            .iter()
            .chain(list_keys::<TableOptions>());
        keys.filter(|key| **key != TABLE_KEY)
            .map(|key| key.replace('-', "_"))
            .collect()
    }

    /// Reads the keys of `evalcmp.toml` and of its `[table]`, spelled with `_` in place of `-`.
    ///
    /// One value stands for a list of that value, and null leaves a setting unset.
    pub fn from_named_settings(settings: Map<String, Value>) -> Result<Self, SettingError> {
        let known_names = Self::list_setting_names();
        let mut document = json!({TABLE_KEY: {}});
        for (name, mut value) in settings {
            if !known_names.contains(&name) {
                let candidates = Vec::from_iter(known_names.iter().map(String::as_str));
                let suggestion = format_suggestion(&name, &candidates);
                return Err(SettingError::UnknownName { name, suggestion });
            }
            let key = name.replace('_', "-");
            hyphenate_entry_keys(&mut value);
            let value = fit_value(&key, value)
                .map_err(|source| SettingError::InvalidValue { name, source })?;
            insert_setting(&mut document, &key, value);
        }
        Ok(Self::deserialize(document).expect("each setting is valid on its own"))
    }
}

/// Returns `value`, or a list of it if the setting `key` is a list.
fn fit_value(key: &str, value: Value) -> Result<Value, serde_json::Error> {
    let is_list_setting = validate_setting(key, json!([])).is_ok();
    let is_single_value = !value.is_array() && !value.is_null();
    let value = if is_list_setting && is_single_value {
        json!([value])
    } else {
        value
    };
    validate_setting(key, value.clone())?;
    Ok(value)
}

fn validate_setting(key: &str, value: Value) -> Result<(), serde_json::Error> {
    let mut document = json!({});
    insert_setting(&mut document, key, value);
    PartialOptions::deserialize(document).map(drop)
}

fn insert_setting(document: &mut Value, key: &str, value: Value) {
    if list_keys::<TableOptions>().contains(&key) {
        document[TABLE_KEY][key] = value;
    } else {
        document[key] = value;
    }
}

/// Replaces `_` with `-` in the keys of an entry such as `[[check]]`, or of a list of entries.
fn hyphenate_entry_keys(value: &mut Value) {
    match value {
        Value::Array(entries) => entries.iter_mut().for_each(hyphenate_entry_keys),
        Value::Object(entry) => {
            let fields = std::mem::take(entry).into_iter();
            entry.extend(fields.map(|(key, field)| (key.replace('_', "-"), field)));
        }
        _ => {}
    }
}
