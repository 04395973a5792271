//! Naming the columns and slices that explain the losses. This never changes the decision.

use foldhash::HashSet;

use super::evidence::{GateEvidence, NamedColumn, SparseLoss};
use super::slice_test::LossSum;
use super::tail::{TailTerms, compute_normal_tail};
use crate::stats::tolerance::is_at_most;

/// Named cases are left out of the test for a broad drop unless there are at least this many,
/// and at least one in this many cases is named.
const MIN_BROAD_BREAK_COUNT: usize = 5;

/// A slice whose own decrease is significant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct SliceResult {
    /// The index among the case slices, or the column kind.
    pub(crate) index: usize,
    /// Whether it also fell by more than the rest of the suite.
    pub(crate) is_named: bool,
    /// The p-value, multiplied by the number of slices.
    pub(crate) adjusted_p_value: f64,
}

/// What explains the losses. Each list has its strongest evidence first.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Attribution {
    /// The columns that are named at a false discovery rate of `alpha`.
    pub(crate) named_columns: Vec<NamedColumn>,
    /// The other columns whose mean decreased.
    pub(crate) unconfirmed_columns: Vec<NamedColumn>,
    /// The groups and tag values that fell, named ones first.
    pub(crate) case_slices: Vec<SliceResult>,
    /// The column kinds that fell, named ones first. They are tested outside the named case slices.
    pub(crate) column_kinds: Vec<SliceResult>,
    /// The p-value of a broad drop outside the named case slices, if it is at most `alpha`.
    pub(crate) broad_drop_p_value: Option<f64>,
}

/// Attributes the losses. Each of `case_slices` lists the case indices of one group or tag value.
pub(crate) fn attribute_losses(
    evidence: &GateEvidence,
    case_slices: &[Vec<usize>],
    alpha: f64,
) -> Attribution {
    let (named_columns, unconfirmed_columns) = name_columns(evidence, alpha);
    let mut cases = Population::new(evidence.case_losses.iter());
    let mut columns = Population::new(evidence.columns.iter().map(|column| &column.loss));
    for named in &named_columns {
        columns.members[named.column_index].is_named = true;
        cases.members[evidence.columns[named.column_index].case_index as usize].is_named = true;
    }

    let kind_slices = evidence.group_columns_by_kind();
    let slice_count =
        cases.count_testable_slices(case_slices) + columns.count_testable_slices(&kind_slices);
    let named_case_slices = cases.extract_fallen_slices(case_slices, slice_count, alpha);
    for (member, column) in columns.members.iter_mut().zip(&evidence.columns) {
        member.is_explained = cases.members[column.case_index as usize].is_explained;
    }
    let column_kinds = columns.extract_fallen_slices(&kind_slices, slice_count, alpha);

    let remainder_p_value = cases.compute_remainder_p_value();
    Attribution {
        named_columns,
        unconfirmed_columns,
        case_slices: named_case_slices,
        column_kinds,
        broad_drop_p_value: is_at_most(remainder_p_value, alpha).then_some(remainder_p_value),
    }
}

/// Applies the Benjamini-Hochberg procedure for discrete tests. Returns the named and the other columns.
fn name_columns(evidence: &GateEvidence, alpha: f64) -> (Vec<NamedColumn>, Vec<NamedColumn>) {
    let mut columns = evidence.rank_decreased_columns();
    let mut named_count = 0;
    for (rank, column) in (1..).zip(&columns) {
        if is_at_most(column.expected_count, alpha * rank as f64) {
            named_count = rank;
        }
    }
    let unconfirmed = columns.split_off(named_count);
    (columns, unconfirmed)
}

/// The cases or the columns that slices are drawn from.
struct Population<'a> {
    members: Vec<Member<'a>>,
}

struct Member<'a> {
    loss: &'a SparseLoss,
    /// Whether it is, or has, a named column.
    is_named: bool,
    /// Whether it belongs to a slice that was already named.
    is_explained: bool,
}

struct SliceEvidence {
    index: usize,
    own_p_value: f64,
    excess_z: f64,
}

impl SliceEvidence {
    fn compute_p_value(&self) -> f64 {
        self.own_p_value.max(compute_normal_tail(self.excess_z))
    }
}

impl<'a> Population<'a> {
    fn new(losses: impl Iterator<Item = &'a SparseLoss>) -> Self {
        Self {
            members: losses
                .map(|loss| Member {
                    loss,
                    is_named: false,
                    is_explained: false,
                })
                .collect(),
        }
    }

    fn sum_unexplained(&self, indices: impl Iterator<Item = usize>) -> LossSum {
        let members = indices.map(|index| &self.members[index]);
        members
            .filter(|member| !member.is_explained)
            .map(|member| member.loss.get_terms())
            .sum()
    }

    fn count_testable_slices(&self, slices: &[Vec<usize>]) -> usize {
        let total = self.sum_unexplained(0..self.members.len());
        let sums = slices
            .iter()
            .map(|slice| self.sum_unexplained(slice.iter().copied()));
        sums.filter(|sum| sum.is_testable_within(&total)).count()
    }

    /// Returns the p-value of a decrease among the unexplained members, which a few named ones cannot cause.
    fn compute_remainder_p_value(&self) -> f64 {
        let remainder = self.members.iter().filter(|member| !member.is_explained);
        let named_count = remainder.clone().filter(|member| member.is_named).count();
        let includes_named = named_count
            >= MIN_BROAD_BREAK_COUNT.max(remainder.clone().count() / MIN_BROAD_BREAK_COUNT);
        let tested = remainder.filter(|member| includes_named || !member.is_named);
        tested
            .map(|member| member.loss.get_terms())
            .sum::<TailTerms>()
            .compute_p_value()
    }

    /// Repeatedly names the slice with the strongest evidence, and marks its members as explained.
    /// The named slices are followed by the others that fell.
    fn extract_fallen_slices(
        &mut self,
        slices: &[Vec<usize>],
        slice_count: usize,
        alpha: f64,
    ) -> Vec<SliceResult> {
        let adjust = |p_value: f64| p_value * slice_count as f64;
        let mut named_slices = Vec::new();
        let mut other_slices = Vec::new();
        for (index, slice) in slices.iter().enumerate() {
            let adjusted_p_value = adjust(
                self.sum_unexplained(slice.iter().copied())
                    .terms
                    .compute_p_value(),
            );
            if slice_count > 0 && is_at_most(adjusted_p_value, alpha) {
                other_slices.push(SliceResult {
                    index,
                    is_named: false,
                    adjusted_p_value,
                });
            }
        }
        let mut open_indices = Vec::from_iter(0..slices.len());
        let mut total = self.sum_unexplained(0..self.members.len());
        loop {
            let fallen: Vec<SliceEvidence> = open_indices
                .iter()
                .filter_map(|&index| self.test_slice(index, &slices[index], &total))
                .filter(|slice| is_at_most(adjust(slice.own_p_value), alpha))
                .collect();
            open_indices = fallen.iter().map(|slice| slice.index).collect();
            // The z-score orders slices whose p-values both underflow to 0.
            let strongest = fallen.iter().min_by(|a, b| {
                a.compute_p_value()
                    .total_cmp(&b.compute_p_value())
                    .then(b.excess_z.total_cmp(&a.excess_z))
            });
            let Some(strongest) = strongest else { break };
            let adjusted_p_value = adjust(strongest.compute_p_value());
            if !is_at_most(adjusted_p_value, alpha) {
                break;
            }
            named_slices.push(SliceResult {
                index: strongest.index,
                is_named: true,
                adjusted_p_value,
            });
            total = total - self.sum_unexplained(slices[strongest.index].iter().copied());
            for &index in &slices[strongest.index] {
                self.members[index].is_explained = true;
            }
        }
        let named_indices = HashSet::from_iter(named_slices.iter().map(|slice| slice.index));
        named_slices.extend(
            other_slices
                .into_iter()
                .filter(|slice| !named_indices.contains(&slice.index)),
        );
        named_slices
    }

    fn test_slice(
        &self,
        index: usize,
        member_indices: &[usize],
        total: &LossSum,
    ) -> Option<SliceEvidence> {
        let members = member_indices
            .iter()
            .map(|&index| &self.members[index])
            .filter(|member| !member.is_explained);
        // One broken case is a finding of its own, and must not make its slice look fallen.
        let has_one_named = members.clone().filter(|member| member.is_named).count() == 1;
        let sum: LossSum = members
            .filter(|member| !(has_one_named && member.is_named))
            .map(|member| member.loss.get_terms())
            .sum();
        sum.is_testable_within(total).then(|| SliceEvidence {
            index,
            own_p_value: sum.terms.compute_p_value(),
            excess_z: sum.compute_excess_z(total),
        })
    }
}
