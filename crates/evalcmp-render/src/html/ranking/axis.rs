//! Axes in percent of a plot's size, so that the plot fills any width while its text keeps its size.

use evalcmp_diff::ranking::{RankMetric, RankedSystem, Ranking};
use evalcmp_model::text::format_decimal;

use crate::document::Status;
use crate::html::style::{get_status_class, round_coordinate};

const TARGET_STEP_COUNT: f64 = 4.0;
/// Amounts that span more than this factor get a logarithmic axis.
const MAX_LINEAR_RATIO: f64 = 30.0;

/// An axis that starts at its first tick and ends at its last.
pub(super) struct Axis {
    pub(super) ticks: Vec<f64>,
    pub(super) is_logarithmic: bool,
}

impl Axis {
    /// Covers the interval of every system.
    pub(super) fn from_intervals(ranking: &Ranking) -> Self {
        let mut minimum = f64::MAX;
        let mut maximum = f64::MIN;
        for system in &ranking.systems {
            minimum = minimum.min(system.standing.interval_95.lower);
            maximum = maximum.max(system.standing.interval_95.upper);
        }
        Self::from_range(minimum, maximum)
    }

    /// Covers `amounts`, which are not negative.
    pub(super) fn from_amounts(amounts: impl Iterator<Item = f64> + Clone) -> Self {
        let minimum = amounts.clone().fold(f64::MAX, f64::min);
        let maximum = amounts.fold(0.0, f64::max);
        if minimum == 0.0 || maximum <= MAX_LINEAR_RATIO * minimum {
            return Self::from_range(0.0, maximum);
        }
        let exponents = minimum.log10().floor() as i32..=maximum.log10().ceil() as i32;
        Self {
            ticks: exponents.map(|exponent| 10_f64.powi(exponent)).collect(),
            is_logarithmic: true,
        }
    }

    /// The distance between ticks is 1, 2 or 5 times a power of ten.
    fn from_range(minimum: f64, maximum: f64) -> Self {
        let exact_step = maximum / TARGET_STEP_COUNT - minimum / TARGET_STEP_COUNT;
        let power = 10_f64.powf(exact_step.log10().floor());
        let step = match exact_step / power {
            ..1.5 => power,
            1.5..3.5 => 2.0 * power,
            3.5..7.5 => 5.0 * power,
            _ => 10.0 * power,
        };
        let first_multiple = (minimum / step).floor();
        let step_count = (maximum / step).ceil() - first_multiple;
        let ticks = if (1.0..=4.0 * TARGET_STEP_COUNT).contains(&step_count) {
            let multiples = (0..=step_count as u32).map(|index| first_multiple + f64::from(index));
            multiples.map(|multiple| multiple * step).collect()
        } else {
            vec![minimum, maximum]
        };
        Self {
            ticks,
            is_logarithmic: false,
        }
    }

    /// Returns the position of `value` from the left, as in `42.5%`.
    pub(super) fn format_x(&self, value: f64) -> String {
        format_position(self.compute_fraction(value))
    }

    /// Returns the position of `value` from the top.
    pub(super) fn format_y(&self, value: f64) -> String {
        format_position(1.0 - self.compute_fraction(value))
    }

    fn compute_fraction(&self, value: f64) -> f64 {
        // Halving keeps the differences finite for values near `f64::MAX`.
        let transform = |value: f64| {
            if self.is_logarithmic {
                value.ln()
            } else {
                value / 2.0
            }
        };
        let start = transform(self.ticks[0]);
        let end = transform(self.ticks[self.ticks.len() - 1]);
        let fraction = (transform(value) - start) / (end - start);
        if fraction.is_finite() { fraction } else { 0.5 }
    }
}

fn format_position(fraction: f64) -> String {
    format!("{}%", round_coordinate(100.0 * fraction))
}

pub(super) fn format_value_tick(metric: RankMetric, tick: f64) -> String {
    match metric {
        RankMetric::PassRate => format!("{}%", format_decimal(100.0 * tick)),
        RankMetric::MeanScore => format_decimal(tick),
    }
}

pub(super) fn get_system_class(system: &RankedSystem) -> &'static str {
    get_status_class(if system.unfinished.is_some() {
        Status::Warning
    } else if system.standing.is_leader() {
        Status::Success
    } else {
        Status::Neutral
    })
}
