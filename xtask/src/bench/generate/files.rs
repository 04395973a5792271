//! File handling that the formats share.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::Path;

use anyhow::{Context, Result};
use serde_json::Value;

use crate::workspace::get_workspace_root;

/// The string in a document that `write_document` replaces with the records.
pub const RECORDS_PLACEHOLDER: &str = "@records";
const BUFFER_BYTES: usize = 1 << 20;

/// Reads a JSON file of the fixtures, to use as a template.
pub fn read_fixture(relative_path: &str) -> Result<Value> {
    let path = get_workspace_root().join("fixtures").join(relative_path);
    Ok(serde_json::from_slice(&fs::read(path)?)?)
}

/// Creates the file and its parent directories.
pub fn create_file(path: &Path) -> Result<BufWriter<File>> {
    if let Some(directory) = path.parent() {
        fs::create_dir_all(directory)?;
    }
    Ok(BufWriter::with_capacity(BUFFER_BYTES, File::create(path)?))
}

pub fn write_json_lines(path: &Path, records: impl IntoIterator<Item = Value>) -> Result<()> {
    let mut file = create_file(path)?;
    for record in records {
        writeln!(file, "{record}")?;
    }
    Ok(file.flush()?)
}

/// Writes `document` as indented JSON, with the serialized `records` in place of [`RECORDS_PLACEHOLDER`].
pub fn write_document(
    path: &Path,
    document: &Value,
    records: impl Iterator<Item = String>,
) -> Result<()> {
    let document = format_indented(document);
    let (prefix, suffix) = document
        .split_once(&format!("\"{RECORDS_PLACEHOLDER}\""))
        .context("the document has no placeholder for the records")?;
    let line_break_and_indent = &prefix[prefix.trim_end().len()..];
    let mut file = create_file(path)?;
    file.write_all(prefix.as_bytes())?;
    for (index, record) in records.enumerate() {
        if index > 0 {
            write!(file, ",{line_break_and_indent}")?;
        }
        file.write_all(record.replace('\n', line_break_and_indent).as_bytes())?;
    }
    file.write_all(suffix.as_bytes())?;
    Ok(file.flush()?)
}

pub fn format_indented(value: &Value) -> String {
    format!("{value:#}")
}
