//! The stages of a comparison, in order: prepare, pair, select, classify, waive, summarize and evaluate.

use evalcmp_model::{Paired, Run, RunSide, Source};

use crate::case_tags::CaseTags;
use crate::change_builder::{attach_excerpts, sort_changes};
use crate::classification::{Classification, ClassificationOptions, classify_cases};
use crate::classify::{Classifier, Loss};
use crate::compatibility::{build_nothing_graded_error, iter_checks};
use crate::diagnostic_collector::{collect_input_warnings, collect_policy_warnings};
use crate::diagnostics::ComparisonWarning;
use crate::diff::Diff;
use crate::error::CompareError;
use crate::gates::{
    GateContext, GateInputs, LeakScan, Manifest, Split, evaluate_gates, validate_gate_inputs,
};
use crate::noise::{Sample, analyze_losses};
use crate::pairing::{Pairing, validate_implied_attempts};
use crate::parallel::join_steps;
use crate::policy::{BasePolicy, Gate, Policy};
use crate::pool::Pool;
use crate::preparation::prepare_runs;
use crate::run_identity::measure_current_older_by;
use crate::second_stage::{FirstStage, block_confirmed_changes, evaluate_reruns, prepare_reruns};
use crate::selection::select_cases;
use crate::summary::{
    KindCounts, RunSummary, SliceSummarizer, find_setting_changes, find_setting_text_changes,
    summarize_differences, summarize_scores, summarize_usage,
};
use crate::tags::TagFilter;
use crate::waivers::{SliceMeter, SliceWaivers};

/// The optional inputs of a comparison.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Extras<'a> {
    /// Earlier runs of the baseline system, for the statistics of the noise-aware gate.
    pub pool: &'a [&'a Run],
    /// Fresh runs of the cases that the noise-aware gate leaves undecided.
    pub reruns: Option<Paired<&'a Run>>,
    /// The cases that were held out while tuning.
    pub split: Option<&'a Split>,
    /// The suite and the attributes of each case.
    pub manifest: Option<&'a Manifest>,
    /// The case text that was found in the harness.
    pub leaks: Option<&'a LeakScan>,
    /// The file that the policy came from, for reports to name.
    pub policy_source: Option<&'a Source>,
    /// The Git revision that the policy came from, for reports to name.
    pub base_policy: Option<&'a BasePolicy>,
    /// Whether [`Diff::changes`] lists unchanged checks too.
    pub list_unchanged: bool,
}

/// Compares two runs. A failed gate is a result; an error means that there is no result.
///
/// Dropping a failing case does not turn the gate green:
/// ```
/// # use evalcmp_diff::{compare, Policy};
/// # use evalcmp_model::Run;
/// let before = Run::builder().pass("greet", "exact").fail("refund", "exact").finish();
/// let after = Run::builder().pass("greet", "exact").finish();
/// assert!(!compare(&before, &after, &Policy::default())?.passed());
/// # Ok::<(), evalcmp_diff::CompareError>(())
/// ```
pub fn compare(baseline: &Run, current: &Run, policy: &Policy) -> Result<Diff, CompareError> {
    compare_with(baseline, current, policy, Extras::default())
}

/// As [`compare`], with pooled runs or the inputs of the release gates.
pub fn compare_with(
    baseline: &Run,
    current: &Run,
    policy: &Policy,
    extras: Extras,
) -> Result<Diff, CompareError> {
    let gate_inputs = GateInputs {
        split: extras.split,
        manifest: extras.manifest,
        leaks: extras.leaks,
    };
    policy.validate()?;
    validate_gate_inputs(policy, gate_inputs)?;

    let system_runs = policy.select_systems(Paired::new(baseline, current))?;
    let mut input_runs = system_runs.as_ref().map(AsRef::as_ref);
    if std::ptr::eq(baseline, current) && policy.systems.baseline == policy.systems.current {
        // One value that is given twice is not a stale result, even if each side was copied.
        input_runs.current = input_runs.baseline;
    }
    let mut pooled_runs = Vec::new();
    for run in extras.pool {
        pooled_runs.push(policy.select_system(RunSide::Baseline, run)?);
    }
    let pooled_runs: Vec<&Run> = pooled_runs.iter().map(AsRef::as_ref).collect();
    let prepared = prepare_runs(input_runs, &pooled_runs, policy)?;
    let runs = prepared.runs();
    let pool = Pool::new(&prepared, policy)?;
    let renamed_reruns = extras
        .reruns
        .map(|reruns| reruns.map(|run| policy.rename_run(run)));
    let reruns = renamed_reruns
        .as_ref()
        .map(|reruns| prepare_reruns(reruns.as_ref().map(AsRef::as_ref), &prepared, policy))
        .transpose()?;
    let pairing = Pairing::new(runs);
    let tags = CaseTags::new(&pairing, extras.manifest);
    let tag_filter = TagFilter::parse(&policy.tag_conditions)?;
    let filter = select_cases(&pairing, policy, &tags, &tag_filter);
    let selected = &filter.selected;
    let ((validation, has_check_slices), resolved) = join_steps(
        selected.len(),
        || {
            let cases = selected.iter().map(|case_index| &pairing[case_index]);
            (
                validate_implied_attempts(cases),
                has_several_check_names(input_runs.current),
            )
        },
        || tags.resolve_slices(selected.iter(), &policy.slice_keys),
    );
    validation?;

    let is_noise_aware = policy.gate == Gate::NoiseAware;
    // The strict gate uses the statistics only to name the slices that explain its blocking decreases.
    let needs_sample = is_noise_aware || !resolved.slices.is_empty() || has_check_slices;
    let mut sample = needs_sample.then(|| Sample::new(runs, pool));
    let classifier = Classifier::new(policy, &prepared.rules, &pairing, selected);
    let meter = SliceMeter {
        pairing: &pairing,
        classifier: &classifier,
    };
    let slice_waivers = SliceWaivers::new(policy, &meter, &tags, &filter)?;
    let Classification {
        mut results,
        mut changes,
        diagnostics,
        stale_acceptances,
        level_breaches,
    } = classify_cases(
        &pairing,
        &filter,
        policy,
        &classifier,
        &slice_waivers,
        sample.as_mut(),
        ClassificationOptions {
            counts_trials: extras.manifest.is_some(),
            list_unchanged: extras.list_unchanged,
        },
    );
    let has_blocking_decrease = changes
        .iter()
        .flat_map(|change| &change.losses)
        .any(Loss::is_blocking_decrease);
    let tested_sample = sample
        .as_ref()
        .filter(|_| is_noise_aware || has_blocking_decrease);
    let ((analysis, scores, difference), usage) = join_steps(
        selected.len(),
        || {
            (
                tested_sample.map(|sample| analyze_losses(sample, &resolved.slices, policy.alpha)),
                summarize_scores(&results, selected, &prepared.rules),
                summarize_differences(&results, selected),
            )
        },
        || summarize_usage(&pairing, &results, selected),
    );
    let gate_analysis = analysis.as_ref().filter(|_| is_noise_aware);
    if let Some(analysis) = gate_analysis {
        analysis.waive_noise(&pairing, &mut changes, &mut results);
    }
    let mut second_stage = None;
    if let Some(analysis) = gate_analysis
        && let Some(reruns) = &reruns
    {
        let first_stage = FirstStage {
            pairing: &pairing,
            classifier: &classifier,
            results: &results,
            plan: analysis.plan_confirmation(&pairing),
            alpha: policy.alpha,
        };
        let (stage, confirmed_checks) =
            evaluate_reruns(&first_stage, reruns.as_ref().map(AsRef::as_ref));
        block_confirmed_changes(confirmed_checks, &mut changes, &mut results);
        second_stage = Some(stage);
    }
    let summaries =
        Paired::from_fn(|side| RunSummary::from_results(side, &pairing, &results, selected));
    for side in RunSide::BOTH {
        if !summaries[side].is_graded {
            return Err(build_nothing_graded_error(
                side,
                runs[side],
                !filter.excluded.is_empty(),
            ));
        }
    }
    sort_changes(&mut changes);
    attach_excerpts(&mut changes, &pairing);

    let summarizer = SliceSummarizer::new(&results, &scores);
    let mut statistics =
        gate_analysis.map(|analysis| analysis.build_statistics(&pairing, &summarizer));
    if let Some(stage) = &second_stage
        && let Some(statistics) = &mut statistics
    {
        stage.update_statistics(statistics);
    }
    let slice_statuses = analysis.map_or_default(|analysis| analysis.slice_statuses);
    let (slices, policy_warnings) = join_steps(
        selected.len(),
        || summarizer.summarize_slices(selected, &resolved.slices, &slice_statuses, &changes),
        || collect_policy_warnings(runs, policy, &prepared.rules, &filter),
    );
    let context = GateContext {
        input_runs,
        policy,
        rules: &prepared.rules,
        pairing: &pairing,
        results: &results,
        selected,
        excluded: &filter.excluded,
        level_breaches: &level_breaches,
        second_stage: second_stage.as_ref(),
    };
    let gates = evaluate_gates(
        &context,
        gate_inputs,
        &usage,
        statistics.as_ref(),
        &mut changes,
    )?;

    let mut warnings = collect_input_warnings(runs);
    warnings.extend(policy_warnings);
    if !resolved.unmatched_keys.is_empty() {
        warnings.push(ComparisonWarning::UnmatchedSliceKeys(
            resolved.unmatched_keys,
        ));
    }
    warnings.extend(diagnostics.collect_warnings());
    warnings.extend(gates.warnings);
    warnings.extend(prepared.v1_side.map(ComparisonWarning::Version1Snapshot));

    Ok(Diff {
        reasons: gates.failures,
        changes,
        counts: KindCounts::from_results(&results, selected),
        baseline: summaries.baseline,
        current: summaries.current,
        threshold: prepared.threshold,
        difference,
        scores,
        slices,
        usage,
        settings_changed: find_setting_changes(runs),
        setting_texts_changed: find_setting_text_changes(runs),
        statistics,
        second_stage,
        gates: gates.report,
        excluded_case_count: filter.excluded.len(),
        stale_acceptances,
        stale_slice_acceptances: slice_waivers.stale_entries,
        notes: diagnostics.collect_notes(&pairing, &filter),
        warnings,
        policy: policy.clone(),
        policy_source: extras.policy_source.cloned(),
        base_policy: extras.base_policy.cloned(),
        current_older_by: measure_current_older_by(runs),
    })
}

fn has_several_check_names(run: &Run) -> bool {
    let mut names = iter_checks(run).map(|check| check.spec().name());
    let first_name = names.next();
    names.any(|name| Some(name) != first_name)
}
