//! Keeps apart the results of a test that several configurations in one directory share.

use evalcmp_model::{Group, Run, text};
use foldhash::{HashMap, HashSet};

use crate::context::LoadedShard;

/// The key of `config.description` in the configuration of a shard.
pub(super) const DESCRIPTION_KEY: &str = "description";

/// A shard that has some case names in common with other shards.
struct OverlappingShard {
    shard_index: usize,
    shared_case_indices: Vec<usize>,
    case_count: usize,
}

/// Appends the name of its file to each case that is in several of `shards`.
///
/// If the shards look like successive runs of one configuration, they are left unchanged, so that
/// the directory is refused.
pub(super) fn separate_shared_tests(shards: &mut [LoadedShard]) {
    let runs: Vec<&Run> = shards.iter().map(|shard| &shard.loaded.run).collect();
    if runs.len() < 2 || !has_duplicate_case(&runs) {
        return;
    }
    let overlaps = find_overlapping_shards(&runs);
    if !are_distinct_configs(shards, &overlaps) {
        return;
    }
    let file_names: Vec<String> = overlaps
        .iter()
        .map(|overlap| runs[overlap.shard_index].info().provenance.name.clone())
        .collect();
    let warning = format!(
        "These files share some tests and are read as different configurations, so check that none is stale: {}.",
        text::quote_list(&file_names)
    );
    for (overlap, file_name) in overlaps.iter().zip(&file_names) {
        let shard = &mut shards[overlap.shard_index];
        let run = &mut shard.loaded.run;
        for &case_index in &overlap.shared_case_indices {
            let name = format!("{} [{file_name}]", run.cases()[case_index].name());
            run.rename_case(case_index, &name);
        }
        run.info_mut().provenance.warnings.push(warning.clone());
    }
}

/// Whether merging `runs` would combine the attempts of two of their cases.
fn has_duplicate_case(runs: &[&Run]) -> bool {
    let mut seen_cases = HashSet::default();
    runs.iter().any(|run| {
        run.cases().iter().any(|case| {
            let group = &run.groups()[case.group().index()];
            !seen_cases.insert((
                group,
                case.name(),
                case.fingerprint().identity(),
                case.check_set(),
            ))
        })
    })
}

fn find_overlapping_shards(runs: &[&Run]) -> Vec<OverlappingShard> {
    let mut shard_counts: HashMap<(&Group, &str), usize> = HashMap::default();
    for run in runs {
        for name in list_case_names(run).collect::<HashSet<_>>() {
            *shard_counts.entry(name).or_default() += 1;
        }
    }
    let mut overlaps = Vec::new();
    for (shard_index, run) in runs.iter().enumerate() {
        let shared_names = list_case_names(run)
            .enumerate()
            .filter(|(_, name)| shard_counts[name] > 1);
        let shared_case_indices: Vec<usize> =
            shared_names.map(|(case_index, _)| case_index).collect();
        if !shared_case_indices.is_empty() {
            overlaps.push(OverlappingShard {
                shard_index,
                shared_case_indices,
                case_count: run.cases().len(),
            });
        }
    }
    overlaps
}

fn list_case_names(run: &Run) -> impl Iterator<Item = (&Group, &str)> {
    run.cases()
        .iter()
        .map(|case| (&run.groups()[case.group().index()], case.name()))
}

/// Whether the `overlaps` among `shards` are between configurations and not between runs of one.
///
/// If each has its own description, they must not all have the same tests. Without descriptions,
/// at most half of the tests of each may be shared.
fn are_distinct_configs(shards: &[LoadedShard], overlaps: &[OverlappingShard]) -> bool {
    let descriptions: Vec<&String> = overlaps
        .iter()
        .filter_map(|overlap| shards[overlap.shard_index].config.get(DESCRIPTION_KEY))
        .collect();
    if HashSet::from_iter(&descriptions).len() < descriptions.len() {
        return false;
    }
    if descriptions.len() == overlaps.len() {
        return overlaps
            .iter()
            .any(|overlap| overlap.shared_case_indices.len() < overlap.case_count);
    }
    overlaps
        .iter()
        .all(|overlap| 2 * overlap.shared_case_indices.len() <= overlap.case_count)
}
