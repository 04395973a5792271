//! Conversion of collections of domain values into their JSON structs.

use std::collections::BTreeMap;

use evalcmp_diff::summary::Interval;
use serde::{Serialize, Serializer};

pub(super) fn convert_all<'a, T, Wire: From<&'a T>>(values: &'a [T]) -> Vec<Wire> {
    values.iter().map(Wire::from).collect()
}

pub(super) fn convert_entries<'a, K: Copy, V, WireKey: From<K> + Ord, Wire: From<&'a V>>(
    entries: &'a BTreeMap<K, V>,
) -> BTreeMap<WireKey, Wire> {
    entries
        .iter()
        .map(|(key, value)| (WireKey::from(*key), Wire::from(value)))
        .collect()
}

pub(super) fn convert_interval(interval: Interval) -> [f64; 2] {
    [interval.lower, interval.upper]
}

/// Converts each value as it is serialized, so that a long list is never held in memory twice.
pub(super) struct LazyList<'a, T, Wire> {
    pub values: &'a [T],
    pub convert: fn(&'a T) -> Wire,
}

impl<T, Wire: Serialize> Serialize for LazyList<'_, T, Wire> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.values.iter().map(self.convert))
    }
}
