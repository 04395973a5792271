//! One typed value of a table.

use std::borrow::Cow;

use serde_json::Value;

/// The prefix with which text in a CSV file that evalcmp writes is kept from starting a formula.
pub(crate) const FORMULA_ESCAPE: char = '\'';

/// One value of a table, which may borrow from the buffer that holds the table.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Cell<'a> {
    /// No value.
    #[default]
    Null,
    /// True or false.
    Boolean(bool),
    /// An integer.
    Integer(i64),
    /// A floating-point number. NaN is no value.
    Float(f64),
    /// Text, which is parsed where a verdict or a number is required.
    Text(Cow<'a, str>),
    /// A list or a dictionary.
    Nested(Cow<'a, Value>),
}

impl<'a> Cell<'a> {
    /// Converts `value` by its shortest decimal form, so that the 32-bit 0.7 equals the 64-bit 0.7.
    pub fn from_f32(value: f32) -> Self {
        Self::Float(value.to_string().parse().unwrap_or(f64::NAN))
    }

    /// Returns a cell that borrows from this one.
    pub fn as_borrowed(&self) -> Cell<'_> {
        match self {
            Self::Text(text) => Cell::Text(Cow::Borrowed(text)),
            Self::Nested(value) => Cell::Nested(Cow::Borrowed(value)),
            scalar => scalar.clone(),
        }
    }

    /// Whether the cell is null, NaN or whitespace.
    pub(crate) fn is_empty(&self) -> bool {
        match self {
            Self::Null => true,
            Self::Float(number) => number.is_nan(),
            Self::Text(text) => text.chars().all(char::is_whitespace),
            Self::Boolean(_) | Self::Integer(_) | Self::Nested(_) => false,
        }
    }

    /// Converts the cell to text. The float `2.0` is `2`, because a data frame converts integers to floats.
    pub(crate) fn into_text(self) -> Cow<'a, str> {
        match self {
            Self::Null => "".into(),
            Self::Float(number) if number.is_nan() => "".into(),
            Self::Boolean(flag) => flag.to_string().into(),
            Self::Integer(number) => number.to_string().into(),
            Self::Float(number) => number.to_string().into(),
            Self::Text(text) => text,
            Self::Nested(value) => value.to_string().into(),
        }
    }

    /// Converts the cell to the JSON value of the same type.
    pub(crate) fn into_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Boolean(flag) => flag.into(),
            Self::Integer(number) => number.into(),
            Self::Float(number) => number.into(),
            Self::Text(text) => text.into(),
            Self::Nested(value) => value.into_owned(),
        }
    }
}

impl From<Value> for Cell<'_> {
    fn from(value: Value) -> Self {
        match value {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Boolean(flag),
            Value::Number(number) if let Some(integer) = number.as_i64() => Self::Integer(integer),
            Value::Number(number) if number.is_u64() => number.to_string().into(),
            Value::Number(number) => number.as_f64().into(),
            Value::String(text) => text.into(),
            nested => Self::Nested(Cow::Owned(nested)),
        }
    }
}

impl From<bool> for Cell<'_> {
    fn from(flag: bool) -> Self {
        Self::Boolean(flag)
    }
}

impl From<u32> for Cell<'_> {
    fn from(number: u32) -> Self {
        Self::Integer(number.into())
    }
}

impl From<f64> for Cell<'_> {
    fn from(number: f64) -> Self {
        Self::Float(number)
    }
}

impl<'a> From<&'a str> for Cell<'a> {
    fn from(text: &'a str) -> Self {
        Self::Text(text.into())
    }
}

impl From<String> for Cell<'_> {
    fn from(text: String) -> Self {
        Self::Text(text.into())
    }
}

impl<T: Into<Self>> From<Option<T>> for Cell<'_> {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Null, Into::into)
    }
}
