//! Resolves the settings of a policy for one check.

use std::cmp::Ordering;

use evalcmp_model::{Direction, Grading, Run};

use super::pattern_set::Pattern;
use super::settings::{CheckRule, FloorMeasure, Policy};
use crate::stats::FLOAT_TOLERANCE;

/// The check rules of a policy, with compiled patterns.
pub(crate) struct CheckRules {
    default_score_drop: f64,
    rules: Vec<CompiledRule>,
}

struct CompiledRule {
    pattern: Pattern,
    rule: CheckRule,
}

/// A rule that sets a floor.
pub(crate) struct FloorRule<'a> {
    pub(crate) pattern: &'a Pattern,
    pub(crate) pattern_text: &'a str,
    pub(crate) minimum: f64,
}

/// The settings that apply to one check.
#[derive(Clone, Copy)]
pub(crate) struct CheckSettings {
    grading: Grading,
    pub(crate) score_drop: ScoreDrop,
    pub(crate) is_advisory: bool,
}

/// The smallest change in a score that counts as a loss or a gain.
#[derive(Clone, Copy, Debug)]
pub(crate) enum ScoreDrop {
    Absolute(f64),
    /// A fraction of the baseline's score.
    Relative(f64),
}

impl ScoreDrop {
    /// Returns the drop in the units of the score.
    pub(crate) fn to_absolute(self, baseline_score: f64) -> f64 {
        match self {
            Self::Absolute(drop) => drop,
            Self::Relative(fraction) => fraction * baseline_score.abs(),
        }
    }

    /// Returns `Greater` if `gain` counts as a gain, `Less` if it counts as a loss, and otherwise `Equal`.
    pub(crate) fn classify_gain(self, baseline_score: f64, gain: f64) -> Ordering {
        if self.is_reached(baseline_score, gain) {
            Ordering::Greater
        } else if self.is_reached(baseline_score, -gain) {
            Ordering::Less
        } else {
            Ordering::Equal
        }
    }

    /// Whether moving `distance` away from `baseline_score` counts as a change.
    pub(crate) fn is_reached(self, baseline_score: f64, distance: f64) -> bool {
        let drop = self.to_absolute(baseline_score);
        // The tolerance must stay below a drop that is itself tiny.
        distance > 0.0 && distance >= drop - FLOAT_TOLERANCE.min(drop / 2.0)
    }
}

/// Returns the factor that converts a score difference to a gain: -1 if lower is better, and otherwise 1.
pub(crate) fn get_gain_sign(direction: Direction) -> f64 {
    if direction == Direction::Lower {
        -1.0
    } else {
        1.0
    }
}

impl CheckRules {
    /// A pattern that equals the name of a check in one of `runs` is not also read as a glob.
    pub(crate) fn new(policy: &Policy, runs: &[&Run]) -> Self {
        let direction_rules = policy.lower_is_better.iter().map(|pattern| CheckRule {
            direction: Some(Direction::Lower),
            ..CheckRule::new(pattern)
        });
        let mut rules = Vec::new();
        for rule in policy.checks.iter().cloned().chain(direction_rules) {
            let pattern = Pattern::new(&rule.pattern).resolve_literal(iter_check_names(runs));
            rules.push(CompiledRule { pattern, rule });
        }
        Self {
            default_score_drop: policy.score_drop,
            rules,
        }
    }

    pub(crate) fn resolve_settings(&self, check_name: &str) -> CheckSettings {
        let mut settings = CheckSettings {
            grading: Grading::default(),
            score_drop: ScoreDrop::Absolute(self.default_score_drop),
            is_advisory: false,
        };
        for CompiledRule { pattern, rule } in &self.rules {
            if !pattern.matches(check_name) {
                continue;
            }
            if let Some(drop) = rule.score_drop {
                settings.score_drop = ScoreDrop::Absolute(drop);
            } else if let Some(fraction) = rule.relative_score_drop {
                settings.score_drop = ScoreDrop::Relative(fraction);
            }
            settings.grading.direction = rule.direction.or(settings.grading.direction);
            settings.grading.threshold = rule.threshold.or(settings.grading.threshold);
            settings.is_advisory = rule.advisory.unwrap_or(settings.is_advisory);
        }
        settings
    }

    pub(crate) fn iter_floors(&self, measure: FloorMeasure) -> impl Iterator<Item = FloorRule<'_>> {
        self.rules
            .iter()
            .filter_map(move |CompiledRule { pattern, rule }| {
                let minimum = match measure {
                    FloorMeasure::PassRate => rule.min_pass_rate?,
                    FloorMeasure::Score => rule.min_score?,
                };
                Some(FloorRule {
                    pattern,
                    pattern_text: &rule.pattern,
                    minimum,
                })
            })
    }

    /// Returns the minimum of the last rule that sets one for `check_name`.
    pub(crate) fn resolve_floor(&self, check_name: &str, measure: FloorMeasure) -> Option<f64> {
        let matching_rules = self
            .iter_floors(measure)
            .filter(|rule| rule.pattern.matches(check_name));
        Some(matching_rules.last()?.minimum)
    }

    pub(crate) fn grade_run(&self, run: &mut Run, threshold: f64) {
        if self.rules.is_empty() {
            run.apply_grading(threshold, None);
        } else {
            run.apply_grading(threshold, Some(&|name| self.resolve_settings(name).grading));
        }
    }

    /// Whether a rule would change the direction of a check of `run`.
    pub(crate) fn changes_direction(&self, run: &Run) -> bool {
        if self
            .rules
            .iter()
            .all(|compiled| compiled.rule.direction.is_none())
        {
            return false;
        }
        run.check_specs().any(|spec| {
            let direction = self.resolve_settings(spec.name()).grading.direction;
            direction.is_some_and(|direction| direction != spec.direction)
        })
    }

    /// Returns the patterns that match no check of `runs`.
    pub(crate) fn find_unmatched_patterns(&self, runs: &[&Run]) -> Vec<String> {
        let mut patterns = Vec::new();
        for CompiledRule { pattern, rule } in &self.rules {
            if !iter_check_names(runs).any(|name| pattern.matches(name)) {
                patterns.push(rule.pattern.clone());
            }
        }
        patterns
    }
}

fn iter_check_names<'a>(runs: &[&'a Run]) -> impl Iterator<Item = &'a str> {
    runs.iter()
        .flat_map(|run| run.check_specs())
        .map(|spec| spec.name())
}
