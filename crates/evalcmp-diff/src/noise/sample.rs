//! Converts the attempts of classified checks into the columns of the statistical tests.

use evalcmp_model::{Paired, Run};
use foldhash::HashMap;

use crate::attempt_counts::iter_independent_attempts;
use crate::case_results::CheckIndex;
use crate::classify::ClassifiedCheck;
use crate::compatibility::iter_checks;
use crate::diagnostics::NamedCheck;
use crate::pairing::{CaseIndex, CasePair, CheckEvidence, Pairing};
use crate::parallel::scan_runs;
use crate::pool::{Pool, PooledChecks};
use crate::stats::Interval;
use crate::stats::gate::{
    Column, GateEvidence, NamedColumn, Observation, ScoreScale, Slot, TestResult,
    decide_confirmation,
};
use crate::tags::CaseSlice;

/// The evidence of every tested case, gathered one case at a time.
pub(crate) struct Sample<'a> {
    pub(super) pool: Pool<'a>,
    pub(super) evidence: GateEvidence,
    /// For each case of `evidence`, its index in the pairing.
    pub(super) case_indices: Vec<CaseIndex>,
    /// For each column kind, the name of its check.
    pub(super) kind_names: Vec<&'a str>,
    /// Sorted by column index.
    pub(super) decreases: Vec<Decrease<'a>>,
    kinds: HashMap<ColumnKind<'a>, usize>,
    score_ranges: HashMap<&'a str, Interval>,
    /// The columns of the case that is being added.
    columns: Vec<Column>,
    /// The vectors of earlier columns, kept for their capacity.
    spare_buffers: Vec<Vec<Observation>>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct ColumnKind<'a> {
    check_name: &'a str,
    is_score: bool,
}

/// A column whose mean decreased, by at least the score drop if it is a score.
pub(super) struct Decrease<'a> {
    column_index: usize,
    pub(super) case_index: CaseIndex,
    check_index: CheckIndex,
    kind: ColumnKind<'a>,
    means: Paired<f64>,
    attempt_counts: Paired<u32>,
}

/// A decreased check, with its index in the comparison.
pub(crate) struct IndexedCheck {
    pub(crate) check_index: CheckIndex,
    pub(crate) check: NamedCheck,
}

/// The result of testing the fresh attempts of a rerun.
pub(crate) struct ConfirmationDecision {
    pub(crate) test: TestResult,
    /// The checks that are significant at the level of `test`, strongest evidence first.
    pub(crate) named_checks: Vec<IndexedCheck>,
}

impl<'a> Sample<'a> {
    pub(crate) fn new(runs: Paired<&'a Run>, pool: Pool<'a>) -> Self {
        Self {
            evidence: GateEvidence::new(1 + pool.iter_digests().count()),
            pool,
            case_indices: Vec::new(),
            kind_names: Vec::new(),
            decreases: Vec::new(),
            kinds: HashMap::default(),
            score_ranges: measure_score_ranges(runs),
            columns: Vec::new(),
            spare_buffers: Vec::new(),
        }
    }

    /// Adds the checks of one case, except advisory, modified and accepted ones.
    pub(crate) fn add_case<'c>(
        &mut self,
        case_index: CaseIndex,
        case: &CasePair<'a>,
        checks: impl Iterator<Item = (CheckIndex, &'c ClassifiedCheck<'a>)>,
    ) where
        'a: 'c,
    {
        let pooled = case
            .sides
            .baseline
            .map_or_default(|baseline| self.pool.collect_checks(baseline));
        for (check_index, check) in checks {
            if !check.is_advisory && !check.is_accepted() {
                self.add_check(case_index, check_index, check, &pooled);
            }
        }
        if self.columns.is_empty() {
            return;
        }
        self.evidence.add_case(&mut self.columns);
        self.case_indices.push(case_index);
        self.spare_buffers
            .extend(self.columns.drain(..).map(|column| column.observations));
    }

    /// Returns the cases of each of `case_slices` that are tested, as their indices in `evidence`.
    pub(super) fn map_slices(&self, case_slices: &[CaseSlice<CaseIndex>]) -> Vec<Vec<usize>> {
        let index_count = self
            .case_indices
            .last()
            .map_or(0, |last| last.to_usize() + 1);
        let mut evidence_indices = vec![None; index_count];
        for (evidence_index, case_index) in (0u32..).zip(&self.case_indices) {
            evidence_indices[case_index.to_usize()] = Some(evidence_index);
        }
        let find_index = |case_index: &CaseIndex| {
            Some((*evidence_indices.get(case_index.to_usize())?)? as usize)
        };
        case_slices
            .iter()
            .map(|slice| slice.case_indices.iter().filter_map(find_index).collect())
            .collect()
    }

    /// Applies the case test alone, at the level of the second stage.
    pub(crate) fn decide_confirmation(
        &self,
        alpha: f64,
        pairing: &Pairing,
    ) -> ConfirmationDecision {
        let test = decide_confirmation(&self.evidence, alpha);
        let mut columns = self.evidence.rank_decreased_columns();
        columns.retain(|column| {
            TestResult {
                p_value: column.adjusted_p_value,
                ..test
            }
            .is_significant()
        });
        ConfirmationDecision {
            test,
            named_checks: self.describe_columns(&columns, pairing),
        }
    }

    /// Describes columns that decreased.
    pub(super) fn describe_columns(
        &self,
        columns: &[NamedColumn],
        pairing: &Pairing,
    ) -> Vec<IndexedCheck> {
        let describe_column = |column: &NamedColumn| {
            let decrease = self.find_decrease(column)?;
            let check = NamedCheck {
                case_id: pairing
                    .format_case_id(&pairing[decrease.case_index])
                    .into_owned(),
                check: decrease.kind.check_name.to_owned(),
                p: column.p_value,
                adjusted_p: column.adjusted_p_value,
                is_score: decrease.kind.is_score,
                means: decrease.means,
                attempt_counts: decrease.attempt_counts,
            };
            Some(IndexedCheck {
                check_index: decrease.check_index,
                check,
            })
        };
        columns.iter().filter_map(describe_column).collect()
    }

    pub(super) fn find_decrease(&self, column: &NamedColumn) -> Option<&Decrease<'a>> {
        let offset = self
            .decreases
            .binary_search_by_key(&column.column_index, |decrease| decrease.column_index);
        Some(&self.decreases[offset.ok()?])
    }

    fn add_check(
        &mut self,
        case_index: CaseIndex,
        check_index: CheckIndex,
        check: &ClassifiedCheck<'a>,
        pooled: &PooledChecks,
    ) {
        let Some((Paired { baseline, current }, spec)) =
            check.get_unmodified_sides().zip(check.pair.recorded_spec())
        else {
            return;
        };
        let pooled_runs = pooled
            .find_evidence(baseline)
            .iter()
            .map(|pooled| (pooled.run_number, &pooled.evidence));
        let runs = [(0, baseline)]
            .into_iter()
            .chain(pooled_runs)
            .chain([(Slot::CURRENT_RUN, current)]);
        let has_own_score = runs
            .clone()
            .any(|(_, evidence)| evidence.counts.has_own_score);
        for is_score in [false, true] {
            if is_score && !has_own_score {
                break;
            }
            let kind = ColumnKind {
                check_name: spec.name(),
                is_score,
            };
            let sign = if is_score { check.get_gain_sign() } else { 1.0 };
            let mut column = self.build_column(kind, sign, runs.clone());
            let attempt_counts = column.count_attempts();
            if attempt_counts.iter().any(|count| *count == 0) {
                self.spare_buffers.push(column.observations);
                continue;
            }
            let means = column.compute_means().map(|mean| sign * mean);
            column.score_scale = is_score.then(|| ScoreScale {
                check_range: self
                    .score_ranges
                    .get(spec.name())
                    .map_or(0.0, |range| range.upper - range.lower),
                score_drop: check.score_drop.to_absolute(means.baseline),
            });
            if column.has_decreased() {
                let column_index = self.evidence.column_count() + self.columns.len();
                self.decreases.push(Decrease {
                    column_index,
                    case_index,
                    check_index,
                    kind,
                    means,
                    attempt_counts,
                });
            }
            self.columns.push(column);
        }
    }

    /// Builds an unscaled column from the evidence of each numbered run. Scores are multiplied by `sign`.
    fn build_column<'e>(
        &mut self,
        kind: ColumnKind<'a>,
        sign: f64,
        runs: impl Iterator<Item = (u32, &'e CheckEvidence<'e>)>,
    ) -> Column {
        let mut observations = self.spare_buffers.pop().unwrap_or_default();
        observations.clear();
        for (run, evidence) in runs {
            for attempt in iter_independent_attempts(evidence.case, &evidence.attempts) {
                let outcome = attempt.outcome();
                let value = if kind.is_score {
                    outcome.score()
                } else {
                    outcome.passed().map(f64::from)
                };
                let slot = Slot {
                    run,
                    trial: attempt.index(),
                };
                observations.extend(value.map(|value| Observation {
                    slot,
                    value: sign * value,
                }));
            }
        }
        let kind_index = *self.kinds.entry(kind).or_insert_with(|| {
            self.kind_names.push(kind.check_name);
            self.kind_names.len() - 1
        });
        Column {
            kind: kind_index,
            score_scale: None,
            observations,
        }
    }
}

/// Returns the lowest and the highest score of each check name in `runs`.
fn measure_score_ranges(runs: Paired<&Run>) -> HashMap<&str, Interval> {
    let Paired {
        baseline: mut ranges,
        current,
    } = scan_runs(runs, |side| measure_run_score_ranges(runs[side]));
    for (name, current_range) in current {
        let range = ranges.entry(name).or_insert(current_range);
        extend_range(range, [current_range.lower, current_range.upper]);
    }
    ranges
}

fn measure_run_score_ranges(run: &Run) -> HashMap<&str, Interval> {
    let mut ranges: HashMap<&str, Interval> = HashMap::default();
    for check in iter_checks(run) {
        let mut scores = check
            .attempts()
            .iter()
            .filter_map(|attempt| attempt.outcome().score())
            .peekable();
        let Some(&first) = scores.peek() else {
            continue;
        };
        let range = ranges.entry(check.spec().name()).or_insert(Interval {
            lower: first,
            upper: first,
        });
        extend_range(range, scores);
    }
    ranges
}

fn extend_range(range: &mut Interval, scores: impl IntoIterator<Item = f64>) {
    for score in scores {
        range.lower = range.lower.min(score);
        range.upper = range.upper.max(score);
    }
}
