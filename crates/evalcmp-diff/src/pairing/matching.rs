//! Matches the items of two lists one to one, by a sequence of keys.

use std::hash::Hash;

use evalcmp_model::{Digest, Fingerprint, Paired, RunSide};
use foldhash::HashMap;

/// The values by which a case or a check is recognized in another run.
pub(super) struct Identity<'a> {
    /// Items of different scopes never match.
    pub(super) scope: u32,
    pub(super) name: &'a str,
    pub(super) fingerprint: &'a Fingerprint,
    /// Distinguishes items that have the same name and fingerprint.
    pub(super) variant: Option<Digest>,
}

/// A partial one-to-one matching between the items of a baseline list and a current list.
pub(super) struct Matching<'l, T> {
    items: Paired<&'l [T]>,
    /// For each current item, the index of its baseline item.
    baseline_indices: Vec<Option<usize>>,
    is_baseline_matched: Vec<bool>,
    match_count: usize,
    /// Whether some items were matched by their fingerprints alone, so that their names may differ.
    pub(super) has_renames: bool,
}

/// The unmatched items of one list that have some key.
#[derive(Clone, Copy, Default)]
enum KeyOwner {
    #[default]
    None,
    Unique(u32),
    Several,
}

impl KeyOwner {
    fn add_item(&mut self, index: usize) {
        *self = match self {
            Self::None => Self::Unique(index as u32),
            Self::Unique(_) | Self::Several => Self::Several,
        };
    }
}

impl<'l, T: Copy> Matching<'l, T> {
    pub(super) fn new(items: Paired<&'l [T]>) -> Self {
        Self {
            items,
            baseline_indices: vec![None; items.current.len()],
            is_baseline_matched: vec![false; items.baseline.len()],
            match_count: 0,
            has_renames: false,
        }
    }

    /// Matches by name and fingerprint, then by fingerprint alone (a rename), then by name alone (an edit).
    /// Only a fingerprint that has the part `key_part` can identify a renamed item.
    pub(super) fn from_identities<'a>(
        items: Paired<&'l [T]>,
        key_part: &str,
        get_identity: impl Fn(T) -> Identity<'a>,
    ) -> Self {
        let get_exact_key = |identity: Identity<'a>| {
            (
                (identity.scope, identity.name),
                identity.fingerprint.identity(),
                identity.variant,
            )
        };
        let get_keyed_fingerprint = |identity: &Identity<'a>| {
            identity.fingerprint.get_part(key_part)?;
            Some((identity.scope, identity.fingerprint.identity()))
        };
        let mut matching = Self::new(items);
        matching.match_in_order(|baseline, current| {
            get_exact_key(get_identity(baseline)) == get_exact_key(get_identity(current))
        });
        matching.match_by_key(|item| Some(get_exact_key(get_identity(item))));
        matching.match_by_key(|item| {
            let identity = get_identity(item);
            Some((
                identity.scope,
                identity.name,
                identity.fingerprint.identity(),
            ))
        });
        let same_name_count = matching.match_count;
        matching.match_by_key(|item| {
            let identity = get_identity(item);
            Some((get_keyed_fingerprint(&identity)?, identity.variant))
        });
        matching.match_by_key(|item| get_keyed_fingerprint(&get_identity(item)));
        matching.has_renames = matching.match_count > same_name_count;
        matching.match_by_key(|item| {
            let identity = get_identity(item);
            Some((
                identity.scope,
                identity.name,
                identity.fingerprint.get_part(key_part)?,
            ))
        });
        matching.match_by_key(|item| {
            let identity = get_identity(item);
            Some((identity.scope, identity.name))
        });
        matching
    }

    /// Returns, for each current item, the index of its baseline item.
    pub(super) fn into_baseline_indices(self) -> Vec<Option<usize>> {
        self.baseline_indices
    }

    /// Whether both lists still have an unmatched item.
    pub(super) fn has_candidates(&self) -> bool {
        self.items
            .iter()
            .all(|items| items.len() > self.match_count)
    }

    /// Walks both lists in step, skipping a few added or removed items at a time. Most runs keep their
    /// order, and then need no hash table.
    fn match_in_order(&mut self, is_same: impl Fn(T, T) -> bool) {
        /// The numbers of baseline and current items to skip, in order of preference.
        const SKIPS: [(usize, usize); 8] = [
            (0, 0),
            (1, 0),
            (0, 1),
            (1, 1),
            (2, 0),
            (0, 2),
            (3, 0),
            (0, 3),
        ];
        let Paired { baseline, current } = self.items;
        let mut baseline_index = 0;
        let mut current_index = 0;
        while baseline_index < baseline.len() && current_index < current.len() {
            for (baseline_skip, current_skip) in SKIPS {
                if let Some(&baseline_item) = baseline.get(baseline_index + baseline_skip)
                    && let Some(&current_item) = current.get(current_index + current_skip)
                    && is_same(baseline_item, current_item)
                {
                    baseline_index += baseline_skip;
                    current_index += current_skip;
                    self.add_match(baseline_index, current_index);
                    break;
                }
            }
            baseline_index += 1;
            current_index += 1;
        }
    }

    /// Matches the unmatched items whose key occurs exactly once in each list.
    pub(super) fn match_by_key<K: Hash + Eq>(&mut self, get_key: impl Fn(T) -> Option<K>) {
        self.match_by_side_key(|_, item| get_key(item));
    }

    /// As [`match_by_key`](Self::match_by_key), for a key that is computed differently in each list.
    pub(super) fn match_by_side_key<K: Hash + Eq>(
        &mut self,
        get_key: impl Fn(RunSide, T) -> Option<K>,
    ) {
        if !self.has_candidates() {
            return;
        }
        let mut owners: HashMap<K, Paired<KeyOwner>> = HashMap::default();
        owners.reserve(self.items.baseline.len() - self.match_count);
        for (index, &item) in self.items.baseline.iter().enumerate() {
            if !self.is_baseline_matched[index]
                && let Some(key) = get_key(RunSide::Baseline, item)
            {
                owners.entry(key).or_default().baseline.add_item(index);
            }
        }
        for (index, &item) in self.items.current.iter().enumerate() {
            if self.baseline_indices[index].is_none()
                && let Some(key) = get_key(RunSide::Current, item)
                && let Some(owner) = owners.get_mut(&key)
            {
                owner.current.add_item(index);
            }
        }
        for owner in owners.into_values() {
            if let KeyOwner::Unique(baseline_index) = owner.baseline
                && let KeyOwner::Unique(current_index) = owner.current
            {
                self.add_match(baseline_index as usize, current_index as usize);
            }
        }
    }

    fn add_match(&mut self, baseline_index: usize, current_index: usize) {
        self.is_baseline_matched[baseline_index] = true;
        self.baseline_indices[current_index] = Some(baseline_index);
        self.match_count += 1;
    }

    pub(super) fn count_pairs(&self) -> usize {
        self.items.baseline.len() + self.items.current.len() - self.match_count
    }

    /// Yields each current item with its baseline item, and then each item that is only in the baseline.
    pub(super) fn into_pairs(self) -> impl Iterator<Item = Paired<Option<T>>> {
        let Paired { baseline, current } = self.items;
        let current_pairs =
            self.baseline_indices
                .into_iter()
                .zip(current)
                .map(|(baseline_index, item)| {
                    Paired::new(baseline_index.map(|index| baseline[index]), Some(*item))
                });
        let removed_pairs = self
            .is_baseline_matched
            .into_iter()
            .zip(baseline)
            .filter(|(is_matched, _)| !is_matched)
            .map(|(_, item)| Paired::new(Some(*item), None));
        current_pairs.chain(removed_pairs)
    }
}
