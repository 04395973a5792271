//! Computes one value for each case and system. A missing attempt gets the worst value.

use std::collections::BTreeSet;
use std::ops::AddAssign;

use super::metric::{CheckProfile, Scale};
use super::omissions::OmissionLog;
use super::options::{OmissionCause, RankMetric};
use super::tallies::{SharedCase, Tally, TallyTable};

/// The ranked cases, with one column for each system.
pub(super) struct ValueTable<'a> {
    pub(super) metric: RankMetric,
    pub(super) scale: Scale,
    pub(super) cases: Vec<&'a SharedCase<'a>>,
    pub(super) check_names: BTreeSet<&'a str>,
    pub(super) columns: Vec<ValueColumn>,
}

/// The results of one system, with one entry for each ranked case.
pub(super) struct ValueColumn {
    /// The index that the system has in the rows of cases.
    pub(super) system_index: usize,
    pub(super) is_unfinished: bool,
    /// The mean over the checks of each case, as a fraction of the scale.
    pub(super) fractions: Vec<f64>,
    pub(super) attempts: Vec<AttemptTotals>,
}

#[derive(Clone, Copy, Default)]
pub(super) struct AttemptTotals {
    pub(super) attempt_count: u64,
    pub(super) error_count: u64,
    pub(super) absent_count: u64,
}

impl AddAssign for AttemptTotals {
    fn add_assign(&mut self, other: Self) {
        self.attempt_count += other.attempt_count;
        self.error_count += other.error_count;
        self.absent_count += other.absent_count;
    }
}

impl<'a> ValueTable<'a> {
    /// `is_unfinished` has one entry for each system. Checks that lack `metric` are added to `omissions`.
    pub(super) fn new<'n: 'a>(
        tallies: &'a TallyTable<'n>,
        metric: RankMetric,
        scale: Scale,
        is_unfinished: impl Iterator<Item = bool>,
        omissions: &mut OmissionLog<'n>,
    ) -> Self {
        let columns = is_unfinished
            .enumerate()
            .map(|(system_index, is_unfinished)| ValueColumn {
                system_index,
                is_unfinished,
                fractions: Vec::with_capacity(tallies.cases.len()),
                attempts: Vec::with_capacity(tallies.cases.len()),
            });
        let mut table = Self {
            metric,
            scale,
            cases: Vec::new(),
            check_names: BTreeSet::new(),
            columns: columns.collect(),
        };
        let mut checks = Vec::new();
        for case in &tallies.cases {
            checks.clear();
            for check_index in case.check_indices.clone() {
                let profile = tallies.get_profile(check_index);
                let check_tallies = tallies.get_tallies(check_index);
                let has_result =
                    |tally: &Tally| count_graded(tally, metric) + tally.error_count > 0;
                if profile.supports_metric(metric) && check_tallies.iter().any(has_result) {
                    table.check_names.insert(profile.name);
                    checks.push((profile, check_tallies));
                } else {
                    omissions.add_omission(case.row, Some(profile.name), OmissionCause::Ungraded);
                }
            }
            if !checks.is_empty() {
                table.add_case(case, &checks);
            }
        }
        table
    }

    fn add_case(&mut self, case: &'a SharedCase<'a>, checks: &[(&CheckProfile, &[Tally])]) {
        self.cases.push(case);
        for column in &mut self.columns {
            let mut fraction_sum = 0.0;
            let mut totals = AttemptTotals::default();
            for (profile, tallies) in checks {
                let tally = &tallies[column.system_index];
                let value = compute_check_value(tally, profile, self.metric);
                fraction_sum += self.scale.convert_to_fraction(value);
                let missing_count = tally.expected_count - count_graded(tally, self.metric);
                totals += AttemptTotals {
                    attempt_count: tally.expected_count.into(),
                    error_count: tally.error_count.into(),
                    absent_count: (missing_count - tally.error_count).into(),
                };
            }
            column.fractions.push(fraction_sum / checks.len() as f64);
            column.attempts.push(totals);
        }
    }

    /// Sorts the columns with the best system first and the unfinished ones last.
    pub(super) fn sort_columns(&mut self) {
        let scale = self.scale;
        let mut columns: Vec<(f64, ValueColumn)> = std::mem::take(&mut self.columns)
            .into_iter()
            .map(|column| (scale.convert_to_gain(column.fractions.iter().sum()), column))
            .collect();
        columns.sort_by(|(first_gain, first), (second_gain, second)| {
            let order = first.is_unfinished.cmp(&second.is_unfinished);
            order.then(second_gain.total_cmp(first_gain))
        });
        self.columns = columns.into_iter().map(|(_, column)| column).collect();
    }
}

fn count_graded(tally: &Tally, metric: RankMetric) -> u32 {
    match metric {
        RankMetric::PassRate => tally.verdict_count,
        RankMetric::MeanScore => tally.score_count,
    }
}

fn compute_check_value(tally: &Tally, profile: &CheckProfile, metric: RankMetric) -> f64 {
    let expected_count = f64::from(tally.expected_count);
    match metric {
        RankMetric::PassRate => f64::from(tally.pass_count) / expected_count,
        RankMetric::MeanScore => {
            let scored_fraction = f64::from(tally.score_count) / expected_count;
            scored_fraction * tally.mean_score + (1.0 - scored_fraction) * profile.get_worst_score()
        }
    }
}
