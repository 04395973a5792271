//! How the current system differs from the baseline.

use evalcmp::model::Paired;
use rand::RngExt;
use rand::rngs::StdRng;

/// The cases are dealt into this many groups in turn.
pub const GROUP_COUNT: usize = 10;
/// In a tagged suite, each tag is on this many consecutive cases.
pub const CASES_PER_TAG: usize = 10;
const SLUMP_COUNT: usize = 10;
const BROKEN: Paired<f64> = Paired {
    baseline: 0.98,
    current: 0.02,
};
const FIXED: Paired<f64> = Paired {
    baseline: 0.1,
    current: 0.9,
};
const SLUMPED: Paired<f64> = Paired {
    baseline: 0.95,
    current: 0.5,
};
const RECOVERED: Paired<f64> = Paired {
    baseline: 0.5,
    current: 0.95,
};

/// A change in the pass probabilities, or in the mean scores of a suite that has only scores.
#[derive(Clone, Copy, PartialEq)]
pub enum Effect {
    Unchanged,
    /// Every probability is 0.5 in both runs.
    Coins,
    /// Nothing changes, but each run shifts all log-odds by a draw from Normal(0, 0.3).
    Drift,
    /// This many cases are fixed.
    Gains(usize),
    /// Every log-odds decreases by 0.4.
    LowerOdds,
    /// Every probability decreases by this fraction, or every score by this amount.
    Broad(f64),
    /// The log-odds of the first group decrease by 3.
    OneGroup,
    /// The log-odds of the first tag decrease by 4.
    OneTag,
    OneBreak,
    /// Three cases break and 20 are fixed.
    BreaksAndGains,
    /// Ten cases slump and 20 are fixed.
    SlumpAndGains,
    /// Ten cases slump, and ten recover by the same amount.
    SlumpAndEqualGains,
    /// In a mostly reliable suite, three cases break while all others lose 60% of their failures.
    MaskedBreaks,
    /// Twenty scores fall from about 0.85 to 0.1.
    ScoreCollapse,
}

impl Effect {
    pub fn as_label(self) -> &'static str {
        match self {
            Self::Unchanged => "no change",
            Self::Coins => "coins",
            Self::Drift => "drift",
            Self::Gains(_) => "gains",
            Self::LowerOdds => "lower odds",
            Self::Broad(_) => "broad drop",
            Self::OneGroup => "one group",
            Self::OneTag => "one tag",
            Self::OneBreak => "one broke",
            Self::BreaksAndGains => "three broke, with gains",
            Self::SlumpAndGains => "slump, with gains",
            Self::SlumpAndEqualGains => "slump, with equal gains",
            Self::MaskedBreaks => "three broke, all others improve",
            Self::ScoreCollapse => "20 scores collapse",
        }
    }

    /// Whether no case got worse, and the runs share no noise.
    pub fn is_null(self) -> bool {
        matches!(self, Self::Unchanged | Self::Coins | Self::Gains(_))
    }

    /// Returns the key and the value of the slice that is the true cause, if there is one.
    pub fn get_cause(self) -> Option<[&'static str; 2]> {
        match self {
            Self::OneGroup => Some(["group", "g0"]),
            Self::OneTag => Some(["t0", "true"]),
            _ => None,
        }
    }

    /// Returns the pass probabilities of a case whose probability without the effect is `probability`.
    pub fn apply_to_case(
        self,
        case_index: usize,
        case_count: usize,
        probability: f64,
        rng: &mut StdRng,
    ) -> Paired<f64> {
        let is_among_last = |count: usize| case_index + count >= case_count;
        let shift_current =
            |shift: f64| Paired::new(probability, shift_log_odds(probability, shift));
        match self {
            Self::Coins => Paired::new(0.5, 0.5),
            Self::Gains(count) if is_among_last(count) => FIXED,
            Self::LowerOdds => shift_current(-0.4),
            Self::Broad(fraction) => Paired::new(probability, probability * (1.0 - fraction)),
            Self::OneGroup if case_index.is_multiple_of(GROUP_COUNT) => shift_current(-3.0),
            Self::OneTag if case_index < CASES_PER_TAG => shift_current(-4.0),
            Self::OneBreak if case_index == 0 => BROKEN,
            Self::BreaksAndGains if case_index < 3 => BROKEN,
            Self::SlumpAndGains | Self::SlumpAndEqualGains if case_index < SLUMP_COUNT => SLUMPED,
            Self::BreaksAndGains | Self::SlumpAndGains if is_among_last(20) => FIXED,
            Self::SlumpAndEqualGains if is_among_last(SLUMP_COUNT) => RECOVERED,
            Self::MaskedBreaks if case_index < 3 => Paired::new(rng.random_range(0.99..1.0), 0.0),
            Self::MaskedBreaks => {
                let range = match rng.random_range(0..10) {
                    0..6 => 0.95..1.0,
                    6..9 => 0.7..0.97,
                    _ => 0.1..0.6,
                };
                let baseline = rng.random_range(range);
                Paired::new(baseline, baseline + 0.6 * (1.0 - baseline))
            }
            _ => Paired::new(probability, probability),
        }
    }
}

pub fn shift_log_odds(probability: f64, shift: f64) -> f64 {
    let pass_weight = probability * shift.exp();
    pass_weight / (1.0 - probability + pass_weight)
}
