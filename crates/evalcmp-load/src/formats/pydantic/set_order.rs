//! Removes the order of lists that may have been Python sets.
//!
//! A set is saved as a list. For strings, its order differs between processes, and a report does
//! not record whether a list was a set.

use std::borrow::Cow;

use foldhash::HashSet;
use serde_json::Value;

/// Sorts each list of distinct strings in `value`. The result is borrowed if there is no such list.
pub(super) fn sort_possible_sets(value: &Value) -> Cow<'_, Value> {
    if !contains_possible_set(value) {
        return Cow::Borrowed(value);
    }
    let mut sorted = value.clone();
    sort_in_place(&mut sorted);
    Cow::Owned(sorted)
}

fn contains_possible_set(value: &Value) -> bool {
    match value {
        Value::Array(items) => is_possible_set(items) || items.iter().any(contains_possible_set),
        Value::Object(fields) => fields.values().any(contains_possible_set),
        _ => false,
    }
}

fn sort_in_place(value: &mut Value) {
    match value {
        Value::Array(items) if is_possible_set(items) => {
            items.sort_unstable_by(|a, b| a.as_str().cmp(&b.as_str()))
        }
        Value::Array(items) => {
            for item in items {
                sort_in_place(item);
            }
        }
        Value::Object(fields) => {
            for field in fields.values_mut() {
                sort_in_place(field);
            }
        }
        _ => {}
    }
}

fn is_possible_set(items: &[Value]) -> bool {
    let mut texts = HashSet::default();
    items.len() > 1
        && items
            .iter()
            .all(|item| item.as_str().is_some_and(|text| texts.insert(text)))
}
