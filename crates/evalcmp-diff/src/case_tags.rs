//! The tags of paired cases, from both runs and from the case manifest.

use evalcmp_model::{Case, Paired, RunSide, Tag};

use crate::manifest::Manifest;
use crate::pairing::{CaseIndex, Pairing};
use crate::policy::PatternMatches;
use crate::tags::{ResolvedSlices, SliceResolver, TagFilter, find_tag_value};

/// The tags of every case of a [`Pairing`].
pub(crate) struct CaseTags<'a> {
    pairing: &'a Pairing<'a>,
    /// For each case, the tags of its manifest entry. This is empty if no entry has tags.
    declared_tags: Vec<&'a [Tag]>,
}

impl<'a> CaseTags<'a> {
    pub(crate) fn new(pairing: &'a Pairing<'a>, manifest: Option<&'a Manifest>) -> Self {
        let entries = manifest.map_or_default(|manifest| manifest.cases.as_slice());
        let mut declared_tags = Vec::new();
        if entries.iter().any(|entry| !entry.tags.is_empty()) {
            let patterns = entries.iter().map(|entry| entry.pattern.as_str());
            let matches = PatternMatches::new(patterns, &pairing.collect_case_names());
            for case_offset in 0..pairing.cases().len() {
                let entry_index = matches.get_pattern_indices(case_offset).first();
                declared_tags
                    .push(entry_index.map_or_default(|&index| entries[index].tags.as_slice()));
            }
        }
        Self {
            pairing,
            declared_tags,
        }
    }

    /// Partitions `case_indices` by group, and by `requested_keys` or else the default keys.
    pub(crate) fn resolve_slices(
        &self,
        case_indices: impl Iterator<Item = CaseIndex>,
        requested_keys: &'a [String],
    ) -> ResolvedSlices<CaseIndex> {
        let mut resolver = SliceResolver::new(requested_keys, self.pairing.runs);
        for case_index in case_indices {
            let label = self.pairing.get_label(&self.pairing[case_index]);
            resolver.add_case(case_index, label, self.iter_tags(case_index));
        }
        resolver.finish()
    }

    /// Returns a predicate that is true if a case matches `filter` in either run, so that editing a tag cannot
    /// hide a regression. If a run has a key on no case, the other run's values are used.
    pub(crate) fn build_matcher(&self, filter: &TagFilter) -> impl Fn(CaseIndex) -> bool {
        let recorded_keys: Paired<Vec<&str>> = self.pairing.runs.map(|run| {
            let is_recorded = |key: &&str| {
                run.cases()
                    .iter()
                    .flat_map(Case::tags)
                    .any(|tag| tag.key() == *key)
            };
            filter
                .iter_tags()
                .map(Tag::key)
                .filter(is_recorded)
                .collect()
        });
        move |case_index| {
            RunSide::BOTH.into_iter().any(|side| {
                filter.matches(|key| {
                    let sides = self.pairing[case_index].sides;
                    let case = match sides[side] {
                        Some(case) if recorded_keys[side].contains(&key) => Some(case),
                        _ => sides[side.to_opposite()],
                    };
                    let recorded_tags = case.into_iter().flat_map(Case::tags);
                    find_tag_value(
                        self.get_declared_tags(case_index)
                            .iter()
                            .chain(recorded_tags),
                        key,
                    )
                })
            })
        }
    }

    /// Returns each tag of `filter` that no case has, as `KEY=VALUE`.
    pub(crate) fn find_unmatched_tags(&self, filter: &TagFilter) -> Vec<String> {
        let mut unmatched_tags = Vec::new();
        for tag in filter.iter_tags() {
            let mut all_tags = self
                .pairing
                .iter_indices()
                .flat_map(|case_index| self.iter_tags(case_index));
            if !all_tags.any(|other| other == tag) {
                unmatched_tags.push(format!("{}={}", tag.key(), tag.value()));
            }
        }
        unmatched_tags
    }

    /// Iterates over the manifest's tags, and then the baseline's and the current run's of other keys.
    fn iter_tags(&self, case_index: CaseIndex) -> impl Iterator<Item = &'a Tag> {
        let declared_tags = self.get_declared_tags(case_index);
        let recorded_tags = self.pairing[case_index]
            .sides
            .into_iter()
            .flatten()
            .flat_map(Case::tags);
        declared_tags.iter().chain(
            recorded_tags.filter(move |tag| find_tag_value(declared_tags, tag.key()).is_none()),
        )
    }

    fn get_declared_tags(&self, case_index: CaseIndex) -> &'a [Tag] {
        self.declared_tags
            .get(case_index.to_usize())
            .copied()
            .unwrap_or_default()
    }
}
