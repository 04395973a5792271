//! Determines whether two inputs hold the same run, and when and at which commit a run was made.

use std::time::Duration;

use evalcmp_model::{Case, Digest, Lapse, Metric, Paired, Run, RunInfo};
use foldhash::{HashMap, HashSet};

use crate::digest_builder::DigestBuilder;

/// The length of Git's shortest default abbreviation of a commit hash.
const MIN_COMMIT_HASH_CHARS: usize = 7;

/// Whether both runs have the same id and the same results. A snapshot is the same run as its source.
/// A re-scored or edited log keeps its id, but not its results.
pub(crate) fn is_same_run(runs: Paired<&Run>) -> bool {
    let id = &runs.baseline.info().id;
    if id.is_none() || *id != runs.current.info().id {
        return false;
    }
    has_same_source(runs)
        || runs.baseline.cases().len() == runs.current.cases().len()
            && contains_results(runs.baseline, runs.current)
}

/// Whether both runs were read from the same bytes, directly or through a snapshot.
pub(crate) fn has_same_source(runs: Paired<&Run>) -> bool {
    let digests = runs.map(|run| run.info().provenance.original_sha256());
    digests.baseline.is_some() && digests.baseline == digests.current
}

/// Whether one run holds the attempts of the other: as a copy in any encoding, a snapshot, a re-scored
/// log or a shard.
pub(crate) fn is_repeat(first: &Run, second: &Run) -> bool {
    if let (Some(first_id), Some(second_id)) = (&first.info().id, &second.info().id)
        && first_id == second_id
    {
        return true;
    }
    if has_same_source(Paired::new(first, second)) || has_nested_sources(first, second) {
        return true;
    }
    // A caller that builds runs in memory knows that they are separate, even if their results are equal.
    let is_in_memory = |run: &Run| run.info().provenance.sources.is_empty();
    if is_in_memory(first) || is_in_memory(second) || has_conflicting_metadata(first, second) {
        return false;
    }
    if first.cases().len() >= second.cases().len() {
        contains_results(first, second)
    } else {
        contains_results(second, first)
    }
}

/// Whether the recorded ids or times show that two runs are separate executions. A run that was merged
/// from shards has neither the id nor the time of each shard, so only runs of equal size can conflict.
fn has_conflicting_metadata(first: &Run, second: &Run) -> bool {
    let is_conflict = |first: &Option<String>, second: &Option<String>| {
        first.is_some() && second.is_some() && first != second
    };
    if is_conflict(&first.info().id, &second.info().id) {
        return true;
    }
    first.cases().len() == second.cases().len()
        && is_conflict(&first.info().time, &second.info().time)
}

/// Whether all files of one run are among the other's. One shared file is not enough: empty shards are equal.
fn has_nested_sources(first: &Run, second: &Run) -> bool {
    let collect_digests = |run: &Run| -> HashSet<_> {
        let sources = &run.info().provenance.sources;
        sources.iter().map(|source| source.sha256).collect()
    };
    let first = collect_digests(first);
    let second = collect_digests(second);
    !first.is_empty()
        && !second.is_empty()
        && (first.is_subset(&second) || second.is_subset(&first))
}

/// Whether every case of `part` is in `whole` with equal results, as far as both runs record them.
fn contains_results(whole: &Run, part: &Run) -> bool {
    let omits_trials = whole.info().omits_trials || part.info().omits_trials;
    if omits_trials
        && whole.cases().len() == part.cases().len()
        && let Some(whole_digest) = whole.digest_trials()
        && let Some(part_digest) = part.digest_trials()
        && whole_digest != part_digest
    {
        return false;
    }
    let digest_case = if omits_trials {
        digest_case_outcomes
    } else {
        digest_case_results
    };
    let mut cases_by_digest = HashMap::default();
    for case in whole.cases() {
        cases_by_digest.insert(digest_case(whole, case), case);
    }
    part.cases().iter().all(|case| {
        cases_by_digest
            .get(&digest_case(part, case))
            .is_some_and(|other| !has_different_timing(case, other))
    })
}

fn has_different_timing(first: &Case, second: &Case) -> bool {
    first.trials().iter().any(|trial| {
        let first_seconds = trial.get_usage(Metric::Duration);
        let second_seconds = second
            .find_trial(trial.index())
            .and_then(|trial| trial.get_usage(Metric::Duration));
        first_seconds.is_some() && second_seconds.is_some() && first_seconds != second_seconds
    })
}

/// Starts a digest with the names and the fingerprints of `case` and its checks.
fn start_case_digest(run: &Run, case: &Case) -> DigestBuilder {
    let mut builder = DigestBuilder::default();
    builder.add_group(&run.groups()[case.group().index()]);
    builder.add_text(case.name());
    builder.add_digest(Some(case.fingerprint().to_digest()));
    for check in case.checks() {
        builder.add_text(check.spec().name());
        builder.add_digest(Some(check.spec().fingerprint.to_digest()));
    }
    builder
}

/// Covers the parts of a case that every snapshot keeps.
fn digest_case_outcomes(run: &Run, case: &Case) -> Digest {
    let mut builder = start_case_digest(run, case);
    for check in case.checks() {
        builder.add_outcomes(check.attempts());
    }
    builder.add_outcomes(case.lapses().iter().map(Lapse::attempt));
    builder.finish()
}

/// Also covers the order, the outputs and the usage of the trials, but neither text nor timing.
fn digest_case_results(run: &Run, case: &Case) -> Digest {
    let mut builder = start_case_digest(run, case);
    for check in case.checks() {
        builder.add_attempts(case, check.attempts());
    }
    for lapse in case.lapses() {
        builder.add_attempts(case, std::slice::from_ref(lapse.attempt()));
    }
    for trial in case.trials() {
        for metric in [Metric::Cost, Metric::Tokens] {
            if let Some(amount) = trial.get_usage(metric) {
                builder.add_number(Some(amount));
            }
        }
    }
    builder.finish()
}

/// Identifies one execution of an evaluation, equally in its own files and in a snapshot of them.
/// It covers the recorded id and time; without those, the files; and for a run built in memory, the results.
pub(crate) fn digest_run_identity(run: &Run) -> Digest {
    let info = run.info();
    if info.id.is_some() || info.time.is_some() {
        let mut builder = DigestBuilder::default();
        builder.add_text(info.id.as_deref().unwrap_or_default());
        builder.add_text(info.time.as_deref().unwrap_or_default());
        return builder.finish();
    }
    if let Some(sha256) = info.provenance.original_sha256() {
        return Digest::from_content(sha256.0);
    }
    let case_digests = run
        .cases()
        .iter()
        .map(|case| digest_case_results(run, case));
    Digest::from_unordered(case_digests)
}

/// Returns how much earlier the current run was made than the baseline, if it was earlier.
pub(crate) fn measure_current_older_by(runs: Paired<&Run>) -> Option<Duration> {
    let times = runs
        .map(|run| RunInfo::parse_time(run.info().time.as_deref()?))
        .transpose()?;
    let difference = times.baseline.duration_since(times.current);
    difference.is_positive().then(|| difference.unsigned_abs())
}

/// Whether `text` is a full or abbreviated commit hash, in SHA-1 or SHA-256.
pub(crate) fn is_commit_hash(text: &str) -> bool {
    (MIN_COMMIT_HASH_CHARS..=64).contains(&text.len()) && is_hexadecimal(text)
}

fn is_hexadecimal(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_hexdigit())
}

/// Whether the `recorded` commit is the `expected` one. Either may be abbreviated. `recorded` may be the
/// output of `git describe`; for a bare tag name, which holds no hash, the result is `None`.
pub(crate) fn match_commit(recorded: &str, expected: &str) -> Option<bool> {
    let recorded = recorded.trim().trim_suffix("-dirty");
    let hash = recorded
        .rsplit_once("-g")
        .map_or(recorded, |(_, hash)| hash);
    if hash.is_empty() || !is_hexadecimal(hash) {
        return None;
    }
    let shared_length = hash.len().min(expected.len());
    Some(
        hash.as_bytes()[..shared_length]
            .eq_ignore_ascii_case(&expected.as_bytes()[..shared_length]),
    )
}
