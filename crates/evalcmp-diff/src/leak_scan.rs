//! The result of searching prompts and code for the text of cases. The facade crate performs the search.

use evalcmp_model::{RunSide, Sha256};

/// The result of scanning files for the case text of two runs.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LeakScan {
    /// The minimum length of a text that was searched for, in characters.
    pub min_chars: usize,
    /// The files that were scanned.
    pub scanned: Vec<ScannedFile>,
    /// The files that could not be scanned.
    pub unscanned: Vec<UnscannedFile>,
    /// The number of cases in the current run that had no text to search for.
    pub textless_case_count: usize,
    /// The first occurrence in each file of each text of each case.
    pub matches: Vec<LeakMatch>,
}

/// An occurrence of one text of one case in one file.
#[derive(Clone, Debug, PartialEq)]
pub struct LeakMatch {
    /// The index of the file in [`LeakScan::scanned`].
    pub file_index: usize,
    /// The number of the line on which the text starts.
    pub line: usize,
    /// The run that has the case.
    pub side: RunSide,
    /// The index of the case in [`Run::cases`](evalcmp_model::Run::cases).
    pub case_index: usize,
    /// Whether the text is a question or an expected answer.
    pub role: TextRole,
    /// The start of the text.
    pub text: String,
}

/// A file that was scanned.
#[derive(Clone, Debug, PartialEq)]
pub struct ScannedFile {
    /// The path, starting at the last component of the path that was given.
    pub path: String,
    /// The digest of the content.
    pub sha256: Sha256,
    /// The size of the content.
    pub byte_count: u64,
}

/// A file that could not be scanned.
#[derive(Clone, Debug, PartialEq)]
pub struct UnscannedFile {
    /// The path.
    pub path: String,
    /// Why the file could not be scanned.
    pub cause: String,
}

/// The part of a case that a text belongs to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum TextRole {
    /// A part of the question.
    Input,
    /// An expected answer.
    Expected,
}
