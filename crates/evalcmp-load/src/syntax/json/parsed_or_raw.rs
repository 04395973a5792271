//! A value that is parsed directly if it is known to be small, and is otherwise kept as text.

use std::fmt;
use std::marker::PhantomData;

use serde::de::{Deserialize, Deserializer, Visitor};
use serde_json::value::RawValue;

/// JSON text of at most this length may be parsed into a tree.
pub(crate) const MAX_PARSED_BYTES: usize = 256 << 10;
/// The newtype name by which a [`ParsedOrRaw`] asks whether the text is small. A deserializer
/// confirms that with `visit_some`, and any other calls `visit_newtype_struct`.
pub(super) const SIZE_QUERY: &str = "$evalcmp::ParsedOrRaw";

/// Taking the raw text scans a value twice before it is parsed, so that is done only if it may be large.
///
/// It borrows from the input, so it works with `JsonReader` but not inside `flatten` or `untagged`.
pub(crate) enum ParsedOrRaw<'a, T> {
    Parsed(T),
    Raw(&'a RawValue),
}

impl<'de, T: Deserialize<'de>> Deserialize<'de> for ParsedOrRaw<'de, T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_newtype_struct(SIZE_QUERY, SizeVisitor(PhantomData))
    }
}

struct SizeVisitor<T>(PhantomData<T>);

impl<'de, T: Deserialize<'de>> Visitor<'de> for SizeVisitor<T> {
    type Value = ParsedOrRaw<'de, T>;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("any value")
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self::Value, D::Error> {
        T::deserialize(deserializer).map(ParsedOrRaw::Parsed)
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<Self::Value, D::Error> {
        Deserialize::deserialize(deserializer).map(ParsedOrRaw::Raw)
    }
}
