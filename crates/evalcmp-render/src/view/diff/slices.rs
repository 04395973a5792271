//! The "Slices" section: the pass rate and the scores of each group, tag value and check name.

use std::collections::BTreeMap;

use evalcmp_diff::summary::{MeanChange, Slice, SliceScore, SliceStatus};
use evalcmp_diff::{Diff, SliceDimension};
use evalcmp_model::RunSide;
use evalcmp_model::text::format_decimal;

use crate::document::{FindingFilter, Graphic, Line, Status, TableBuilder, Visibility};
use crate::messages::describe_slice_id;
use crate::number_format::{
    format_percent, format_points, format_points_interval, format_signed, format_signed_interval,
};
use crate::view::section::Section;

/// The pass rate or one score of a slice.
#[derive(Clone, Copy)]
pub(crate) struct SliceRow<'a> {
    pub(crate) slice: &'a Slice,
    /// `None` for the pass rate.
    score: Option<&'a SliceScore>,
    change: MeanChange,
    /// The difference at the end of the plot's axis, which the rows of one measure share.
    axis_limit: f64,
}

impl<'a> SliceRow<'a> {
    pub(crate) fn build_name_cell(self) -> Line<'a> {
        describe_slice_id(&self.slice.id)
    }

    pub(crate) fn build_measure_cell(self) -> Line<'a> {
        match self.score {
            Some(score) => Line::from_code(&score.check)
                .with_text_if(score.lower_is_better, " (lower is better)"),
            None => Line::from_text("pass rate"),
        }
    }

    pub(crate) fn build_filter(self) -> FindingFilter {
        let id = &self.slice.id;
        match id.dimension {
            SliceDimension::Check => FindingFilter {
                name: "check",
                value: id.value.clone(),
            },
            SliceDimension::Tag(_) | SliceDimension::Group => FindingFilter {
                name: "slice",
                value: id.to_string(),
            },
        }
    }

    /// Whether the measure got worse, and either the gate's tests or its own interval rule out noise.
    pub(crate) fn is_clearly_worse(self) -> bool {
        let excludes_zero = self
            .change
            .interval_95
            .is_some_and(|interval| interval.upper < 0.0 || interval.lower > 0.0);
        self.get_gain_sign() * self.change.difference < 0.0
            && (excludes_zero || self.slice.status.is_cause())
    }

    fn get_gain_sign(self) -> f64 {
        if self.score.is_some_and(|score| score.lower_is_better) {
            -1.0
        } else {
            1.0
        }
    }

    fn get_measure_name(self) -> Option<&'a str> {
        Some(&self.score?.check)
    }

    fn list_bounds(self) -> [f64; 2] {
        self.change
            .interval_95
            .map_or([self.change.difference; 2], |interval| {
                [interval.lower, interval.upper]
            })
    }

    pub(crate) fn build_mean_cell(self, side: RunSide) -> Line<'static> {
        let format_mean = if self.score.is_some() {
            format_decimal
        } else {
            format_percent
        };
        Line::from_text(format_mean(self.change.means[side]))
    }

    fn build_difference_cell(self) -> Line<'static> {
        let format_difference = if self.score.is_some() {
            format_signed
        } else {
            format_points
        };
        Line::from_text(format_difference(self.change.difference))
    }

    fn build_interval_cell(self) -> Line<'static> {
        let format_interval = if self.score.is_some() {
            format_signed_interval
        } else {
            format_points_interval
        };
        Line::from_optional_text(self.change.interval_95.map(format_interval))
    }

    /// Plots the change with its interval. Worse is to the left, whatever the direction of a score.
    pub(crate) fn build_interval_graphic(self) -> Line<'static> {
        if self.change.interval_95.is_none() {
            return Line::default();
        }
        let to_position = |value: f64| self.get_gain_sign() * value / self.axis_limit;
        let [first, second] = self.list_bounds().map(to_position);
        Line::from_graphic(Graphic::Interval {
            lower: first.min(second),
            mean: to_position(self.change.difference),
            upper: first.max(second),
        })
    }

    pub(crate) fn build_status_cell(self) -> Line<'static> {
        let gain = self
            .score
            .map_or(self.change.difference, SliceScore::compute_relative_gain);
        match self.slice.status {
            SliceStatus::Cause { .. } if gain < 0.0 => Line::from_status(Status::Failure, "cause"),
            SliceStatus::Decreased if gain < 0.0 => Line::from_text("fell, not a cause"),
            _ => Line::default(),
        }
    }
}

/// Lists the pass rate and then the scores of each slice, in the order of the slices.
pub(crate) fn list_slice_rows(diff: &Diff) -> Vec<SliceRow<'_>> {
    let mut rows = Vec::new();
    for slice in &diff.slices {
        let build_row = |score, change| SliceRow {
            slice,
            score,
            change,
            axis_limit: 1.0,
        };
        rows.extend(
            slice
                .figures
                .pass_rate
                .map(|change| build_row(None, change)),
        );
        for score in &slice.figures.scores {
            rows.push(build_row(Some(score), score.change));
        }
    }
    let mut limits_by_measure = BTreeMap::new();
    for row in &rows {
        let limit = limits_by_measure
            .entry(row.get_measure_name())
            .or_insert(f64::MIN_POSITIVE);
        for bound in row.list_bounds() {
            *limit = limit.max(bound.abs()).max(row.change.difference.abs());
        }
    }
    for row in &mut rows {
        row.axis_limit = limits_by_measure[&row.get_measure_name()];
    }
    rows
}

pub(super) fn build_slices_section(diff: &Diff) -> Section<'_> {
    let mut table = TableBuilder::from_vec(list_slice_rows(diff))
        .with_row_filters(SliceRow::build_filter)
        .with_column("Slice", SliceRow::build_name_cell)
        .with_column("Measure", SliceRow::build_measure_cell)
        .with_column("Baseline", |row| row.build_mean_cell(RunSide::Baseline))
        .with_column("Current", |row| row.build_mean_cell(RunSide::Current))
        .with_column("Change", |row| row.build_difference_cell())
        .with_column("95% interval", |row| row.build_interval_cell())
        .with_column("Cases", |row| Line::from_number(row.change.case_count))
        .with_column_in(Visibility::HtmlOnly, "Worse ← → better", |row| {
            row.build_interval_graphic()
        });
    if diff
        .slices
        .iter()
        .any(|slice| slice.status != SliceStatus::WithinNoise)
    {
        table = table.with_column("Finding", |row| row.build_status_cell());
    }
    let mut section = Section::from_table("Slices", table.build());
    section.is_first_in_text = diff
        .slices
        .first()
        .is_some_and(|slice| slice.status.is_cause());
    section
}
