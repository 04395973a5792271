//! Collects the pairing notes and the warnings of a comparison.

use std::collections::BTreeMap;

use evalcmp_model::{Paired, Run, RunSide, VerdictSource};
use foldhash::HashSet;

use crate::classify::ClassifiedCheck;
use crate::compatibility::{is_judged_by_threshold, iter_checks};
use crate::diagnostics::{CheckRef, ComparisonWarning, Examples, PairingNote};
use crate::kind::Kind;
use crate::pairing::{CasePair, Pairing};
use crate::policy::{CheckRules, Policy};
use crate::selection::CaseFilter;

/// A check with more than this many fractional scores for each passing one needs a threshold.
const MAX_FRACTIONAL_RATIO: usize = 9;

/// Counts renames and other noteworthy checks, one case at a time.
pub(crate) struct DiagnosticCollector {
    renamed_cases: Examples<Paired<String>>,
    renamed_checks: Examples<Paired<String>>,
    ungraded_checks: Examples<CheckRef>,
    failing_added_count: usize,
    converted_error_count: usize,
    ignored_edit_count: usize,
    has_fingerprints: bool,
}

impl DiagnosticCollector {
    pub(crate) fn new() -> Self {
        Self {
            renamed_cases: Examples::new(),
            renamed_checks: Examples::new(),
            ungraded_checks: Examples::new(),
            failing_added_count: 0,
            converted_error_count: 0,
            ignored_edit_count: 0,
            has_fingerprints: false,
        }
    }

    pub(crate) fn add_case(
        &mut self,
        pairing: &Pairing,
        case: &CasePair,
        checks: &[ClassifiedCheck],
    ) {
        self.has_fingerprints |= !case.latest.fingerprint().is_empty();
        if let Some(previous_name) = case.find_previous_name() {
            let case_id = pairing.format_case_id(case).into_owned();
            self.renamed_cases
                .add_occurrence(Paired::new(previous_name.to_owned(), case_id));
        }
        for check in checks {
            let name = check.pair.spec.name();
            self.converted_error_count += check.converted_error_count;
            self.has_fingerprints |= !check.pair.spec.fingerprint.is_empty();
            if let Some(previous_name) = check.pair.find_previous_name() {
                self.renamed_checks
                    .add_occurrence(Paired::new(previous_name, name).map(str::to_owned));
            }
            if check.edit.is_some() && check.get_unmodified_sides().is_some() {
                self.ignored_edit_count += 1;
            }
            let Some(current) = &check.pair.sides.current else {
                continue;
            };
            match check.kind() {
                Kind::Unchanged if current.counts.graded_count() == 0 => {
                    let case_id = pairing.format_case_id(case).into_owned();
                    self.ungraded_checks.add_occurrence(CheckRef {
                        case_id,
                        check: name.to_owned(),
                    });
                }
                Kind::Added if current.counts.pass_count < current.counts.verdict_count => {
                    self.failing_added_count += 1;
                }
                _ => {}
            }
        }
    }

    pub(crate) fn collect_notes(&self, pairing: &Pairing, filter: &CaseFilter) -> Vec<PairingNote> {
        let mut notes = pairing.notes.clone();
        if self.renamed_cases.count > 0 {
            notes.push(PairingNote::RenamedCases(self.renamed_cases.clone()));
        }
        if self.renamed_checks.count > 0 {
            notes.push(PairingNote::RenamedChecks(self.renamed_checks.clone()));
        }
        if !filter.excluded.is_empty() {
            notes.push(PairingNote::ExcludedCases {
                case_count: filter.excluded.len(),
            });
        }
        if self.ignored_edit_count > 0 {
            notes.push(PairingNote::IgnoredEdits {
                check_count: self.ignored_edit_count,
            });
        }
        if !self.has_fingerprints {
            notes.push(PairingNote::NoFingerprints);
        }
        notes
    }

    pub(crate) fn collect_warnings(&self) -> Vec<ComparisonWarning> {
        let mut warnings = Vec::new();
        if self.failing_added_count > 0 {
            warnings.push(ComparisonWarning::FailingAddedChecks {
                check_count: self.failing_added_count,
            });
        }
        if self.converted_error_count > 0 {
            warnings.push(ComparisonWarning::ErrorsCountedAsFailures {
                attempt_count: self.converted_error_count,
            });
        }
        if self.ungraded_checks.count > 0 {
            warnings.push(ComparisonWarning::UngradedChecks(
                self.ungraded_checks.clone(),
            ));
        }
        warnings
    }
}

/// Collects the warnings of the loaders. A warning that both runs have is listed once.
pub(crate) fn collect_input_warnings(runs: Paired<&Run>) -> Vec<ComparisonWarning> {
    let messages = runs.map(|run| &run.info().provenance.warnings);
    let message_sets = messages.map(HashSet::from_iter);
    let mut warnings = Vec::new();
    for message in messages.baseline {
        let side = (!message_sets.current.contains(message)).then_some(RunSide::Baseline);
        warnings.push(ComparisonWarning::Input {
            side,
            message: message.clone(),
        });
    }
    for message in messages.current {
        if !message_sets.baseline.contains(message) {
            warnings.push(ComparisonWarning::Input {
                side: Some(RunSide::Current),
                message: message.clone(),
            });
        }
    }
    warnings
}

/// Collects a warning for each setting of `policy` that had no effect.
pub(crate) fn collect_policy_warnings(
    runs: Paired<&Run>,
    policy: &Policy,
    rules: &CheckRules,
    filter: &CaseFilter,
) -> Vec<ComparisonWarning> {
    let mut warnings = Vec::new();
    if let Some(threshold) = policy.threshold {
        warnings.extend(find_threshold_warning(threshold, runs));
    } else {
        warnings.extend(find_default_threshold_warning(runs.current));
    }
    let check_patterns = rules.find_unmatched_patterns(&[runs.baseline, runs.current]);
    if !check_patterns.is_empty() {
        warnings.push(ComparisonWarning::UnmatchedCheckPatterns(check_patterns));
    }
    if !filter.unmatched_patterns.is_empty() {
        warnings.push(ComparisonWarning::UnmatchedCasePatterns(
            filter.unmatched_patterns.clone(),
        ));
    }
    warnings
}

fn find_threshold_warning(requested: f64, runs: Paired<&Run>) -> Option<ComparisonWarning> {
    let applied_threshold = runs
        .into_iter()
        .filter(|run| iter_checks(run).any(|check| is_judged_by_threshold(check.attempts())))
        .find_map(|run| run.info().threshold);
    match applied_threshold {
        Some(recorded) if recorded != requested => Some(ComparisonWarning::ThresholdNotApplied {
            requested,
            recorded,
        }),
        None if requested != Policy::DEFAULT_THRESHOLD => Some(ComparisonWarning::ThresholdUnused),
        _ => None,
    }
}

/// Finds the checks of `run` that have fractional scores, and nearly never reach the default threshold.
fn find_default_threshold_warning(run: &Run) -> Option<ComparisonWarning> {
    #[derive(Default)]
    struct ScoreCounts {
        fractional_count: usize,
        passing_count: usize,
    }

    if run.info().threshold != Some(Policy::DEFAULT_THRESHOLD) {
        return None;
    }
    let mut counts_by_check: BTreeMap<&str, ScoreCounts> = BTreeMap::new();
    for check in iter_checks(run).filter(|check| check.spec().threshold.is_none()) {
        for attempt in check.attempts() {
            if attempt.verdict_source() == VerdictSource::Threshold
                && let Some(passed) = attempt.outcome().passed()
            {
                let counts = counts_by_check.entry(check.spec().name()).or_default();
                counts.passing_count += usize::from(passed);
                counts.fractional_count +=
                    usize::from(!passed && attempt.outcome().score() != Some(0.0));
            }
        }
    }
    counts_by_check
        .retain(|_, counts| counts.fractional_count > MAX_FRACTIONAL_RATIO * counts.passing_count);
    let checks: Vec<String> = counts_by_check.into_keys().map(str::to_owned).collect();
    (!checks.is_empty()).then_some(ComparisonWarning::ScoresBelowDefaultThreshold(checks))
}
