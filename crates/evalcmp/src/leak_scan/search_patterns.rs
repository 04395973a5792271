//! The case texts to search for, and the search itself.

use std::collections::BTreeMap;
use std::ops::Range;

use aho_corasick::{AhoCorasick, AhoCorasickKind, BuildError};
use evalcmp_diff::gates::TextRole;
use evalcmp_model::Run;
use evalcmp_model::text::take_chars;
use evalcmp_model::{Paired, RunSide};
use foldhash::{HashMap, HashSet};

use super::normalize::NormalizedText;

/// The automaton holds only this prefix of each text, which keeps it small.
const ANCHOR_BYTES: usize = 20;
/// A harness that holds this much of the start of a longer text has leaked it.
const MAX_PATTERN_CHARS: usize = 4096;

/// A case that has a text.
#[derive(Clone, Copy)]
pub(super) struct TextOwner {
    pub(super) side: RunSide,
    pub(super) case_index: usize,
    pub(super) role: TextRole,
}

/// A normalized text, with every case that has it.
pub(super) struct SearchPattern {
    pub(super) text: String,
    pub(super) owners: Vec<TextOwner>,
}

/// The first occurrence of a pattern in a file.
pub(super) struct PatternMatch<'a> {
    pub(super) pattern: &'a SearchPattern,
    pub(super) offset: usize,
}

/// Returns the distinct texts of `runs` that have at least `min_chars` characters, in ascending order.
pub(super) fn collect_patterns(runs: Paired<&Run>, min_chars: usize) -> Vec<SearchPattern> {
    // The runs mostly have the same texts, so each is normalized once.
    let mut owners_by_text: HashMap<&str, Vec<TextOwner>> = HashMap::default();
    for side in RunSide::BOTH {
        for (case_index, case) in runs[side].cases().iter().enumerate() {
            let Some(case_text) = case.text() else {
                continue;
            };
            for (texts, role) in [
                (&case_text.input, TextRole::Input),
                (&case_text.expected, TextRole::Expected),
            ] {
                for text in texts {
                    owners_by_text.entry(text).or_default().push(TextOwner {
                        side,
                        case_index,
                        role,
                    });
                }
            }
        }
    }
    let mut owners_by_pattern: BTreeMap<String, Vec<TextOwner>> = BTreeMap::new();
    for (text, owners) in owners_by_text {
        let pattern = NormalizedText::new(get_longest_verbatim_part(take_chars(
            text,
            MAX_PATTERN_CHARS,
        )))
        .text;
        if pattern.chars().nth(min_chars - 1).is_some() {
            owners_by_pattern.entry(pattern).or_default().extend(owners);
        }
    }
    let mut patterns = Vec::with_capacity(owners_by_pattern.len());
    for (text, mut owners) in owners_by_pattern {
        owners.sort_unstable_by_key(|owner| (owner.side, owner.case_index, owner.role));
        patterns.push(SearchPattern { text, owners });
    }
    patterns
}

/// The marks of redaction and truncation are not in the harness.
fn get_longest_verbatim_part(text: &str) -> &str {
    let parts = text.trim_end_matches('…').split("***");
    parts.max_by_key(|part| part.len()).unwrap_or_default()
}

/// Finds sorted patterns by their anchor, and then by binary search among those that share it.
pub(super) struct PatternSearcher<'a> {
    patterns: &'a [SearchPattern],
    /// For each anchor of the automaton, the patterns that start with it.
    anchor_ranges: Vec<Range<usize>>,
    automaton: AhoCorasick,
}

impl<'a> PatternSearcher<'a> {
    pub(super) fn new(patterns: &'a [SearchPattern]) -> Result<Self, BuildError> {
        let mut anchor_ranges = Vec::new();
        let mut start = 0;
        for group in patterns.chunk_by(|left, right| get_anchor(left) == get_anchor(right)) {
            anchor_ranges.push(start..start + group.len());
            start += group.len();
        }
        let anchors = anchor_ranges
            .iter()
            .map(|range| get_anchor(&patterns[range.start]));
        let automaton = AhoCorasick::builder()
            .kind(Some(AhoCorasickKind::NoncontiguousNFA))
            .build(anchors)?;
        Ok(Self {
            patterns,
            anchor_ranges,
            automaton,
        })
    }

    /// Returns the first match of each pattern in `haystack`.
    pub(super) fn find_first_matches(&self, haystack: &str) -> Vec<PatternMatch<'a>> {
        let mut matched_indexes = HashSet::default();
        let mut matches = Vec::new();
        for anchor_match in self.automaton.find_overlapping_iter(haystack) {
            let offset = anchor_match.start();
            let range = self.anchor_ranges[anchor_match.pattern()].clone();
            let mut candidates = &self.patterns[range.clone()];
            let mut remainder = &haystack.as_bytes()[offset..];
            // Any pattern that is a prefix of `remainder` is also a prefix of the last one that sorts before it.
            while let Some(index) = candidates
                .partition_point(|pattern| pattern.text.as_bytes() <= remainder)
                .checked_sub(1)
            {
                let pattern = &candidates[index];
                let common_length = count_common_prefix(pattern.text.as_bytes(), remainder);
                if common_length == pattern.text.len() {
                    if !matched_indexes.insert(range.start + index) {
                        // Its prefixes matched when it first did.
                        break;
                    }
                    matches.push(PatternMatch { pattern, offset });
                }
                remainder = &remainder[..common_length];
                candidates = &candidates[..index];
            }
        }
        matches
    }
}

fn get_anchor(pattern: &SearchPattern) -> &[u8] {
    &pattern.text.as_bytes()[..pattern.text.len().min(ANCHOR_BYTES)]
}

fn count_common_prefix(left: &[u8], right: &[u8]) -> usize {
    let pairs = left.iter().zip(right);
    pairs.take_while(|(left, right)| left == right).count()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..Config::default()
        })]

        #[test]
        fn search_agrees_with_str_find_when_patterns_share_their_anchor(
            texts in prop::collection::btree_set("(a{19})?[ab]{1,5}", 1..30),
            haystack in "(a{19}[ab]{0,6}){0,8}",
        ) {
            let patterns: Vec<_> = texts
                .iter()
                .map(|text| SearchPattern { text: text.clone(), owners: Vec::new() })
                .collect();
            let matches = PatternSearcher::new(&patterns).unwrap().find_first_matches(&haystack);
            let mut actual: Vec<_> = matches
                .iter()
                .map(|pattern_match| (&pattern_match.pattern.text, pattern_match.offset))
                .collect();
            actual.sort();
            let expected: Vec<_> = texts
                .iter()
                .filter_map(|text| Some((text, haystack.find(text.as_str())?)))
                .collect();
            prop_assert_eq!(actual, expected);
        }
    }
}
