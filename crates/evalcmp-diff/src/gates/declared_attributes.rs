//! Matches the entries of a case manifest against the cases.

use evalcmp_model::Source;

use super::context::GateContext;
use super::outcome::GateOutcome;
use crate::diagnostics::ComparisonWarning;
use crate::error::CompareError;
use crate::manifest::{Attributes, Manifest, SuiteKind};
use crate::pairing::CaseIndex;
use crate::policy::PatternMatches;
use crate::selection::CaseSelection;

/// The attributes that a manifest gives each case, excluded or not.
pub(super) struct DeclaredAttributes {
    /// The file that the manifest was read from.
    pub(super) source: Option<Source>,
    by_case: Vec<Option<Attributes>>,
}

impl DeclaredAttributes {
    /// Fails unless every entry is valid and can apply, and some case gets an attribute or a tag.
    pub(super) fn resolve_manifest(
        manifest: &Manifest,
        context: &GateContext,
    ) -> Result<GateOutcome<Self>, CompareError> {
        let file_name = manifest
            .source
            .as_ref()
            .map_or("the case manifest", |source| &source.name);
        let matches = context.match_cases(
            manifest.cases.iter().map(|entry| entry.pattern.as_str()),
            file_name,
        )?;
        let mut is_reachable = vec![false; manifest.cases.len()];
        let mut by_case = vec![None; context.pairing.cases().len()];
        for (case_offset, attributes) in by_case.iter_mut().enumerate() {
            if let Some(&entry_index) = matches.get_pattern_indices(case_offset).first() {
                is_reachable[entry_index] = true;
                *attributes = manifest.cases[entry_index].to_attributes();
            }
        }
        for (entry, is_reachable) in manifest.cases.iter().zip(is_reachable) {
            entry
                .validate(is_reachable)
                .map_err(|cause| CompareError::InvalidManifestEntry {
                    file_name: file_name.to_owned(),
                    pattern: entry.pattern.clone(),
                    cause,
                })?;
        }
        if by_case.iter().all(Option::is_none)
            && manifest.cases.iter().all(|entry| entry.tags.is_empty())
        {
            return Err(CompareError::EmptyManifest {
                file_name: file_name.to_owned(),
            });
        }

        let declared = Self {
            source: manifest.source.clone(),
            by_case,
        };
        let shadowed_case_ids = find_shadowed_regression_cases(manifest, &matches, context);
        let excluded_case_ids = declared
            .filter_cases(context.excluded, |_| true)
            .collect_case_ids(context.pairing);
        let mut outcome = GateOutcome::new(declared, None);
        if !shadowed_case_ids.is_empty() {
            outcome
                .warnings
                .push(ComparisonWarning::ShadowedRegressionCases(
                    shadowed_case_ids,
                ));
        }
        if !excluded_case_ids.is_empty() {
            outcome
                .warnings
                .push(ComparisonWarning::ExcludedManifestCases(excluded_case_ids));
        }
        Ok(outcome)
    }

    pub(super) fn get_attributes(&self, case_index: CaseIndex) -> Option<&Attributes> {
        self.by_case[case_index.to_usize()].as_ref()
    }

    /// Returns the cases of `selection` that have attributes for which `predicate` is true.
    pub(super) fn filter_cases(
        &self,
        selection: &CaseSelection,
        predicate: impl Fn(&Attributes) -> bool,
    ) -> CaseSelection {
        selection.filter(|case_index| self.get_attributes(case_index).is_some_and(&predicate))
    }

    /// Whether some case has an attribute other than its suite.
    pub(super) fn has_non_suite_attribute(&self) -> bool {
        self.by_case.iter().flatten().any(|attributes| {
            *attributes
                != Attributes {
                    suite: attributes.suite,
                    ..Attributes::default()
                }
        })
    }
}

/// Returns the cases that match an entry of the regression suite, but whose first match is another entry.
fn find_shadowed_regression_cases(
    manifest: &Manifest,
    matches: &PatternMatches,
    context: &GateContext,
) -> Vec<String> {
    let is_regression =
        |entry_index: &usize| manifest.cases[*entry_index].suite == Some(SuiteKind::Regression);
    let shadowed_cases = CaseSelection::from_pairing(context.pairing).filter(|case_index| {
        match matches.get_pattern_indices(case_index.to_usize()) {
            [first, later @ ..] => !is_regression(first) && later.iter().any(is_regression),
            [] => false,
        }
    });
    shadowed_cases.collect_case_ids(context.pairing)
}
