//! Measures how often a history reports a change that did not happen, and how often it dates one that did.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use evalcmp::history::{History, HistoryBuilder, HistoryFilter, Trend};
use evalcmp::model::CheckSpec;
use evalcmp::{Attempt, Policy, Run};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};
use rand_distr::{Distribution, Exp1, StandardNormal};
use rayon::prelude::*;

const RUN_COUNT: usize = 30;
const CASE_COUNT: usize = 100;
const SLICE_COUNT: usize = 5;
const MAX_FALSE_FINDING_RATE: f64 = 0.05;
const MIN_DATING_RATE: f64 = 0.95;
const SCORE_DEVIATION: f64 = 0.05;

/// Draws the attempts of one case in one run.
type DrawAttempts = fn(&mut Draw) -> Vec<Attempt>;

const STEADY_SCENARIOS: [(&str, DrawAttempts); 14] = [
    ("Normal scores", |draw| {
        create_score(0.8 + 0.05 * draw.sample_normal())
    }),
    ("Scores capped at 1", |draw| {
        create_score((0.9 + 0.1 * draw.sample_normal()).min(1.0))
    }),
    ("Scores with 5% outliers", |draw| {
        create_score(draw.choose_value(0.05, 0.2, 0.85) + 0.03 * draw.sample_normal())
    }),
    ("Ratings from 1 to 5", |draw| {
        create_score((4.3 + 0.5 * draw.sample_normal()).round().min(5.0) / 5.0)
    }),
    ("Two scores, 3% low", |draw| {
        create_score(draw.choose_value(0.03, 0.5, 1.0))
    }),
    ("Two scores, 30% low", |draw| {
        create_score(draw.choose_value(0.3, 0.5, 1.0))
    }),
    ("Skewed scores", |draw| {
        create_score(1.0 - 0.1 * draw.rng.sample::<f64, _>(Exp1))
    }),
    ("Heavy-tailed scores", |draw| {
        create_score(0.8 + 0.03 * draw.sample_normal() * (0.5 * draw.sample_normal()).exp())
    }),
    ("Verdicts, 50% pass", |draw| draw.sample_verdicts(0.5, 1)),
    ("Verdicts, 90% pass", |draw| draw.sample_verdicts(0.9, 1)),
    ("Verdicts, 99.95% pass", |draw| {
        draw.sample_verdicts(0.9995, 1)
    }),
    ("Verdicts, mostly reliable cases", |draw| {
        draw.sample_verdicts(draw.get_case_fraction().powf(0.15), 1)
    }),
    ("Verdicts, 3 attempts", |draw| {
        draw.sample_verdicts(draw.get_case_fraction(), 3)
    }),
    ("Half verdicts, half scores", |draw| {
        match draw.case_index % 2 {
            0 => draw.sample_verdicts(0.95, 1),
            _ => create_score(0.8 + 0.05 * draw.sample_normal()),
        }
    }),
];

/// Scores that decrease by six standard deviations at a random run of `run_numbers`.
struct StepScenario {
    name: &'static str,
    case_count: usize,
    run_numbers: RangeInclusive<usize>,
    is_required: bool,
}

const STEP_SCENARIOS: [StepScenario; 5] = [
    StepScenario {
        name: "1 check, any run",
        case_count: 1,
        run_numbers: 2..=RUN_COUNT,
        is_required: true,
    },
    StepScenario {
        name: "1 check, run 16",
        case_count: 1,
        run_numbers: 16..=16,
        is_required: true,
    },
    StepScenario {
        name: "1 check, newest run",
        case_count: 1,
        run_numbers: RUN_COUNT..=RUN_COUNT,
        is_required: false,
    },
    StepScenario {
        name: "40 checks, any run",
        case_count: 40,
        run_numbers: 2..=RUN_COUNT,
        is_required: true,
    },
    StepScenario {
        name: "40 checks, newest run",
        case_count: 40,
        run_numbers: RUN_COUNT..=RUN_COUNT,
        is_required: false,
    },
];

/// The random source for one case in one run.
struct Draw<'a> {
    rng: &'a mut StdRng,
    case_index: usize,
    run_number: usize,
}

impl Draw<'_> {
    fn sample_normal(&mut self) -> f64 {
        StandardNormal.sample(self.rng)
    }

    /// Returns `rare_value` with `probability`, and otherwise `common_value`.
    fn choose_value(&mut self, probability: f64, rare_value: f64, common_value: f64) -> f64 {
        if self.rng.random_bool(probability) {
            rare_value
        } else {
            common_value
        }
    }

    fn sample_verdicts(&mut self, probability: f64, attempt_count: usize) -> Vec<Attempt> {
        (0..attempt_count)
            .map(|_| Attempt::verdict(self.rng.random_bool(probability)))
            .collect()
    }

    fn get_case_fraction(&self) -> f64 {
        (self.case_index as f64 + 0.5) / CASE_COUNT as f64
    }
}

fn create_score(score: f64) -> Vec<Attempt> {
    vec![Attempt::measured(score)]
}

/// Prints the rates as a Markdown table. Fails if one misses its limit by more than three standard errors.
pub fn run_history_calibration(history_count: u64) -> Result<()> {
    println!("Percent of {history_count} histories of {RUN_COUNT} runs and {CASE_COUNT} checks.\n");
    println!("| Scenario | Result | Percent |\n|---|---|---|");
    let compute_margin = |rate: f64| 3.0 * (rate * (1.0 - rate) / history_count as f64).sqrt();
    let mut violations = Vec::new();
    for (name, draw_attempts) in STEADY_SCENARIOS {
        let rate = compute_mean(history_count, |rng| {
            Ok(has_decrease(&simulate_history(rng, draw_attempts)?).into())
        })?;
        println!("| {name} | False finding | {:.1} |", 100.0 * rate);
        if rate > MAX_FALSE_FINDING_RATE + compute_margin(MAX_FALSE_FINDING_RATE) {
            violations.push(name);
        }
    }
    for scenario in &STEP_SCENARIOS {
        let rate = compute_mean(history_count, |rng| simulate_step(rng, scenario))?;
        println!(
            "| Step in {} | Dated exactly | {:.1} |",
            scenario.name,
            100.0 * rate
        );
        if scenario.is_required && rate < MIN_DATING_RATE - compute_margin(MIN_DATING_RATE) {
            violations.push(scenario.name);
        }
    }
    println!();
    ensure!(
        violations.is_empty(),
        "the history does not meet its documented rate in {violations:?}"
    );
    Ok(())
}

fn compute_mean(
    history_count: u64,
    simulate: impl Fn(&mut StdRng) -> Result<f64> + Sync,
) -> Result<f64> {
    let results: Vec<f64> = (0..history_count)
        .into_par_iter()
        .map(|seed| simulate(&mut StdRng::seed_from_u64(seed)))
        .collect::<Result<_>>()?;
    Ok(results.iter().sum::<f64>() / history_count as f64)
}

/// Whether a check, a slice or the suite has a drop, a break or a drift.
fn has_decrease(history: &History) -> bool {
    let check_trends = history.checks.iter().flat_map(|check| &check.trends);
    let mut trends = check_trends.chain(history.means.iter().flat_map(|mean| &mean.trend));
    trends.any(|trend| {
        matches!(
            trend,
            Trend::Broke { .. } | Trend::Dropped { .. } | Trend::Drifting { .. }
        )
    })
}

/// Returns the fraction of the changed checks whose drop is dated to the right run.
fn simulate_step(rng: &mut StdRng, scenario: &StepScenario) -> Result<f64> {
    let step_run_number = rng.random_range(scenario.run_numbers.clone());
    let history = simulate_history(rng, |draw| {
        let is_lower = draw.case_index < scenario.case_count && draw.run_number >= step_run_number;
        create_score(0.75 + SCORE_DEVIATION * (draw.sample_normal() - 6.0 * f64::from(is_lower)))
    })?;
    let mut dated_count = 0;
    for check in &history.checks {
        let is_dated = check.trends.iter().any(|trend| matches!(trend, Trend::Dropped { run_number, .. } if *run_number == step_run_number));
        dated_count +=
            usize::from(is_dated && check.case_id.parse::<usize>()? < scenario.case_count);
    }
    Ok(dated_count as f64 / scenario.case_count as f64)
}

fn simulate_history(
    rng: &mut StdRng,
    draw_attempts: impl Fn(&mut Draw) -> Vec<Attempt>,
) -> Result<History> {
    let spec = CheckSpec::new("check");
    let mut history = HistoryBuilder::new(&Policy::default(), HistoryFilter::default())?;
    for run_number in 1..=RUN_COUNT {
        let mut run = Run::builder();
        for case_index in 0..CASE_COUNT {
            let mut case = run.case(case_index.to_string().as_str());
            case.set_tag("slice", &(case_index % SLICE_COUNT).to_string());
            for attempt in draw_attempts(&mut Draw {
                rng,
                case_index,
                run_number,
            }) {
                case.record(&spec, attempt);
            }
        }
        history.add_run(run_number, &run.finish())?;
    }
    Ok(history.finish())
}
