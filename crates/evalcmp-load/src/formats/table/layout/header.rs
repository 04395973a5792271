//! Finds columns by name, regardless of letter case and whitespace.

use foldhash::HashMap;

use crate::error::TableError;

/// A column with the name under which its values are stored.
#[derive(Clone)]
pub(crate) struct NamedColumn {
    pub(crate) name: String,
    pub(crate) index: usize,
}

/// The names of a table's columns.
pub(crate) struct Header<'a> {
    pub(crate) names: &'a [String],
    /// The normalized form of each name.
    pub(crate) keys: Vec<String>,
    indices_by_key: HashMap<String, Vec<usize>>,
}

impl<'a> Header<'a> {
    pub(crate) fn new(names: &'a [String]) -> Self {
        let keys: Vec<String> = names.iter().map(|name| normalize_name(name)).collect();
        let mut indices_by_key: HashMap<String, Vec<usize>> = HashMap::default();
        for (index, key) in keys.iter().enumerate() {
            indices_by_key.entry(key.clone()).or_default().push(index);
        }
        Self {
            names,
            keys,
            indices_by_key,
        }
    }

    pub(crate) fn has_column(&self, name: &str) -> bool {
        self.indices_by_key.contains_key(&normalize_name(name))
    }

    /// Returns the index of the column `name`. Among several matches, only one exact match is unambiguous.
    pub(crate) fn find_column(&self, name: &str) -> Result<Option<usize>, TableError> {
        let Some(indices) = self.indices_by_key.get(&normalize_name(name)) else {
            return Ok(None);
        };
        if let [index] = indices[..] {
            return Ok(Some(index));
        }
        let mut exact_indices = indices.iter().filter(|index| self.names[**index] == name);
        match (exact_indices.next(), exact_indices.next()) {
            (Some(index), None) => Ok(Some(*index)),
            _ => Err(TableError::DuplicateColumn {
                column: name.to_owned(),
            }),
        }
    }

    /// Returns those of the columns `names` that the table has.
    pub(crate) fn find_named_columns(
        &self,
        names: &[&str],
    ) -> Result<Vec<NamedColumn>, TableError> {
        let mut columns = Vec::new();
        for &name in names {
            if let Some(index) = self.find_column(name)? {
                let name = name.to_owned();
                columns.push(NamedColumn { name, index });
            }
        }
        Ok(columns)
    }

    /// Returns the columns whose names have `prefix` and `suffix`, each named by the text between them.
    ///
    /// If the letter case of an affix was changed, so was that of the name, which is then normalized.
    pub(crate) fn list_affixed_columns(&self, prefix: &str, suffix: &str) -> Vec<NamedColumn> {
        let strip_affixes =
            |name: &str| Some(name.strip_prefix(prefix)?.strip_suffix(suffix)?.to_owned());
        let mut columns = Vec::new();
        for (index, key) in self.keys.iter().enumerate() {
            if let Some(name) =
                strip_affixes(self.names[index].trim()).or_else(|| strip_affixes(key))
            {
                columns.push(NamedColumn { name, index });
            }
        }
        columns
    }

    /// Whether the column at `index` is the row index that pandas writes.
    pub(crate) fn is_row_index(&self, index: usize) -> bool {
        let key = self.keys[index].as_str();
        matches!(key, "" | "index")
            || key.starts_with("unnamed:")
            || key.starts_with("__index_level_")
    }
}

/// Returns `name` in lower case, trimmed, with `_` for each inner run of whitespace.
pub(crate) fn normalize_name(name: &str) -> String {
    Vec::from_iter(name.split_whitespace())
        .join("_")
        .to_lowercase()
}
