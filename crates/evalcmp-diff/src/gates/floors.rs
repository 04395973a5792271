//! The floor gate: `min-pass-rate` and `min-score` hold the current run to absolute values.

use std::collections::BTreeMap;

use evalcmp_model::{Attempt, Direction, Outcome};

use super::context::GateContext;
use super::outcome::GateOutcome;
use crate::diagnostics::FailureReason;
use crate::error::CompareError;
use crate::pairing::{CheckPair, pair_checks_with_summaries};
use crate::policy::{CheckRules, FloorMeasure};
use crate::stats::FLOAT_TOLERANCE;

/// The checks of one name compared with their minimum.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Floor {
    /// The name of the check, or the pattern of a rule for which the current run has no value.
    pub check: String,
    /// What the minimum applies to.
    pub measure: FloorMeasure,
    /// The required value.
    pub minimum: f64,
    /// The mean of the case means, or `None` if the current run has no value.
    pub value: Option<f64>,
    /// The number of current cases in `value`.
    pub case_count: usize,
    /// The number of attempts that have no value, and count as the worst one.
    pub missing_attempt_count: usize,
}

impl Floor {
    /// Whether the value is known and reaches the minimum.
    pub fn is_passed(&self) -> bool {
        self.value
            .is_some_and(|value| value >= self.minimum - FLOAT_TOLERANCE)
    }
}

/// Returns the floors with the failed ones first.
pub(super) fn evaluate_floors(
    context: &GateContext,
) -> Result<GateOutcome<Vec<Floor>>, CompareError> {
    let mut floors = Vec::new();
    for measure in [FloorMeasure::PassRate, FloorMeasure::Score] {
        if context.rules.iter_floors(measure).next().is_some() {
            floors.extend(FloorCollector::from_cases(context, measure)?.collect_floors());
        }
    }
    floors.sort_by_key(Floor::is_passed);
    let floor_count = floors.partition_point(|floor| !floor.is_passed());
    let failure = (floor_count > 0).then_some(FailureReason::BelowFloor { floor_count });
    Ok(GateOutcome::new(floors, failure))
}

/// Accumulates one measure for each check name that has a floor.
struct FloorCollector<'a> {
    rules: &'a CheckRules,
    measure: FloorMeasure,
    by_name: BTreeMap<String, CheckValues>,
    /// The cases that have only errors and no known check. Any check could have been theirs.
    crashed: CaseMeans,
}

impl<'a> FloorCollector<'a> {
    fn from_cases(context: &GateContext<'a>, measure: FloorMeasure) -> Result<Self, CompareError> {
        let mut collector = Self {
            rules: context.rules,
            measure,
            by_name: BTreeMap::new(),
            crashed: CaseMeans::default(),
        };
        let mut pairs = Vec::new();
        for case_index in context.selected.iter() {
            pair_checks_with_summaries(context.pairing[case_index].sides, &mut pairs);
            for pair in &pairs {
                collector.add_check(pair)?;
            }
        }
        Ok(collector)
    }

    fn add_check(&mut self, pair: &CheckPair) -> Result<(), CompareError> {
        if pair.is_case_placeholder() {
            if let Some(current) = &pair.sides.current
                && current.counts.error_count() > 0
            {
                self.crashed.add_case(&current.attempts, self.measure);
            }
            return Ok(());
        }
        let name = pair.spec.name();
        if self.rules.resolve_floor(name, self.measure).is_none() {
            return Ok(());
        }
        if self.measure == FloorMeasure::Score && pair.spec.direction == Direction::Lower {
            return Err(CompareError::MinScoreOnLowerIsBetter {
                check: name.to_owned(),
            });
        }
        let values = match self.by_name.get_mut(name) {
            Some(values) => values,
            None => self.by_name.entry(name.to_owned()).or_default(),
        };
        values.add_pair(pair, self.measure);
        Ok(())
    }

    fn collect_floors(&self) -> Vec<Floor> {
        let mut floors = Vec::new();
        for (name, values) in &self.by_name {
            // A glob may also match checks of another type, such as labels.
            let is_other_type = values.is_graded && !values.has_value;
            let current = values.current.merge_with(self.crashed);
            if !is_other_type
                && let Some(minimum) = self.rules.resolve_floor(name, self.measure)
                && let Some(value) = values.compute_value(current)
            {
                floors.push(Floor {
                    check: name.clone(),
                    measure: self.measure,
                    minimum,
                    value: Some(value),
                    case_count: current.case_count,
                    missing_attempt_count: current.missing_attempt_count,
                });
            }
        }
        for rule in self.rules.iter_floors(self.measure) {
            let has_current_value = self.by_name.iter().any(|(name, values)| {
                values.has_value && values.current.case_count > 0 && rule.pattern.matches(name)
            });
            if !has_current_value {
                floors.push(Floor {
                    check: rule.pattern_text.to_owned(),
                    measure: self.measure,
                    minimum: rule.minimum,
                    value: None,
                    case_count: 0,
                    missing_attempt_count: 0,
                });
            }
        }
        floors
    }
}

/// The values of the checks of one name.
#[derive(Default)]
struct CheckValues {
    current: CaseMeans,
    /// The baseline's results for the cases that no longer have the check.
    removed: CaseMeans,
    /// The lowest value in either run, or 0 if that is lower.
    worst_value: f64,
    has_value: bool,
    is_graded: bool,
}

impl CheckValues {
    fn add_pair(&mut self, pair: &CheckPair, measure: FloorMeasure) {
        let sides = pair.sides.as_ref().map(Option::as_ref);
        let is_always_skipped = sides
            .iter()
            .flatten()
            .all(|side| side.counts.coverage.has_only_skips());
        if is_always_skipped && sides.baseline.is_some() {
            return;
        }
        for attempt in sides.iter().flatten().flat_map(|side| side.attempts.iter()) {
            self.is_graded |= attempt.outcome().is_graded();
            if let Some(value) = get_value(attempt.outcome(), measure) {
                self.has_value = true;
                self.worst_value = self.worst_value.min(value);
            }
        }
        if let Some(current) = sides.current {
            self.current.add_case(&current.attempts, measure);
        } else if let Some(baseline) = sides.baseline {
            self.removed.add_case(&baseline.attempts, measure);
        }
    }

    /// The removed cases count only if they lower the value, so that deleting a failure cannot raise it.
    fn compute_value(&self, current: CaseMeans) -> Option<f64> {
        [current, current.merge_with(self.removed)]
            .into_iter()
            .filter_map(|means| means.compute_mean(self.worst_value))
            .min_by(f64::total_cmp)
    }
}

/// The sum of case means, with the missing attempts kept apart until the worst value is known.
#[derive(Clone, Copy, Default)]
struct CaseMeans {
    case_count: usize,
    known_sum: f64,
    /// The sum, over cases, of the fraction of attempts that have no value.
    missing_weight: f64,
    missing_attempt_count: usize,
}

impl CaseMeans {
    fn add_case(&mut self, attempts: &[Attempt], measure: FloorMeasure) {
        self.case_count += 1;
        let weight = 1.0 / attempts.len() as f64;
        for attempt in attempts {
            if let Some(value) = get_value(attempt.outcome(), measure) {
                self.known_sum += weight * value;
            } else {
                self.missing_weight += weight;
                self.missing_attempt_count += 1;
            }
        }
    }

    fn merge_with(self, other: Self) -> Self {
        Self {
            case_count: self.case_count + other.case_count,
            known_sum: self.known_sum + other.known_sum,
            missing_weight: self.missing_weight + other.missing_weight,
            missing_attempt_count: self.missing_attempt_count + other.missing_attempt_count,
        }
    }

    fn compute_mean(self, missing_value: f64) -> Option<f64> {
        let sum = self.known_sum + self.missing_weight * missing_value;
        (self.case_count > 0).then(|| sum / self.case_count as f64)
    }
}

fn get_value(outcome: Outcome, measure: FloorMeasure) -> Option<f64> {
    match measure {
        FloorMeasure::PassRate => outcome.passed().map(f64::from),
        FloorMeasure::Score => outcome.score(),
    }
}
