//! The credentials found in one run.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::fmt;
use std::ops::Range;

use compact_str::CompactString;
use serde::de::{Deserialize, DeserializeSeed, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::recent_texts::RecentTexts;
use crate::credentials::anchor_search::contains_anchor;
use crate::credentials::field_names::FieldSensitivity;
use crate::credentials::secret_patterns::find_credentials;
use crate::credentials::v1_rules;

thread_local! {
    /// Texts with no credential. Most formats repeat their configuration in every record.
    static CLEAN_TEXTS: RefCell<RecentTexts> = RefCell::default();
}

/// The credentials found in a run. Deserializing one searches any value and keeps nothing else.
#[derive(Clone, Debug, Default)]
pub(crate) struct SecretSet {
    /// Values that are redacted wherever the run repeats them.
    pub(super) strong_values: BTreeSet<String>,
    /// Values that may be ordinary data. They are not redacted in names and labels.
    pub(super) weak_values: BTreeSet<String>,
    /// Values that version 1 masked, from which its names are reproduced.
    pub(super) v1_values: BTreeSet<String>,
}

impl SecretSet {
    pub(crate) fn is_empty(&self) -> bool {
        self.strong_values.is_empty() && self.weak_values.is_empty()
    }

    pub(crate) fn merge_from(&mut self, other: &Self) {
        self.strong_values
            .extend(other.strong_values.iter().cloned());
        self.weak_values.extend(other.weak_values.iter().cloned());
        self.v1_values.extend(other.v1_values.iter().cloned());
    }

    /// Adds the credentials in every string of `value`.
    pub(crate) fn search_value(&mut self, value: &Value) {
        // Visiting a parsed value cannot fail.
        _ = ValueSearch::new(self, "").deserialize(value);
    }

    /// Adds `value` if the field `name` marks it as a credential, and the credentials in it.
    pub(crate) fn search_field(&mut self, name: &str, value: &str) {
        let v1_sensitivity = v1_rules::classify_field_name(name);
        let sensitivity = FieldSensitivity::from_field_name(name.as_bytes());
        let secret = value.strip_prefix("Bearer ").unwrap_or(value);
        if v1_sensitivity.is_met_by(value) && !is_template(value) {
            self.v1_values.insert(secret.to_owned());
        }
        if sensitivity.is_met_by(value) && !is_template(value) {
            self.insert(secret, sensitivity == FieldSensitivity::Weak);
        }
        self.search_text(value);
    }

    /// Adds the credentials in `text`.
    pub(crate) fn search_text(&mut self, text: &str) {
        if !contains_anchor(text) || CLEAN_TEXTS.with_borrow(|texts| texts.contains(text)) {
            return;
        }
        let v1_value_count = self.search_v1_tokens(text);
        if self.record_credentials(text).is_empty() && v1_value_count == 0 {
            CLEAN_TEXTS.with_borrow_mut(|texts| texts.insert(text));
        }
    }

    /// Adds the values in `text` that version 1 masked, and returns their number.
    pub(super) fn search_v1_tokens(&mut self, text: &str) -> usize {
        let values = v1_rules::find_token_values(text);
        self.v1_values
            .extend(values.iter().map(|value| (*value).to_owned()));
        values.len()
    }

    /// Adds the credentials in `text` under the current rules only, and returns their byte ranges.
    pub(super) fn record_credentials(&mut self, text: &str) -> Vec<Range<usize>> {
        let mut ranges = Vec::new();
        for credential in find_credentials(text.as_bytes()) {
            let value = String::from_utf8_lossy(&text.as_bytes()[credential.range.clone()]);
            self.insert(&value, credential.is_weak);
            ranges.push(credential.range);
        }
        ranges
    }

    fn insert(&mut self, value: &str, is_weak: bool) {
        let values = if is_weak {
            &mut self.weak_values
        } else {
            &mut self.strong_values
        };
        values.insert(value.to_owned());
    }
}

/// Whether the whole `value` of a field is empty, masked or a template. Version 1 names depend on this.
fn is_template(value: &str) -> bool {
    value.is_empty()
        || value.contains("{{")
        || value.starts_with(['$', '[', '<', '*']) && value.ends_with(['}', ']', '>', '*'])
}

impl<'de> Deserialize<'de> for SecretSet {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut secrets = Self::default();
        ValueSearch::new(&mut secrets, "").deserialize(deserializer)?;
        Ok(secrets)
    }
}

/// Searches the value of the field `field_name` without building it.
struct ValueSearch<'a> {
    secrets: &'a mut SecretSet,
    field_name: &'a str,
}

impl<'a> ValueSearch<'a> {
    fn new(secrets: &'a mut SecretSet, field_name: &'a str) -> Self {
        Self {
            secrets,
            field_name,
        }
    }
}

impl<'de> DeserializeSeed<'de> for ValueSearch<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for ValueSearch<'_> {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.secrets.search_field(self.field_name, value);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while items
            .next_element_seed(ValueSearch::new(self.secrets, self.field_name))?
            .is_some()
        {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<(), A::Error> {
        while let Some(name) = fields.next_key::<CompactString>()? {
            fields.next_value_seed(ValueSearch::new(self.secrets, &name))?;
        }
        Ok(())
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        Ok(())
    }

    fn visit_bool<E>(self, _: bool) -> Result<(), E> {
        Ok(())
    }

    fn visit_i64<E>(self, _: i64) -> Result<(), E> {
        Ok(())
    }

    fn visit_u64<E>(self, _: u64) -> Result<(), E> {
        Ok(())
    }

    fn visit_f64<E>(self, _: f64) -> Result<(), E> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn search_config(config: &Value) -> SecretSet {
        let mut secrets = SecretSet::default();
        secrets.search_value(config);
        secrets
    }

    #[test]
    fn credentials_are_found_by_field_name_or_shape() {
        for config in [
            json!({"env": {"OPENAI_API_KEY": "abc"}}),
            json!([{"headers": {"X-Team-Token": "0123456789ab"}}]),
            json!({"url": "https://ci:hunter2@example.test/v1"}),
            json!({"error": "refused {'api-key': '0123456789'}"}),
            json!({"error": "401 for Basic bWFkZTp1cC1wYXNzd29yZA=="}),
            json!({"model_args": "pretrained=small,api_key=0123456789"}),
        ] {
            assert!(!search_config(&config).is_empty(), "{config}");
        }
    }

    #[test]
    fn templates_and_ordinary_fields_are_not_credentials() {
        let config = json!({
            "apiKey": "[REDACTED]", "password": "{{ env.PW }}", "max_tokens": 5,
            "key": "strict_match", "secret": "banana", "answer_key": "APPROVED",
            "task": "risk-assessment-for-every-single-case",
        });
        assert!(search_config(&config).is_empty());
    }
}
