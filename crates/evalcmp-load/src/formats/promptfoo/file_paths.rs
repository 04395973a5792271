//! Shortens the absolute paths in `file://` variables, which differ between checkouts.

use std::collections::BTreeSet;

use foldhash::HashMap;
use serde_json::Value;

use crate::syntax::json;

pub(super) const FILE_SCHEME: &str = "file://";

const PATH_SEPARATORS: [char; 2] = ['/', '\\'];

/// Returns the path in `value` if that is a `file://` reference.
pub(super) fn get_file_path(value: &Value) -> Option<&str> {
    value.as_str()?.strip_prefix(FILE_SCHEME)
}

/// Replaces the path of each `file://` reference in `value` with its file name.
///
/// Returns whether `value` has such a reference.
pub(super) fn remove_directories(value: &mut Value) -> bool {
    let mut has_reference = false;
    json::visit_strings_mut(value, &mut |text| {
        if let Some(path) = text.strip_prefix(FILE_SCHEME) {
            *text = [FILE_SCHEME, get_file_name(path)].concat();
            has_reference = true;
        }
    });
    has_reference
}

/// Returns whether `value` is or contains a `file://` reference.
pub(super) fn contains_file_reference(value: &Value) -> bool {
    match value {
        Value::Array(items) => items.iter().any(contains_file_reference),
        Value::Object(fields) => fields.values().any(contains_file_reference),
        _ => get_file_path(value).is_some(),
    }
}

fn get_file_name(path: &str) -> &str {
    path.rsplit(PATH_SEPARATORS).next().unwrap_or(path)
}

/// The paths of all file variables of a run.
#[derive(Default)]
pub(super) struct FilePaths {
    base_path: Option<String>,
    unique_suffixes: HashMap<String, String>,
}

impl FilePaths {
    pub(super) fn new<'a>(base_path: Option<&str>, paths: impl Iterator<Item = &'a str>) -> Self {
        // In this order, the path with the longest common suffix is adjacent to each path.
        let sorted_paths: BTreeSet<(Vec<&str>, &str)> = paths
            .map(|path| (path.rsplit(PATH_SEPARATORS).collect(), path))
            .collect();
        let sorted_paths = Vec::from_iter(sorted_paths);

        let mut unique_suffixes = HashMap::default();
        let mut shared_with_previous = 0;
        for (index, (components, path)) in sorted_paths.iter().enumerate() {
            let shared_with_next = sorted_paths
                .get(index + 1)
                .map_or(0, |(next_components, _)| {
                    components
                        .iter()
                        .zip(next_components)
                        .take_while(|(a, b)| a == b)
                        .count()
                });
            let component_count = shared_with_previous.max(shared_with_next) + 1;
            let suffix: Vec<&str> = components
                .iter()
                .copied()
                .take(component_count)
                .rev()
                .collect();
            unique_suffixes.insert((*path).to_owned(), suffix.join("/"));
            shared_with_previous = shared_with_next;
        }
        let base_path = base_path
            .filter(|base_path| !base_path.is_empty())
            .map(str::to_owned);
        Self {
            base_path,
            unique_suffixes,
        }
    }

    /// Returns `path` relative to `config.basePath`, if it is below that directory.
    pub(super) fn get_relative_path(&self, path: &str) -> Option<String> {
        let relative_path = path.strip_prefix(self.base_path.as_deref()?)?;
        Some(
            relative_path
                .trim_start_matches(PATH_SEPARATORS)
                .replace('\\', "/"),
        )
    }

    /// Returns the fewest trailing components of `path` that no other path of the run ends with.
    pub(super) fn get_unique_suffix<'a>(&'a self, path: &'a str) -> &'a str {
        self.unique_suffixes
            .get(path)
            .map_or(get_file_name(path), String::as_str)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unique_suffix_is_the_shortest_that_distinguishes_a_path() {
        let paths = [
            "/p/a/x/in.txt",
            "/p/b/x/in.txt",
            "/p/y/in.txt",
            "/p/doc.txt",
            "/p/doc.txt",
        ];
        let file_paths = FilePaths::new(None, paths.into_iter());
        assert_eq!(
            paths.map(|path| file_paths.get_unique_suffix(path)),
            ["a/x/in.txt", "b/x/in.txt", "y/in.txt", "doc.txt", "doc.txt"]
        );
    }
}
