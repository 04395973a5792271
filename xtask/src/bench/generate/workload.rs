//! Seeded cases, which each format then writes in its own layout.

use std::iter::repeat_with;

use evalcmp::model::RunSide;
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::text::sample_text;

/// A longer output repeats an excerpt of this size.
const MAX_EXCERPT_BYTES: usize = 1 << 20;

/// The size and the shape of a generated pair of runs.
#[derive(Clone, Copy)]
pub struct Workload {
    pub case_count: usize,
    pub attempt_count: usize,
    pub question_bytes: usize,
    pub output_bytes: usize,
    /// How many of 1,000 cases regress. At most as many improve, and 15% fail in both runs.
    pub regressions_per_mille: usize,
}

/// One attempt of one case.
pub struct Sample {
    pub case_index: usize,
    pub name: String,
    pub attempt_index: usize,
    pub question: &'static str,
    pub expected: String,
    pub output: String,
    pub passed: bool,
    pub score: f64,
}

impl Workload {
    pub const fn new(case_count: usize) -> Self {
        Self {
            case_count,
            attempt_count: 1,
            question_bytes: 600,
            output_bytes: 400,
            regressions_per_mille: 20,
        }
    }

    pub fn with_case_count(self, case_count: usize) -> Self {
        Self { case_count, ..self }
    }

    pub fn count_regressed_cases(self) -> usize {
        self.iter_case_indices(RunSide::Current)
            .filter(|&case_index| compute_rank(case_index) < self.regressions_per_mille)
            .count()
    }

    /// The current run lacks 0.2% of the cases.
    fn iter_case_indices(self, side: RunSide) -> impl Iterator<Item = usize> {
        (0..self.case_count)
            .filter(move |case_index| side == RunSide::Baseline || case_index % 500 != 499)
    }

    pub fn generate_samples(self, side: RunSide) -> impl Iterator<Item = Sample> {
        self.iter_case_indices(side).flat_map(move |case_index| {
            (0..self.attempt_count)
                .map(move |attempt_index| self.generate_sample(case_index, attempt_index, side))
        })
    }

    fn generate_sample(self, case_index: usize, attempt_index: usize, side: RunSide) -> Sample {
        let rank = compute_rank(case_index);
        let passed = if rank < self.regressions_per_mille {
            side == RunSide::Baseline
        } else if rank < 2 * self.regressions_per_mille {
            side == RunSide::Current
        } else {
            rank < 850
        };
        let mut rng = StdRng::seed_from_u64(case_index as u64);
        let question = sample_text(&mut rng, self.question_bytes);
        let score = f64::from(rng.random_range(50..100)) / 100.0;
        // Each attempt has another output.
        let excerpt =
            repeat_with(|| sample_text(&mut rng, self.output_bytes.min(MAX_EXCERPT_BYTES)))
                .nth(attempt_index)
                .unwrap_or_default();
        let mut output = excerpt.repeat(self.output_bytes.div_ceil(MAX_EXCERPT_BYTES));
        output += if passed { " right" } else { " wrong" };
        Sample {
            case_index,
            name: format!("case-{case_index}"),
            attempt_index,
            question,
            expected: format!("answer {case_index}"),
            output,
            passed,
            score,
        }
    }
}

/// Permutes each 1,000 consecutive cases, so that the changes are spread over the run. The first case has rank 0.
fn compute_rank(case_index: usize) -> usize {
    case_index * 383 % 1000
}
