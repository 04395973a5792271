//! The stored result of the leak scan. The harness is not stored, so the scan cannot be repeated.

use evalcmp_diff::gates::{LeakMatch, LeakScan, ScannedFile, TextRole, UnscannedFile};
use evalcmp_model::{RunSide, Sha256};
use serde::{Deserialize, Serialize};

#[derive(Serialize, Deserialize)]
pub(in crate::report) struct StoredLeakScan {
    min_chars: usize,
    scanned: Vec<StoredScannedFile>,
    unscanned: Vec<StoredUnscannedFile>,
    cases_without_text: usize,
    #[serde(rename = "sightings")]
    matches: Vec<StoredLeakMatch>,
}

#[derive(Serialize, Deserialize)]
struct StoredScannedFile {
    path: String,
    sha256: Sha256,
    #[serde(rename = "bytes")]
    byte_count: u64,
}

#[derive(Serialize, Deserialize)]
struct StoredUnscannedFile {
    path: String,
    cause: String,
}

#[derive(Serialize, Deserialize)]
struct StoredLeakMatch {
    #[serde(rename = "file")]
    file_index: usize,
    line: usize,
    /// 0 for the baseline or 1 for the current run, and the index of the case in that run.
    case: (usize, usize),
    role: StoredTextRole,
    text: String,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum StoredTextRole {
    Input,
    Expected,
}

impl From<&LeakScan> for StoredLeakScan {
    fn from(scan: &LeakScan) -> Self {
        let scanned = scan.scanned.iter().map(|file| StoredScannedFile {
            path: file.path.clone(),
            sha256: file.sha256,
            byte_count: file.byte_count,
        });
        let unscanned = scan.unscanned.iter().map(|file| StoredUnscannedFile {
            path: file.path.clone(),
            cause: file.cause.clone(),
        });
        let matches = scan.matches.iter().map(|leak_match| StoredLeakMatch {
            file_index: leak_match.file_index,
            line: leak_match.line,
            case: (
                usize::from(leak_match.side == RunSide::Current),
                leak_match.case_index,
            ),
            role: match leak_match.role {
                TextRole::Input => StoredTextRole::Input,
                TextRole::Expected => StoredTextRole::Expected,
            },
            text: leak_match.text.clone(),
        });
        Self {
            min_chars: scan.min_chars,
            scanned: scanned.collect(),
            unscanned: unscanned.collect(),
            cases_without_text: scan.textless_case_count,
            matches: matches.collect(),
        }
    }
}

impl From<&StoredLeakScan> for LeakScan {
    fn from(stored: &StoredLeakScan) -> Self {
        let scanned = stored.scanned.iter().map(|file| ScannedFile {
            path: file.path.clone(),
            sha256: file.sha256,
            byte_count: file.byte_count,
        });
        let unscanned = stored.unscanned.iter().map(|file| UnscannedFile {
            path: file.path.clone(),
            cause: file.cause.clone(),
        });
        let matches = stored.matches.iter().map(|leak_match| LeakMatch {
            file_index: leak_match.file_index,
            line: leak_match.line,
            side: if leak_match.case.0 == 0 {
                RunSide::Baseline
            } else {
                RunSide::Current
            },
            case_index: leak_match.case.1,
            role: match leak_match.role {
                StoredTextRole::Input => TextRole::Input,
                StoredTextRole::Expected => TextRole::Expected,
            },
            text: leak_match.text.clone(),
        });
        Self {
            min_chars: stored.min_chars,
            scanned: scanned.collect(),
            unscanned: unscanned.collect(),
            textless_case_count: stored.cases_without_text,
            matches: matches.collect(),
        }
    }
}
