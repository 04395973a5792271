//! A simulated suite, from which runs of the baseline and of the current system are drawn.

use anyhow::Result;
use evalcmp::model::{CaseKey, CheckSpec, Group, Paired, RunSide, Tag};
use evalcmp::{Attempt, Run};
use rand::RngExt;
use rand::rngs::StdRng;
use rand_distr::{Beta, Distribution, StandardNormal};

use super::effect::{CASES_PER_TAG, Effect, GROUP_COUNT, shift_log_odds};
use super::scenario::{CheckSet, Scenario};

const COLLAPSED_SCORE_COUNT: usize = 20;
const DRIFT_DEVIATION: f64 = 0.3;

pub struct Suite<'a> {
    scenario: &'a Scenario,
    /// For each case, the pass probability or the mean score of each independent check.
    levels: Vec<Vec<Paired<f64>>>,
}

pub struct SimulatedRun {
    pub run: Run,
    /// For each case, the mean of all its verdicts and scores.
    pub case_means: Vec<f64>,
}

impl<'a> Suite<'a> {
    pub fn generate(scenario: &'a Scenario, rng: &mut StdRng) -> Result<Self> {
        let difficulty = Beta::new(0.4, 0.15)?;
        let mut levels = Vec::new();
        for case_index in 0..scenario.case_count {
            let first_level = if scenario.checks == CheckSet::Score {
                draw_mean_scores(scenario.effect, case_index, rng)
            } else {
                let probability = difficulty.sample(rng);
                scenario
                    .effect
                    .apply_to_case(case_index, scenario.case_count, probability, rng)
            };
            let case_levels = levels.push_mut(vec![first_level]);
            if scenario.checks == CheckSet::FourVerdicts {
                let probabilities = difficulty.sample_iter(&mut *rng).take(3);
                case_levels
                    .extend(probabilities.map(|probability| Paired::new(probability, probability)));
            }
        }
        Ok(Self { scenario, levels })
    }

    pub fn simulate_run(
        &self,
        side: RunSide,
        max_attempt_count: u32,
        rng: &mut StdRng,
    ) -> SimulatedRun {
        let specs = ["a", "b", "c", "d"].map(CheckSpec::new);
        let mut builder = Run::builder();
        let groups = Vec::from_iter(
            (0..GROUP_COUNT).map(|index| builder.add_group(Group::from_task(format!("g{index}")))),
        );
        let drift =
            (self.scenario.effect == Effect::Drift).then(|| draw_normal(0.0, DRIFT_DEVIATION, rng));
        let mut case_means = Vec::new();
        for (case_index, levels) in self.levels.iter().enumerate() {
            let name = case_index.to_string();
            let mut case =
                builder.case(CaseKey::new(&name).in_group(groups[case_index % GROUP_COUNT]));
            let mut attempt_count = max_attempt_count;
            match self.scenario.checks {
                CheckSet::TaggedVerdict => {
                    _ = case.set_tag(&format!("t{}", case_index / CASES_PER_TAG), Tag::FLAG_VALUE)
                }
                CheckSet::RaggedVerdict => attempt_count = rng.random_range(1..=max_attempt_count),
                _ => {}
            }
            let levels = Vec::from_iter(levels.iter().map(|level| {
                drift.map_or(level[side], |shift| shift_log_odds(level[side], shift))
            }));
            let mut value_sum = 0.0;
            let mut value_count = 0.0;
            for attempt_index in 0..attempt_count {
                for (spec, attempt) in specs.iter().zip(self.simulate_attempt(&levels, rng)) {
                    let outcome = attempt.outcome();
                    for value in outcome
                        .passed()
                        .map(f64::from)
                        .into_iter()
                        .chain(outcome.score())
                    {
                        value_sum += value;
                        value_count += 1.0;
                    }
                    case.record_at(attempt_index, spec, attempt);
                }
            }
            case_means.push(value_sum / value_count);
        }
        SimulatedRun {
            run: builder.finish(),
            case_means,
        }
    }

    /// Returns the result of each check for one attempt of a case.
    fn simulate_attempt(&self, levels: &[f64], rng: &mut StdRng) -> Vec<Attempt> {
        let draw: f64 = rng.random();
        let passed = draw < levels[0];
        let mut draw_correlated = |correlation: f64, probability: f64| {
            let own_draw = if rng.random_bool(correlation) {
                draw
            } else {
                rng.random()
            };
            Attempt::verdict(own_draw < probability)
        };
        match self.scenario.checks {
            CheckSet::Verdict | CheckSet::TaggedVerdict | CheckSet::RaggedVerdict => {
                vec![Attempt::verdict(passed)]
            }
            CheckSet::FourVerdicts => levels
                .iter()
                .map(|&probability| draw_correlated(0.8, probability))
                .collect(),
            CheckSet::RuleAndJudge => {
                let score = draw_score(if passed { 0.85 } else { 0.35 }, 0.08, rng);
                vec![
                    Attempt::verdict(passed),
                    Attempt::scored(score >= 0.6, score),
                ]
            }
            CheckSet::TwoVerdictsAndScore => {
                let second = draw_correlated(0.7, levels[0]);
                let score = draw_score(if passed { 0.8 } else { 0.4 }, 0.15, rng);
                vec![Attempt::verdict(passed), second, Attempt::measured(score)]
            }
            CheckSet::Score => {
                let deviation = if self.scenario.effect == Effect::ScoreCollapse {
                    0.07
                } else {
                    0.1
                };
                vec![Attempt::measured(
                    (100.0 * draw_normal(levels[0], deviation, rng)).round() / 100.0,
                )]
            }
        }
    }
}

fn draw_mean_scores(effect: Effect, case_index: usize, rng: &mut StdRng) -> Paired<f64> {
    let mean = rng.random_range(0.5..0.95);
    match effect {
        Effect::ScoreCollapse if case_index < COLLAPSED_SCORE_COUNT => Paired::new(0.85, 0.1),
        Effect::ScoreCollapse => Paired::new(0.85, 0.85),
        Effect::Broad(decrease) => Paired::new(mean, mean - decrease),
        _ => Paired::new(mean, mean),
    }
}

fn draw_normal(mean: f64, deviation: f64, rng: &mut StdRng) -> f64 {
    let noise: f64 = StandardNormal.sample(rng);
    mean + deviation * noise
}

/// Draws a score from 0 to 1 with three decimals.
fn draw_score(mean: f64, deviation: f64, rng: &mut StdRng) -> f64 {
    (1000.0 * draw_normal(mean, deviation, rng).clamp(0.0, 1.0)).round() / 1000.0
}
