//! Bounds the memory of a parsed record by counting the values that it keeps.
//!
//! A parsed value can take 80 times the memory of its text, so a limit on bytes is not enough.
//! Values that the target type ignores are not counted.

use std::cell::Cell;
use std::fmt;

use serde::de::{Deserialize, DeserializeSeed, Deserializer, Error};
use serde::de::{EnumAccess, MapAccess, SeqAccess, Visitor};

use super::parsed_or_raw::SIZE_QUERY;
use crate::error::Limit;
use crate::limits::MAX_RECORD_VALUES;

/// An object counts as this many values, because a map allocates space for several entries.
const OBJECT_COST: usize = 10;

/// Deserializes `T`, failing after `MAX_RECORD_VALUES`. `IS_SMALL` says that the text has at most `MAX_PARSED_BYTES`.
pub(super) struct WithinBudget<T, const IS_SMALL: bool>(pub(super) T);

impl<'de, T: Deserialize<'de>, const IS_SMALL: bool> Deserialize<'de>
    for WithinBudget<T, IS_SMALL>
{
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let budget = Budget {
            remaining_count: Cell::new(MAX_RECORD_VALUES),
            is_text_small: IS_SMALL,
        };
        T::deserialize(budget.wrap(deserializer)).map(Self)
    }
}

struct Budget {
    /// The number of values that may still be parsed.
    remaining_count: Cell<usize>,
    is_text_small: bool,
}

impl Budget {
    fn wrap<T>(&self, inner: T) -> Counted<'_, T> {
        Counted {
            inner,
            budget: self,
        }
    }

    fn charge<E: Error>(&self, cost: usize) -> Result<(), E> {
        let Some(remaining_count) = self.remaining_count.get().checked_sub(cost) else {
            return Err(E::custom(Limit::RecordValues));
        };
        self.remaining_count.set(remaining_count);
        Ok(())
    }
}

/// Forwards each serde trait to `inner`, and charges `budget` for each object, field and element.
struct Counted<'a, T> {
    inner: T,
    budget: &'a Budget,
}

macro_rules! forward_deserialize {
    ($($method:ident($($argument:ident: $type:ty),*))*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method($($argument,)* self.budget.wrap(visitor))
        }
    )*};
}

/// Forwards the methods that read no container, without wrapping the visitor.
macro_rules! forward_deserialize_scalar {
    ($($method:ident)*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
            self.inner.$method(visitor)
        }
    )*};
}

macro_rules! forward_visit {
    ($($method:ident($($value:ident: $type:ty)?))*) => {$(
        fn $method<E: Error>(self, $($value: $type)?) -> Result<V::Value, E> {
            self.inner.$method($($value)?)
        }
    )*};
}

impl<'de, D: Deserializer<'de>> Deserializer<'de> for Counted<'_, D> {
    type Error = D::Error;

    forward_deserialize! {
        deserialize_any() deserialize_option() deserialize_seq() deserialize_map()
        deserialize_tuple(length: usize)
        deserialize_unit_struct(name: &'static str)
        deserialize_tuple_struct(name: &'static str, length: usize)
        deserialize_struct(name: &'static str, fields: &'static [&'static str])
        deserialize_enum(name: &'static str, variants: &'static [&'static str])
    }

    forward_deserialize_scalar! {
        deserialize_bool deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64
        deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_f32
        deserialize_f64 deserialize_char deserialize_str deserialize_string deserialize_bytes
        deserialize_byte_buf deserialize_unit deserialize_ignored_any
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, D::Error> {
        if name == SIZE_QUERY && self.budget.is_text_small {
            return visitor.visit_some(self);
        }
        self.inner
            .deserialize_newtype_struct(name, self.budget.wrap(visitor))
    }

    // As bytes, a key that is only compared with field names needs no UTF-8 validation.
    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, D::Error> {
        self.inner.deserialize_bytes(visitor)
    }
}

impl<'de, V: Visitor<'de>> Visitor<'de> for Counted<'_, V> {
    type Value = V::Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        self.inner.expecting(formatter)
    }

    forward_visit! {
        visit_unit() visit_none() visit_bool(value: bool) visit_i64(value: i64)
        visit_u64(value: u64) visit_f64(value: f64) visit_str(value: &str)
        visit_borrowed_str(value: &'de str)
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<V::Value, D::Error> {
        self.inner.visit_some(self.budget.wrap(deserializer))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(
        self,
        deserializer: D,
    ) -> Result<V::Value, D::Error> {
        self.inner
            .visit_newtype_struct(self.budget.wrap(deserializer))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, items: A) -> Result<V::Value, A::Error> {
        self.inner.visit_seq(self.budget.wrap(items))
    }

    fn visit_map<A: MapAccess<'de>>(self, entries: A) -> Result<V::Value, A::Error> {
        self.budget.charge(OBJECT_COST)?;
        self.inner.visit_map(self.budget.wrap(entries))
    }

    fn visit_enum<A: EnumAccess<'de>>(self, variant: A) -> Result<V::Value, A::Error> {
        self.inner.visit_enum(variant)
    }
}

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for Counted<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        self.budget.charge(1)?;
        self.inner.deserialize(self.budget.wrap(deserializer))
    }
}

impl<'de, A: SeqAccess<'de>> SeqAccess<'de> for Counted<'_, A> {
    type Error = A::Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_element_seed(self.budget.wrap(seed))
    }
}

impl<'de, A: MapAccess<'de>> MapAccess<'de> for Counted<'_, A> {
    type Error = A::Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, A::Error> {
        self.inner.next_key_seed(KeySeed(self.budget.wrap(seed)))
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, A::Error> {
        self.inner.next_value_seed(self.budget.wrap(seed))
    }
}

/// Passes a key through `Counted`, and charges nothing for it.
struct KeySeed<'a, S>(Counted<'a, S>);

impl<'de, S: DeserializeSeed<'de>> DeserializeSeed<'de> for KeySeed<'_, S> {
    type Value = S::Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<S::Value, D::Error> {
        let Counted { inner, budget } = self.0;
        inner.deserialize(budget.wrap(deserializer))
    }
}
