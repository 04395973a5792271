//! A position in an input file.

use std::fmt;

use evalcmp_model::text;

/// A position in an input file. Lines and columns start at 1, and a column counts bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Location {
    /// The member of an archive.
    pub member: Option<String>,
    /// The line of the file or of the member.
    pub line: Option<usize>,
    /// The row of a table that has no lines.
    pub row: Option<usize>,
    /// The column in that line.
    pub column: Option<usize>,
}

impl fmt::Display for Location {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut parts = Vec::new();
        if let Some(member) = &self.member {
            parts.push(format!("member {}", text::quote_text(member)));
        }
        if let Some(line) = self.line {
            parts.push(format!("line {line}"));
        }
        if let Some(row) = self.row {
            parts.push(format!("row {row}"));
        }
        if let Some(column) = self.column {
            parts.push(format!("column {column}"));
        }
        formatter.write_str(&parts.join(", "))
    }
}
