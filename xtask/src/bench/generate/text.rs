//! Random text.

use std::sync::LazyLock;

use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

const VOCABULARY_SIZE: usize = 20_000;
const CORPUS_WORD_COUNT: usize = 600_000;

/// Words with Zipf-like frequencies, including the quotes and line breaks that JSON must escape.
static CORPUS: LazyLock<String> = LazyLock::new(|| {
    let mut rng = StdRng::seed_from_u64(0);
    let mut vocabulary = Vec::from(["the", ".\n", "\"so\"", "NaN", "café"].map(String::from));
    for _ in 0..VOCABULARY_SIZE {
        let length = rng.random_range(2..10);
        vocabulary.push((0..length).map(|_| rng.random_range('a'..='z')).collect());
    }
    let mut words = Vec::new();
    for _ in 0..CORPUS_WORD_COUNT {
        let rank = (vocabulary.len() as f64).powf(rng.random()) as usize;
        words.push(vocabulary[rank - 1].as_str());
    }
    words.join(" ")
});

/// Returns a random excerpt of about `byte_count` bytes.
pub fn sample_text(rng: &mut StdRng, byte_count: usize) -> &'static str {
    let start = CORPUS.floor_char_boundary(rng.random_range(0..CORPUS.len() - byte_count));
    &CORPUS[start..CORPUS.floor_char_boundary(start + byte_count)]
}
