//! JSON Lines, CSV and Parquet with the column names of the evalcmp format.

use std::path::Path;

use anyhow::{Context, Result};
use evalcmp_load::ColumnType::{Integer, Text, Verdict};
use evalcmp_load::{Cell, ColumnSpec, TableContainer, write_table};
use rand::rngs::StdRng;
use rand::{RngExt, SeedableRng};

use super::files::create_file;
use super::workload::Sample;

const GROUP_COUNT: usize = 12;
/// The number of distinct outputs. With the small vocabulary, it lets Parquet compress the texts well.
const OUTPUT_COUNT: usize = 5000;
const WORDS: [&str; 12] = [
    "answer", "basket", "coupon", "deliver", "expiry", "invoice", "ledger", "member", "parcel",
    "payment", "stock", "voucher",
];
const BYTES_PER_WORD: usize = 7;
const COLUMNS: &[ColumnSpec] = &[
    ("group", Text),
    ("case", Text),
    ("attempt", Integer),
    ("check", Text),
    ("passed", Verdict),
    ("input", Text),
    ("output", Text),
];

/// Writes two checks for each sample, in the container that the extension of `path` names.
pub fn write_run(path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
    let container = TableContainer::from_path(path).context("the extension names no container")?;
    let rows = samples.flat_map(|sample| {
        let question = generate_sentence(sample.case_index, sample.question.len());
        let output_seed = (sample.case_index * 7919 + sample.attempt_index * 1009) % OUTPUT_COUNT;
        let output = generate_sentence(output_seed, sample.output.len());
        ["exact", "grounded"].map(|check| {
            vec![
                format!("topic-{}", sample.case_index % GROUP_COUNT).into(),
                sample.name.clone().into(),
                Cell::Integer(sample.attempt_index as i64),
                check.into(),
                Some(sample.passed).into(),
                question.clone().into(),
                output.clone().into(),
            ]
        })
    });
    Ok(write_table(container, COLUMNS, rows, create_file(path)?)?)
}

/// Returns about `byte_count` bytes of words, which depend only on `seed`.
fn generate_sentence(seed: usize, byte_count: usize) -> String {
    let mut rng = StdRng::seed_from_u64(seed as u64);
    let words = (0..byte_count / BYTES_PER_WORD).map(|_| WORDS[rng.random_range(0..WORDS.len())]);
    Vec::from_iter(words).join(" ")
}
