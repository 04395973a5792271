//! The result of the leak scan.

use evalcmp_diff::gates;
use serde::Serialize;

use crate::json::v1::convert::convert_all;
use crate::json::v1::source::Sha256;

/// Case text in the harness.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
pub(crate) struct Leakage<'a> {
    /// The files that were read.
    files_scanned: Vec<ScannedFile<'a>>,
    /// The files that could not be read.
    files_unscanned: Vec<UnscannedFile<'a>>,
    /// The minimum length of a text that was searched for.
    min_chars: usize,
    /// How many cases of the current run had no text to look for.
    cases_without_text: usize,
    /// Up to 200 hits, those of held-out cases first.
    hits: Vec<Hit<'a>>,
    /// How many hits there are in all.
    total_hits: usize,
    /// How many of all the hits belong to held-out cases.
    held_out_hits: usize,
    /// Whether `hits` is truncated.
    truncated: bool,
}

impl<'a> From<&'a gates::Leakage> for Leakage<'a> {
    fn from(leakage: &'a gates::Leakage) -> Self {
        Self {
            files_scanned: convert_all(&leakage.scanned_files),
            files_unscanned: convert_all(&leakage.unscanned_files),
            min_chars: leakage.min_chars,
            cases_without_text: leakage.textless_case_count,
            hits: convert_all(&leakage.hits),
            total_hits: leakage.hit_count,
            held_out_hits: leakage.held_out_hit_count,
            truncated: leakage.is_truncated,
        }
    }
}

/// A file that was scanned.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct ScannedFile<'a> {
    /// Its path, from the last part of the path that was given.
    path: &'a str,
    /// The digest of its bytes.
    sha256: Sha256,
    /// Its size.
    bytes: u64,
}

impl<'a> From<&'a gates::ScannedFile> for ScannedFile<'a> {
    fn from(file: &'a gates::ScannedFile) -> Self {
        Self {
            path: &file.path,
            sha256: file.sha256.into(),
            bytes: file.byte_count,
        }
    }
}

/// A file that could not be scanned.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct UnscannedFile<'a> {
    /// Its path.
    path: &'a str,
    /// The reason why it could not be scanned.
    cause: &'a str,
}

impl<'a> From<&'a gates::UnscannedFile> for UnscannedFile<'a> {
    fn from(file: &'a gates::UnscannedFile) -> Self {
        Self {
            path: &file.path,
            cause: &file.cause,
        }
    }
}

/// One text of one case in one file.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
struct Hit<'a> {
    /// `held_out` or `tuning`, if there is a split.
    partition: Option<&'static str>,
    /// The file.
    file: &'a str,
    /// The line on which the text starts.
    line: usize,
    /// The case.
    case_id: &'a str,
    /// What the text is to the case.
    role: TextRole,
    /// The start of the text.
    text: &'a str,
}

impl<'a> From<&'a gates::LeakHit> for Hit<'a> {
    fn from(hit: &'a gates::LeakHit) -> Self {
        Self {
            partition: hit.partition.map(|partition| match partition {
                gates::PartitionKind::HeldOut => "held_out",
                gates::PartitionKind::Tuning => "tuning",
            }),
            file: &hit.file,
            line: hit.line,
            case_id: &hit.case_id,
            role: hit.role.into(),
            text: &hit.text,
        }
    }
}

/// What a text is to its case.
#[derive(Serialize)]
#[cfg_attr(feature = "schema", derive(schemars::JsonSchema))]
#[serde(rename_all = "snake_case")]
enum TextRole {
    /// A part of the question.
    Input,
    /// An expected answer.
    Expected,
}

impl From<gates::TextRole> for TextRole {
    fn from(role: gates::TextRole) -> Self {
        match role {
            gates::TextRole::Input => Self::Input,
            gates::TextRole::Expected => Self::Expected,
        }
    }
}
