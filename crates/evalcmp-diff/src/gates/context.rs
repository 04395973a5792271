//! The inputs that the gates share.

use evalcmp_model::{Paired, Run};

use crate::case_results::CaseResultTable;
use crate::diagnostics::LevelBreach;
use crate::error::CompareError;
use crate::pairing::Pairing;
use crate::policy::{CheckRules, PatternMatches, Policy};
use crate::second_stage::SecondStage;
use crate::selection::CaseSelection;

/// The inputs that the gates share.
pub(crate) struct GateContext<'a> {
    /// The runs as the caller gave them. Those of `pairing` may be graded copies or version 1 views.
    pub(crate) input_runs: Paired<&'a Run>,
    pub(crate) policy: &'a Policy,
    pub(crate) rules: &'a CheckRules,
    pub(crate) pairing: &'a Pairing<'a>,
    pub(crate) results: &'a CaseResultTable<'a>,
    pub(crate) selected: &'a CaseSelection,
    pub(crate) excluded: &'a CaseSelection,
    pub(crate) level_breaches: &'a [LevelBreach],
    pub(crate) second_stage: Option<&'a SecondStage>,
}

impl GateContext<'_> {
    /// Matches the `patterns` of a file against every case, excluded or not. Each must match some case.
    pub(super) fn match_cases<'p>(
        &self,
        patterns: impl IntoIterator<Item = &'p str>,
        file_name: &str,
    ) -> Result<PatternMatches<'p>, CompareError> {
        let matches = PatternMatches::new(patterns, &self.pairing.collect_case_names());
        let patterns = matches.find_unmatched_patterns();
        if !patterns.is_empty() {
            return Err(CompareError::UnmatchedPatterns {
                file_name: file_name.to_owned(),
                patterns,
            });
        }
        Ok(matches)
    }
}
