//! Finds the cases on which systems disagree, and chooses an output of each system to show.

use std::collections::BTreeSet;

use evalcmp_model::{Case, Check, Lapse, Outcome, Trial};

use super::options::RankMetric;
use super::report::{CaseAnswer, Disagreement};
use super::values::ValueTable;
use crate::attempt_counts::find_trial_outcomes;
use crate::stats::FLOAT_TOLERANCE;

const MAX_DISAGREEMENTS: usize = 100;

pub(super) struct Disagreements {
    pub(super) count: usize,
    pub(super) first: Vec<Disagreement>,
}

/// Cases disagree if their pass rates differ at all, or their scores by at least `score_drop`.
pub(super) fn find_disagreements(table: &ValueTable, score_drop: f64) -> Disagreements {
    let min_spread = match table.metric {
        RankMetric::PassRate => FLOAT_TOLERANCE,
        RankMetric::MeanScore => score_drop * (1.0 - FLOAT_TOLERANCE),
    };
    let mut variances = Vec::new();
    for case_index in 0..table.cases.len() {
        let fractions = table
            .columns
            .iter()
            .map(|column| column.fractions[case_index]);
        let spread = fractions.clone().fold(0.0, f64::max) - fractions.clone().fold(1.0, f64::min);
        if table.scale.convert_difference(spread) >= min_spread {
            let mean = fractions.clone().sum::<f64>() / table.columns.len() as f64;
            let variance: f64 = fractions.map(|fraction| (fraction - mean).powi(2)).sum();
            variances.push((case_index, variance));
        }
    }
    variances.sort_by(|(_, first), (_, second)| second.total_cmp(first));
    let first_cases = variances.iter().take(MAX_DISAGREEMENTS);
    Disagreements {
        count: variances.len(),
        first: first_cases
            .map(|(case_index, _)| build_disagreement(table, *case_index))
            .collect(),
    }
}

fn build_disagreement(table: &ValueTable, case_index: usize) -> Disagreement {
    let row = table.cases[case_index].row;
    let gains: Vec<f64> = table
        .columns
        .iter()
        .map(|column| table.scale.convert_to_gain(column.fractions[case_index]))
        .collect();
    let best_gain = gains.iter().copied().fold(f64::MIN, f64::max);
    let mut answers = Vec::new();
    for (column, gain) in table.columns.iter().zip(gains) {
        let case = row.get_case(column.system_index);
        let is_best = gain >= best_gain - FLOAT_TOLERANCE;
        let totals = column.attempts[case_index];
        answers.push(CaseAnswer {
            value: table.scale.convert_to_value(column.fractions[case_index]),
            is_best,
            missing_count: totals.error_count + totals.absent_count,
            output: case.and_then(|case| choose_output(case, &table.check_names, is_best)),
            error: case.and_then(find_error_message),
        });
    }
    Disagreement {
        case_id: row.format_id().into_owned(),
        text: row.iter_cases().flatten().find_map(Case::text).cloned(),
        answers,
    }
}

/// Returns the output of the first trial that passed, or did not pass, as preferred; or else the first output.
fn choose_output(case: &Case, check_names: &BTreeSet<&str>, prefers_pass: bool) -> Option<String> {
    let has_passed = |trial: &Trial| {
        case.checks()
            .iter()
            .filter(|check| check_names.contains(check.spec().name()))
            .flat_map(|check| find_trial_outcomes(check.attempts(), trial.index()))
            .all(|outcome| outcome.is_graded() && outcome.passed() != Some(false))
    };
    let trials = case.trials().iter();
    let trial = trials
        .filter(|trial| trial.output().is_some())
        .min_by_key(|trial| has_passed(trial) != prefers_pass)?;
    trial.output().map(str::to_owned)
}

fn find_error_message(case: &Case) -> Option<String> {
    let lapsed_attempts = case.lapses().iter().map(Lapse::attempt);
    lapsed_attempts
        .chain(case.checks().iter().flat_map(Check::attempts))
        .filter(|attempt| attempt.outcome() == Outcome::Error)
        .find_map(|attempt| attempt.evidence().map(str::to_owned))
}
