//! Each documented limit, with the binary running under a cap on its address space.

#![cfg(target_os = "linux")]

use std::fs;
use std::io::Write;
use std::process::{Command, Output};

use flate2::Compression;
use flate2::write::GzEncoder;
use tempfile::TempDir;

const MEBIBYTE: usize = 1 << 20;
/// Half of the 4 GiB that two runs may use.
const ADDRESS_SPACE_KIB: usize = 2 << 20;

/// Returns `text` repeated `count` times as gzip. Gzip members can be concatenated, so it is compressed once.
fn compress_repeated(text: &str, count: usize) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::default());
    encoder.write_all(text.as_bytes()).unwrap();
    encoder.finish().unwrap().repeat(count)
}

/// Returns a gzipped passing record that continues with `prefix`, `count` times `item`, and `suffix`.
fn compress_record(prefix: &str, item: &str, count: usize, suffix: &str) -> Vec<u8> {
    [
        compress_repeated(&format!(r#"{{"case": "a", "passed": true, {prefix}"#), 1),
        compress_repeated(item, count),
        compress_repeated(suffix, 1),
    ]
    .concat()
}

/// Runs `evalcmp show` on a directory of `shards`.
fn show_shards(shards: &[Vec<u8>]) -> Output {
    let directory = TempDir::new().unwrap();
    for (index, content) in shards.iter().enumerate() {
        fs::write(directory.path().join(format!("{index}.json")), content).unwrap();
    }
    Command::new("sh")
        .arg("-c")
        .arg(format!(
            r#"ulimit -v {ADDRESS_SPACE_KIB} && exec "$0" show "$1""#
        ))
        .arg(env!("CARGO_BIN_EXE_evalcmp"))
        .arg(directory.path())
        // Each thread reserves address space, so the cap assumes a fixed number of them.
        .env("RAYON_NUM_THREADS", "2")
        .output()
        .unwrap()
}

#[track_caller]
fn assert_refused(shards: &[Vec<u8>], expected_limit: &str) {
    let output = show_shards(shards);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(2), "{stderr}");
    assert!(stderr.contains(expected_limit), "{stderr}");
}

#[test]
fn large_output_is_hashed_without_a_tree() {
    let items = r#"{"a":0},"#.repeat(100_000);
    let output = show_shards(&[compress_record(r#""output": ["#, &items, 35, "0]}")]);
    assert_eq!(output.status.code(), Some(0), "{output:?}");
}

#[test]
fn record_just_below_the_size_limit_is_loaded() {
    let text = "abc ".repeat(MEBIBYTE / 4);
    let output = show_shards(&[compress_record(r#""output": "\n"#, &text, 255, r#""}"#)]);
    assert_eq!(output.status.code(), Some(0), "{output:?}");
}

#[test]
fn record_past_the_size_limit_is_refused() {
    let text = "abc ".repeat(MEBIBYTE / 4);
    let record = compress_record(r#""output": ""#, &text, 257, r#""}"#);
    assert_refused(&[record], "limit of 256 MiB");
}

#[test]
fn record_past_the_value_limit_is_refused() {
    let items = r#"{"a":0},"#.repeat(100_000);
    let record = compress_record(r#""grader": ["#, &items, 100, "0]}");
    assert_refused(&[record], "limit of 10 million parsed values");
}

#[test]
fn gzip_past_the_compression_ratio_limit_is_refused() {
    let line = format!(
        r#"{{"case": "a", "passed": true, "x": "{}"}}"#,
        "abc ".repeat(MEBIBYTE / 4)
    );
    assert_refused(
        &[compress_repeated(&line, 1100)],
        "200 times the file's size",
    );
}

#[test]
fn attempts_implied_by_errors_count_against_the_limit() {
    let mut text = String::new();
    for index in 0..10_000 {
        text += &format!(r#"{{"case": "a", "check": "{index}", "passed": true}}"#);
    }
    text += &r#"{"case": "a", "error": "timeout"}"#.repeat(10_000);
    assert_refused(&[text.into_bytes()], "limit of 10 million attempts");
}

#[test]
fn run_past_the_check_limit_is_refused() {
    let mut text = String::new();
    for index in 0..=2_000_000 {
        text += &format!(r#"{{"case": {index}, "passed": true}}"#);
    }
    assert_refused(&[text.into_bytes()], "limit of 2 million checks");
}

#[test]
fn shards_count_against_the_memory_limit_together() {
    let name_suffix = compress_repeated(
        &format!(r#"{}", "passed": true}}"#, "abc ".repeat(25_000)),
        1,
    );
    let build_shard = |case_indices: std::ops::Range<usize>| {
        let mut bytes = Vec::new();
        for index in case_indices {
            bytes.extend(compress_repeated(&format!(r#"{{"case": "{index}"#), 1));
            bytes.extend(&name_suffix);
        }
        bytes
    };
    assert_refused(
        &[build_shard(0..1000), build_shard(1000..11_000)],
        "limit of 1 GiB in memory",
    );
}
