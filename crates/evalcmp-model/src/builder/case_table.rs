//! Finding the case that a record belongs to.

use std::hash::BuildHasher;
use std::iter;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use hashbrown::hash_table::Entry;

use crate::case::Case;
use crate::digest::Digest;
use crate::fingerprint::Fingerprint;
use crate::group::GroupId;

/// A case's index in its builder. Later cases have greater ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct CaseId(pub(super) u32);

impl CaseId {
    pub(super) fn index(self) -> usize {
        self.0 as usize
    }
}

/// The identity of a case. Records with one name are one case unless their fingerprints or check
/// sets differ.
#[derive(Clone, Debug, Default)]
pub struct CaseKey<'a> {
    pub(super) group: Option<GroupId>,
    name: &'a str,
    fingerprint: Fingerprint,
    check_set: Option<Digest>,
}

impl<'a> From<&'a str> for CaseKey<'a> {
    fn from(name: &'a str) -> Self {
        Self::new(name)
    }
}

impl<'a> CaseKey<'a> {
    /// Identifies the case called `name` in the unnamed group.
    pub fn new(name: &'a str) -> Self {
        Self {
            name,
            ..Self::default()
        }
    }

    /// Sets the group, which must belong to the same builder.
    #[must_use]
    pub fn in_group(self, group: GroupId) -> Self {
        Self {
            group: Some(group),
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

    /// Sets the digest of the checks that the case is configured to have.
    #[must_use]
    pub fn with_check_set(self, check_set: Option<Digest>) -> Self {
        Self { check_set, ..self }
    }
}

/// The cases of a run under construction, indexed by identity.
#[derive(Debug, Default)]
pub(super) struct CaseTable {
    pub(super) cases: Vec<Case>,
    hasher: RandomState,
    latest_by_name: HashTable<NameEntry>,
    /// The cases that share their name with another case.
    duplicate_names: HashMap<DuplicateKey, CaseId>,
}

/// The latest case with some name. The hash is stored so that growing the table reads no case.
#[derive(Debug)]
struct NameEntry {
    name_hash: u32,
    id: CaseId,
}

#[derive(Debug, PartialEq, Eq, Hash)]
struct DuplicateKey {
    group: GroupId,
    name: Box<str>,
    fingerprint: Digest,
    check_set: Option<Digest>,
}

impl CaseTable {
    pub(super) fn get_next_id(&self) -> CaseId {
        CaseId(self.cases.len() as u32)
    }

    /// Returns the id of the case that `key` identifies in `group`, adding the case if it is new.
    pub(super) fn find_or_insert(&mut self, group: GroupId, key: CaseKey) -> CaseId {
        let next_id = self.get_next_id();
        let name_hash = self.hasher.hash_one((group, key.name)) as u32;
        let has_name = |entry: &NameEntry| {
            entry.name_hash == name_hash && {
                let case = &self.cases[entry.id.index()];
                case.group == group && *case.name == *key.name
            }
        };
        let entry = self
            .latest_by_name
            .entry(widen_hash(name_hash), has_name, |entry| {
                widen_hash(entry.name_hash)
            });
        let id = match entry {
            Entry::Vacant(slot) => {
                slot.insert(NameEntry {
                    name_hash,
                    id: next_id,
                })
                .get()
                .id
            }
            Entry::Occupied(slot) => {
                let latest_id = &mut slot.into_mut().id;
                let latest = &self.cases[latest_id.index()];
                if latest.check_set != key.check_set
                    || !latest.fingerprint.is_compatible_with(&key.fingerprint)
                {
                    let build_key = |fingerprint: &Fingerprint, check_set| DuplicateKey {
                        group,
                        name: key.name.into(),
                        fingerprint: fingerprint.to_digest(),
                        check_set,
                    };
                    self.duplicate_names
                        .insert(build_key(&latest.fingerprint, latest.check_set), *latest_id);
                    let requested = build_key(&key.fingerprint, key.check_set);
                    *latest_id = *self.duplicate_names.entry(requested).or_insert(next_id);
                }
                *latest_id
            }
        };

        if id == next_id {
            // Unlike `push`, this builds the case in place.
            self.cases.extend(iter::once_with(|| {
                Case::new(group, key.name, key.fingerprint, key.check_set)
            }));
        } else {
            self.cases[id.index()]
                .fingerprint
                .merge_missing_parts(&key.fingerprint);
        }
        id
    }

    pub(super) fn iter_duplicate_name_ids(&self) -> impl Iterator<Item = CaseId> {
        self.duplicate_names.values().copied()
    }

    /// Returns, for each case, whether another case of its group has the same name.
    pub(super) fn build_duplicate_name_mask(&self) -> Vec<bool> {
        let mut is_duplicate = vec![false; self.cases.len()];
        for id in self.iter_duplicate_name_ids() {
            is_duplicate[id.index()] = true;
        }
        is_duplicate
    }
}

/// Repeats `hash` in both halves, since the table uses the highest bits as well as the lowest.
fn widen_hash(hash: u32) -> u64 {
    u64::from(hash) << 32 | u64::from(hash)
}
