//! The split of the cases into those used for tuning and those held out.

use evalcmp_model::Source;
use serde::Deserialize;

use super::context::GateContext;
use crate::error::CompareError;
use crate::pairing::CaseIndex;
use crate::policy::PatternMatches;

/// The cases that were held out while tuning, in the layout of `evalarc.case-split.v1`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Split {
    /// Names of cases, or globs.
    pub held_out: Vec<String>,
    /// Free text.
    pub description: Option<String>,
    /// The file that the split was read from.
    #[serde(skip)]
    pub source: Option<Source>,
    #[serde(default, rename = "schema_version")]
    _schema_version: String,
}

impl Split {
    /// Creates a split that holds out the cases which match the names or globs in `held_out`.
    pub fn new(held_out: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self {
            held_out: held_out.into_iter().map(Into::into).collect(),
            ..Self::default()
        }
    }
}

/// One of the two parts of a split.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum PartitionKind {
    /// The cases that were held out.
    HeldOut,
    /// The cases that were used for tuning.
    Tuning,
}

/// A split whose patterns were matched against the cases.
pub(super) struct ResolvedSplit<'a> {
    pub(super) split: &'a Split,
    matches: PatternMatches<'a>,
}

impl<'a> ResolvedSplit<'a> {
    /// Fails unless every pattern matches a case and both partitions have one.
    pub(super) fn new(split: &'a Split, context: &GateContext) -> Result<Self, CompareError> {
        let file_name = split
            .source
            .as_ref()
            .map_or("the split", |source| &source.name)
            .to_owned();
        let matches = context.match_cases(split.held_out.iter().map(String::as_str), &file_name)?;
        let resolved = Self { split, matches };
        let has_case = |partition| {
            context
                .pairing
                .iter_indices()
                .any(|case_index| resolved.get_partition(case_index) == partition)
        };
        if !has_case(PartitionKind::HeldOut) {
            return Err(CompareError::NoHeldOutCase { file_name });
        }
        if !has_case(PartitionKind::Tuning) {
            return Err(CompareError::NoTuningCase { file_name });
        }
        Ok(resolved)
    }

    pub(super) fn get_partition(&self, case_index: CaseIndex) -> PartitionKind {
        if self.matches.is_match(case_index.to_usize()) {
            PartitionKind::HeldOut
        } else {
            PartitionKind::Tuning
        }
    }
}
