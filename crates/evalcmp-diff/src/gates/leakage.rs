//! Attributes the matches of a leak scan to cases and partitions.

use std::collections::BTreeSet;

use evalcmp_model::Paired;

use super::context::GateContext;
use super::outcome::GateOutcome;
use super::split::{PartitionKind, ResolvedSplit};
use crate::diagnostics::ComparisonWarning;
use crate::leak_scan::{LeakScan, ScannedFile, TextRole, UnscannedFile};
use crate::pairing::CaseIndex;
use crate::preparation::map_cases_to_view;

const MAX_LISTED_HITS: usize = 200;

/// The case text that was found in the harness.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Leakage {
    /// The files that were scanned.
    pub scanned_files: Vec<ScannedFile>,
    /// The files that could not be scanned.
    pub unscanned_files: Vec<UnscannedFile>,
    /// The minimum length of a text that was searched for, in characters.
    pub min_chars: usize,
    /// The number of cases in the current run that had no text to search for.
    pub textless_case_count: usize,
    /// Up to 200 hits. Those of held-out cases come first.
    pub hits: Vec<LeakHit>,
    /// The number of hits, listed or not.
    pub hit_count: usize,
    /// The number of hits of held-out cases, listed or not.
    pub held_out_hit_count: usize,
    /// Whether `hits` omits some hits.
    pub is_truncated: bool,
}

/// An occurrence of one text of one case in one file.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub struct LeakHit {
    /// The partition of the case, if there is a split.
    pub partition: Option<PartitionKind>,
    /// The path of the file.
    pub file: String,
    /// The number of the line on which the text starts.
    pub line: usize,
    /// The name of the case, after its group label if it has one.
    pub case_id: String,
    /// Whether the text is a question or an expected answer.
    pub role: TextRole,
    /// The start of the text.
    pub text: String,
}

/// Reports leaks and warns of them. Only the generalization gate fails because of one.
pub(super) fn evaluate_leakage(
    context: &GateContext,
    scan: &LeakScan,
    split: Option<&ResolvedSplit>,
) -> GateOutcome<Leakage> {
    let hits = collect_hits(context, scan, split);
    let hit_count = hits.len();
    let leakage = Leakage {
        scanned_files: scan.scanned.clone(),
        unscanned_files: scan.unscanned.clone(),
        min_chars: scan.min_chars,
        textless_case_count: scan.textless_case_count,
        hit_count,
        held_out_hit_count: hits
            .iter()
            .filter(|hit| hit.partition == Some(PartitionKind::HeldOut))
            .count(),
        is_truncated: hit_count > MAX_LISTED_HITS,
        hits: hits.into_iter().take(MAX_LISTED_HITS).collect(),
    };

    let mut outcome = GateOutcome::new(leakage, None);
    if hit_count > 0 {
        outcome
            .warnings
            .push(ComparisonWarning::LeakedText { hit_count });
    }
    if !scan.unscanned.is_empty() {
        outcome
            .warnings
            .push(ComparisonWarning::UnscannedFiles(scan.unscanned.clone()));
    }
    if scan.textless_case_count > 0 {
        outcome.warnings.push(ComparisonWarning::TextlessCases {
            case_count: scan.textless_case_count,
        });
    }
    outcome
}

/// Returns a set, because a case that both runs have matches twice.
fn collect_hits(
    context: &GateContext,
    scan: &LeakScan,
    split: Option<&ResolvedSplit>,
) -> BTreeSet<LeakHit> {
    let pairing = context.pairing;
    // The scan refers to the cases of the input runs, which may have been replaced by version 1 views.
    let case_indices: Paired<Vec<Option<CaseIndex>>> = Paired::from_fn(|side| {
        let pair_indices = pairing.map_run_cases(side);
        let view_indices = map_cases_to_view(context.input_runs[side], pairing.runs[side]);
        view_indices
            .into_iter()
            .map(|view_index| pair_indices[view_index?])
            .collect()
    });

    let mut hits = BTreeSet::new();
    for leak_match in &scan.matches {
        if let Some(&Some(case_index)) = case_indices[leak_match.side].get(leak_match.case_index)
            && let Some(file) = scan.scanned.get(leak_match.file_index)
        {
            hits.insert(LeakHit {
                partition: split.map(|split| split.get_partition(case_index)),
                file: file.path.clone(),
                line: leak_match.line,
                case_id: pairing.format_case_id(&pairing[case_index]).into_owned(),
                role: leak_match.role,
                text: leak_match.text.clone(),
            });
        }
    }
    hits
}
