//! Converts Python objects into JSON values and table cells.

use std::borrow::Cow;

use evalcmp::model::Sha256;
use evalcmp::table::Cell;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBool, PyBytes, PyDict, PyFloat, PyInt, PyList, PyString, PyTuple};
use serde_json::{Map, Value};

use crate::error::LoadError;

/// This also ends the conversion of an object that contains itself.
const MAX_DEPTH: usize = 120;

/// The width of the floats in a column, which Python has widened to 64 bits.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum FloatWidth {
    Single,
    Double,
}

/// Returns the value that `object` has in a JSON file. NaN and the infinities are null.
pub(crate) fn convert_to_value(object: &Bound<'_, PyAny>, width: FloatWidth) -> PyResult<Value> {
    convert_at_depth(object, width, 0)
}

pub(crate) fn convert_to_cell(
    object: &Bound<'_, PyAny>,
    width: FloatWidth,
) -> PyResult<Cell<'static>> {
    match object.cast::<PyFloat>() {
        Ok(number) => Ok(Cell::Float(restore_float(number.value(), width))),
        Err(_) => Ok(convert_to_value(object, width)?.into()),
    }
}

fn convert_at_depth(object: &Bound<'_, PyAny>, width: FloatWidth, depth: usize) -> PyResult<Value> {
    if depth > MAX_DEPTH {
        return Err(LoadError::new_err(format!(
            "a value contains itself, or is nested more than {MAX_DEPTH} levels deep"
        )));
    }
    let convert_child = |child: Bound<'_, PyAny>| convert_at_depth(&child, width, depth + 1);
    if object.is_none() {
        Ok(Value::Null)
    } else if let Ok(text) = object.cast::<PyString>() {
        Ok(convert_text(text)?.into())
    } else if let Ok(flag) = object.cast::<PyBool>() {
        Ok(flag.is_true().into())
    } else if let Ok(number) = object.cast::<PyInt>() {
        convert_integer(number)
    } else if let Ok(number) = object.cast::<PyFloat>() {
        Ok(restore_float(number.value(), width).into())
    } else if let Ok(dictionary) = object.cast::<PyDict>() {
        let mut fields = Map::new();
        // Converting a value can run Python code, which could resize the original.
        for (key, field) in dictionary.copy()? {
            let name = match convert_child(key)? {
                Value::String(name) => name,
                other => other.to_string(),
            };
            fields.insert(name, convert_child(field)?);
        }
        Ok(fields.into())
    } else if let Ok(items) = object.cast::<PyList>() {
        items.iter().map(convert_child).collect()
    } else if let Ok(items) = object.cast::<PyTuple>() {
        items.iter().map(convert_child).collect()
    } else if let Ok(bytes) = object.cast::<PyBytes>() {
        // As in a Parquet file, binary data is represented by its digest.
        Ok(match str::from_utf8(bytes.as_bytes()) {
            Ok(text) => text.into(),
            Err(_) => Sha256::from_content(bytes.as_bytes()).to_string().into(),
        })
    } else {
        static CONVERT_TO_BUILTIN: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let convert_to_builtin =
            CONVERT_TO_BUILTIN.import(object.py(), "evalcmp._values", "convert_to_builtin")?;
        convert_child(convert_to_builtin.call1((object,))?)
    }
}

/// Replaces each lone surrogate with one U+FFFD, as the reader of a JSON file does.
pub(crate) fn convert_text<'a>(text: &'a Bound<'_, PyString>) -> PyResult<Cow<'a, str>> {
    if let Ok(valid_text) = text.to_str() {
        return Ok(valid_text.into());
    }
    let encoded = text.call_method1("encode", ("utf-16-le", "surrogatepass"))?;
    Ok(String::from_utf16le_lossy(encoded.extract()?).into())
}

/// An integer of more than 64 bits becomes text, which keeps its digits.
fn convert_integer(number: &Bound<'_, PyInt>) -> PyResult<Value> {
    if let Ok(signed) = number.extract::<i64>() {
        return Ok(signed.into());
    }
    match number.extract::<u64>() {
        Ok(unsigned) => Ok(unsigned.into()),
        Err(_) => Ok(number.str()?.to_string_lossy().into()),
    }
}

/// Undoes the widening of a 32-bit float. A struct can also hold 64-bit floats, which stay as they are.
fn restore_float(number: f64, width: FloatWidth) -> f64 {
    let narrowed = number as f32;
    if width == FloatWidth::Single
        && f64::from(narrowed) == number
        && let Cell::Float(restored) = Cell::from_f32(narrowed)
    {
        return restored;
    }
    number
}
