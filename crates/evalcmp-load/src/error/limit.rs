//! The limits that an input can exceed. `limits` holds their values.

/// A documented limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Limit {
    /// The size of one record: a sample, a row, an XML element or a line of a history file.
    #[error("one record exceeds the limit of 256 MiB")]
    Record,
    /// The number of values that are parsed from one record.
    #[error("one record exceeds the limit of 10 million parsed values")]
    RecordValues,
    /// The depth of data that is parsed.
    #[error("the nesting depth exceeds the limit of 128 levels")]
    Nesting,
    /// The decompressed size of a gzip file or an archive.
    #[error("the decompressed size exceeds the limit of 64 GiB")]
    Unpacked,
    /// The compression ratio of a gzip file that decompresses to more than 1 GiB.
    #[error("the decompressed size exceeds the limit of 1 GiB or 200 times the file's size")]
    CompressionRatio,
    /// The number of attempts in a run, including those that errors and skips imply.
    #[error("the run exceeds the limit of 10 million attempts")]
    Attempts,
    /// The number of checks in a run, summed over its cases.
    #[error("the run exceeds the limit of 2 million checks")]
    Checks,
    /// The estimated size of a run in memory.
    #[error("the run exceeds the limit of 1 GiB in memory")]
    RunMemory,
}

impl Limit {
    pub(super) fn get_help(self) -> &'static str {
        match self {
            Self::Record | Self::RecordValues => "Log less data for each sample.",
            Self::Nesting => "Flatten the data.",
            Self::CompressionRatio => "If the file is genuine, decompress it first.",
            Self::Unpacked | Self::Attempts | Self::Checks => {
                "Split the run into smaller runs and compare those."
            }
            Self::RunMemory => "Retain less text, or split the run into smaller runs.",
        }
    }
}
