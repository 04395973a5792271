//! The simulated scenarios, and the failure rate that the method should have in each.

use evalcmp::model::Paired;

use super::effect::Effect;

pub struct Scenario {
    pub effect: Effect,
    pub checks: CheckSet,
    pub case_count: usize,
    /// If the baseline's count is a multiple of the current run's, it is split into pooled runs.
    pub attempt_counts: Paired<u32>,
    /// The percentage of failures in an independent NumPy implementation of the method.
    pub reference_percent: f64,
}

/// The checks that each case has.
#[derive(Clone, Copy, PartialEq)]
pub enum CheckSet {
    Verdict,
    /// One verdict, and a tag that ten cases share.
    TaggedVerdict,
    /// One verdict, with a random number of attempts in each case and run.
    RaggedVerdict,
    /// Four verdicts with their own probabilities, correlated within an attempt.
    FourVerdicts,
    /// A verdict, and a judge whose score and verdict follow it.
    RuleAndJudge,
    /// Two correlated verdicts, and a score that follows the first.
    TwoVerdictsAndScore,
    Score,
}

impl CheckSet {
    pub fn as_label(self) -> &'static str {
        match self {
            Self::Verdict => "verdict",
            Self::TaggedVerdict => "verdict, 200 tags",
            Self::RaggedVerdict => "verdict, uneven attempts",
            Self::FourVerdicts => "4 verdicts",
            Self::RuleAndJudge => "rule and judge",
            Self::TwoVerdictsAndScore => "2 verdicts and a score",
            Self::Score => "score",
        }
    }
}

/// The index of a scenario is part of its seed, so append new scenarios.
#[rustfmt::skip]
pub fn list_scenarios() -> Vec<Scenario> {
    use {CheckSet::*, Effect::*};
    let new_scenario = |effect, checks, case_count, [baseline, current]: [u32; 2], reference_percent| {
        Scenario { effect, checks, case_count, attempt_counts: Paired::new(baseline, current), reference_percent }
    };
    vec![
        new_scenario(Unchanged, Verdict, 200, [1, 1], 4.6),
        new_scenario(Unchanged, Verdict, 200, [3, 3], 4.84),
        new_scenario(Unchanged, Verdict, 200, [5, 5], 5.21),
        new_scenario(Unchanged, Verdict, 200, [10, 10], 4.71),
        new_scenario(Unchanged, Verdict, 200, [15, 3], 4.33),
        new_scenario(Unchanged, Verdict, 200, [30, 30], 4.48),
        new_scenario(Unchanged, Verdict, 30, [3, 3], 4.3),
        new_scenario(Coins, Verdict, 12, [1, 1], 2.63),
        new_scenario(Coins, Verdict, 3, [20, 20], 3.75),
        new_scenario(Unchanged, TaggedVerdict, 2000, [3, 3], 4.98),
        new_scenario(Unchanged, RaggedVerdict, 30, [20, 20], 4.02),
        new_scenario(Unchanged, FourVerdicts, 200, [5, 5], 4.63),
        new_scenario(Unchanged, TwoVerdictsAndScore, 200, [5, 5], 4.75),
        new_scenario(Unchanged, Score, 200, [10, 10], 5.09),
        new_scenario(Gains(20), Verdict, 200, [5, 5], 4.05),
        new_scenario(Gains(5), Verdict, 200, [10, 10], 4.35),
        new_scenario(Gains(20), RuleAndJudge, 200, [15, 3], 3.87),
        new_scenario(LowerOdds, Verdict, 200, [1, 1], 27.2),
        new_scenario(LowerOdds, Verdict, 200, [3, 3], 54.15),
        new_scenario(LowerOdds, Verdict, 200, [10, 10], 92.3),
        new_scenario(LowerOdds, TwoVerdictsAndScore, 200, [5, 5], 74.35),
        new_scenario(LowerOdds, Verdict, 200, [15, 3], 65.8),
        new_scenario(Broad(0.03), Verdict, 200, [15, 3], 59.55),
        new_scenario(Broad(0.01), Verdict, 2000, [15, 3], 69.35),
        new_scenario(Broad(0.01), Score, 200, [5, 5], 65.3),
        new_scenario(OneGroup, Verdict, 200, [3, 3], 73.5),
        new_scenario(OneTag, TaggedVerdict, 2000, [3, 3], 19.0),
        new_scenario(OneBreak, Verdict, 200, [5, 5], 49.65),
        new_scenario(OneBreak, Verdict, 200, [10, 10], 99.5),
        new_scenario(OneBreak, Verdict, 200, [15, 3], 69.55),
        new_scenario(OneBreak, RuleAndJudge, 200, [15, 3], 71.1),
        new_scenario(OneBreak, FourVerdicts, 200, [10, 10], 94.35),
        new_scenario(BreaksAndGains, Verdict, 200, [3, 3], 73.9),
        new_scenario(BreaksAndGains, Verdict, 200, [15, 3], 100.0),
        new_scenario(SlumpAndGains, Verdict, 200, [5, 5], 74.8),
        new_scenario(SlumpAndEqualGains, Verdict, 200, [5, 5], 60.45),
        new_scenario(MaskedBreaks, Verdict, 300, [15, 3], 99.95),
        new_scenario(MaskedBreaks, RuleAndJudge, 300, [15, 3], 99.8),
        new_scenario(ScoreCollapse, Score, 200, [1, 1], 100.0),
        new_scenario(Drift, Verdict, 200, [6, 3], 14.6),
        new_scenario(Drift, Verdict, 200, [15, 3], 8.1),
    ]
}
