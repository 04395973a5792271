//! Runs the tests on a sample, and translates their results into checks and slices of the comparison.

use foldhash::{HashMap, HashSet};

use super::sample::{IndexedCheck, Sample};
use super::statistics::{BroadDrop, Confirmation, RerunCase, Statistics, Verdict};
use super::waiving::waive_unnamed_decreases;
use crate::case_results::CaseResultTable;
use crate::change::Change;
use crate::pairing::{CaseIndex, Pairing};
use crate::stats::gate::{
    Attribution, GateDecision, SliceResult, attribute_losses, compute_confirmation_attempts,
    decide_gate, estimate_power,
};
use crate::summary::{SliceStatus, SliceSummarizer};
use crate::tags::{CaseSlice, SliceDimension, SliceId};

const MAX_SUSPECTED_CHECKS: usize = 10;

/// The tests of a sample, and what explains their finding.
pub(crate) struct LossAnalysis<'s, 'a> {
    /// The status of each slice that is not [`SliceStatus::WithinNoise`].
    pub(crate) slice_statuses: HashMap<SliceId, SliceStatus>,
    sample: &'s Sample<'a>,
    alpha: f64,
    decision: GateDecision,
    /// Empty unless `decision` has a finding.
    attribution: Attribution,
    /// For each case of a named slice, the slice with the strongest evidence.
    named_slice_by_case: HashMap<CaseIndex, &'s SliceId>,
}

/// Tests `sample`, and attributes a finding to its checks and to `case_slices`.
pub(crate) fn analyze_losses<'s, 'a>(
    sample: &'s Sample<'a>,
    case_slices: &'s [CaseSlice<CaseIndex>],
    alpha: f64,
) -> LossAnalysis<'s, 'a> {
    let tested_slices = sample.map_slices(case_slices);
    let decision = decide_gate(&sample.evidence, &tested_slices, alpha);
    let mut attribution = Attribution::default();
    if decision.has_finding() {
        attribution = attribute_losses(&sample.evidence, &tested_slices, alpha);
    }

    let mut slice_statuses = find_check_statuses(sample, &attribution.column_kinds);
    if slice_statuses.values().any(|status| status.is_cause()) {
        attribution.broad_drop_p_value = None;
    }
    let mut named_slice_by_case = HashMap::default();
    for result in &attribution.case_slices {
        let slice = &case_slices[result.index];
        slice_statuses.insert(slice.id.clone(), convert_status(result));
        if result.is_named {
            for &case_index in &slice.case_indices {
                named_slice_by_case.entry(case_index).or_insert(&slice.id);
            }
        }
    }
    LossAnalysis {
        slice_statuses,
        sample,
        alpha,
        decision,
        attribution,
        named_slice_by_case,
    }
}

fn convert_status(result: &SliceResult) -> SliceStatus {
    if result.is_named {
        SliceStatus::Cause {
            adjusted_p_value: result.adjusted_p_value,
        }
    } else {
        SliceStatus::Decreased
    }
}

/// Merges the results of each check's verdicts and scores. If every check decreased, none is the cause.
fn find_check_statuses(
    sample: &Sample,
    column_kinds: &[SliceResult],
) -> HashMap<SliceId, SliceStatus> {
    let mut statuses = HashMap::default();
    for result in column_kinds {
        let id = SliceId {
            dimension: SliceDimension::Check,
            value: sample.kind_names[result.index].to_owned(),
        };
        statuses.entry(id).or_insert(convert_status(result));
    }
    if statuses.len() == HashSet::from_iter(&sample.kind_names).len() {
        for status in statuses.values_mut() {
            *status = SliceStatus::Decreased;
        }
    }
    statuses
}

impl LossAnalysis<'_, '_> {
    /// Waives each decrease among `changes` unless its check is named.
    pub(crate) fn waive_noise(
        &self,
        pairing: &Pairing,
        changes: &mut [Change],
        results: &mut CaseResultTable,
    ) {
        let named_checks = self
            .sample
            .describe_columns(&self.attribution.named_columns, pairing);
        waive_unnamed_decreases(changes, results, named_checks, &self.named_slice_by_case);
    }

    pub(crate) fn build_statistics(
        &self,
        pairing: &Pairing,
        summarizer: &SliceSummarizer,
    ) -> Statistics {
        let Self {
            sample,
            alpha,
            decision,
            attribution,
            ..
        } = self;
        let evidence = &sample.evidence;
        let power = estimate_power(evidence, decision, *alpha);
        let verdict = if decision.has_finding() {
            Verdict::Fail
        } else if power.underpowered_column_count > 0 {
            Verdict::Inconclusive
        } else {
            Verdict::Pass
        };
        let describe_columns = |columns| {
            let checks = sample.describe_columns(columns, pairing);
            Vec::from_iter(checks.into_iter().map(|IndexedCheck { check, .. }| check))
        };
        let broad_drop = attribution.broad_drop_p_value.map(|p_value| {
            let cases = sample
                .case_indices
                .iter()
                .filter(|index| !self.named_slice_by_case.contains_key(index));
            BroadDrop {
                p_value,
                figures: summarizer.summarize_cases(cases.copied()),
            }
        });
        let has_cause = !attribution.named_columns.is_empty()
            || self.slice_statuses.values().any(|status| status.is_cause());
        let suspected_count = if has_cause {
            0
        } else {
            attribution
                .unconfirmed_columns
                .len()
                .min(MAX_SUSPECTED_CHECKS)
        };
        Statistics {
            verdict,
            alpha: *alpha,
            tests: *decision,
            named_checks: describe_columns(&attribution.named_columns),
            suspected_checks: describe_columns(&attribution.unconfirmed_columns[..suspected_count]),
            broad_drop,
            harm: evidence.compute_harm(),
            expected_harm: evidence.expected_harm(),
            decreased_case_count: evidence.count_cases_with_loss(1.0),
            increased_case_count: evidence.count_cases_with_loss(-1.0),
            column_count: evidence.column_count(),
            power,
            pooled: sample
                .pool
                .iter_digests()
                .map(|digest| digest.map_or_default(|digest| digest.to_string()))
                .collect(),
            confirmation: self.plan_confirmation(pairing),
        }
    }

    pub(crate) fn plan_confirmation(&self, pairing: &Pairing) -> Option<Confirmation> {
        let sample = self.sample;
        if self.decision.has_finding() || sample.decreases.is_empty() {
            return None;
        }
        let ranked_columns = sample.evidence.rank_decreased_columns();
        let ranked_decreases = ranked_columns
            .iter()
            .filter_map(|column| sample.find_decrease(column));
        let mut seen_cases = HashSet::default();
        let mut cases = Vec::new();
        // A score can decrease and still have no rank, if its high class is a clear improvement.
        for decrease in ranked_decreases.chain(&sample.decreases) {
            if seen_cases.insert(decrease.case_index) {
                let case = &pairing[decrease.case_index];
                cases.push(RerunCase {
                    case_id: pairing.format_case_id(case).into_owned(),
                    task: pairing.get_group(case).task.clone(),
                    name: case.latest.name().to_owned(),
                    case_index: decrease.case_index,
                });
            }
        }
        Some(Confirmation {
            cases,
            attempts: compute_confirmation_attempts(
                sample.evidence.rerun_column_count(),
                self.alpha,
            ),
        })
    }
}
