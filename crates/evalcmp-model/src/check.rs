//! One property of a case that is graded.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use compact_str::CompactString;
use smallvec::SmallVec;

use crate::attempt::Attempt;
use crate::fingerprint::Fingerprint;
use crate::number::FiniteF64;
use crate::repeats::reserve_repeat;

/// Whether a higher or a lower score is better.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Direction {
    /// Higher is better.
    #[default]
    Higher,
    /// Lower is better.
    Lower,
    /// The run does not record it. The other run decides, and otherwise higher is better.
    Unknown,
}

/// How a check affects the gate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Role {
    /// Its losses block.
    #[default]
    Gating,
    /// Its producer does not gate on it, or it is a placeholder that grades nothing.
    Advisory,
    /// The producer's verdict on the whole case. It gates, unless it only repeats the other checks.
    Summary,
}

/// The definition of a check, without its results. Cases that have the same check share one.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CheckSpec {
    pub(crate) name: CompactString,
    pub(crate) owner: Option<CompactString>,
    pub(crate) v1_name: Option<Box<str>>,
    pub(crate) v1_role: Option<Role>,
    pub(crate) is_added_in_v2: bool,
    /// The fingerprint of what it measures, its grader's configuration and the task's version.
    pub fingerprint: Fingerprint,
    /// Whether a higher or a lower score is better.
    pub direction: Direction,
    /// How it affects the gate.
    pub role: Role,
    /// The pass threshold that was applied to it instead of the run's.
    pub threshold: Option<FiniteF64>,
}

impl CheckSpec {
    /// Creates a gating check with no fingerprint, on which higher is better.
    pub fn new(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    /// Sets the grader that reports this check, so that a [`Lapse`](crate::Lapse) of `grader` covers it.
    #[must_use]
    pub fn with_owner(self, grader: &str) -> Self {
        Self {
            owner: Some(grader.into()),
            ..self
        }
    }

    /// Sets the fingerprint.
    #[must_use]
    pub fn with_fingerprint(self, fingerprint: Fingerprint) -> Self {
        Self {
            fingerprint,
            ..self
        }
    }

    /// Sets the direction.
    #[must_use]
    pub fn with_direction(self, direction: Direction) -> Self {
        Self { direction, ..self }
    }

    /// Sets the role.
    #[must_use]
    pub fn with_role(self, role: Role) -> Self {
        Self { role, ..self }
    }

    /// Sets the name that a version 1 snapshot has for this check.
    #[must_use]
    pub fn with_v1_name(self, name: &str) -> Self {
        Self {
            v1_name: (name != self.name).then(|| name.into()),
            ..self
        }
    }

    /// Sets the role that a version 1 snapshot has for this check. Call it after `with_role`.
    #[must_use]
    pub fn with_v1_role(self, role: Role) -> Self {
        Self {
            v1_role: (role != self.role).then_some(role),
            ..self
        }
    }

    /// Marks the check as absent from version 1 snapshots.
    #[must_use]
    pub fn added_in_v2(self) -> Self {
        Self {
            is_added_in_v2: true,
            ..self
        }
    }

    /// The name that reports show.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The grader that reports this check, where one grader can report several.
    pub fn owner(&self) -> Option<&str> {
        self.owner.as_deref()
    }

    /// The name that a version 1 snapshot has for this check, if it differs.
    pub fn v1_name(&self) -> Option<&str> {
        self.v1_name.as_deref()
    }

    /// The role that a version 1 snapshot has for this check, if it differs.
    pub fn v1_role(&self) -> Option<Role> {
        self.v1_role
    }

    /// Whether version 1 snapshots lack this check.
    pub fn is_added_in_v2(&self) -> bool {
        self.is_added_in_v2
    }

    pub(crate) fn get_sort_key(&self) -> (&str, &Fingerprint, Role) {
        (&self.name, &self.fingerprint, self.role)
    }
}

// The name and the fingerprint distinguish nearly all checks, and a builder hashes many specs.
impl Hash for CheckSpec {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
        self.fingerprint.hash(state);
    }
}

impl From<&str> for CheckSpec {
    fn from(name: &str) -> Self {
        Self::new(name)
    }
}

/// A check of one case, with its attempts.
#[derive(Clone, Debug, PartialEq)]
pub struct Check {
    pub(crate) spec: Arc<CheckSpec>,
    pub(crate) attempts: SmallVec<Attempt, 1>,
}

impl Check {
    /// The definition of the check.
    pub fn spec(&self) -> &CheckSpec {
        &self.spec
    }

    /// The recorded attempts, sorted by index.
    /// [`Case::collect_attempts`](crate::Case::collect_attempts) adds those that lapses imply.
    pub fn attempts(&self) -> &[Attempt] {
        &self.attempts
    }

    pub(crate) fn has_attempt(&self, index: u32) -> bool {
        !self.is_past_end(index)
            && self
                .attempts
                .binary_search_by_key(&index, Attempt::index)
                .is_ok()
    }

    pub(crate) fn insert_attempt(&mut self, attempt: Attempt) {
        reserve_repeat(&mut self.attempts);
        if self.is_past_end(attempt.index()) {
            self.attempts.push(attempt);
            return;
        }
        let position = self
            .attempts
            .partition_point(|earlier| earlier.index() <= attempt.index());
        self.attempts.insert(position, attempt);
    }

    /// Whether `index` is greater than that of every attempt, as it is when attempts arrive in order.
    fn is_past_end(&self, index: u32) -> bool {
        self.attempts.last().is_none_or(|last| last.index() < index)
    }
}
