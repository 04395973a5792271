//! Traversal of parsed JSON values.

use serde_json::Value;

/// Calls `visit` with each string in `value`, at any depth. Keys are not visited.
pub(crate) fn visit_strings_mut(value: &mut Value, visit: &mut impl FnMut(&mut String)) {
    match value {
        Value::String(text) => visit(text),
        Value::Array(items) => {
            for item in items {
                visit_strings_mut(item, visit);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                visit_strings_mut(field, visit);
            }
        }
        Value::Null | Value::Bool(_) | Value::Number(_) => {}
    }
}
