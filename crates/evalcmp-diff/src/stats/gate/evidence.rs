//! Accumulating the terms of every test, one case at a time.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{BuildHasher, Hash, Hasher};

use foldhash::quality::FixedState;

use super::case_test::{CountedColumns, weight_p_value};
use super::column::{
    BinaryColumn, Column, Observation, VALUE_TOLERANCE, average_columns, split_sides,
};
use super::drift::DriftAccumulator;
use super::null_distribution::DistributionCache;
use super::tail::TailTerms;

/// What the slice tests and the attribution need to know about one column.
#[derive(Clone, Debug)]
pub(super) struct ColumnEvidence {
    pub(super) case_index: u32,
    pub(super) kind: u32,
    pub(super) loss: SparseLoss,
}

/// The loss of a column or a case. Most are constant, and then take only the space of a pointer.
#[derive(Clone, Debug, Default)]
pub(super) struct SparseLoss(Option<Box<TailTerms>>);

impl SparseLoss {
    pub(super) fn get_terms(&self) -> TailTerms {
        self.0.as_deref().copied().unwrap_or_default()
    }
}

impl From<TailTerms> for SparseLoss {
    fn from(terms: TailTerms) -> Self {
        Self(Some(Box::new(terms)))
    }
}

/// A column that can be named as broken.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub(super) column_index: usize,
    pub(super) p_value: f64,
    pub(super) weighted_p_value: f64,
    /// Whether its mean decreased. A verdict is tested whether or not it did.
    pub(super) has_decreased: bool,
}

/// A column whose mean decreased, with the evidence that it broke.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct NamedColumn {
    pub(crate) column_index: usize,
    /// The p-value of this column alone.
    pub(crate) p_value: f64,
    /// A bound on the probability that noise gives such a p-value anywhere in the suite.
    pub(crate) adjusted_p_value: f64,
    /// The expected number of columns with such a p-value, if nothing changed.
    pub(super) expected_count: f64,
}

/// The attempt counts of a column, and the number of columns in its case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ColumnShape {
    pub(super) baseline_count: usize,
    pub(super) current_count: usize,
    pub(super) case_column_count: usize,
}

/// The sums from which the tests of the whole suite are computed.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SuiteTotals {
    pub(super) loss: TailTerms,
    pub(super) harm: TailTerms,
    pub(super) sparse: TailTerms,
    /// Whether some varying case has more than one attempt on a side.
    pub(super) has_repeats: bool,
}

/// The evidence of all cases. Cases and columns are indexed in the order in which they are added.
#[derive(Debug)]
pub(crate) struct GateEvidence {
    pub(super) totals: SuiteTotals,
    pub(super) case_losses: Vec<SparseLoss>,
    pub(super) columns: Vec<ColumnEvidence>,
    pub(super) candidates: Vec<Candidate>,
    pub(super) counted_columns: CountedColumns,
    pub(super) drift: DriftAccumulator,
    /// The number of verdicts that always passed in the baseline, by shape.
    pub(super) always_passed_counts: BTreeMap<ColumnShape, usize>,
    /// The shapes of the verdicts that fell from all passes to none.
    pub(super) broken_shapes: BTreeSet<ColumnShape>,
    /// The number of columns whose mean decreased, by shape.
    pub(super) decreased_counts: BTreeMap<ColumnShape, usize>,
    /// For each case, the smaller of its two attempt counts.
    pub(super) min_attempt_counts: Vec<usize>,
    pub(super) baseline_observation_count: usize,
    pub(super) current_observation_count: usize,
    rerun_column_count: usize,
    expected_harm: f64,
    cache: DistributionCache,
    case_column: Vec<Observation>,
}

impl GateEvidence {
    pub(crate) fn new(baseline_run_count: usize) -> Self {
        Self {
            totals: SuiteTotals::default(),
            case_losses: Vec::new(),
            columns: Vec::new(),
            candidates: Vec::new(),
            counted_columns: CountedColumns::default(),
            drift: DriftAccumulator::new(baseline_run_count),
            always_passed_counts: BTreeMap::new(),
            broken_shapes: BTreeSet::new(),
            min_attempt_counts: Vec::new(),
            baseline_observation_count: 0,
            current_observation_count: 0,
            decreased_counts: BTreeMap::new(),
            rerun_column_count: 0,
            expected_harm: 0.0,
            cache: DistributionCache::default(),
            case_column: Vec::new(),
        }
    }

    /// Adds a case that has at least one column. The scores in `columns` are normalized in place.
    pub(crate) fn add_case(&mut self, columns: &mut [Column]) {
        let case_column_count = columns.len();
        let mut retained_columns = Vec::new();
        let mut has_decreased_column = false;
        for column in columns.iter_mut() {
            let has_decreased = column.has_decreased();
            has_decreased_column |= has_decreased;
            self.count_observations(column, case_column_count, has_decreased);
            column.normalize_scores();
            retained_columns.extend(self.add_column(column, has_decreased));
        }
        if has_decreased_column {
            self.rerun_column_count += case_column_count;
        }
        self.totals.sparse += combine_correlated_terms(&retained_columns);
        self.count_distinct_columns(retained_columns);
        self.add_case_column(columns);
    }

    /// The number of verdict and score columns, constant ones included.
    pub(crate) fn column_count(&self) -> usize {
        self.columns.len()
    }

    /// The number of columns in the cases in which some column's mean decreased.
    pub(crate) fn rerun_column_count(&self) -> usize {
        self.rerun_column_count
    }

    /// The mean of the harm test's statistic if nothing changed.
    pub(crate) fn expected_harm(&self) -> f64 {
        self.expected_harm
    }

    /// Returns the harm test's statistic before centring.
    pub(crate) fn compute_harm(&self) -> f64 {
        self.expected_harm + self.totals.harm.statistic
    }

    /// Counts the cases whose baseline mean minus current mean has the sign of `sign`.
    pub(crate) fn count_cases_with_loss(&self, sign: f64) -> usize {
        self.case_losses
            .iter()
            .filter(|loss| sign * loss.get_terms().statistic > VALUE_TOLERANCE)
            .count()
    }

    /// Returns the retained columns whose mean decreased, strongest evidence first.
    pub(crate) fn rank_decreased_columns(&self) -> Vec<NamedColumn> {
        let correction = self.counted_columns.build_correction();
        let mut candidates = Vec::from_iter(
            self.candidates
                .iter()
                .filter(|candidate| candidate.has_decreased),
        );
        candidates.sort_by(|a, b| a.weighted_p_value.total_cmp(&b.weighted_p_value));
        let describe_candidate = |candidate: &Candidate| {
            let expected_count = correction.get_expected_count(candidate.weighted_p_value);
            NamedColumn {
                column_index: candidate.column_index,
                p_value: candidate.p_value,
                adjusted_p_value: expected_count.min(1.0),
                expected_count,
            }
        };
        candidates.into_iter().map(describe_candidate).collect()
    }

    pub(super) fn find_min_weighted_p_value(&self) -> Option<f64> {
        self.candidates
            .iter()
            .map(|candidate| candidate.weighted_p_value)
            .min_by(f64::total_cmp)
    }

    /// Returns the column indices of each kind. With only one kind there are none.
    pub(super) fn group_columns_by_kind(&self) -> Vec<Vec<usize>> {
        let kind_count = self
            .columns
            .iter()
            .map(|column| column.kind as usize + 1)
            .max()
            .unwrap_or(0);
        if kind_count < 2 {
            return Vec::new();
        }
        let mut members = vec![Vec::new(); kind_count];
        for (column_index, column) in self.columns.iter().enumerate() {
            members[column.kind as usize].push(column_index);
        }
        members
    }

    fn count_observations(
        &mut self,
        column: &Column,
        case_column_count: usize,
        has_decreased: bool,
    ) {
        let (baseline, current) = split_sides(&column.observations);
        self.baseline_observation_count += baseline.len();
        self.current_observation_count += current.len();
        let shape = ColumnShape {
            baseline_count: baseline.len(),
            current_count: current.len(),
            case_column_count,
        };
        if has_decreased {
            *self.decreased_counts.entry(shape).or_default() += 1;
        }
        if column.score_scale.is_none()
            && baseline.iter().all(|observation| observation.value == 1.0)
        {
            *self.always_passed_counts.entry(shape).or_default() += 1;
            if current.iter().all(|observation| observation.value == 0.0) {
                self.broken_shapes.insert(shape);
            }
        }
    }

    /// Records `column`, and returns it if it varies and did not clearly improve.
    fn add_column(&mut self, column: &Column, has_decreased: bool) -> Option<RetainedColumn> {
        let column_index = self.columns.len();
        let case_index = self.case_losses.len();
        let evidence = self.columns.push_mut(ColumnEvidence {
            case_index: case_index as u32,
            kind: column.kind as u32,
            loss: SparseLoss::default(),
        });
        let binary = BinaryColumn::from_observations(&column.observations, &mut self.cache)?;
        evidence.loss = binary.compute_loss_terms(&column.observations).into();

        let sparse_terms = binary.compute_sparse_terms()?;
        if has_decreased || column.score_scale.is_none() {
            let p_value = binary.get_p_value();
            let weighted_p_value = weight_p_value(p_value, binary.weight);
            self.candidates.push(Candidate {
                column_index,
                p_value,
                weighted_p_value,
                has_decreased,
            });
        }
        let mut hasher = FixedState::default().build_hasher();
        for observation in &column.observations {
            (observation.slot, binary.is_high(observation)).hash(&mut hasher);
        }
        Some(RetainedColumn {
            binary,
            sparse_terms,
            class_hash: hasher.finish(),
        })
    }

    /// Of the columns of one case that have the same high class, counts the one of largest weight.
    fn count_distinct_columns(&mut self, mut columns: Vec<RetainedColumn>) {
        columns.sort_by(|a, b| {
            a.class_hash
                .cmp(&b.class_hash)
                .then(b.binary.weight.total_cmp(&a.binary.weight))
        });
        columns.dedup_by_key(|column| column.class_hash);
        for column in &columns {
            self.counted_columns.add_column(&column.binary);
        }
    }

    fn add_case_column(&mut self, columns: &[Column]) {
        average_columns(columns, &mut self.case_column);
        let (baseline, current) = split_sides(&self.case_column);
        self.min_attempt_counts
            .push(baseline.len().min(current.len()));
        let loss = self.case_losses.push_mut(SparseLoss::default());
        let Some(binary) = BinaryColumn::from_observations(&self.case_column, &mut self.cache)
        else {
            return;
        };
        *loss = binary.compute_loss_terms(&self.case_column).into();
        self.totals.loss += loss.get_terms();
        if let Some(harm_terms) = binary.compute_harm_terms() {
            self.totals.harm += harm_terms;
            self.expected_harm += binary.weight * binary.distribution.expected_harm;
        }
        self.totals.has_repeats |= self.case_column.len() > 2;
        self.drift.add_case(baseline);
    }
}

struct RetainedColumn {
    binary: BinaryColumn,
    sparse_terms: TailTerms,
    /// The hash of its slots and of which of them are high.
    class_hash: u64,
}

/// Combines the sparse terms of one case's columns as if they were perfectly correlated.
fn combine_correlated_terms(columns: &[RetainedColumn]) -> TailTerms {
    let terms = columns.iter().map(|column| column.sparse_terms);
    TailTerms {
        statistic: terms.clone().map(|terms| terms.statistic).sum(),
        variance: terms
            .clone()
            .map(|terms| terms.variance.sqrt())
            .sum::<f64>()
            .powi(2),
        third_cumulant: terms
            .clone()
            .map(|terms| terms.third_cumulant.cbrt())
            .sum::<f64>()
            .powi(3),
        log_floor: terms.map(|terms| terms.log_floor).fold(0.0, f64::min),
    }
}
