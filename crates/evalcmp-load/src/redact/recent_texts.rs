//! A small cache that lets the credential search skip repeated texts.

use std::hash::BuildHasher;

use foldhash::quality::RandomState;

const SLOT_COUNT: usize = 1024;

/// A direct-mapped set of text hashes. A newer text evicts an older one that has the same slot.
pub(super) struct RecentTexts {
    hasher: RandomState,
    hashes: Vec<Option<u64>>,
}

impl Default for RecentTexts {
    fn default() -> Self {
        Self {
            hasher: RandomState::default(),
            hashes: vec![None; SLOT_COUNT],
        }
    }
}

impl RecentTexts {
    pub(super) fn contains(&self, text: &str) -> bool {
        let hash = self.hasher.hash_one(text);
        self.hashes[hash as usize % SLOT_COUNT] == Some(hash)
    }

    /// Adds `text`, and returns whether it was absent.
    pub(super) fn insert(&mut self, text: &str) -> bool {
        let hash = self.hasher.hash_one(text);
        self.hashes[hash as usize % SLOT_COUNT].replace(hash) != Some(hash)
    }
}
