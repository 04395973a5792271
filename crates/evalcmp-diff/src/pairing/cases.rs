//! Pairs the cases of paired groups.

use std::borrow::Cow;
use std::ops::Index;

use evalcmp_model::{Case, Fingerprint, Group, Paired, Run, RunSide};
use foldhash::HashMap;
use smallvec::SmallVec;

use super::group_labels::{build_group_labels, format_case_id};
use super::groups::pair_groups;
use super::matching::{Identity, Matching};
use crate::diagnostics::PairingNote;
use crate::parallel::scan_runs;

/// The index of a [`CasePair`] in its [`Pairing`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct CaseIndex(u32);

impl CaseIndex {
    pub(crate) fn to_usize(self) -> usize {
        self.0 as usize
    }
}

/// A case in the baseline, in the current run, or in both.
#[derive(Clone, Copy)]
pub(crate) struct CasePair<'a> {
    pub(crate) sides: Paired<Option<&'a Case>>,
    /// The current case, or else the baseline's.
    pub(crate) latest: &'a Case,
    /// Whether it was paired under a new name by a fingerprint that other cases have too.
    pub(crate) is_ambiguous_rename: bool,
    is_renamed: bool,
    group_index: u32,
}

impl<'a> CasePair<'a> {
    /// Returns the name in the baseline if the case was renamed.
    pub(crate) fn find_previous_name(&self) -> Option<&'a str> {
        self.sides
            .baseline
            .filter(|_| self.is_renamed)
            .map(Case::name)
    }
}

/// Every case of two runs. Index it with a [`CaseIndex`].
pub(crate) struct Pairing<'a> {
    pub(crate) runs: Paired<&'a Run>,
    /// Notes on the axes under test whose values changed.
    pub(crate) notes: Vec<PairingNote>,
    /// For each pair of groups, the current group or else the baseline's.
    pub(crate) groups: Vec<&'a Group>,
    cases: Vec<CasePair<'a>>,
    labels: Vec<String>,
    /// The label of each group of the baseline when the baseline is shown alone.
    baseline_labels: Vec<String>,
}

impl<'a> Index<CaseIndex> for Pairing<'a> {
    type Output = CasePair<'a>;

    fn index(&self, case_index: CaseIndex) -> &CasePair<'a> {
        &self.cases[case_index.to_usize()]
    }
}

impl<'a> Pairing<'a> {
    /// Pairs the groups of `runs`, and then the cases within each pair of groups.
    ///
    /// The pairs are in the order of the current run, which is their order in memory. Removed cases are last.
    pub(crate) fn new(runs: Paired<&'a Run>) -> Self {
        let group_pairing = pair_groups(runs);
        let mut groups = Vec::new();
        // For each group of each run, the index of its pair.
        let mut pair_indices = runs.map(|run| vec![0; run.groups().len()]);
        for (pair_index, indices) in (0..).zip(group_pairing.index_pairs) {
            let mut latest_group = None;
            for side in RunSide::BOTH {
                if let Some(index) = indices[side] {
                    pair_indices[side][index] = pair_index;
                    latest_group = Some(&runs[side].groups()[index]);
                }
            }
            groups.extend(latest_group);
        }
        let scoped_cases = scan_runs(runs, |side| {
            Vec::from_iter(runs[side].cases().iter().map(|case| ScopedCase {
                scope: pair_indices[side][case.group().index()],
                case,
            }))
        });
        let cases = build_case_pairs(scoped_cases.as_ref().map(Vec::as_slice));
        Self {
            runs,
            notes: Vec::from_iter(group_pairing.notes),
            labels: build_group_labels(groups.iter().copied()),
            baseline_labels: build_group_labels(runs.baseline.groups()),
            groups,
            cases,
        }
    }

    pub(crate) fn cases(&self) -> &[CasePair<'a>] {
        &self.cases
    }

    pub(crate) fn iter_indices(&self) -> impl Iterator<Item = CaseIndex> + use<> {
        (0..self.cases.len() as u32).map(CaseIndex)
    }

    /// Returns the name by which reports show `case`.
    pub(crate) fn format_case_id(&self, case: &CasePair<'a>) -> Cow<'a, str> {
        format_case_id(self.get_label(case), case.latest.name())
    }

    pub(crate) fn get_label(&self, case: &CasePair) -> &str {
        &self.labels[case.group_index as usize]
    }

    /// Returns the label that `case` would have if the current run had added no group.
    pub(crate) fn get_baseline_label(&self, case: &CasePair) -> Option<&str> {
        Some(&self.baseline_labels[case.sides.baseline?.group().index()])
    }

    pub(crate) fn get_group(&self, case: &CasePair) -> &'a Group {
        self.groups[case.group_index as usize]
    }

    /// Returns, for each case, the names that a pattern can match: with and without the group label, and
    /// before and after a rename.
    pub(crate) fn collect_case_names(&self) -> Vec<SmallVec<Cow<'a, str>, 2>> {
        let mut names_by_case = Vec::with_capacity(self.cases.len());
        for case in &self.cases {
            let label = self.get_label(case);
            let mut names = SmallVec::new();
            for name in [case.latest.name()]
                .into_iter()
                .chain(case.find_previous_name())
            {
                names.push(Cow::Borrowed(name));
                if !label.is_empty() {
                    names.push(format_case_id(label, name));
                }
            }
            names_by_case.push(names);
        }
        names_by_case
    }

    /// Returns, for each entry of [`Run::cases`] of one run, the index of its pair.
    pub(crate) fn map_run_cases(&self, side: RunSide) -> Vec<Option<CaseIndex>> {
        let run_cases = self.runs[side].cases();
        let mut case_indices = vec![None; run_cases.len()];
        for case_index in self.iter_indices() {
            if let Some(case) = self[case_index].sides[side]
                && let Some(offset) = run_cases.element_offset(case)
            {
                case_indices[offset] = Some(case_index);
            }
        }
        case_indices
    }
}

pub(crate) fn split_cases_by_group(run: &Run) -> Vec<Vec<&Case>> {
    let mut cases_by_group = vec![Vec::new(); run.groups().len()];
    for case in run.cases() {
        cases_by_group[case.group().index()].push(case);
    }
    cases_by_group
}

/// Returns, for each current case, the index of the baseline case that it pairs with.
pub(crate) fn match_cases(cases: Paired<&[&Case]>) -> Vec<Option<usize>> {
    Matching::from_identities(cases, Fingerprint::INPUT, |case| {
        ScopedCase { scope: 0, case }.to_identity()
    })
    .into_baseline_indices()
}

/// A case with the index of its pair of groups.
#[derive(Clone, Copy)]
struct ScopedCase<'a> {
    scope: u32,
    case: &'a Case,
}

impl<'a> ScopedCase<'a> {
    fn to_identity(self) -> Identity<'a> {
        Identity {
            scope: self.scope,
            name: self.case.name(),
            fingerprint: self.case.fingerprint(),
            variant: self.case.check_set(),
        }
    }
}

fn build_case_pairs<'a>(cases: Paired<&[ScopedCase<'a>]>) -> Vec<CasePair<'a>> {
    let matching = Matching::from_identities(cases, Fingerprint::INPUT, ScopedCase::to_identity);
    let mut pairs = Vec::with_capacity(matching.count_pairs());
    let has_renames = matching.has_renames;
    for sides in matching.into_pairs() {
        if let Some(latest) = sides.current.or(sides.baseline) {
            pairs.push(CasePair {
                sides: sides.map(|side| Some(side?.case)),
                latest: latest.case,
                is_ambiguous_rename: false,
                is_renamed: has_renames
                    && sides
                        .baseline
                        .is_some_and(|baseline| baseline.case.name() != latest.case.name()),
                group_index: latest.scope,
            });
        }
    }
    mark_ambiguous_renames(&mut pairs);
    pairs
}

fn mark_ambiguous_renames<'a>(pairs: &mut [CasePair<'a>]) {
    if !pairs.iter().any(|pair| pair.is_renamed) {
        return;
    }
    let get_key = |pair: &CasePair<'a>| (pair.group_index, pair.latest.fingerprint().identity());
    let mut case_counts: HashMap<_, usize> = HashMap::default();
    for pair in pairs.iter() {
        *case_counts.entry(get_key(pair)).or_default() += 1;
    }
    for pair in pairs {
        pair.is_ambiguous_rename = pair.is_renamed && case_counts[&get_key(pair)] > 1;
    }
}
