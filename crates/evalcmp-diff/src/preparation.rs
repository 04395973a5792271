//! Brings runs into the form in which they are compared: graded, and at one fingerprint version.

use std::borrow::Cow;

use evalcmp_model::{Check, Paired, Run, RunSide, VerdictChecks, VerdictSource};
use foldhash::HashMap;

use crate::compatibility::{iter_checks, validate_compatibility};
use crate::error::CompareError;
use crate::policy::{CheckRules, Policy};

/// The runs of a comparison. A run is copied only if it has to change.
pub(crate) struct PreparedRuns<'a> {
    runs: Paired<Cow<'a, Run>>,
    pub(crate) pool: Vec<Cow<'a, Run>>,
    /// The version 1 view of the baseline, if a pooled run has version 1 fingerprints and the baseline does not.
    pub(crate) baseline_v1_view: Option<Run>,
    /// The run that has version 1 fingerprints, if only one of the two inputs has.
    pub(crate) v1_side: Option<RunSide>,
    /// The pass threshold that the runs record, or else the policy's.
    pub(crate) threshold: f64,
    pub(crate) rules: CheckRules,
}

impl PreparedRuns<'_> {
    pub(crate) fn runs(&self) -> Paired<&Run> {
        self.runs.as_ref().map(AsRef::as_ref)
    }
}

/// Checks that `runs` are comparable, and applies the policy's thresholds and directions. If one of them
/// is a version 1 snapshot, every other run is replaced by its version 1 view.
pub(crate) fn prepare_runs<'a>(
    runs: Paired<&'a Run>,
    pool: &[&'a Run],
    policy: &Policy,
) -> Result<PreparedRuns<'a>, CompareError> {
    validate_compatibility(runs)?;
    let rules = CheckRules::new(policy, &[runs.baseline, runs.current]);
    let recorded_threshold = runs
        .current
        .info()
        .threshold
        .or(runs.baseline.info().threshold);
    let threshold = recorded_threshold
        .or(policy.threshold)
        .unwrap_or(Policy::DEFAULT_THRESHOLD);
    let uses_v1_view = runs.into_iter().any(has_v1_fingerprints);
    let v1_side = RunSide::BOTH.into_iter().find(|side| {
        has_v1_fingerprints(runs[*side]) && !has_v1_fingerprints(runs[side.to_opposite()])
    });

    let mut verdict_checks = VerdictChecks::default();
    for run in runs {
        verdict_checks.add_run(run);
    }
    let prepare = |run: &'a Run| {
        convert_binary_scores(
            prepare_run(run, &rules, threshold, uses_v1_view),
            &verdict_checks,
        )
    };
    let prepared_runs = runs.map(prepare);
    let prepared_pool = pool.iter().copied().map(prepare).collect();
    // A pooled snapshot must not hide edits between the baseline and the current run.
    let has_v1_pool = !uses_v1_view && pool.iter().copied().any(has_v1_fingerprints);
    Ok(PreparedRuns {
        baseline_v1_view: has_v1_pool.then(|| prepared_runs.baseline.to_v1_view()),
        runs: prepared_runs,
        pool: prepared_pool,
        v1_side,
        threshold,
        rules,
    })
}

/// Applies thresholds and directions to `run`, unless it was loaded with them, and converts it to its
/// version 1 view if `uses_v1_view` is true.
pub(crate) fn prepare_run<'a>(
    run: &'a Run,
    rules: &CheckRules,
    threshold: f64,
    uses_v1_view: bool,
) -> Cow<'a, Run> {
    let mut prepared = Cow::Borrowed(run);
    if needs_threshold(run) || rules.changes_direction(run) {
        rules.grade_run(prepared.to_mut(), threshold);
    }
    if uses_v1_view && !has_v1_fingerprints(run) {
        prepared = Cow::Owned(prepared.to_v1_view());
    }
    prepared
}

/// Reads the scores 0 and 1 of a table as verdicts where another table has verdicts for that check.
pub(crate) fn convert_binary_scores<'a>(
    mut run: Cow<'a, Run>,
    verdict_checks: &VerdictChecks,
) -> Cow<'a, Run> {
    if verdict_checks.has_convertible_scores(&run) {
        verdict_checks.convert_scores(run.to_mut());
    }
    run
}

fn needs_threshold(run: &Run) -> bool {
    run.info().threshold.is_none()
        && iter_checks(run)
            .flat_map(Check::attempts)
            .any(|attempt| attempt.verdict_source() != VerdictSource::Tool)
}

pub(crate) fn has_v1_fingerprints(run: &Run) -> bool {
    run.info().fingerprint_version == 1
}

/// Returns, for each case of `run`, the index of its case in `view`, which is `run` itself or its version 1
/// view. The view can merge and omit cases.
pub(crate) fn map_cases_to_view(run: &Run, view: &Run) -> Vec<Option<usize>> {
    if run.cases().len() == view.cases().len() {
        return (0..run.cases().len()).map(Some).collect();
    }
    let mut view_indices = HashMap::default();
    for (index, case) in view.cases().iter().enumerate() {
        let group = &view.groups()[case.group().index()];
        view_indices.insert(
            (
                group,
                case.name(),
                case.fingerprint().to_digest(),
                case.check_set(),
            ),
            index,
        );
    }
    let mut indices = Vec::with_capacity(run.cases().len());
    for case in run.cases() {
        let key = (
            &run.groups()[case.group().index()],
            case.v1_name().unwrap_or(case.name()),
            case.fingerprint().to_v1_view().to_digest(),
            case.v1_check_set().or(case.check_set()),
        );
        indices.push(view_indices.get(&key).copied());
    }
    indices
}
