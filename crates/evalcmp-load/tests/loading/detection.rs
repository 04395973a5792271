//! Format detection, and overriding it.

use std::assert_matches;
use std::error::Error;
use std::io::Write;

use evalcmp_load::{LoadErrorCause, UnrecognisedContent};
use flate2::Compression;
use flate2::write::GzEncoder;

use crate::support::{TestDirectory, format_passing_line, list_case_names};

const JUNIT_REPORT: &str = r#"<testsuite><testcase name="from-xml"/></testsuite>"#;

fn read_fixture(path: &str) -> Vec<u8> {
    std::fs::read(format!(
        "{}/../../fixtures/{path}",
        env!("CARGO_MANIFEST_DIR")
    ))
    .unwrap()
}

fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

#[test]
fn explicit_format_overrides_a_wrong_detection() {
    let directory = TestDirectory::new();
    directory.write_file(
        "runs/a.jsonl",
        r#"{"testCases": 3, "case": "a", "passed": true}"#,
    );
    assert!(directory.load_run("runs/a.jsonl").is_err());
    for path in ["runs/a.jsonl", "runs"] {
        let run = directory.load_run_as(path, "evalcmp").unwrap();
        assert_eq!(list_case_names(&run), ["a"]);
    }
}

#[test]
fn file_that_does_not_fit_the_explicit_format_is_refused_with_its_own_format() {
    let directory = TestDirectory::new();
    directory.write_file("a.jsonl", format_passing_line("a"));
    for format in evalcmp_load::Format::list_all() {
        // JSON Lines of the evalcmp format is also a table.
        if !["evalcmp", "table"].contains(&format.name()) {
            let error = directory.load_run_as("a.jsonl", format.name()).unwrap_err();
            assert_matches!(
                error.cause(),
                LoadErrorCause::FormatMismatch { expected, detected }
                    if *expected == format && detected.name() == "evalcmp"
            );
        }
    }
}

#[test]
fn empty_file_is_refused_under_every_explicit_format() {
    let directory = TestDirectory::new();
    directory.write_file("empty.json", "");
    for format in evalcmp_load::Format::list_all() {
        let error = directory
            .load_run_as("empty.json", format.name())
            .unwrap_err();
        assert_matches!(
            error.cause(),
            LoadErrorCause::Unrecognised {
                content: UnrecognisedContent::Empty,
                ..
            },
            "{format}"
        );
    }
}

#[test]
fn explicit_format_selects_the_files_of_a_mixed_directory() {
    let directory = TestDirectory::new();
    directory
        .write_file("run/a.jsonl", format_passing_line("a"))
        .write_file("run/b.xml", JUNIT_REPORT);
    let error = directory.load_run("run").unwrap_err();
    assert_matches!(error.cause(), LoadErrorCause::MixedFormats { .. });

    let run = directory.load_run_as("run", "junit").unwrap();
    assert_eq!(list_case_names(&run), ["from-xml"]);
    assert_eq!(
        run.info().provenance.warnings,
        ["Not in the chosen format, so skipped: `a.jsonl`."]
    );
}

#[test]
fn gzipped_archive_loads_like_the_archive() {
    let archive = read_fixture("inspect/list-score/baseline.eval");
    let directory = TestDirectory::new();
    directory
        .write_file("log.eval", &archive)
        .write_file("log.eval.gz", compress_gzip(&archive));
    let expected = directory.load_run("log.eval").unwrap();
    assert_eq!(
        directory.load_run("log.eval.gz").unwrap().cases(),
        expected.cases()
    );
}

#[test]
fn corrupt_gzip_error_has_a_path_and_a_source() {
    let mut bytes = compress_gzip(format_passing_line("a").as_bytes());
    let checksum_index = bytes.len() - 8;
    bytes[checksum_index] ^= 0xff;
    let directory = TestDirectory::new();
    let error = directory
        .write_file("a.jsonl.gz", bytes)
        .load_run("a.jsonl.gz")
        .unwrap_err();
    assert_matches!(error.cause(), LoadErrorCause::Corrupt(_));
    assert_eq!(error.path(), Some(&*directory.join_path("a.jsonl.gz")));
    assert!(error.source().is_some());
}

#[cfg(feature = "inspect")]
#[test]
fn zstd_member_with_a_wrong_checksum_is_refused() {
    /// The offsets of two fields in an entry of the central directory.
    const CHECKSUM_OFFSET: usize = 16;
    const NAME_OFFSET: usize = 46;

    let mut archive = read_fixture("inspect/headline-up-check-down/baseline.eval");
    let name_start = memchr::memmem::rfind(&archive, b"samples/refund_epoch_1.json").unwrap();
    archive[name_start - NAME_OFFSET + CHECKSUM_OFFSET] ^= 0xff;
    let directory = TestDirectory::new();
    let error = directory
        .write_file("log.eval", archive)
        .load_run("log.eval")
        .unwrap_err();
    assert_matches!(error.cause(), LoadErrorCause::Corrupt(_));
    assert!(error.to_string().contains("refund_epoch_1.json"), "{error}");
}
