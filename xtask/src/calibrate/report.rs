//! Runs every scenario and prints the failure rates as a Markdown table.

use anyhow::{Result, ensure};
use clap::Args;
use rayon::prelude::*;

use super::effect::Effect;
use super::scenario::{Scenario, list_scenarios};
use super::simulation::{Outcome, simulate_comparison};

const MAX_FALSE_ALARM_PERCENT: f64 = 5.5;
const MAX_MISNAMED_PERCENT: f64 = 5.0;
/// The largest distance from the reference's failure rate, in percentage points.
const MAX_REFERENCE_DISTANCE: f64 = 3.0;
/// Each limit is widened by this many standard errors of the measurement.
const STANDARD_ERROR_MARGIN: f64 = 2.5;

#[derive(Args)]
pub struct CalibrateArgs {
    /// The number of comparisons for each scenario in which something got worse
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u64).range(1..))]
    comparisons: u64,
    /// The number of comparisons for each scenario in which nothing got worse
    #[arg(long, default_value_t = 10_000, value_parser = clap::value_parser!(u64).range(1..))]
    null_comparisons: u64,
}

/// Fails if a false-alarm rate, a power or the rate of wrongly named slices is outside its limit.
pub fn run_calibration(args: &CalibrateArgs) -> Result<()> {
    println!(
        "| Scenario | Checks | Cases | Attempts | Comparisons | Gate | Reference | Paired test | Right slice | Wrong slice |"
    );
    println!("|---|---|---|---|---|---|---|---|---|---|");
    let mut violations = Vec::new();
    for (scenario, scenario_index) in list_scenarios().iter().zip(0u64..) {
        let comparison_count = if scenario.effect.is_null() {
            args.null_comparisons
        } else {
            args.comparisons
        };
        let outcomes: Vec<Outcome> = (0..comparison_count)
            .into_par_iter()
            .map(|comparison_index| {
                simulate_comparison(scenario, scenario_index << 32 | comparison_index)
            })
            .collect::<Result<_>>()?;
        let compute_percent = |is_counted: fn(&&Outcome) -> bool| {
            100.0 * outcomes.iter().filter(is_counted).count() as f64 / comparison_count as f64
        };
        let failure_percent = compute_percent(|outcome| outcome.gate_failed);
        let misnamed_percent = compute_percent(|outcome| outcome.names_other_slice);
        let named_percent = scenario
            .effect
            .get_cause()
            .map_or_default(|_| format!("{:.1}", compute_percent(|outcome| outcome.names_cause)));
        let label = format_label(scenario);
        println!(
            "| {label} | {comparison_count} | {failure_percent:.1} | {:.1} | {:.1} | {named_percent} | {misnamed_percent:.1} |",
            scenario.reference_percent,
            compute_percent(|outcome| outcome.paired_test_failed),
        );
        if !is_failure_rate_acceptable(scenario, failure_percent, comparison_count) {
            violations.push(format!(
                "{label}: the gate failed {failure_percent:.1}% of the comparisons"
            ));
        }
        if misnamed_percent
            > MAX_MISNAMED_PERCENT + compute_margin(MAX_MISNAMED_PERCENT, comparison_count)
        {
            violations.push(format!(
                "{label}: {misnamed_percent:.1}% of the comparisons named a wrong slice"
            ));
        }
    }
    ensure!(
        violations.is_empty(),
        "the noise-aware gate is outside its limits:\n{}",
        violations.join("\n")
    );
    Ok(())
}

/// Returns the first four cells of a row.
fn format_label(scenario: &Scenario) -> String {
    let prefix = match scenario.effect {
        Effect::Gains(count) => format!("{count} "),
        _ => String::new(),
    };
    format!(
        "{prefix}{} | {} | {} | {} v {}",
        scenario.effect.as_label(),
        scenario.checks.as_label(),
        scenario.case_count,
        scenario.attempt_counts.baseline,
        scenario.attempt_counts.current
    )
}

fn is_failure_rate_acceptable(scenario: &Scenario, percent: f64, comparison_count: u64) -> bool {
    if scenario.effect.is_null() {
        return percent
            <= MAX_FALSE_ALARM_PERCENT + compute_margin(MAX_FALSE_ALARM_PERCENT, comparison_count);
    }
    let reference = scenario.reference_percent;
    (percent - reference).abs()
        <= MAX_REFERENCE_DISTANCE + compute_margin(reference, comparison_count)
}

/// Returns the allowance for sampling error in a measurement of `percent`, in percentage points.
fn compute_margin(percent: f64, comparison_count: u64) -> f64 {
    STANDARD_ERROR_MARGIN * (percent * (100.0 - percent) / comparison_count as f64).sqrt()
}
