//! Change points in series of verdicts and scores. `docs/history.md` describes the method.

mod candidate;
mod detection;
mod least_squares;
mod means;
mod scores;
#[cfg(test)]
mod tests;
mod verdicts;

pub(crate) use self::candidate::Shift;
pub(crate) use self::detection::{Series, SeriesFinding, detect_shifts};
pub(crate) use self::means::MeanSeries;
pub(crate) use self::verdicts::PassCount;
