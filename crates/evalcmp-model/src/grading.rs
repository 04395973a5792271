//! Deriving verdicts from scores, thresholds and directions.

use crate::attempt::VerdictSource;
use crate::check::Direction;
use crate::number::FiniteF64;
use crate::outcome::Outcome;
use crate::run::Run;

/// A user's overrides for one check.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Grading {
    /// Its direction, instead of the one that the run records.
    pub direction: Option<Direction>,
    /// Its pass threshold, instead of the run's.
    pub threshold: Option<f64>,
}

impl Run {
    /// Applies a pass threshold and the overrides that `rule` returns for each check name, and records both in the run.
    ///
    /// A number passes at or above its threshold. A lower-is-better value is measured, not judged, unless
    /// its producer gave the verdict. A run that already records a threshold keeps its thresholds: a stored
    /// baseline is never judged again implicitly.
    pub fn apply_grading(&mut self, threshold: f64, rule: Option<&dyn Fn(&str) -> Grading>) {
        let is_ungraded = self.info.threshold.is_none();
        let threshold = *self.info.threshold.get_or_insert(threshold);
        if let Some(rule) = rule {
            self.update_checks(|spec| {
                let grading = rule(spec.name());
                spec.direction = grading.direction.unwrap_or(spec.direction);
                if is_ungraded {
                    spec.threshold = grading
                        .threshold
                        .and_then(FiniteF64::new)
                        .or(spec.threshold);
                }
            });
        }
        for check in self.cases.iter_mut().flat_map(|case| &mut case.checks) {
            for attempt in &mut check.attempts {
                let pass_mark = match attempt.verdict_source() {
                    VerdictSource::Tool => continue,
                    VerdictSource::Value => 1.0,
                    VerdictSource::Threshold => {
                        check.spec.threshold.map_or(threshold, FiniteF64::get)
                    }
                };
                let Some(score) = attempt.outcome().score().and_then(FiniteF64::new) else {
                    continue;
                };
                attempt.set_outcome(match check.spec.direction {
                    Direction::Lower => Outcome::Measured(score),
                    _ => Outcome::Judged {
                        passed: score.get() >= pass_mark,
                        score: Some(score),
                    },
                });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Attempt;

    fn collect_verdicts(run: &Run) -> Vec<Option<bool>> {
        run.cases()[0].checks()[0]
            .attempts()
            .iter()
            .map(|attempt| attempt.outcome().passed())
            .collect()
    }

    fn build_mixed_run() -> Run {
        let attempts = [
            Attempt::by_threshold(0.5),
            Attempt::by_value(0.5),
            Attempt::scored(true, 0.1),
        ];
        let mut run = Run::builder();
        for attempt in attempts {
            run.record("case", "check", attempt);
        }
        run.finish()
    }

    #[test]
    fn only_plain_numbers_follow_the_threshold_and_only_once() {
        let mut run = build_mixed_run();
        run.apply_grading(0.5, None);
        run.apply_grading(
            0.9,
            Some(&|_| Grading {
                threshold: Some(0.9),
                direction: None,
            }),
        );
        assert_eq!(
            collect_verdicts(&run),
            [Some(true), Some(false), Some(true)]
        );
        assert_eq!(run.info().threshold, Some(0.5));
    }

    #[test]
    fn lower_is_better_keeps_only_the_producers_verdicts() {
        let mut run = build_mixed_run();
        run.apply_grading(
            0.5,
            Some(&|_| Grading {
                direction: Some(Direction::Lower),
                threshold: None,
            }),
        );
        assert_eq!(collect_verdicts(&run), [None, None, Some(true)]);
    }
}
