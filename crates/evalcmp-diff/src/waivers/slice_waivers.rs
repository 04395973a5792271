//! Decides which accepted slices hold, and waives the decreases in them.

use super::level::Tolerance;
use super::slice_measurement::{SliceMeter, find_covering_pattern};
use crate::case_tags::CaseTags;
use crate::classify::{ClassifiedCheck, Waiver};
use crate::diagnostics::{AcceptedSubject, LevelBreach};
use crate::error::CompareError;
use crate::pairing::CaseIndex;
use crate::policy::{Pattern, Policy, SliceAcceptance};
use crate::selection::{CaseFilter, CaseSelection};
use crate::tags::TagFilter;

/// The slice acceptances of a policy, compared with the current run.
#[derive(Default)]
pub(crate) struct SliceWaivers<'p> {
    kept_slices: Vec<KeptSlice<'p>>,
    pub(crate) stale_entries: Vec<SliceAcceptance>,
    pub(crate) breaches: Vec<LevelBreach>,
}

/// A slice that keeps its accepted levels.
struct KeptSlice<'p> {
    cases: CaseSelection,
    patterns: Vec<Pattern>,
    reason: &'p str,
}

impl<'p> SliceWaivers<'p> {
    pub(crate) fn new(
        policy: &'p Policy,
        meter: &SliceMeter,
        tags: &CaseTags,
        filter: &CaseFilter,
    ) -> Result<Self, CompareError> {
        let entries = &policy.accepted_slices;
        let tolerance =
            Tolerance::new(policy, entries.iter().map(|entry| entry.levels.len()).sum());
        let mut waivers = Self::default();
        for entry in entries {
            let tag_filter = TagFilter::parse(&entry.tag_conditions)?;
            let is_member = tags.build_matcher(&tag_filter);
            let cases = filter.selected.filter(&is_member);
            let patterns =
                meter.compile_patterns(entry.levels.iter().map(|level| level.check.as_str()));
            let measurement = meter.measure_slice(&cases, &patterns);
            let is_bound = measurement.fingerprint == entry.fingerprint
                && measurement.baseline == entry.baseline;
            if !is_bound || !measurement.samples.iter().any(|sample| sample.has_decrease) {
                // The entry may still apply to a comparison of the whole slice.
                if !filter.excluded.iter().any(is_member) {
                    waivers.stale_entries.push(entry.clone());
                }
                continue;
            }
            let earlier_breach_count = waivers.breaches.len();
            for (level, sample) in entry.levels.iter().zip(&measurement.samples) {
                waivers
                    .breaches
                    .extend(
                        sample.find_breach(level, tolerance, || AcceptedSubject::Slice {
                            tag_conditions: entry.tag_conditions.clone(),
                            check: level.check.clone(),
                        }),
                    );
            }
            if waivers.breaches.len() == earlier_breach_count {
                waivers.kept_slices.push(KeptSlice {
                    cases,
                    patterns,
                    reason: &entry.reason,
                });
            }
        }
        Ok(waivers)
    }

    /// If a kept slice covers `check`, waives its decreases and removes it from the statistics.
    pub(crate) fn apply_waivers(&self, case_index: CaseIndex, check: &mut ClassifiedCheck) {
        let covering_slice = self.kept_slices.iter().find(|slice| {
            slice.cases.contains(case_index)
                && find_covering_pattern(&slice.patterns, check).is_some()
        });
        let Some(slice) = covering_slice else {
            return;
        };
        check.is_in_accepted_slice = true;
        for loss in check
            .losses
            .iter_mut()
            .filter(|loss| loss.kind.is_decrease())
        {
            loss.waiver = Some(Waiver::Accepted(slice.reason.to_owned()));
        }
    }
}
