//! Runs the stages of a ranking in order.

use std::borrow::Cow;
use std::collections::BTreeSet;

use evalcmp_model::{CheckSpec, Paired, Run, VerdictChecks};

use super::cases::{CaseRow, TaskTable, align_cases};
use super::disagreements::find_disagreements;
use super::omissions::OmissionLog;
use super::options::{OmissionCause, RankError, RankOptions};
use super::report::{RankWarning, RankedSystem, Ranking, SliceRanking, Standing};
use super::standings::compute_standings;
use super::tallies::{CheckSelection, build_tally_table};
use super::usage::{choose_cost_metric, find_cheapest_leader, mark_frontier, summarize_usage};
use super::values::ValueTable;
use crate::compatibility::{validate_formats, validate_thresholds};
use crate::policy::{CheckRules, Pattern, Policy};
use crate::preparation::{convert_binary_scores, has_v1_fingerprints, prepare_run};
use crate::run_identity::has_same_source;
use crate::selection::PatternFilter;
use crate::systems::{System, find_systems};
use crate::tags::{SliceResolver, TagFilter, find_tag_value};

/// The number of pairs grows with the square of this.
const MAX_SYSTEMS: usize = 200;

/// Ranks the systems of `runs`: each run, or each model, provider or prompt within one.
///
/// Of `policy`, it uses the rename rules, the thresholds and directions, the case filters, `ignore_edits`, `slice_keys`,
/// `score_drop` and `alpha`.
///
/// An error cannot raise a pass rate:
/// ```
/// # use evalcmp_diff::{Policy, ranking::{RankOptions, rank}};
/// # use evalcmp_model::{VerdictChecks, Attempt, Run};
/// let steady = Run::builder().pass("greet", "exact").pass("refund", "exact").finish();
/// let crashing = Run::builder().pass("greet", "exact").record("refund", "exact", Attempt::error()).finish();
/// let ranking = rank(&[&steady, &crashing], &Policy::default(), &RankOptions::default())?;
/// assert_eq!(ranking.systems[1].name, "run 2");
/// assert_eq!(ranking.systems[1].standing.value, 0.5);
/// # Ok::<(), evalcmp_diff::ranking::RankError>(())
/// ```
pub fn rank(runs: &[&Run], policy: &Policy, options: &RankOptions) -> Result<Ranking, RankError> {
    policy.validate()?;
    let renamed_runs = Vec::from_iter(runs.iter().map(|run| policy.rename_run(run)));
    let runs = &Vec::from_iter(renamed_runs.iter().map(AsRef::as_ref));
    validate_runs(runs)?;
    let rules = CheckRules::new(policy, runs);
    let prepared_runs = prepare_runs(runs, policy, &rules);
    let runs: Vec<&Run> = prepared_runs.iter().map(AsRef::as_ref).collect();
    let systems = find_systems(&runs);
    validate_system_count(&systems)?;
    let selection = CheckSelection {
        policy,
        rules: &rules,
        patterns: &compile_check_patterns(&options.checks, &runs)?,
    };

    let mut warnings = find_duplicate_runs(&runs);
    let mut omissions = OmissionLog::default();
    let task_tables = align_cases(&systems);
    let all_rows: Vec<CaseRow> = task_tables.iter().flat_map(TaskTable::iter_rows).collect();
    let rows = select_rows(&all_rows, policy, &mut omissions, &mut warnings)?;
    let tallies = build_tally_table(&rows, &systems, &selection, &mut omissions);

    let metric = options
        .metric
        .unwrap_or_else(|| tallies.profiles.choose_metric(policy));
    let scale = tallies.profiles.build_scale(metric)?;
    let is_unfinished = systems
        .iter()
        .map(|system| system.find_unfinished_reason().is_some());
    let mut values = ValueTable::new(&tallies, metric, scale, is_unfinished, &mut omissions);
    values.sort_columns();
    let all_indices = Vec::from_iter(0..values.cases.len());
    let standings = match compute_standings(&values, &all_indices, policy.alpha) {
        Some(standings) if tallies.profiles.is_graded() => standings,
        _ => return Err(build_nothing_shared_error(&systems, &omissions)),
    };

    let mut ranked_systems = build_ranked_systems(&systems, &values, standings.systems, &omissions);
    let cost_metric = choose_cost_metric(&ranked_systems);
    if let Some(cost_metric) = cost_metric {
        mark_frontier(&mut ranked_systems, cost_metric, scale);
    }
    let slices = rank_slices(&values, &runs, policy, &mut warnings);
    let disagreements = find_disagreements(&values, policy.score_drop);
    warnings.extend(collect_edit_warnings(&values));
    Ok(Ranking {
        cheapest_leader_index: cost_metric
            .and_then(|metric| find_cheapest_leader(&ranked_systems, metric)),
        systems: ranked_systems,
        metric,
        lower_is_better: scale.lower_is_better,
        checks: values.check_names.iter().map(ToString::to_string).collect(),
        case_count: values.cases.len(),
        omitted_case_count: all_rows.len() - values.cases.len(),
        omissions: omissions.to_omissions(&systems),
        alpha: policy.alpha,
        pairs: standings.pairs,
        cost_metric,
        slices,
        disagreement_count: disagreements.count,
        disagreements: disagreements.first,
        runs: runs.iter().map(|run| run.info().clone()).collect(),
        warnings,
    })
}

/// Checks that each run has the format and the pass thresholds of the one before it.
fn validate_runs(runs: &[&Run]) -> Result<(), RankError> {
    for &[first, other] in runs.array_windows() {
        let pair = Paired::new(first, other);
        validate_formats(pair.map(|run| run.info().format.as_str()))
            .and_then(|()| validate_thresholds(pair))
            .map_err(|error| RankError::IncompatibleRuns {
                first_run: first.info().provenance.name.clone(),
                other_run: other.info().provenance.name.clone(),
                source: Box::new(error),
            })?;
    }
    Ok(())
}

fn prepare_runs<'a>(runs: &[&'a Run], policy: &Policy, rules: &CheckRules) -> Vec<Cow<'a, Run>> {
    let recorded_threshold = runs.iter().find_map(|run| run.info().threshold);
    let threshold = recorded_threshold
        .or(policy.threshold)
        .unwrap_or(Policy::DEFAULT_THRESHOLD);
    let uses_v1_view = runs.iter().copied().any(has_v1_fingerprints);
    let mut verdict_checks = VerdictChecks::default();
    for run in runs {
        verdict_checks.add_run(run);
    }
    runs.iter()
        .map(|run| prepare_run(run, rules, threshold, uses_v1_view))
        .map(|run| convert_binary_scores(run, &verdict_checks))
        .collect()
}

fn validate_system_count(systems: &[System]) -> Result<(), RankError> {
    if systems.len() < 2 {
        let name = systems.first().map(|system| system.name.clone());
        return Err(RankError::TooFewSystems { name });
    }
    if systems.len() > MAX_SYSTEMS {
        return Err(RankError::TooManySystems {
            system_count: systems.len(),
            limit: MAX_SYSTEMS,
        });
    }
    Ok(())
}

fn compile_check_patterns(texts: &[String], runs: &[&Run]) -> Result<Vec<Pattern>, RankError> {
    let mut patterns = Vec::new();
    if texts.is_empty() {
        return Ok(patterns);
    }
    let specs = runs.iter().flat_map(|run| run.check_specs());
    let check_names: BTreeSet<&str> = specs.map(CheckSpec::name).collect();
    for text in texts {
        let pattern = Pattern::new(text).resolve_literal(&check_names);
        if !check_names.iter().any(|name| pattern.matches(name)) {
            return Err(RankError::UnknownCheck {
                pattern: text.clone(),
                check_names: check_names.into_iter().map(str::to_owned).collect(),
            });
        }
        patterns.push(pattern);
    }
    Ok(patterns)
}

fn find_duplicate_runs(runs: &[&Run]) -> Vec<RankWarning> {
    let mut warnings = Vec::new();
    for (index, &run) in runs.iter().enumerate() {
        let mut earlier_runs = runs[..index].iter();
        if earlier_runs.any(|earlier| has_same_source(Paired::new(earlier, run))) {
            let name = run.info().provenance.name.clone();
            warnings.push(RankWarning::DuplicateRun(name));
        }
    }
    warnings
}

/// Applies the policy's `only`, `exclude` and `where`.
fn select_rows<'a>(
    rows: &[CaseRow<'a>],
    policy: &Policy,
    omissions: &mut OmissionLog<'a>,
    warnings: &mut Vec<RankWarning>,
) -> Result<Vec<CaseRow<'a>>, RankError> {
    let tag_filter = TagFilter::parse(&policy.tag_conditions)?;
    let pattern_filter = PatternFilter::new(policy, || {
        rows.iter().map(|row| row.collect_names()).collect()
    });
    let mut selected_rows = Vec::with_capacity(rows.len());
    for (row_index, &row) in rows.iter().enumerate() {
        if pattern_filter.is_selected(row_index)
            && tag_filter.matches(|key| find_tag_value(row.iter_tags(), key))
        {
            selected_rows.push(row);
        } else {
            omissions.add_omission(row, None, OmissionCause::Excluded);
        }
    }
    let mut unmatched_patterns = pattern_filter.find_unmatched_patterns();
    for tag in tag_filter.iter_tags() {
        if !rows
            .iter()
            .flat_map(|row| row.iter_tags())
            .any(|other| other == tag)
        {
            unmatched_patterns.push(format!("{}={}", tag.key(), tag.value()));
        }
    }
    warnings.extend(
        unmatched_patterns
            .into_iter()
            .map(RankWarning::UnmatchedPattern),
    );
    Ok(selected_rows)
}

fn build_nothing_shared_error(systems: &[System], omissions: &OmissionLog) -> RankError {
    let largest_omission = omissions.to_omissions(systems).into_iter().next();
    RankError::NothingShared {
        system_names: systems.iter().map(|system| system.name.clone()).collect(),
        cause: largest_omission.map_or(OmissionCause::Ungraded, |omission| omission.cause),
    }
}

fn build_ranked_systems(
    systems: &[System],
    values: &ValueTable,
    standings: Vec<Standing>,
    omissions: &OmissionLog,
) -> Vec<RankedSystem> {
    let mut ranked_systems = Vec::new();
    for (column, standing) in values.columns.iter().zip(standings) {
        let system = &systems[column.system_index];
        let rows = values.cases.iter().map(|case| case.row);
        let usage = summarize_usage(rows.filter_map(|row| row.get_case(column.system_index)));
        ranked_systems.push(RankedSystem {
            name: system.name.clone(),
            run_indices: system.parts.iter().map(|part| part.run_index).collect(),
            unfinished: system.find_unfinished_reason().map(str::to_owned),
            standing,
            lacking_case_count: omissions.count_lacking_cases(column.system_index),
            cost: usage.cost,
            tokens: usage.tokens,
            latency: usage.latency,
            is_on_frontier: false,
        });
    }
    ranked_systems
}

/// Ranks within each value of the policy's `slice_keys`. The key `group` stands for the task.
fn rank_slices(
    values: &ValueTable,
    runs: &[&Run],
    policy: &Policy,
    warnings: &mut Vec<RankWarning>,
) -> Vec<SliceRanking> {
    let keys = &policy.slice_keys;
    let mut slices = Vec::new();
    if keys.is_empty() {
        return slices;
    }
    let mut resolver = SliceResolver::new(keys, runs.iter().copied());
    for (case_index, case) in values.cases.iter().enumerate() {
        resolver.add_case(case_index, case.row.table.label, case.row.iter_tags());
    }
    for slice in resolver.finish().slices {
        if keys.iter().any(|key| key == slice.id.key())
            && let Some(standings) = compute_standings(values, &slice.case_indices, policy.alpha)
        {
            slices.push(SliceRanking {
                id: slice.id,
                case_count: slice.case_indices.len(),
                standings: standings.systems,
            });
        }
    }
    for key in keys {
        if !slices.iter().any(|slice| slice.id.key() == key) {
            warnings.push(RankWarning::UnusedSliceKey(key.clone()));
        }
    }
    slices
}

fn collect_edit_warnings(values: &ValueTable) -> Vec<RankWarning> {
    let mut unconfirmed_count = 0;
    let mut edited_count = 0;
    for case in &values.cases {
        unconfirmed_count += usize::from(case.is_unconfirmed);
        edited_count += usize::from(case.has_ignored_edit);
    }
    let mut warnings = Vec::new();
    if unconfirmed_count > 0 {
        warnings.push(RankWarning::UnconfirmedCases(unconfirmed_count));
    }
    if edited_count > 0 {
        warnings.push(RankWarning::IgnoredEdits(edited_count));
    }
    warnings
}
