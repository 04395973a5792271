//! JUnit XML, as pytest writes it.

use std::io::Write;
use std::path::Path;

use anyhow::Result;

use super::files::create_file;
use super::workload::Sample;

const TESTS_PER_SHARD: usize = 40;
const TESTS_PER_MODULE: usize = 100;
const FAILURE_ELEMENT: &str = r#"<failure message="AssertionError: assert 'a' == 'b'">test_module.py:12: in test_answer&#10;E   AssertionError</failure>"#;

pub fn write_file(path: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
    let mut file = create_file(path)?;
    write!(
        file,
        r#"<?xml version="1.0" encoding="utf-8"?><testsuites><testsuite name="pytest">"#
    )?;
    for sample in samples {
        write!(
            file,
            r#"<testcase classname="tests.area{}.test_module" name="test_answer_with_a_descriptive_name[{}]" time="{}""#,
            sample.case_index / TESTS_PER_MODULE,
            sample.name,
            sample.score
        )?;
        if sample.passed {
            write!(file, " />")?;
        } else {
            write!(file, ">{FAILURE_ELEMENT}</testcase>")?;
        }
    }
    write!(file, "</testsuite></testsuites>")?;
    Ok(file.flush()?)
}

pub fn write_shards(directory: &Path, samples: impl Iterator<Item = Sample>) -> Result<()> {
    let mut samples = samples.peekable();
    let mut shard_index = 0;
    while samples.peek().is_some() {
        write_file(
            &directory.join(format!("{shard_index}.xml")),
            samples.by_ref().take(TESTS_PER_SHARD),
        )?;
        shard_index += 1;
    }
    Ok(())
}
