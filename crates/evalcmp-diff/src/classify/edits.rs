//! Detects edits to a case or a check. Comparisons, pooling and history all use this rule.

use evalcmp_model::{CheckSpec, Direction, Fingerprint, FingerprintMatch, Paired, Role};

use crate::pairing::CheckEvidence;
use crate::policy::EditScope;

/// What was edited between two runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Edit {
    /// A part of a fingerprint differs.
    Fingerprint {
        /// Whether the part belongs to the case or to the grader.
        scope: EditScope,
        /// The name of the part.
        part: String,
    },
    /// The direction of the score was reversed.
    Direction,
    /// The check became advisory.
    Advisory,
}

impl Edit {
    /// The scope of an edit to a fingerprint. No other edit has one, so no other edit can be ignored.
    pub fn scope(&self) -> Option<EditScope> {
        match self {
            Self::Fingerprint { scope, .. } => Some(*scope),
            Self::Direction | Self::Advisory => None,
        }
    }

    pub(crate) fn is_ignored(&self, ignored_scopes: &[EditScope]) -> bool {
        self.scope()
            .is_some_and(|scope| ignored_scopes.contains(&scope))
    }
}

/// What a check of a case measures in one run.
#[derive(Clone, Copy)]
pub(crate) struct CheckIdentity<'a> {
    pub(crate) case_fingerprint: &'a Fingerprint,
    /// `None` if the run has no record of the check.
    pub(crate) spec: Option<&'a CheckSpec>,
}

impl<'a> From<&CheckEvidence<'a>> for CheckIdentity<'a> {
    fn from(evidence: &CheckEvidence<'a>) -> Self {
        Self {
            case_fingerprint: evidence.case.fingerprint(),
            spec: evidence.spec(),
        }
    }
}

pub(crate) struct IdentityComparison {
    pub(crate) edits: Vec<Edit>,
    /// False if a fingerprint lacks a part of the other or withholds content, so that an edit could be hidden.
    pub(crate) is_confirmed: bool,
}

pub(crate) fn compare_identities(identities: Paired<CheckIdentity>) -> IdentityComparison {
    let mut comparison = IdentityComparison {
        edits: Vec::new(),
        is_confirmed: true,
    };
    comparison.add_fingerprints(
        EditScope::Case,
        identities.map(|identity| identity.case_fingerprint),
    );
    let Some(specs) = identities.map(|identity| identity.spec).transpose() else {
        return comparison;
    };
    comparison.add_fingerprints(EditScope::Grader, specs.map(|spec| &spec.fingerprint));
    let are_directions_known = specs
        .iter()
        .all(|spec| spec.direction != Direction::Unknown);
    if are_directions_known && specs.baseline.direction != specs.current.direction {
        comparison.edits.push(Edit::Direction);
    }
    if specs.baseline.role != Role::Advisory && specs.current.role == Role::Advisory {
        comparison.edits.push(Edit::Advisory);
    }
    comparison
}

impl IdentityComparison {
    fn add_fingerprints(
        &mut self,
        scope: EditScope,
        Paired { baseline, current }: Paired<&Fingerprint>,
    ) {
        match baseline.compare_parts(current) {
            FingerprintMatch::Same => {}
            FingerprintMatch::Unconfirmed => self.is_confirmed = false,
            FingerprintMatch::Differs => {
                for part in baseline.find_differing_parts(current) {
                    // A check may have its own expected answer, which still belongs to the case.
                    let scope = if part == Fingerprint::EXPECTED {
                        EditScope::Case
                    } else {
                        scope
                    };
                    self.edits.push(Edit::Fingerprint {
                        scope,
                        part: part.to_owned(),
                    });
                }
            }
        }
    }
}
