//! The properties of a first result that decide its policy.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use evalcmp::Run;
use evalcmp::model::{Case, Check, Direction, Outcome, VerdictSource};
use evalcmp::policy::{NameScope, RenameRule};
use regex::Regex;

/// The default text of an object on the JVM and in Python, each with its replacement.
const OBJECT_IDENTITY_RULES: [(&str, &str); 2] = [
    (r"([A-Z][\w$]*;?)@[0-9a-f]{5,8}\b", "${1}"),
    (r" at 0x[0-9a-fA-F]{6,16}>", ">"),
];

#[derive(Default)]
pub(crate) struct RunProfile {
    /// Whether some check was graded on several trials.
    pub(super) has_repeats: bool,
    /// The number of cases with a check whose outcome differs between trials.
    pub(super) varying_case_count: usize,
    /// Whether the pass threshold decides the verdict of a score between 0 and 1.
    pub(crate) has_fractional_scores: bool,
    /// The scores of each check that is not on a scale from 0 to 1, unless lower is known to be better.
    pub(super) unusual_score_ranges: BTreeMap<String, RangeInclusive<f64>>,
    pub(super) has_errors: bool,
    /// The rules for the object identities that occur in names.
    pub(crate) rename_rules: Vec<RenameRule>,
}

impl RunProfile {
    pub(crate) fn from_run(run: &Run) -> Self {
        let mut profile = Self {
            rename_rules: find_rename_rules(run),
            ..Self::default()
        };
        for case in run.cases() {
            profile.add_case(case);
        }
        // The attempts of an lm-eval check are the items of a list, such as IFEval's instructions, and not repeats.
        if run.info().format == "lm-eval" {
            profile.has_repeats = false;
            profile.varying_case_count = 0;
        }
        profile
            .unusual_score_ranges
            .retain(|_, range| *range.start() < 0.0 || *range.end() > 1.0);
        profile
    }

    fn add_case(&mut self, case: &Case) {
        let mut is_varying = false;
        for check in case.checks() {
            // A retry has the index of its trial, and is not an independent attempt.
            let trials = check.attempts().chunk_by(|a, b| a.index() == b.index());
            let mut outcomes = trials
                .filter_map(|retries| retries.iter().find(|retry| retry.outcome().is_graded()))
                .map(|attempt| attempt.outcome());
            let first_outcome = outcomes.next();
            for outcome in outcomes {
                self.has_repeats = true;
                is_varying |= Some(outcome) != first_outcome;
            }
            self.add_check(check);
        }
        self.varying_case_count += usize::from(is_varying);
        let mut lapses = case.lapses().iter();
        self.has_errors |= lapses.any(|lapse| lapse.attempt().outcome() == Outcome::Error);
    }

    fn add_check(&mut self, check: &Check) {
        let spec = check.spec();
        for attempt in check.attempts() {
            self.has_errors |= attempt.outcome() == Outcome::Error;
            let Some(score) = attempt.outcome().score() else {
                continue;
            };
            if spec.direction == Direction::Lower {
                continue;
            }
            self.has_fractional_scores |= attempt.verdict_source() == VerdictSource::Threshold
                && spec.threshold.is_none()
                && 0.0 < score
                && score < 1.0;
            if let Some(range) = self.unusual_score_ranges.get_mut(spec.name()) {
                *range = range.start().min(score)..=range.end().max(score);
            } else {
                let name = spec.name().to_owned();
                self.unusual_score_ranges.insert(name, score..=score);
            }
        }
    }
}

fn find_rename_rules(run: &Run) -> Vec<RenameRule> {
    let mut rules = Vec::new();
    for (pattern, replacement) in OBJECT_IDENTITY_RULES {
        let regex = Regex::new(pattern).expect("a valid literal");
        if run.cases().iter().any(|case| regex.is_match(case.name()))
            || run.check_specs().any(|spec| regex.is_match(spec.name()))
        {
            let mut rule = RenameRule::new(pattern, replacement);
            rule.scopes = vec![NameScope::Case, NameScope::Check];
            rules.push(rule);
        }
    }
    rules
}
