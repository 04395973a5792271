//! Subsets of the paired cases. The policy's filter, a split and a suite are all selections.

use crate::case_tags::CaseTags;
use crate::pairing::{CaseIndex, Pairing};
use crate::policy::{PatternMatches, Policy};
use crate::tags::TagFilter;

/// A subset of the cases of a [`Pairing`], in pairing order.
#[derive(Clone, Debug, Default)]
pub(crate) struct CaseSelection {
    case_indices: Vec<CaseIndex>,
}

impl CaseSelection {
    /// Selects every case of `pairing`.
    pub(crate) fn from_pairing(pairing: &Pairing) -> Self {
        Self {
            case_indices: pairing.iter_indices().collect(),
        }
    }

    /// Returns the subset for which `is_selected` is true.
    pub(crate) fn filter(&self, is_selected: impl Fn(CaseIndex) -> bool) -> Self {
        Self {
            case_indices: self
                .iter()
                .filter(|case_index| is_selected(*case_index))
                .collect(),
        }
    }

    /// Returns the subset whose tags match `filter`.
    pub(crate) fn filter_by_tags(&self, tags: &CaseTags, filter: &TagFilter) -> Self {
        if filter.is_empty() {
            return self.clone();
        }
        self.filter(tags.build_matcher(filter))
    }

    /// Returns the cases that are not in `subset`, which must be a subset of these.
    fn subtract(&self, subset: &Self) -> Self {
        let mut removed = subset.iter().peekable();
        let remaining = self
            .iter()
            .filter(|case_index| removed.next_if_eq(case_index).is_none());
        Self {
            case_indices: remaining.collect(),
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = CaseIndex> {
        self.case_indices.iter().copied()
    }

    pub(crate) fn contains(&self, case_index: CaseIndex) -> bool {
        self.case_indices.binary_search(&case_index).is_ok()
    }

    pub(crate) fn len(&self) -> usize {
        self.case_indices.len()
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.case_indices.is_empty()
    }

    /// Returns the names by which reports show the cases, in pairing order.
    pub(crate) fn collect_case_ids(&self, pairing: &Pairing) -> Vec<String> {
        self.iter()
            .map(|case_index| pairing.format_case_id(&pairing[case_index]).into_owned())
            .collect()
    }

    pub(crate) fn collect_sorted_case_ids(&self, pairing: &Pairing) -> Vec<String> {
        let mut case_ids = self.collect_case_ids(pairing);
        case_ids.sort();
        case_ids
    }
}

/// The result of applying `only`, `exclude` and `where`.
pub(crate) struct CaseFilter {
    pub(crate) selected: CaseSelection,
    pub(crate) excluded: CaseSelection,
    /// The patterns and the `KEY=VALUE` tags that match no case.
    pub(crate) unmatched_patterns: Vec<String>,
}

/// Selects the cases that match `policy.only` if it is set, match `tag_filter`, and do not match `policy.exclude`.
pub(crate) fn select_cases(
    pairing: &Pairing,
    policy: &Policy,
    tags: &CaseTags,
    tag_filter: &TagFilter,
) -> CaseFilter {
    let all_cases = CaseSelection::from_pairing(pairing);
    let pattern_filter = PatternFilter::new(policy, || pairing.collect_case_names());
    let selected = all_cases
        .filter_by_tags(tags, tag_filter)
        .filter(|case_index| pattern_filter.is_selected(case_index.to_usize()));
    let mut unmatched_patterns = pattern_filter.find_unmatched_patterns();
    unmatched_patterns.extend(tags.find_unmatched_tags(tag_filter));
    CaseFilter {
        excluded: all_cases.subtract(&selected),
        selected,
        unmatched_patterns,
    }
}

/// The result of matching the policy's `only` and `exclude` against a list of cases.
pub(crate) struct PatternFilter<'p> {
    only_count: usize,
    /// `None` if there is no pattern.
    matches: Option<PatternMatches<'p>>,
}

impl<'p> PatternFilter<'p> {
    /// `collect_names` returns the alternative names of each case. It is called only if there is a pattern.
    pub(crate) fn new<Names: AsRef<[Name]>, Name: AsRef<str>>(
        policy: &'p Policy,
        collect_names: impl FnOnce() -> Vec<Names>,
    ) -> Self {
        let has_patterns = !policy.only.is_empty() || !policy.exclude.is_empty();
        let patterns = policy
            .only
            .iter()
            .chain(&policy.exclude)
            .map(String::as_str);
        Self {
            only_count: policy.only.len(),
            matches: has_patterns.then(|| PatternMatches::new(patterns, &collect_names())),
        }
    }

    pub(crate) fn is_selected(&self, case_index: usize) -> bool {
        let Some(matches) = &self.matches else {
            return true;
        };
        // The patterns of `exclude` have the highest indices, so the last match decides.
        match matches.get_pattern_indices(case_index).last() {
            Some(&pattern_index) => pattern_index < self.only_count,
            None => self.only_count == 0,
        }
    }

    pub(crate) fn find_unmatched_patterns(&self) -> Vec<String> {
        self.matches
            .as_ref()
            .map_or_default(PatternMatches::find_unmatched_patterns)
    }
}
