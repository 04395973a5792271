//! Finds the anchors of credentials in a text.
//!
//! The anchors are many and short, and most consist of common letters. On prose, the SIMD search of
//! `aho-corasick` then reports a candidate every few bytes, and one lookup for each position is faster.

use std::ops::Range;
use std::sync::LazyLock;

use super::anchors::{NAME_ANCHORS, Shape, TOKEN_ANCHORS};

/// The length of the shortest anchor.
const PREFIX_BYTES: usize = 3;
const BLOCK_BYTES: usize = 16;
const HASH_BITS: u32 = 15;

static ANCHOR_TABLE: LazyLock<AnchorTable> = LazyLock::new(AnchorTable::new);

/// An occurrence of an anchor in a text.
pub(super) struct AnchorMatch {
    pub(super) range: Range<usize>,
    /// The shape of the token that it starts, or `None` if it is part of a sensitive name.
    pub(super) shape: Option<Shape>,
}

struct AnchorTable {
    /// Sorted by the hash of the prefix, and then longest first.
    anchors: Vec<(&'static [u8], Option<Shape>)>,
    /// For each hash, the index in `anchors` of the first anchor that has it, or `u8::MAX`.
    first_indices: Box<[u8; 1 << HASH_BITS]>,
}

impl AnchorTable {
    fn new() -> Self {
        let tokens = TOKEN_ANCHORS.map(|(text, shape)| (text.as_bytes(), Some(shape)));
        let names = NAME_ANCHORS.map(|text| (text.as_bytes(), None));
        let mut anchors = [&tokens[..], &names].concat();
        anchors.sort_by_key(|(text, _)| (hash_prefix(text), usize::MAX - text.len()));
        let mut first_indices = Box::new([u8::MAX; _]);
        for (index, (text, _)) in anchors.iter().enumerate().rev() {
            first_indices[hash_prefix(text)] = index as u8;
        }
        Self {
            anchors,
            first_indices,
        }
    }

    /// Returns the first offset in `text` whose prefix has the hash of an anchor.
    fn find_candidate(&self, text: &[u8]) -> Option<usize> {
        // A window has one byte to spare, so that its prefix is read with a single load.
        let is_candidate =
            |window: &[u8; PREFIX_BYTES + 1]| self.first_indices[hash_window(*window)] != u8::MAX;
        let mut offset = 0;
        // The loop over a block is unrolled, since its length is constant.
        while let Some(block) = text[offset..].first_chunk::<{ BLOCK_BYTES + PREFIX_BYTES }>() {
            if let Some(position) = block.array_windows().position(is_candidate) {
                return Some(offset + position);
            }
            offset += BLOCK_BYTES;
        }
        Some(offset + text[offset..].array_windows().position(is_candidate)?)
    }

    /// Returns the longest anchor at the first offset, from `offset` on, at which one starts.
    fn find_next(&self, text: &[u8], mut offset: usize) -> Option<AnchorMatch> {
        loop {
            offset += self.find_candidate(text.get(offset..)?)?;
            let rest = &text[offset..];
            let hash = hash_prefix(rest);
            let anchor = self.anchors[usize::from(self.first_indices[hash])..]
                .iter()
                .take_while(|(anchor, _)| hash_prefix(anchor) == hash)
                .find(|(anchor, _)| rest.starts_with(anchor));
            if let Some(&(anchor, shape)) = anchor {
                let range = offset..offset + anchor.len();
                return Some(AnchorMatch { range, shape });
            }
            offset += 1;
        }
    }
}

fn hash_prefix(text: &[u8]) -> usize {
    hash_window([text[0], text[1], text[2], 0])
}

/// Hashes the first `PREFIX_BYTES` of `window`. The factor's low byte is 0, which drops the last byte.
fn hash_window(window: [u8; PREFIX_BYTES + 1]) -> usize {
    (u32::from_le_bytes(window).wrapping_mul(0x9e37_7900) >> (u32::BITS - HASH_BITS)) as usize
}

/// Iterates over the anchors in `text` by their start. They may overlap.
///
/// One in the last `PREFIX_BYTES` bytes is omitted, because no credential follows it.
pub(super) fn find_anchors(text: &[u8]) -> impl Iterator<Item = AnchorMatch> {
    let table = &*ANCHOR_TABLE;
    std::iter::successors(table.find_next(text, 0), |previous| {
        table.find_next(text, previous.range.start + 1)
    })
}

/// Returns false only if `text` holds no credential, under the current rules and those of version 1.
pub(crate) fn contains_anchor(text: &str) -> bool {
    ANCHOR_TABLE.find_next(text.as_bytes(), 0).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_anchor_is_found_whole() {
        let token_texts = TOKEN_ANCHORS.map(|(text, _)| text);
        for anchor in token_texts.into_iter().chain(NAME_ANCHORS) {
            for offset in 0..=2 * BLOCK_BYTES {
                for suffix in ["!", &"é".repeat(BLOCK_BYTES)] {
                    let text = [&" ".repeat(offset), anchor, suffix].concat();
                    let first_match = find_anchors(text.as_bytes()).next().unwrap();
                    assert_eq!(first_match.range, offset..offset + anchor.len());
                }
            }
        }
        assert!(!contains_anchor("a bass with a signal, in autumn"));
    }
}
