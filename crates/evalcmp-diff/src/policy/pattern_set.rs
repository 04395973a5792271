//! Names and shell globs that select cases or checks.
//!
//! A pattern that equals the name of some item is not also read as a glob, so `test[a]` does not select
//! `testa` as well.

use aho_corasick::AhoCorasick;
use foldhash::HashMap;
use smallvec::SmallVec;

/// A name, or a case-sensitive glob over the whole name in which `*` also matches `/`.
#[derive(Clone, Debug)]
pub struct Pattern {
    literal: String,
    glob: Option<glob::Pattern>,
}

impl Pattern {
    /// Compiles `text`. A text that is not a valid glob matches only itself.
    pub fn new(text: &str) -> Self {
        let mut glob = None;
        if text.contains(['*', '?', '[']) {
            // The glob crate gives `**` a meaning of its own.
            let mut characters: Vec<char> = text.chars().collect();
            characters.dedup_by(|next, previous| *next == '*' && *previous == '*');
            glob = glob::Pattern::new(&String::from_iter(characters)).ok();
        }
        Self {
            literal: text.to_owned(),
            glob,
        }
    }

    /// Makes the pattern a literal if it equals one of `names`.
    pub(crate) fn resolve_literal(
        mut self,
        names: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> Self {
        if self.glob.is_some() && names.into_iter().any(|name| name.as_ref() == self.literal) {
            self.glob = None;
        }
        self
    }

    /// Whether `name` equals the pattern or matches it as a glob.
    pub fn matches(&self, name: &str) -> bool {
        name == self.literal || self.glob.as_ref().is_some_and(|glob| glob.matches(name))
    }

    /// Returns the longest text before any character class that every match must contain.
    fn find_required_substring(&self) -> &str {
        let prefix = self.literal.split('[').next().unwrap_or_default();
        prefix
            .split(['*', '?'])
            .max_by_key(|part| part.len())
            .unwrap_or_default()
    }
}

/// The patterns that match each of a list of items.
pub(crate) struct PatternMatches<'p> {
    patterns: Vec<&'p str>,
    by_item: Vec<SmallVec<usize, 2>>,
}

impl<'p> PatternMatches<'p> {
    /// Matches `patterns` against `items`, each of which is a list of alternative names.
    pub(crate) fn new<N: AsRef<str>>(
        patterns: impl IntoIterator<Item = &'p str>,
        items: &[impl AsRef<[N]>],
    ) -> Self {
        let patterns = Vec::from_iter(patterns);
        let mut literals: HashMap<&str, Vec<usize>> = HashMap::default();
        for (pattern_index, pattern) in patterns.iter().enumerate() {
            literals.entry(pattern).or_default().push(pattern_index);
        }
        let mut by_item = vec![SmallVec::new(); items.len()];
        let mut is_literal = vec![false; patterns.len()];
        for (matches, names) in by_item.iter_mut().zip(items) {
            for name in names.as_ref() {
                for &pattern_index in literals.get(name.as_ref()).into_iter().flatten() {
                    matches.push(pattern_index);
                    is_literal[pattern_index] = true;
                }
            }
        }

        let globs = GlobSet::new(&patterns, &is_literal);
        for (matches, names) in by_item.iter_mut().zip(items) {
            for name in names.as_ref() {
                globs.append_matches(name.as_ref(), matches);
            }
            matches.sort_unstable();
            matches.dedup();
        }
        Self { patterns, by_item }
    }

    /// Returns the indices of the patterns that match an item, in ascending order.
    pub(crate) fn get_pattern_indices(&self, item_index: usize) -> &[usize] {
        &self.by_item[item_index]
    }

    pub(crate) fn is_match(&self, item_index: usize) -> bool {
        !self.by_item[item_index].is_empty()
    }

    /// Returns the patterns that match no item.
    pub(crate) fn find_unmatched_patterns(&self) -> Vec<String> {
        self.find_unmatched_patterns_among(0..self.by_item.len())
    }

    /// Returns the patterns that match none of the items at `item_indices`.
    pub(crate) fn find_unmatched_patterns_among(
        &self,
        item_indices: impl IntoIterator<Item = usize>,
    ) -> Vec<String> {
        let mut is_matched = vec![false; self.patterns.len()];
        for item_index in item_indices {
            for &pattern_index in &self.by_item[item_index] {
                is_matched[pattern_index] = true;
            }
        }
        let mut unmatched = Vec::new();
        for (pattern, is_matched) in self.patterns.iter().zip(is_matched) {
            if !is_matched {
                unmatched.push((*pattern).to_owned());
            }
        }
        unmatched
    }
}

/// Globs with a prefilter, so that each is tried only on the names that contain its required substring.
struct GlobSet {
    globs: Vec<Pattern>,
    pattern_indices: Vec<usize>,
    /// `None` if the automaton would exceed its size limit.
    prefilter: Option<AhoCorasick>,
}

impl GlobSet {
    fn new(patterns: &[&str], is_literal: &[bool]) -> Self {
        let mut globs = Vec::new();
        let mut pattern_indices = Vec::new();
        for (pattern_index, text) in patterns.iter().enumerate() {
            if is_literal[pattern_index] {
                continue;
            }
            let pattern = Pattern::new(text);
            if pattern.glob.is_some() {
                globs.push(pattern);
                pattern_indices.push(pattern_index);
            }
        }
        let prefilter = AhoCorasick::new(globs.iter().map(Pattern::find_required_substring)).ok();
        Self {
            globs,
            pattern_indices,
            prefilter,
        }
    }

    fn append_matches(&self, name: &str, matches: &mut SmallVec<usize, 2>) {
        if self.globs.is_empty() {
            return;
        }
        let mut candidates: SmallVec<usize, 8> = match &self.prefilter {
            Some(prefilter) => prefilter
                .find_overlapping_iter(name)
                .map(|hit| hit.pattern().as_usize())
                .collect(),
            None => (0..self.globs.len()).collect(),
        };
        candidates.sort_unstable();
        candidates.dedup();
        for glob_index in candidates {
            if self.globs[glob_index].matches(name) {
                matches.push(self.pattern_indices[glob_index]);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn literal_match_takes_precedence_over_glob() {
        let patterns = ["test[a]", "test[b]", "*", "suite/**", "open[", "none*"];
        let items = [["test[a]"], ["testa"], ["testb"], ["suite/a/b"], ["open["]];
        let matches = PatternMatches::new(patterns, &items);
        let actual: Vec<_> = (0..items.len())
            .map(|index| matches.get_pattern_indices(index))
            .collect();
        assert_eq!(actual, [&[0, 2][..], &[2], &[1, 2], &[2, 3], &[2, 4]]);
        assert_eq!(matches.find_unmatched_patterns(), ["none*"]);
    }
}
