//! Averages checks over the runs that share them unedited, so that adding or removing a case is no change.

use std::collections::BTreeMap;

use super::case_history::CheckAccumulator;
use super::point::Point;
use crate::stats::change_point::MeanSeries;

/// A mean starts at the first run that has at least one in this many of the newest run's checks.
const MIN_SHARE_DIVISOR: usize = 4;

/// What is averaged.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Measure {
    PassRate,
    Score,
}

/// A check that can be part of a mean.
#[derive(Clone, Copy)]
pub(super) struct Member<'a> {
    pub(super) case_index: usize,
    pub(super) check: &'a CheckAccumulator,
    /// The points from the first one that has a value since the latest edit. There is at least one.
    points: &'a [Point],
}

/// The mean of a fixed set of checks.
pub(super) struct CohortMean {
    pub(super) run_numbers: Vec<usize>,
    /// Scores are multiplied by their gain sign.
    pub(super) series: MeanSeries,
    pub(super) case_count: usize,
    pub(super) check_count: usize,
    /// The number of cases that were added, edited or removed, and so are not part of the mean.
    pub(super) omitted_case_count: usize,
    /// The number of trials that ended in an error, for each run.
    pub(super) error_counts: Vec<usize>,
}

impl<'a> Member<'a> {
    /// Returns `None` if `check` has had no value of `measure` since its latest edit.
    pub(super) fn new(
        case_index: usize,
        check: &'a CheckAccumulator,
        measure: Measure,
    ) -> Option<Self> {
        let points = check.get_recent_points();
        let first_graded = points
            .iter()
            .position(|point| measure.get_value(point, 1.0).is_some())?;
        let first_error = points.iter().position(|point| point.error_count > 0);
        let start = first_graded.min(first_error.unwrap_or(first_graded));
        Some(Self {
            case_index,
            check,
            points: &points[start..],
        })
    }

    fn get_first_run_number(&self) -> usize {
        self.points[0].run_number
    }

    fn get_last_run_number(&self) -> usize {
        self.points[self.points.len() - 1].run_number
    }

    /// Calls `visit` with the index, the value and the point of each of `run_numbers`.
    ///
    /// An error counts as a failure, or as the check's worst score. A check that is skipped or absent
    /// keeps its previous value and has no point, so that missing evidence is never an improvement.
    fn visit_values(
        &self,
        measure: Measure,
        run_numbers: &[usize],
        mut visit: impl FnMut(usize, f64, Option<&Point>),
    ) {
        let gain_sign = self.check.get_score_rule().gain_sign;
        let mut worst_value = 0.0;
        if measure == Measure::Score {
            let values = self
                .points
                .iter()
                .filter_map(|point| measure.get_value(point, gain_sign));
            worst_value = values.fold(f64::INFINITY, f64::min);
        }
        let mut value = worst_value;
        let mut points = self.points.iter().peekable();
        for (index, &run_number) in run_numbers.iter().enumerate() {
            let mut observed_point = None;
            while let Some(point) = points.next_if(|point| point.run_number <= run_number) {
                let graded_value = measure.get_value(point, gain_sign);
                if graded_value.is_some() || point.error_count > 0 {
                    let error_fraction = f64::from(point.error_count)
                        / f64::from((point.error_count + point.graded_count).max(1));
                    value = graded_value.unwrap_or(worst_value) * (1.0 - error_fraction)
                        + worst_value * error_fraction;
                    observed_point = (point.run_number == run_number).then_some(point);
                }
            }
            visit(index, value, observed_point);
        }
    }
}

impl Measure {
    fn get_value(self, point: &Point, gain_sign: f64) -> Option<f64> {
        match self {
            Self::PassRate => point.compute_pass_rate(),
            Self::Score => point.score.map(|score| gain_sign * score),
        }
    }
}

impl CohortMean {
    /// Averages `members`, which are ordered by case. Returns `None` if there are none.
    pub(super) fn from_members(members: &[Member], measure: Measure) -> Option<Self> {
        let last_run_number = members.iter().map(Member::get_last_run_number).max()?;
        let mut cohort = members.to_vec();
        cohort.retain(|member| member.get_last_run_number() == last_run_number);
        let mut starts: Vec<usize> = cohort.iter().map(Member::get_first_run_number).collect();
        let first_run_number = *starts
            .select_nth_unstable((cohort.len() - 1) / MIN_SHARE_DIVISOR)
            .1;
        cohort.retain(|member| member.get_first_run_number() <= first_run_number);

        let run_numbers = list_shared_runs(&cohort, first_run_number);
        let mut mean = Self {
            series: MeanSeries::new(run_numbers.len()),
            error_counts: vec![0; run_numbers.len()],
            run_numbers,
            case_count: 0,
            check_count: cohort.len(),
            omitted_case_count: members.chunk_by(is_same_case).count(),
        };
        for case_members in cohort.chunk_by(is_same_case) {
            mean.add_case(case_members, measure);
        }
        Some(mean)
    }

    fn add_case(&mut self, members: &[Member], measure: Measure) {
        let check_count = members.len() as f64;
        let mut values = vec![0.0; self.run_numbers.len()];
        let mut is_observed = vec![false; self.run_numbers.len()];
        // The checks of a case share its trials, so an error is counted once.
        let mut error_counts = vec![0; self.run_numbers.len()];
        for member in members {
            member.visit_values(measure, &self.run_numbers, |index, value, point| {
                values[index] += value / check_count;
                if let Some(point) = point {
                    is_observed[index] = true;
                    error_counts[index] = point.error_count.max(error_counts[index]);
                }
            });
        }
        for (total, error_count) in self.error_counts.iter_mut().zip(error_counts) {
            *total += error_count as usize;
        }
        self.series.add_case(&values, &is_observed, check_count);
        self.case_count += 1;
        self.omitted_case_count -= 1;
    }
}

fn is_same_case(first: &Member, second: &Member) -> bool {
    first.case_index == second.case_index
}

/// Lists the runs from `first_run_number` on that have at least half of `cohort`.
fn list_shared_runs(cohort: &[Member], first_run_number: usize) -> Vec<usize> {
    let mut member_counts = BTreeMap::new();
    for point in cohort.iter().flat_map(|member| member.points) {
        *member_counts.entry(point.run_number).or_insert(0) += 1;
    }
    member_counts
        .retain(|run_number, count| *run_number >= first_run_number && 2 * *count >= cohort.len());
    member_counts.into_keys().collect()
}
