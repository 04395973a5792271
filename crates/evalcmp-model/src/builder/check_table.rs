//! Finding the check that an attempt belongs to.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;

use foldhash::HashMap;
use foldhash::fast::RandomState;
use hashbrown::HashTable;
use smallvec::SmallVec;

use super::case_table::CaseId;
use super::run_size;
use crate::check::{Check, CheckSpec};

/// A case with more checks than this is indexed instead of searched linearly.
const MAX_UNINDEXED_CHECKS: usize = 32;

/// Interns check specs, and indexes the checks of cases that have many.
///
/// The maps are keyed by hashes, so each candidate is verified against the requested spec.
#[derive(Debug, Default)]
pub(super) struct CheckTable {
    hasher: RandomState,
    /// Each spec with its hash, so that growing the table reads no spec.
    specs: HashTable<(u64, Arc<CheckSpec>)>,
    latest_spec: Option<Arc<CheckSpec>>,
    /// The estimated memory of the interned specs.
    spec_byte_count: usize,
    /// Check indices by case, name, role and fingerprint identity.
    by_identity: HashMap<u64, usize>,
    /// Check indices by case and name.
    by_name: HashMap<u64, SmallVec<PartNameBucket, 1>>,
}

/// Checks whose fingerprints have the same part names. Two of them are compatible only if their
/// identities are equal, so a bucket is searched only for a spec with other part names.
#[derive(Debug)]
struct PartNameBucket {
    part_names_hash: u64,
    check_indices: SmallVec<usize, 1>,
}

impl CheckTable {
    pub(super) fn estimate_bytes(&self) -> usize {
        self.spec_byte_count
            + self.by_identity.capacity() * size_of::<(u64, usize)>()
            + self.by_name.capacity() * size_of::<(u64, SmallVec<PartNameBucket, 1>)>()
    }

    /// Returns the shared copy of `spec`.
    pub(super) fn intern_spec(&mut self, spec: &CheckSpec) -> Arc<CheckSpec> {
        // Most runs record the same check for one case after another, which needs no lookup.
        if let Some(latest) = &self.latest_spec
            && **latest == *spec
        {
            return latest.clone();
        }
        let hash = self.hasher.hash_one(spec);
        let entry = self.specs.entry(
            hash,
            |(other_hash, other)| *other_hash == hash && **other == *spec,
            |(hash, _)| *hash,
        );
        let (_, interned) = entry
            .or_insert_with(|| {
                self.spec_byte_count += run_size::estimate_spec(spec);
                (hash, Arc::new(spec.clone()))
            })
            .into_mut();
        self.latest_spec.insert(interned.clone()).clone()
    }

    /// Returns the index among `checks` of the check that an attempt of `spec` belongs to.
    pub(super) fn find_check(
        &self,
        case: CaseId,
        checks: &[Check],
        spec: &CheckSpec,
    ) -> Option<usize> {
        let is_match = |index: &usize| {
            checks
                .get(*index)
                .is_some_and(|check| is_same_check(&check.spec, spec))
        };
        if checks.len() <= MAX_UNINDEXED_CHECKS {
            return (0..checks.len()).rfind(is_match);
        }
        let identical = self
            .by_identity
            .get(&self.hash_identity(case, spec))
            .copied();
        identical.filter(is_match).or_else(|| {
            let part_names_hash = self.hash_part_names(spec);
            self.by_name
                .get(&self.hasher.hash_one((case, spec.name())))?
                .iter()
                .filter(|bucket| bucket.part_names_hash != part_names_hash)
                .flat_map(|bucket| bucket.check_indices.iter().copied())
                .rfind(is_match)
        })
    }

    /// Updates the index after `checks[changed_index]` was appended or gained fingerprint parts.
    pub(super) fn index_check(&mut self, case: CaseId, checks: &[Check], changed_index: usize) {
        let indices = match checks.len().saturating_sub(MAX_UNINDEXED_CHECKS) {
            0 => return,
            1 => 0..checks.len(),
            _ => changed_index..changed_index + 1,
        };
        for index in indices {
            let spec = &checks[index].spec;
            self.by_identity
                .insert(self.hash_identity(case, spec), index);
            let part_names_hash = self.hash_part_names(spec);
            let buckets = self
                .by_name
                .entry(self.hasher.hash_one((case, spec.name())))
                .or_default();
            match buckets
                .iter_mut()
                .find(|bucket| bucket.part_names_hash == part_names_hash)
            {
                Some(bucket) => bucket.check_indices.push(index),
                None => buckets.push(PartNameBucket {
                    part_names_hash,
                    check_indices: [index].into(),
                }),
            }
        }
    }

    fn hash_identity(&self, case: CaseId, spec: &CheckSpec) -> u64 {
        self.hasher.hash_one((
            case,
            spec.name(),
            spec.role,
            spec.fingerprint.identity(),
            self.hash_part_names(spec),
        ))
    }

    fn hash_part_names(&self, spec: &CheckSpec) -> u64 {
        let mut hasher = self.hasher.build_hasher();
        for (name, _) in spec.fingerprint.identity().iter() {
            name.hash(&mut hasher);
        }
        hasher.finish()
    }
}

fn is_same_check(known: &CheckSpec, requested: &CheckSpec) -> bool {
    known.name == requested.name
        && known.role == requested.role
        && known.fingerprint.is_compatible_with(&requested.fingerprint)
}
