//! The structure of the start of a file, from which its format is detected.

use foldhash::HashSet;

/// The structure of the start of a file.
#[derive(Debug, Default)]
pub(crate) struct FileSignature {
    pub(crate) is_zip: bool,
    /// Whether it is a zip archive with the members of an xlsx workbook.
    pub(crate) is_workbook: bool,
    pub(crate) is_parquet: bool,
    /// Whether it is text with delimited fields.
    pub(crate) is_delimited: bool,
    pub(crate) is_json: bool,
    /// Whether all keys of the first JSON value have been recorded.
    pub(crate) is_complete: bool,
    /// The name of the root element of an XML file.
    pub(crate) xml_root: Option<String>,
    /// The keys of the first JSON object, in file order.
    pub(crate) top_level_keys: Vec<String>,
    /// Those keys and, as `key.inner`, the keys of each value or of its first element.
    keys: HashSet<String>,
}

impl FileSignature {
    pub(crate) fn has_key(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    pub(crate) fn count_keys(&self) -> usize {
        self.keys.len()
    }

    pub(crate) fn add_key(&mut self, parent_key: Option<&str>, key: &str) {
        if let Some(parent_key) = parent_key {
            self.keys.insert(format!("{parent_key}.{key}"));
        } else {
            self.keys.insert(key.to_owned());
            self.top_level_keys.push(key.to_owned());
        }
    }
}
