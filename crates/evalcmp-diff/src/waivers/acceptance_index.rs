//! Applies the acceptances of single checks.

use std::cmp::Ordering;

use evalcmp_model::Digest;
use foldhash::{HashMap, HashSet};

use super::check_levels::CheckLevels;
use crate::binding::{Binding, BindingFactory, digest_labels, digest_v1_fingerprints};
use crate::classify::{ClassifiedCheck, Waiver};
use crate::diagnostics::LevelBreach;
use crate::kind::Kind;
use crate::pairing::{CaseIndex, CasePair, CheckPair, Pairing, format_case_id};
use crate::policy::{Acceptance, Policy};
use crate::selection::CaseSelection;
use crate::stats::FLOAT_TOLERANCE;

/// Identifies an entry written by version 0.1, whose fingerprint does not cover the names.
#[derive(PartialEq, Eq, Hash)]
struct V1Key<'a> {
    case_id: &'a str,
    check: &'a str,
    fingerprint: Digest,
}

/// The acceptances of a policy, and which of them have applied.
pub(crate) struct AcceptanceIndex<'p> {
    entries: &'p [Acceptance],
    pairing: &'p Pairing<'p>,
    bindings: &'p BindingFactory<'p>,
    by_fingerprint: HashMap<Digest, Vec<usize>>,
    by_v1_key: HashMap<V1Key<'p>, Vec<usize>>,
    is_applied: Vec<bool>,
    levels: CheckLevels<'p>,
}

impl<'p> AcceptanceIndex<'p> {
    pub(crate) fn new(
        policy: &'p Policy,
        pairing: &'p Pairing<'p>,
        bindings: &'p BindingFactory<'p>,
    ) -> Self {
        let entries = &policy.accepted;
        let mut by_fingerprint: HashMap<_, Vec<_>> = HashMap::default();
        let mut by_v1_key: HashMap<_, Vec<_>> = HashMap::default();
        for (entry_index, entry) in entries.iter().enumerate() {
            by_fingerprint
                .entry(entry.fingerprint)
                .or_default()
                .push(entry_index);
            let key = V1Key {
                case_id: &entry.case,
                check: &entry.check,
                fingerprint: entry.fingerprint,
            };
            by_v1_key.entry(key).or_default().push(entry_index);
        }
        Self {
            entries,
            pairing,
            bindings,
            by_fingerprint,
            by_v1_key,
            is_applied: vec![false; entries.len()],
            levels: CheckLevels::new(policy),
        }
    }

    /// Waives each loss of `check` that an entry covers.
    pub(crate) fn apply_waivers(&mut self, case_index: CaseIndex, check: &mut ClassifiedCheck) {
        if self.entries.is_empty() || check.losses.is_empty() {
            return;
        }
        let case = &self.pairing[case_index];
        let binding = self.bindings.compute_binding(case, &check.pair);
        let mut entry_indices = self.find_entries(binding, case, &check.pair);
        entry_indices.extend(self.find_v1_entries(case, &check.pair));
        let mut level_indices = Vec::new();
        for entry_index in entry_indices {
            let entry = &self.entries[entry_index];
            if entry
                .baseline
                .is_some_and(|digest| digest != binding.baseline)
            {
                continue;
            }
            if self.levels.is_level(entry) {
                level_indices.push(entry_index);
            } else if is_no_worse_than_accepted(check, entry) {
                self.waive_losses(entry_index, check, |kind| kind == entry.kind);
            }
        }
        // A level covers every kind of decrease, because a rerun may show another kind.
        if check.losses.iter().any(|loss| loss.kind.is_decrease()) {
            self.levels
                .retain_kept_levels(self.pairing, case_index, check, &mut level_indices);
            for entry_index in level_indices {
                self.waive_losses(entry_index, check, Kind::is_decrease);
            }
        }
    }

    fn waive_losses(
        &mut self,
        entry_index: usize,
        check: &mut ClassifiedCheck,
        is_covered: impl Fn(Kind) -> bool,
    ) {
        for loss in check.losses.iter_mut().filter(|loss| is_covered(loss.kind)) {
            loss.waiver = Some(Waiver::Accepted(self.entries[entry_index].reason.clone()));
            self.is_applied[entry_index] = true;
        }
    }

    /// Returns the results that are significantly worse than their accepted levels.
    pub(crate) fn into_breaches(self) -> Vec<LevelBreach> {
        self.levels.into_breaches()
    }

    /// Returns the entries that waived nothing, except those for `excluded` cases.
    pub(crate) fn collect_stale_entries(&self, excluded: &CaseSelection) -> Vec<Acceptance> {
        if self.entries.is_empty() {
            return Vec::new();
        }
        let mut excluded_case_ids = HashSet::default();
        for case_index in excluded.iter() {
            let case = &self.pairing[case_index];
            for name in [case.latest.name()]
                .into_iter()
                .chain(case.latest.v1_name())
            {
                excluded_case_ids.extend(self.list_case_ids(case, name));
            }
        }
        let mut stale_entries = Vec::new();
        for (entry, is_applied) in self.entries.iter().zip(&self.is_applied) {
            if !is_applied && !excluded_case_ids.contains(&entry.case) {
                stale_entries.push(entry.clone());
            }
        }
        stale_entries
    }

    /// The fingerprint identifies the check. The names must agree too, since they are what a reviewer reads.
    /// The group label is not compared, because it depends on the other groups of the run.
    fn find_entries(&self, binding: Binding, case: &CasePair, pair: &CheckPair) -> Vec<usize> {
        let mut entry_indices = self
            .by_fingerprint
            .get(&binding.fingerprint)
            .cloned()
            .unwrap_or_default();
        entry_indices.retain(|&entry_index| {
            let entry = &self.entries[entry_index];
            let prefix = entry.case.strip_suffix(case.latest.name());
            entry.check == pair.spec.name()
                && prefix.is_some_and(|prefix| prefix.is_empty() || prefix.ends_with('/'))
        });
        entry_indices
    }

    fn find_v1_entries(&self, case: &CasePair, pair: &CheckPair) -> Vec<usize> {
        let fingerprint = digest_v1_fingerprints(pair);
        let case_name = case.latest.v1_name().unwrap_or(case.latest.name());
        let check = pair.spec.v1_name().unwrap_or(pair.spec.name());
        let mut entry_indices = Vec::new();
        for case_id in self.list_case_ids(case, case_name) {
            let key = V1Key {
                case_id: &case_id,
                check,
                fingerprint,
            };
            entry_indices.extend(self.by_v1_key.get(&key).into_iter().flatten());
        }
        entry_indices
    }

    /// Lists the ids that an entry may have for `case`: `name` after its group label, and after the label
    /// that it had before the current run added groups.
    fn list_case_ids(&self, case: &CasePair, name: &str) -> Vec<String> {
        let label = self.pairing.get_label(case);
        let mut case_ids = vec![format_case_id(label, name).into_owned()];
        if let Some(baseline_label) = self.pairing.get_baseline_label(case)
            && baseline_label != label
        {
            case_ids.push(format_case_id(baseline_label, name).into_owned());
        }
        case_ids
    }
}

fn is_no_worse_than_accepted(check: &ClassifiedCheck, entry: &Acceptance) -> bool {
    let current = check.pair.sides.current.as_ref();
    let counts = current.map_or_default(|current| current.counts);
    if counts.graded_count() < entry.graded_count
        || counts
            .coverage
            .has_lower_graded_fraction(entry.graded_count, entry.trial_count)
    {
        return false;
    }
    // The results of an edited check vary between reruns, so only losing every pass counts as worse.
    if entry.kind == Kind::Modified {
        return entry.pass_count == 0 || counts.pass_count > 0;
    }
    let keeps_pass_rate = entry.verdict_count == 0
        || counts
            .compare_pass_rate(entry.pass_count, entry.verdict_count)
            .is_some_and(Ordering::is_ge);
    let keeps_score = match (entry.score, counts.mean_score) {
        (None, _) => true,
        (Some(_), None) => false,
        (Some(accepted), Some(actual)) => {
            check.get_gain_sign() * (actual - accepted) >= -FLOAT_TOLERANCE
        }
    };
    let keeps_labels = entry.labels == current.and_then(|current| digest_labels(&current.attempts));
    keeps_pass_rate && keeps_score && keeps_labels
}
