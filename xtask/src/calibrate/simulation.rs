//! Simulates one comparison and judges it with the noise-aware gate and with a paired test.

use anyhow::Result;
use evalcmp::findings::SliceDimension;
use evalcmp::model::{Paired, RunSide};
use evalcmp::{Diff, Extras, Gate, Policy, compare_with};
use rand::SeedableRng;
use rand::rngs::StdRng;
use statrs::statistics::Statistics;

use super::paired_test::{compute_mcnemar_p_value, compute_t_test_p_value};
use super::scenario::{CheckSet, Scenario};
use super::suite::Suite;

/// The result of one simulated comparison.
pub struct Outcome {
    pub gate_failed: bool,
    pub paired_test_failed: bool,
    /// Whether the slice that the effect changed was named.
    pub names_cause: bool,
    /// Whether a slice was named that did not fall by more than the rest of the suite.
    pub names_other_slice: bool,
}

pub fn simulate_comparison(scenario: &Scenario, seed: u64) -> Result<Outcome> {
    let mut rng = StdRng::seed_from_u64(seed);
    let suite = Suite::generate(scenario, &mut rng)?;
    let attempt_count = scenario.attempt_counts.current;
    let baseline_runs = Vec::from_iter(
        (0..scenario.attempt_counts.baseline / attempt_count)
            .map(|_| suite.simulate_run(RunSide::Baseline, attempt_count, &mut rng)),
    );
    let current = suite.simulate_run(RunSide::Current, attempt_count, &mut rng);

    let mut policy = Policy::default();
    policy.gate = Gate::NoiseAware;
    policy.min_attempts = Some(1);
    let pool = Vec::from_iter(baseline_runs[1..].iter().map(|simulated| &simulated.run));
    let mut extras = Extras::default();
    extras.pool = &pool;
    let diff = compare_with(&baseline_runs[0].run, &current.run, &policy, extras)?;

    let mut differences = current.case_means;
    for (case_index, difference) in differences.iter_mut().enumerate() {
        *difference -= baseline_runs
            .iter()
            .map(|simulated| simulated.case_means[case_index])
            .mean();
    }
    let is_binary =
        scenario.attempt_counts == Paired::new(1, 1) && scenario.checks == CheckSet::Verdict;
    let p_value = if is_binary {
        compute_mcnemar_p_value(&differences)?
    } else {
        compute_t_test_p_value(&differences)?
    };
    let named_slices = list_named_slices(scenario, &diff);
    let cause = scenario.effect.get_cause();
    Ok(Outcome {
        gate_failed: !diff.passed(),
        paired_test_failed: p_value <= policy.alpha,
        names_cause: named_slices.iter().any(|slice| Some(*slice) == cause),
        names_other_slice: named_slices.iter().any(|slice| Some(*slice) != cause),
    })
}

/// Returns the key and the value of each named slice. Checks are omitted where the effect lowers each of them
/// by a different amount, because naming the one that fell most is then correct.
fn list_named_slices<'a>(scenario: &Scenario, diff: &'a Diff) -> Vec<[&'a str; 2]> {
    let omits_checks = !scenario.effect.is_null() && scenario.checks != CheckSet::FourVerdicts;
    let causes = diff.slices.iter().filter(|slice| slice.status.is_cause());
    causes
        .filter(|slice| !(omits_checks && slice.id.dimension == SliceDimension::Check))
        .map(|slice| [slice.id.key(), slice.id.value.as_str()])
        .collect()
}
