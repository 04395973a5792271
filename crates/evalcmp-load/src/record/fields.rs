//! The fields of a record as they are read. Unlike `Record`, this builds no tree for a large value.

use std::fmt;
use std::mem::{Discriminant, discriminant};

use compact_str::CompactString;
use serde::de::{Deserialize, Deserializer, Error, IgnoredAny, MapAccess, Visitor};
use serde_json::Value;
use smallvec::SmallVec;

use super::boundary::Boundary;
use super::field::Field;
use crate::syntax::json::TextOr;

/// The number of unknown keys of one record that are kept for a warning.
pub(super) const MAX_UNKNOWN_KEYS: usize = 100;

/// The fields of `Record`. Only `passed` and `score` distinguish an absent key, which is `None`, from null.
#[derive(Default)]
pub(crate) struct RecordFields<'a> {
    pub(crate) case: Field<'a>,
    pub(crate) check: Field<'a>,
    pub(crate) passed: Option<Option<bool>>,
    pub(crate) score: Option<Value>,
    pub(crate) label: Field<'a>,
    pub(crate) error: Field<'a>,
    pub(crate) evidence: Field<'a>,
    pub(crate) attempt: AttemptIndex,
    pub(crate) group: Field<'a>,
    pub(crate) input: Field<'a>,
    pub(crate) expected: Field<'a>,
    pub(crate) output: Field<'a>,
    pub(crate) grader: Value,
    pub(crate) tokens: Option<f64>,
    pub(crate) cost: Option<f64>,
    pub(crate) seconds: Option<f64>,
    pub(crate) tags: Value,
    pub(crate) unknown_keys: Vec<CompactString>,
}

impl RecordFields<'_> {
    /// Whether this is the first or the last line of a file, and not a record.
    pub(crate) fn is_boundary(&self) -> bool {
        let is_boundary_key =
            |key: &CompactString| key == Boundary::START_KEY || key == Boundary::END_KEY;
        self.case.is_null() && self.unknown_keys.iter().any(is_boundary_key)
    }
}

#[derive(Default, serde::Deserialize)]
#[serde(transparent)]
pub(crate) struct AttemptIndex(
    #[serde(deserialize_with = "deserialize_attempt_index")] pub(crate) Option<u32>,
);

/// Accepts `2.0`, which a data frame writes once any value of the column is missing.
pub(super) fn deserialize_attempt_index<'de, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<u32>, D::Error> {
    let Some(number) = Option::<f64>::deserialize(deserializer)? else {
        return Ok(None);
    };
    let index = number as u32;
    if f64::from(index) != number {
        return Err(D::Error::custom("`attempt` must be a non-negative integer"));
    }
    Ok(Some(index))
}

/// The fields of one line.
pub(crate) struct BoxedFields<'a>(pub(crate) Box<RecordFields<'a>>);

// A derived implementation needs `flatten` to see unknown keys, which would buffer their values.
// The box is filled in place, where the struct would be copied at each level of the deserializer.
impl<'de> Deserialize<'de> for BoxedFields<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(FieldsVisitor).map(Self)
    }
}

/// A key of a record.
#[derive(Debug, serde::Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Key {
    Case,
    Check,
    Passed,
    Score,
    Label,
    Error,
    Evidence,
    Attempt,
    Group,
    Input,
    Expected,
    Output,
    Grader,
    Tokens,
    Cost,
    Seconds,
    Tags,
    Unknown(CompactString),
}

struct FieldsVisitor;

impl<'de> Visitor<'de> for FieldsVisitor {
    type Value = Box<RecordFields<'de>>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("an object with a `case`")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Self::Value, A::Error> {
        let mut fields = Box::<RecordFields>::default();
        let mut seen_keys = SmallVec::<Discriminant<Key>, 17>::new();
        while let Some(key) = entries.next_key()? {
            match key {
                Key::Case => fields.case = entries.next_value::<TextOr<_>>()?.into(),
                Key::Check => fields.check = entries.next_value::<TextOr<_>>()?.into(),
                Key::Passed => fields.passed = Some(entries.next_value()?),
                Key::Score => fields.score = Some(entries.next_value()?),
                Key::Label => fields.label = entries.next_value::<TextOr<_>>()?.into(),
                Key::Error => fields.error = entries.next_value()?,
                Key::Evidence => fields.evidence = entries.next_value()?,
                Key::Attempt => fields.attempt = entries.next_value()?,
                Key::Group => fields.group = entries.next_value::<TextOr<_>>()?.into(),
                Key::Input => fields.input = entries.next_value()?,
                Key::Expected => fields.expected = entries.next_value()?,
                Key::Output => fields.output = entries.next_value()?,
                Key::Grader => fields.grader = entries.next_value()?,
                Key::Tokens => fields.tokens = entries.next_value()?,
                Key::Cost => fields.cost = entries.next_value()?,
                Key::Seconds => fields.seconds = entries.next_value()?,
                Key::Tags => fields.tags = entries.next_value()?,
                Key::Unknown(name) => {
                    entries.next_value::<IgnoredAny>()?;
                    if fields.unknown_keys.len() < MAX_UNKNOWN_KEYS {
                        fields.unknown_keys.push(name);
                    }
                    continue;
                }
            }
            if seen_keys.contains(&discriminant(&key)) {
                let name = format!("{key:?}").to_lowercase();
                return Err(A::Error::custom(format_args!("duplicate field `{name}`")));
            }
            seen_keys.push(discriminant(&key));
        }
        Ok(fields)
    }
}
