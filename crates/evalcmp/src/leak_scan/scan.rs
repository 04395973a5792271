//! Searches every harness file for the text of two runs' cases.

use evalcmp_diff::gates::{LeakMatch, LeakScan, ScannedFile, UnscannedFile};
use evalcmp_model::{Paired, RunSide, Sha256, text};
use foldhash::HashSet;

use super::harness_files::{HarnessFile, read_harness_files};
use super::normalize::NormalizedText;
use super::search_patterns::{PatternSearcher, SearchPattern, collect_patterns};
use crate::error::FileError;
use crate::{Error, Options, Result, Run, TextRetention};

const MIN_LEAK_CHARS: usize = 4;
const MAX_QUOTED_CHARS: usize = 80;

/// Checks `leak_min_chars`, and that every harness path exists.
pub(crate) fn validate_options(options: &Options) -> Result<()> {
    if options.leak_min_chars < MIN_LEAK_CHARS {
        return Err(Error::LeakMinCharsTooSmall {
            actual: options.leak_min_chars,
            minimum: MIN_LEAK_CHARS,
        });
    }
    for path in &options.harness {
        path.metadata().map_err(FileError::wrap_read(path))?;
    }
    Ok(())
}

/// Scans each file of `options.harness` once. A file that cannot be scanned is listed in the result.
pub(crate) fn scan_harness(baseline: &Run, current: &Run, options: &Options) -> LeakScan {
    let patterns = collect_patterns(Paired::new(baseline, current), options.leak_min_chars);
    let searched_case_count = count_current_cases(&patterns);
    let mut scan = LeakScan {
        min_chars: options.leak_min_chars,
        textless_case_count: current.cases().len() - searched_case_count,
        ..LeakScan::default()
    };
    let provenance = &current.info().provenance;
    if provenance.origin.is_some() && searched_case_count == 0 {
        scan.unscanned.push(UnscannedFile {
            path: provenance.name.clone(),
            cause: "a snapshot has no case text to look for; give the tool's own file".to_owned(),
        });
    }
    let searcher = PatternSearcher::new(&patterns);
    let files = options
        .harness
        .iter()
        .flat_map(|root| read_harness_files(root));
    for HarnessFile {
        display_path: path,
        content,
    } in files
    {
        match (content, &searcher) {
            (Ok(bytes), Ok(searcher)) => {
                scan_file(&mut scan, searcher, path, &bytes, options.text_retention)
            }
            (Err(cause), _) => scan.unscanned.push(UnscannedFile { path, cause }),
            (_, Err(error)) => {
                let cause = error.to_string();
                scan.unscanned.push(UnscannedFile { path, cause });
            }
        }
    }
    scan
}

fn count_current_cases(patterns: &[SearchPattern]) -> usize {
    let case_indexes: HashSet<usize> = patterns
        .iter()
        .flat_map(|pattern| &pattern.owners)
        .filter(|owner| owner.side == RunSide::Current)
        .map(|owner| owner.case_index)
        .collect();
    case_indexes.len()
}

fn scan_file(
    scan: &mut LeakScan,
    searcher: &PatternSearcher,
    path: String,
    bytes: &[u8],
    retention: TextRetention,
) {
    let file_text = match evalcmp_load::read_text(bytes) {
        Ok(file_text) if !file_text.contains('\0') => file_text,
        _ => {
            scan.unscanned.push(UnscannedFile {
                path: path.clone(),
                cause: "not UTF-8 text, so only its ASCII was searched".to_owned(),
            });
            String::from_utf8_lossy(bytes).replace('\0', "")
        }
    };
    let haystack = NormalizedText::new(&file_text);
    for pattern_match in searcher.find_first_matches(&haystack.text) {
        let pattern = pattern_match.pattern;
        let quote = match retention {
            TextRetention::Nothing => "".into(),
            _ => text::truncate_text(&pattern.text, MAX_QUOTED_CHARS),
        };
        let line = haystack.get_line_number(pattern_match.offset);
        for owner in &pattern.owners {
            scan.matches.push(LeakMatch {
                file_index: scan.scanned.len(),
                line,
                side: owner.side,
                case_index: owner.case_index,
                role: owner.role,
                text: quote.to_string(),
            });
        }
    }
    scan.scanned.push(ScannedFile {
        path,
        sha256: Sha256::from_content(bytes),
        byte_count: bytes.len() as u64,
    });
}
