//! Pairs earlier runs of the baseline system with the baseline.

use std::collections::BTreeSet;

use evalcmp_model::{Case, Check, Paired, Run, Sha256};

use crate::classify::{CheckIdentity, compare_identities};
use crate::compatibility::validate_compatibility;
use crate::error::{CompareError, PoolError, SettingRequirement};
use crate::pairing::{CheckEvidence, Pairing, pair_checks};
use crate::policy::{Gate, Policy};
use crate::preparation::{PreparedRuns, has_v1_fingerprints, map_cases_to_view};
use crate::run_identity::is_repeat;

/// The pooled runs, each paired with the baseline.
pub(crate) struct Pool<'a> {
    baseline: &'a Run,
    runs: Vec<PooledRun<'a>>,
}

struct PooledRun<'a> {
    sha256: Option<Sha256>,
    /// Whether it is paired with the version 1 view of the baseline.
    uses_v1_view: bool,
    /// For each case of the baseline, that case or its view, and the pooled case as `current`.
    case_pairs: Vec<Option<Paired<&'a Case>>>,
}

/// The attempts of one check in one pooled run.
pub(crate) struct PooledEvidence<'a> {
    /// The number of the pooled run, from 1.
    pub(crate) run_number: u32,
    pub(crate) evidence: CheckEvidence<'a>,
}

/// The pooled evidence for the checks of one baseline case.
#[derive(Default)]
pub(crate) struct PooledChecks<'a> {
    by_check_index: Vec<Vec<PooledEvidence<'a>>>,
}

impl<'a> PooledChecks<'a> {
    /// Returns the pooled evidence for the check whose evidence in the baseline is `baseline`.
    pub(crate) fn find_evidence(&self, baseline: &CheckEvidence) -> &[PooledEvidence<'a>] {
        let check_index = baseline
            .check
            .and_then(|check| baseline.case.checks().element_offset(check));
        check_index
            .and_then(|index| self.by_check_index.get(index))
            .map_or_default(Vec::as_slice)
    }
}

impl<'a> Pool<'a> {
    /// Pairs each pooled run with the baseline, or refuses it.
    pub(crate) fn new(prepared: &'a PreparedRuns, policy: &Policy) -> Result<Self, CompareError> {
        if !prepared.pool.is_empty() && policy.gate != Gate::NoiseAware {
            return Err(CompareError::UnmetRequirement {
                setting: "pool",
                requirement: SettingRequirement::NoiseAwareGate,
            });
        }
        let mut earlier_inputs = Vec::from_iter(prepared.runs());
        let mut runs = Vec::new();
        for run in &prepared.pool {
            let pooled_run = pair_pooled_run(run, prepared, &earlier_inputs).map_err(|cause| {
                CompareError::Pool {
                    run_name: run.info().provenance.name.clone(),
                    cause,
                }
            })?;
            runs.push(pooled_run);
            earlier_inputs.push(run);
        }
        Ok(Self {
            baseline: prepared.runs().baseline,
            runs,
        })
    }

    pub(crate) fn without_runs(baseline: &'a Run) -> Self {
        Self {
            baseline,
            runs: Vec::new(),
        }
    }

    /// Returns the digest of each pooled run, which is `None` for a run built in memory.
    pub(crate) fn iter_digests(&self) -> impl Iterator<Item = Option<Sha256>> {
        self.runs.iter().map(|run| run.sha256)
    }

    /// Collects the pooled attempts of each check of `baseline_case`, except across an edit.
    pub(crate) fn collect_checks(&self, baseline_case: &Case) -> PooledChecks<'a> {
        let mut pooled = PooledChecks::default();
        let Some(case_offset) = self.baseline.cases().element_offset(baseline_case) else {
            return pooled;
        };
        let mut pairs = Vec::new();
        for (run, run_number) in self.runs.iter().zip(1..) {
            let Some(cases) = run.case_pairs[case_offset] else {
                continue;
            };
            let reference_checks = cases.baseline.checks();
            let mut evidence_by_reference = Vec::new();
            evidence_by_reference.resize_with(reference_checks.len(), || None);
            pair_checks(cases.map(Some), &mut pairs);
            for pair in pairs.drain(..) {
                if let Some(sides) = pair.get_both_sides()
                    && compare_identities(sides.map(CheckIdentity::from))
                        .edits
                        .is_empty()
                    && let Some(check) = sides.baseline.check
                    && let Some(reference_index) = reference_checks.element_offset(check)
                {
                    evidence_by_reference[reference_index] = pair.sides.current;
                }
            }

            pooled
                .by_check_index
                .resize_with(baseline_case.checks().len(), Vec::new);
            for (check_index, check) in baseline_case.checks().iter().enumerate() {
                let reference_index = if run.uses_v1_view {
                    find_v1_check(reference_checks, check)
                } else {
                    Some(check_index)
                };
                if let Some(evidence) =
                    reference_index.and_then(|index| evidence_by_reference[index].take())
                {
                    pooled.by_check_index[check_index].push(PooledEvidence {
                        run_number,
                        evidence,
                    });
                }
            }
        }
        pooled
    }
}

/// Returns the index of the version 1 view of `check` in `v1_checks`, which are sorted.
fn find_v1_check(v1_checks: &[Check], check: &Check) -> Option<usize> {
    let spec = check.spec();
    let key = (
        spec.v1_name().unwrap_or(spec.name()),
        &spec.fingerprint.to_v1_view(),
    );
    v1_checks
        .binary_search_by_key(&key, |check| {
            (check.spec().name(), &check.spec().fingerprint)
        })
        .ok()
}

fn pair_pooled_run<'a>(
    run: &'a Run,
    prepared: &'a PreparedRuns,
    earlier_inputs: &[&Run],
) -> Result<PooledRun<'a>, PoolError> {
    let baseline = prepared.runs().baseline;
    validate_compatibility(Paired::new(baseline, run))
        .map_err(|error| PoolError::Incomparable(Box::new(error)))?;
    if let Some(other) = earlier_inputs.iter().find(|other| is_repeat(run, other)) {
        return Err(PoolError::Repeat {
            other_name: other.info().provenance.name.clone(),
        });
    }
    let v1_view = if has_v1_fingerprints(run) {
        prepared.baseline_v1_view.as_ref()
    } else {
        None
    };
    let case_pairs = pair_pooled_cases(baseline, v1_view.unwrap_or(baseline), run);
    if case_pairs.iter().all(Option::is_none) {
        return Err(PoolError::NoSharedCase);
    }
    let baseline_models = collect_models(baseline);
    let pooled_models = collect_models(run);
    if !baseline_models.is_empty() && !pooled_models.is_subset(&baseline_models) {
        return Err(PoolError::DifferentModel {
            pooled_models: Vec::from_iter(pooled_models),
            baseline_models: Vec::from_iter(baseline_models),
        });
    }
    Ok(PooledRun {
        sha256: run.info().provenance.original_sha256(),
        uses_v1_view: v1_view.is_some(),
        case_pairs,
    })
}

/// Pairs `reference`, which is `baseline` or its version 1 view, with `pooled`. Returns the pair for each
/// case of `baseline`.
fn pair_pooled_cases<'a>(
    baseline: &Run,
    reference: &'a Run,
    pooled: &'a Run,
) -> Vec<Option<Paired<&'a Case>>> {
    let mut pairs_by_reference = vec![None; reference.cases().len()];
    let pairing = Pairing::new(Paired::new(reference, pooled));
    for cases in pairing
        .cases()
        .iter()
        .filter_map(|case| case.sides.transpose())
    {
        if let Some(offset) = reference.cases().element_offset(cases.baseline) {
            pairs_by_reference[offset] = Some(cases);
        }
    }

    // If the view merges several cases, the pooled attempts cannot be attributed to any one of them.
    let reference_indices = map_cases_to_view(baseline, reference);
    let mut is_used = vec![false; reference.cases().len()];
    for &index in reference_indices.iter().flatten() {
        if std::mem::replace(&mut is_used[index], true) {
            pairs_by_reference[index] = None;
        }
    }
    reference_indices
        .into_iter()
        .map(|index| pairs_by_reference[index?])
        .collect()
}

pub(crate) fn collect_models(run: &Run) -> BTreeSet<String> {
    run.groups()
        .iter()
        .filter_map(|group| run.get_model(group))
        .map(str::to_owned)
        .collect()
}
