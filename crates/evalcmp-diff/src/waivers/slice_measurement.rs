//! Measures the levels of a slice, and the digests that bind them. Policy files store those, so the recipes must not change.

use std::collections::BTreeSet;

use evalcmp_model::{Check, Digest, Run};

use super::level::LevelSample;
use crate::classify::{ClassifiedCheck, Classifier};
use crate::digest_builder::DigestBuilder;
use crate::pairing::{CaseIndex, Pairing, pair_checks};
use crate::policy::{Pattern, SliceAcceptance};
use crate::run_identity::digest_run_identity;
use crate::selection::CaseSelection;

/// A slice in which more check names decreased gets a level for each pattern, not for each name.
const MAX_NAMED_LEVELS: usize = 10;

/// Measures slices of one pairing.
pub(crate) struct SliceMeter<'a> {
    pub(crate) pairing: &'a Pairing<'a>,
    pub(crate) classifier: &'a Classifier<'a>,
}

/// The current results of a slice, for each of some check patterns.
pub(super) struct SliceMeasurement {
    pub(super) samples: Vec<LevelSample>,
    pub(super) fingerprint: Digest,
    pub(super) baseline: Digest,
}

impl SliceMeter<'_> {
    /// Builds an entry for the checks of `cases` that match `check_patterns` and whose name has a decrease.
    pub(crate) fn build_entry(
        &self,
        cases: &CaseSelection,
        check_patterns: &[&str],
        tag_conditions: &[String],
        reason: &str,
    ) -> Option<SliceAcceptance> {
        let patterns = self.compile_patterns(check_patterns.iter().copied());
        let mut decreased_names = BTreeSet::new();
        self.visit_checks(cases, &patterns, |_, _, check| {
            if check.losses.iter().any(|loss| loss.kind.is_decrease()) {
                decreased_names.insert(check.pair.spec.name().to_owned());
            }
        });
        let level_patterns = match decreased_names.len() {
            0 => return None,
            1..=MAX_NAMED_LEVELS => decreased_names.iter().map(String::as_str).collect(),
            _ => check_patterns.to_vec(),
        };
        let measurement = self.measure_slice(
            cases,
            &self.compile_patterns(level_patterns.iter().copied()),
        );
        let samples = measurement.samples.iter().zip(level_patterns);
        Some(SliceAcceptance {
            tag_conditions: tag_conditions.to_vec(),
            reason: reason.to_owned(),
            fingerprint: measurement.fingerprint,
            baseline: measurement.baseline,
            levels: samples
                .map(|(sample, pattern)| sample.to_level(pattern))
                .collect(),
        })
    }

    /// A text that equals the name of a check is not also read as a glob.
    pub(super) fn compile_patterns<'t>(
        &self,
        texts: impl Iterator<Item = &'t str>,
    ) -> Vec<Pattern> {
        let iter_names = || {
            let specs = self.pairing.runs.into_iter().flat_map(Run::check_specs);
            specs.map(|spec| spec.name())
        };
        texts
            .map(|text| Pattern::new(text).resolve_literal(iter_names()))
            .collect()
    }

    /// The digests cover only the baseline's side of each unmodified check, so that they are equal on every rerun.
    pub(super) fn measure_slice(
        &self,
        cases: &CaseSelection,
        patterns: &[Pattern],
    ) -> SliceMeasurement {
        let baseline_run = self.pairing.runs.baseline;
        let mut samples = vec![LevelSample::default(); patterns.len()];
        let mut name_digests = Vec::new();
        let mut result_digests = vec![digest_run_identity(baseline_run)];
        self.visit_checks(cases, patterns, |case_index, pattern_index, check| {
            samples[pattern_index].add_check(case_index, check);
            let Some(baseline) = &check.pair.sides.baseline else {
                return;
            };
            let mut builder = DigestBuilder::default();
            builder.add_group(&baseline_run.groups()[baseline.case.group().index()]);
            builder.add_text(baseline.case.name());
            builder.add_text(check.pair.spec.name());
            let name_digest = *name_digests.push_mut(builder.finish());

            let mut builder = DigestBuilder::default();
            builder.add_digest(Some(name_digest));
            builder.add_outcomes(baseline.check.map_or_default(Check::attempts));
            result_digests.push(builder.finish());
        });
        SliceMeasurement {
            samples,
            fingerprint: Digest::from_unordered(name_digests),
            baseline: Digest::from_unordered(result_digests),
        }
    }

    /// Calls `visit` with each check of `cases` that a level can cover, and the index of its first pattern.
    fn visit_checks(
        &self,
        cases: &CaseSelection,
        patterns: &[Pattern],
        mut visit: impl FnMut(CaseIndex, usize, &ClassifiedCheck),
    ) {
        let mut pairs = Vec::new();
        for case_index in cases.iter() {
            let case = &self.pairing[case_index];
            pair_checks(case.sides, &mut pairs);
            for pair in pairs.drain(..) {
                let check = self.classifier.classify_check(case, pair);
                if let Some(pattern_index) = find_covering_pattern(patterns, &check) {
                    visit(case_index, pattern_index, &check);
                }
            }
        }
    }
}

/// Returns the index of the first pattern that matches `check`, if it gates, is unmodified and is graded in the baseline.
pub(super) fn find_covering_pattern(
    patterns: &[Pattern],
    check: &ClassifiedCheck,
) -> Option<usize> {
    let sides = check.get_unmodified_sides()?;
    if check.is_advisory || sides.baseline.counts.graded_count() == 0 {
        return None;
    }
    patterns
        .iter()
        .position(|pattern| pattern.matches(check.pair.spec.name()))
}
