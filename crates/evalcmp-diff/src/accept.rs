//! Builds acceptances for the losses of a comparison.

use evalcmp_model::{Paired, Run};

use crate::binding::digest_labels;
use crate::case_tags::CaseTags;
use crate::change::Change;
use crate::classify::{Classifier, Loss, Waiver};
use crate::diagnostics::FailureReason;
use crate::diff::Diff;
use crate::error::CompareError;
use crate::kind::Kind;
use crate::manifest::Manifest;
use crate::pairing::Pairing;
use crate::policy::{Acceptance, AcceptanceSet, PatternMatches};
use crate::preparation::prepare_runs;
use crate::selection::select_cases;
use crate::tags::TagFilter;
use crate::waivers::SliceMeter;

/// The losses to accept, selected by tags as well as by name.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct AcceptanceRequest {
    /// Patterns of the cases to accept one by one. With none, the slice is accepted as a whole.
    pub case_patterns: Vec<String>,
    /// Patterns of the checks. With none, every check matches.
    pub check_patterns: Vec<String>,
    /// The conditions of a [`TagFilter`] that select the slice. With none, it is the whole suite.
    pub tag_conditions: Vec<String>,
    /// Why the losses are intended.
    pub reason: String,
}

impl Diff {
    /// Builds an entry for each blocking loss whose case matches one of `case_patterns` and whose check
    /// matches one of `check_patterns`. An empty `check_patterns` matches every check, and a pattern that
    /// selects no blocking change is an error.
    ///
    /// Under the noise-aware gate, decreases that block only together or only on a rerun are accepted too.
    /// Add the entries to [`Policy::accepted`](crate::Policy::accepted) to waive those losses.
    pub fn build_acceptances<S: AsRef<str>>(
        &self,
        case_patterns: &[S],
        check_patterns: &[S],
        reason: &str,
    ) -> Result<Vec<Acceptance>, CompareError> {
        validate_reason(reason)?;
        let case_patterns: Vec<&str> = case_patterns.iter().map(S::as_ref).collect();
        self.accept_changes(
            &case_patterns,
            &resolve_check_patterns(check_patterns),
            reason,
            |_| true,
        )
    }

    /// Builds the entries for `request`. `runs` and `manifest` must be those that this diff was computed from.
    ///
    /// A slice gets one entry for all its decreases, and one for each other blocking loss, such as an edit.
    pub fn build_acceptance_set(
        &self,
        request: &AcceptanceRequest,
        runs: Paired<&Run>,
        manifest: Option<&Manifest>,
    ) -> Result<AcceptanceSet, CompareError> {
        let AcceptanceRequest {
            tag_conditions,
            reason,
            ..
        } = request;
        validate_reason(reason)?;
        let slice_filter = TagFilter::parse(tag_conditions)?;
        let system_runs = self.policy.select_systems(runs)?;
        let runs = system_runs.as_ref().map(AsRef::as_ref);
        let prepared = prepare_runs(runs, &[], &self.policy)?;
        let pairing = Pairing::new(prepared.runs());
        let tags = CaseTags::new(&pairing, manifest);
        let policy_filter = TagFilter::parse(&self.policy.tag_conditions)?;
        let selected = select_cases(&pairing, &self.policy, &tags, &policy_filter).selected;
        let cases = selected.filter_by_tags(&tags, &slice_filter);
        let is_in_slice = |change: &Change| cases.contains(change.case_index);

        let check_patterns = resolve_check_patterns(&request.check_patterns);
        if !request.case_patterns.is_empty() {
            let case_patterns = Vec::from_iter(request.case_patterns.iter().map(String::as_str));
            return Ok(self
                .accept_changes(&case_patterns, &check_patterns, reason, is_in_slice)?
                .into());
        }

        let classifier = Classifier::new(&self.policy, &prepared.rules, &pairing, &selected);
        let meter = SliceMeter {
            pairing: &pairing,
            classifier: &classifier,
        };
        let mut acceptances = AcceptanceSet::default();
        acceptances.slices.extend(meter.build_entry(
            &cases,
            &check_patterns,
            tag_conditions,
            reason,
        ));
        let check_matches = self.match_checks(&check_patterns);
        for (change_index, change) in self.blockers().iter().enumerate() {
            if is_in_slice(change) && check_matches.is_match(change_index) {
                let is_accepted = |loss: &Loss| loss.is_blocking() && !loss.kind.is_decrease();
                acceptances
                    .changes
                    .extend(build_entries(change, reason, is_accepted));
            }
        }
        if acceptances == AcceptanceSet::default() {
            return Err(CompareError::NoLossInSlice {
                tag_conditions: tag_conditions.clone(),
                case_count: cases.len(),
            });
        }
        Ok(acceptances)
    }

    fn accept_changes(
        &self,
        case_patterns: &[&str],
        check_patterns: &[&str],
        reason: &str,
        is_eligible: impl Fn(&Change) -> bool,
    ) -> Result<Vec<Acceptance>, CompareError> {
        // Changes that do not block are matched too, so that the name of one is never read as a glob.
        let case_names = self
            .changes
            .iter()
            .map(|change| [change.case_id.as_str(), change.case_name()]);
        let case_matches =
            PatternMatches::new(case_patterns.iter().copied(), &Vec::from_iter(case_names));
        let check_matches = self.match_checks(check_patterns);
        let mut selected_indices = Vec::from_iter(0..self.changes.len());
        selected_indices.retain(|&index| {
            case_matches.is_match(index)
                && check_matches.is_match(index)
                && is_eligible(&self.changes[index])
        });

        // An accepted decrease leaves the statistics, so noise is not accepted merely for being beside another loss.
        let accepts_noise = self.reasons.contains(&FailureReason::BeyondNoise)
            || !selected_indices
                .iter()
                .any(|&index| self.changes[index].is_blocking());
        let is_accepted =
            |loss: &Loss| loss.is_blocking() || accepts_noise && loss.waiver == Some(Waiver::Noise);
        selected_indices.retain(|&index| self.changes[index].losses.iter().any(is_accepted));

        let unmatched_cases =
            case_matches.find_unmatched_patterns_among(selected_indices.iter().copied());
        let unmatched_checks =
            check_matches.find_unmatched_patterns_among(selected_indices.iter().copied());
        if !unmatched_cases.is_empty() || !unmatched_checks.is_empty() {
            return Err(CompareError::NoBlockingMatch {
                case_patterns: choose_reported_patterns(unmatched_cases, case_patterns),
                check_patterns: choose_reported_patterns(unmatched_checks, check_patterns),
            });
        }
        Ok(selected_indices
            .into_iter()
            .flat_map(|index| build_entries(&self.changes[index], reason, is_accepted))
            .collect())
    }

    fn match_checks<'p>(&self, patterns: &[&'p str]) -> PatternMatches<'p> {
        let names = self.changes.iter().map(|change| [change.check.as_str()]);
        PatternMatches::new(patterns.iter().copied(), &Vec::from_iter(names))
    }
}

fn validate_reason(reason: &str) -> Result<(), CompareError> {
    if reason.trim().is_empty() {
        return Err(CompareError::BlankAcceptanceReason);
    }
    Ok(())
}

fn resolve_check_patterns(patterns: &[impl AsRef<str>]) -> Vec<&str> {
    if patterns.is_empty() {
        return vec!["*"];
    }
    patterns.iter().map(AsRef::as_ref).collect()
}

fn choose_reported_patterns(unmatched_patterns: Vec<String>, all_patterns: &[&str]) -> Vec<String> {
    if unmatched_patterns.is_empty() {
        return all_patterns
            .iter()
            .map(|pattern| (*pattern).to_owned())
            .collect();
    }
    unmatched_patterns
}

fn build_entries(
    change: &Change,
    reason: &str,
    is_accepted: impl Fn(&Loss) -> bool,
) -> Vec<Acceptance> {
    let Some(binding) = change.binding else {
        return Vec::new();
    };
    let counts = change
        .current
        .as_ref()
        .map_or_default(|current| current.counts);
    let mut entries = Vec::new();
    for loss in change.losses.iter().filter(|loss| is_accepted(loss)) {
        let mut entry = Acceptance {
            case: change.case_id.clone(),
            check: change.check.clone(),
            kind: loss.kind,
            reason: reason.to_owned(),
            fingerprint: binding.fingerprint,
            baseline: None,
            pass_count: counts.pass_count,
            verdict_count: counts.verdict_count,
            graded_count: counts.graded_count(),
            trial_count: counts.coverage.trial_count,
            score: None,
            labels: None,
        };
        if loss.kind != Kind::Modified {
            entry.baseline = Some(binding.baseline);
            entry.score = counts.mean_score;
            entry.labels = change
                .current
                .as_ref()
                .and_then(|current| digest_labels(&current.attempts));
        }
        entries.push(entry);
    }
    entries
}
