//! Selects the checks that all systems share, and counts the attempts of each.

use std::ops::Range;

use evalcmp_model::{Case, Direction, FingerprintMatch, Outcome, Paired, Role};
use smallvec::SmallVec;

use super::cases::CaseRow;
use super::checks::{CheckAligner, CheckRow};
use super::metric::{CheckProfile, CheckProfiles};
use super::omissions::{OmissionLog, OmissionReason};
use super::options::OmissionCause;
use super::trial_counts::TrialPlan;
use crate::attempt_counts::iter_trial_attempts;
use crate::classify::{CheckIdentity, compare_identities};
use crate::pairing::{CASE_CHECK_NAME, CheckEvidence};
use crate::policy::{CheckRules, EditScope, Pattern, Policy};
use crate::systems::System;

/// The attempts of one system on one check of one case. A retried trial counts once.
#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    /// The number of trials that the system was meant to have. It is at least 1.
    pub(super) expected_count: u32,
    pub(super) pass_count: u32,
    pub(super) verdict_count: u32,
    pub(super) score_count: u32,
    pub(super) error_count: u32,
    pub(super) mean_score: f64,
}

/// A case that every system has.
pub(super) struct SharedCase<'a> {
    pub(super) row: CaseRow<'a>,
    pub(super) check_indices: Range<usize>,
    pub(super) is_unconfirmed: bool,
    pub(super) has_ignored_edit: bool,
}

/// The checks that every system has with equal fingerprints.
#[derive(Default)]
pub(super) struct TallyTable<'a> {
    pub(super) cases: Vec<SharedCase<'a>>,
    pub(super) profiles: CheckProfiles<'a>,
    /// For each check of each case, its index in `profiles`.
    profile_indices: Vec<usize>,
    /// For each check of each case, one tally for each system.
    tallies: Vec<Tally>,
    system_count: usize,
}

impl<'a> TallyTable<'a> {
    pub(super) fn get_profile(&self, check_index: usize) -> &CheckProfile<'a> {
        self.profiles.get_profile(self.profile_indices[check_index])
    }

    pub(super) fn get_tallies(&self, check_index: usize) -> &[Tally] {
        &self.tallies[check_index * self.system_count..][..self.system_count]
    }
}

/// The settings that decide which checks are shared.
pub(super) struct CheckSelection<'s> {
    pub(super) policy: &'s Policy,
    pub(super) rules: &'s CheckRules,
    /// If it is empty, every gating check is selected.
    pub(super) patterns: &'s [Pattern],
}

/// Counts the attempts of the shared checks of `rows`, and records all others in `omissions`.
pub(super) fn build_tally_table<'a>(
    rows: &[CaseRow<'a>],
    systems: &[System],
    selection: &CheckSelection,
    omissions: &mut OmissionLog<'a>,
) -> TallyTable<'a> {
    let may_omit_cases: Vec<bool> = systems.iter().map(may_omit_cases).collect();
    let mut table = TallyTable {
        system_count: systems.len(),
        ..TallyTable::default()
    };
    let mut aligner = CheckAligner::default();
    let mut cases = Vec::new();
    for &row in rows {
        cases.clear();
        cases.extend(row.iter_cases());
        if let Some(reason) = find_case_omission(&cases, &may_omit_cases, selection.policy) {
            omissions.add_omission(row, None, reason);
            continue;
        }
        let first_index = table.profile_indices.len();
        let mut shared_case = SharedCase {
            row,
            check_indices: first_index..first_index,
            is_unconfirmed: false,
            has_ignored_edit: false,
        };
        for check in aligner.align_checks(&cases) {
            let name = check.spec.map_or(CASE_CHECK_NAME, |spec| spec.name());
            if !selection.matches(name) {
                continue;
            }
            match find_check_omission(name, &check, selection, &mut shared_case) {
                Some(reason) => omissions.add_omission(row, Some(name), reason),
                None => add_check(&mut table, row, name, &check),
            }
        }
        shared_case.check_indices.end = table.profile_indices.len();
        table.cases.push(shared_case);
    }
    table
}

impl CheckSelection<'_> {
    fn matches(&self, name: &str) -> bool {
        self.patterns.is_empty() || self.patterns.iter().any(|pattern| pattern.matches(name))
    }
}

/// Whether a case that `system` lacks may have been planned, so that its attempts count as absent.
fn may_omit_cases(system: &System) -> bool {
    system.parts.iter().any(|part| {
        let info = part.run.info();
        info.unfinished.is_some() || info.omits_crashes
    })
}

fn find_case_omission(
    cases: &[Option<&Case>],
    may_omit_cases: &[bool],
    policy: &Policy,
) -> Option<OmissionReason> {
    let lacks_case = |index: usize| cases[index].is_none() && !may_omit_cases[index];
    if let Some(reason) = find_absence(cases.len(), lacks_case) {
        return Some(reason);
    }
    if policy.ignore_edits.contains(&EditScope::Case) {
        return None;
    }
    let present_cases = cases.iter().flatten();
    let reference = present_cases.max_by_key(|case| case.fingerprint().parts().len())?;
    let differences = cases.iter().map(|case| {
        let comparison = (*case)?
            .fingerprint()
            .compare_parts(reference.fingerprint());
        Some(comparison == FingerprintMatch::Differs)
    });
    find_modification(differences)
}

/// Also records in `case` whether the check has an ignored edit, or could hide one.
fn find_check_omission(
    name: &str,
    check: &CheckRow,
    selection: &CheckSelection,
    case: &mut SharedCase,
) -> Option<OmissionReason> {
    let specs = check
        .evidence
        .iter()
        .flatten()
        .filter_map(CheckEvidence::spec);
    let is_advisory = specs.clone().any(|spec| spec.role == Role::Advisory)
        || selection.rules.resolve_settings(name).is_advisory;
    if is_advisory && selection.patterns.is_empty() {
        return Some(OmissionCause::Advisory.into());
    }
    let lacks_check =
        |index: usize| check.evidence[index].is_none() && case.row.get_case(index).is_some();
    if let Some(reason) = find_absence(check.evidence.len(), lacks_check) {
        return Some(reason);
    }

    // An edit is visible only in a part that both sides have, so the reference has the most parts.
    let reference = check.evidence.iter().flatten().max_by_key(|evidence| {
        let spec = evidence.spec()?;
        let has_direction = spec.direction != Direction::Unknown;
        Some((spec.fingerprint.parts().len(), has_direction))
    })?;
    let mut is_unconfirmed = false;
    let mut has_edit = false;
    let ignored_scopes = &selection.policy.ignore_edits;
    let differences = check.evidence.iter().map(|evidence| {
        let sides = Paired::new(reference, evidence.as_ref()?);
        let comparison = compare_identities(sides.map(CheckIdentity::from));
        is_unconfirmed |= !comparison.is_confirmed;
        has_edit |= !comparison.edits.is_empty();
        let mut edits = comparison.edits.iter();
        Some(edits.any(|edit| !edit.is_ignored(ignored_scopes)))
    });
    let reason = find_modification(differences);
    if reason.is_none() {
        case.is_unconfirmed |= is_unconfirmed;
        case.has_ignored_edit |= has_edit;
    }
    reason
}

fn find_absence(system_count: usize, is_absent: impl Fn(usize) -> bool) -> Option<OmissionReason> {
    let system_indices = Vec::from_iter((0..system_count).filter(|index| is_absent(*index)));
    (!system_indices.is_empty()).then_some(OmissionReason {
        cause: OmissionCause::Absent,
        system_indices,
    })
}

/// `differences` says for each system whether it differs from a reference, or is `None` if it has no record.
/// The result names the smaller side: those that differ, or those that equal the reference.
fn find_modification(differences: impl Iterator<Item = Option<bool>>) -> Option<OmissionReason> {
    let mut differing_indices = Vec::new();
    let mut equal_indices = SmallVec::<usize, 32>::new();
    for (system_index, is_different) in differences.enumerate() {
        match is_different {
            Some(true) => differing_indices.push(system_index),
            Some(false) => equal_indices.push(system_index),
            None => {}
        }
    }
    if differing_indices.is_empty() {
        return None;
    }
    if equal_indices.len() < differing_indices.len() {
        differing_indices = equal_indices.to_vec();
    }
    Some(OmissionReason {
        cause: OmissionCause::Modified,
        system_indices: differing_indices,
    })
}

fn add_check<'a>(table: &mut TallyTable<'a>, row: CaseRow, name: &'a str, check: &CheckRow) {
    let count_trials = |evidence: &Option<CheckEvidence>| {
        evidence
            .as_ref()
            .map_or(0, |evidence| evidence.counts.coverage.trial_count)
    };
    let profile_index = table.profiles.get_or_add_index(name);
    table.profile_indices.push(profile_index);
    let mut plan = TrialPlan::default();
    for (evidence, profile) in check.evidence.iter().zip(&row.table.profiles) {
        plan.add_system(*profile, count_trials(evidence));
    }
    for (evidence, profile) in check.evidence.iter().zip(&row.table.profiles) {
        let mut tally = Tally {
            expected_count: plan.compute_expected_count(*profile, count_trials(evidence)),
            ..Tally::default()
        };
        if let Some(evidence) = evidence {
            table.profiles.add_evidence(profile_index, evidence);
            for attempt in iter_trial_attempts(&evidence.attempts) {
                tally.add_outcome(attempt.outcome());
            }
        }
        table.tallies.push(tally);
    }
}

impl Tally {
    fn add_outcome(&mut self, outcome: Outcome) {
        self.pass_count += u32::from(outcome.passed() == Some(true));
        self.verdict_count += u32::from(outcome.passed().is_some());
        self.error_count += u32::from(outcome == Outcome::Error);
        if let Some(score) = outcome.score() {
            // A running mean, because the sum of finite scores can overflow.
            self.score_count += 1;
            let score_count = f64::from(self.score_count);
            self.mean_score += score / score_count - self.mean_score / score_count;
        }
    }
}
