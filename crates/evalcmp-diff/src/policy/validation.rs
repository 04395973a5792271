//! Validates the settings of a policy.

use super::settings::{Gate, Policy};
use crate::error::{CompareError, SettingRequirement};
use crate::run_identity::is_commit_hash;
use crate::tags::TagFilter;

impl Policy {
    /// Checks that every setting is in range. A comparison does this too.
    pub fn validate(&self) -> Result<(), CompareError> {
        for rule in &self.checks {
            if rule.score_drop.is_some() && rule.relative_score_drop.is_some() {
                return Err(CompareError::ConflictingScoreDrops {
                    pattern: rule.pattern.clone(),
                });
            }
        }
        ValueRange::Finite.validate("threshold", self.threshold)?;
        ValueRange::Positive.validate("score-drop", Some(self.score_drop))?;
        ValueRange::Fraction.validate("min-overlap", Some(self.min_overlap))?;
        ValueRange::OpenUnit.validate("alpha", Some(self.alpha))?;
        ValueRange::Positive.validate("min-attempts", self.min_attempts.map(f64::from))?;
        ValueRange::Fraction.validate("max-error-share", Some(self.max_error_share))?;
        ValueRange::Positive.validate("max-cost-ratio", self.max_cost_ratio)?;
        for rule in &self.checks {
            ValueRange::Finite.validate("threshold", rule.threshold)?;
            ValueRange::Positive.validate("score-drop", rule.score_drop)?;
            ValueRange::Positive.validate("relative-score-drop", rule.relative_score_drop)?;
            ValueRange::Fraction.validate("min-pass-rate", rule.min_pass_rate)?;
            ValueRange::Finite.validate("min-score", rule.min_score)?;
        }
        for rule in &self.renames {
            rule.compile_regex()?;
        }
        TagFilter::parse(&self.tag_conditions)?;
        if let Some(commit) = &self.expected_commit
            && !is_commit_hash(commit)
        {
            return Err(CompareError::InvalidSetting {
                setting: "expect-commit",
                value: format!("{commit:?}"),
                expected: "a commit hash of 7 to 64 hexadecimal digits",
            });
        }
        if self.require_power && self.gate != Gate::NoiseAware {
            return Err(CompareError::UnmetRequirement {
                setting: "require-power",
                requirement: SettingRequirement::NoiseAwareGate,
            });
        }
        Ok(())
    }
}

#[derive(Clone, Copy)]
enum ValueRange {
    Finite,
    Positive,
    /// From 0 to 1, inclusive.
    Fraction,
    /// Between 0 and 1, exclusive.
    OpenUnit,
}

impl ValueRange {
    fn validate(self, setting: &'static str, value: Option<f64>) -> Result<(), CompareError> {
        match value {
            Some(value) if !self.contains(value) => Err(CompareError::InvalidSetting {
                setting,
                value: value.to_string(),
                expected: self.as_description(),
            }),
            _ => Ok(()),
        }
    }

    fn contains(self, value: f64) -> bool {
        match self {
            Self::Finite => value.is_finite(),
            Self::Positive => value > 0.0 && value.is_finite(),
            Self::Fraction => (0.0..=1.0).contains(&value),
            Self::OpenUnit => value > 0.0 && value < 1.0,
        }
    }

    fn as_description(self) -> &'static str {
        match self {
            Self::Finite => "a finite number",
            Self::Positive => "a positive number",
            Self::Fraction => "a fraction from 0 to 1",
            Self::OpenUnit => "between 0 and 1",
        }
    }
}
