//! Digests of unparsed values, computed without building a tree.

use std::fmt;

use compact_str::CompactString;
use evalcmp_model::Digest;
use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::Number;
use serde_json::value::RawValue;

use super::encoding::Encoder;
use crate::error::Limit;
use crate::limits::{MAX_NESTING_DEPTH, MAX_RECORD_VALUES};
use crate::syntax::json;

/// Returns what `digest_value` returns for the parsed `raw`, which is not a string.
pub(super) fn digest_raw(raw: &RawValue) -> serde_json::Result<Digest> {
    let mut state = EncoderState::default();
    raw.deserialize_any(&mut state)?;
    Ok(state.encoder.finish())
}

#[derive(Default)]
struct EncoderState {
    encoder: Encoder,
    depth: usize,
    /// The keys of the open objects, which are held in memory until they are sorted and hashed.
    buffered_key_count: usize,
}

impl EncoderState {
    fn enter_container<E: Error>(&mut self) -> Result<(), E> {
        self.depth += 1;
        if self.depth >= MAX_NESTING_DEPTH {
            return Err(E::custom(Limit::Nesting));
        }
        Ok(())
    }

    fn leave_container(&mut self) {
        self.depth -= 1;
        self.encoder.end_container();
    }
}

impl<'de> DeserializeSeed<'de> for &mut EncoderState {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        deserializer.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for &mut EncoderState {
    type Value = ();

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any JSON value")
    }

    fn visit_unit<E>(self) -> Result<(), E> {
        self.encoder.write_null();
        Ok(())
    }

    fn visit_bool<E>(self, value: bool) -> Result<(), E> {
        self.encoder.write_bool(value);
        Ok(())
    }

    fn visit_i64<E>(self, value: i64) -> Result<(), E> {
        self.encoder.write_number(&value.into());
        Ok(())
    }

    fn visit_u64<E>(self, value: u64) -> Result<(), E> {
        self.encoder.write_number(&value.into());
        Ok(())
    }

    fn visit_f64<E>(self, value: f64) -> Result<(), E> {
        match Number::from_f64(value) {
            Some(number) => self.encoder.write_number(&number),
            None => self.encoder.write_null(),
        }
        Ok(())
    }

    fn visit_str<E>(self, value: &str) -> Result<(), E> {
        self.encoder.write_string(value);
        Ok(())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        self.enter_container()?;
        self.encoder.start_array();
        while items.next_element_seed(&mut *self)?.is_some() {}
        self.leave_container();
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<(), A::Error> {
        self.enter_container()?;
        let outer_key_count = self.buffered_key_count;
        let mut fields: Vec<(CompactString, &RawValue)> = Vec::new();
        while let Some(field) = entries.next_entry()? {
            self.buffered_key_count += 1;
            if self.buffered_key_count > MAX_RECORD_VALUES {
                return Err(A::Error::custom(Limit::RecordValues));
            }
            fields.push(field);
        }
        // Of duplicate keys the last one counts, as it does in a `Value`.
        fields.reverse();
        fields.sort_by(|(left, _), (right, _)| left.cmp(right));
        fields.dedup_by(|(left, _), (right, _)| left == right);

        self.encoder.start_object();
        for (key, value) in fields {
            self.encoder.write_key(&key);
            value
                .deserialize_any(&mut *self)
                .map_err(json::convert_nested_error::<A::Error>)?;
        }
        self.buffered_key_count = outer_key_count;
        self.leave_container();
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::canonical::digest_value;
    use crate::syntax::json::test_support::{build_config, generate_document};

    fn digest_text(text: &str) -> serde_json::Result<Digest> {
        digest_raw(serde_json::from_str(text)?)
    }

    proptest! {
        #![proptest_config(build_config())]

        #[test]
        fn raw_digest_equals_parsed_digest(item in generate_document()) {
            let document = serde_json::json!([item]);
            let actual = digest_text(&format!("{document:#}")).unwrap();
            prop_assert_eq!(actual, digest_value(&document));
        }
    }

    #[test]
    fn raw_digest_sorts_keys_and_keeps_the_last_duplicate() {
        let text = r#"{"b": 1, "\u0061": [2.0, -0.0], "b": {"d": null, "c": "x"}}"#;
        let expected = digest_value(&serde_json::from_str(text).unwrap());
        assert_eq!(digest_text(text).unwrap(), expected);
    }

    #[test]
    fn nested_objects_past_the_depth_limit_are_refused() {
        let text = format!("{}0{}", r#"{"a":"#.repeat(10_000), "}".repeat(10_000));
        let message = digest_text(&text).unwrap_err().to_string();
        assert!(message.starts_with(&Limit::Nesting.to_string()));
    }
}
