//! Merging the shards of one run.

use std::collections::{BTreeMap, BTreeSet};

use crate::builder::RunBuilder;
use crate::digest::Digest;
use crate::run::Run;
use crate::run_info::RunInfo;

/// The result of [`Run::merge_shards`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct MergedRun {
    /// The run. A case that is in several shards has the trials of all of them.
    pub run: Run,
    /// The names of those cases. Only the caller knows whether its producer repeats cases.
    pub repeated_case_names: BTreeSet<String>,
}

/// Why shards are not parts of one run.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum MergeError {
    /// Two shards were recorded in different formats.
    #[error(
        "{first_shard} has the format {first_format}, but {other_shard} has the format {other_format}"
    )]
    Formats {
        /// The name of the first shard.
        first_shard: String,
        /// The format of that shard.
        first_format: String,
        /// The name of a shard that disagrees with it.
        other_shard: String,
        /// The format of that shard.
        other_format: String,
    },
    /// Two shards were judged at different pass thresholds.
    #[error(
        "{first_shard} was judged at the pass threshold {first_threshold:?}, but {other_shard} at {other_threshold:?}"
    )]
    Thresholds {
        /// The name of the first shard.
        first_shard: String,
        /// The threshold of that shard.
        first_threshold: f64,
        /// The name of a shard that disagrees with it.
        other_shard: String,
        /// The threshold of that shard.
        other_threshold: f64,
    },
}

impl Run {
    /// Merges `shards` into one run, if they have the same format and pass thresholds.
    pub fn merge_shards(mut shards: Vec<Self>) -> Result<MergedRun, MergeError> {
        validate_formats(&shards)?;
        validate_thresholds(&shards)?;
        if shards
            .iter()
            .any(|shard| shard.info.fingerprint_version == 1)
        {
            shards = shards.iter().map(Self::to_v1_view).collect();
        }

        let mut builder = RunBuilder::default();
        builder.reserve_cases(shards.iter().map(|shard| shard.cases.len()).sum());
        *builder.info() = merge_run_info(&shards);
        let mut repeated_case_names = BTreeSet::new();
        for shard in shards {
            repeated_case_names.extend(builder.append_cases(shard));
        }
        Ok(MergedRun {
            run: builder.finish(),
            repeated_case_names,
        })
    }
}

fn validate_formats(shards: &[Run]) -> Result<(), MergeError> {
    for [first, other] in shards.array_windows() {
        if first.info.format != other.info.format {
            return Err(MergeError::Formats {
                first_shard: first.info.provenance.name.clone(),
                first_format: first.info.format.clone(),
                other_shard: other.info.provenance.name.clone(),
                other_format: other.info.format.clone(),
            });
        }
    }
    Ok(())
}

/// Checks the threshold of each shard, and that of each check name.
fn validate_thresholds(shards: &[Run]) -> Result<(), MergeError> {
    let mut first_by_check: BTreeMap<Option<&str>, (&Run, f64)> = BTreeMap::new();
    for shard in shards {
        let Some(run_threshold) = shard.info.threshold else {
            continue;
        };
        let check_thresholds = shard.check_specs().map(|spec| {
            (
                Some(spec.name()),
                spec.threshold.map_or(run_threshold, f64::from),
            )
        });
        for (check, threshold) in [(None, run_threshold)].into_iter().chain(check_thresholds) {
            let (first, first_threshold) =
                *first_by_check.entry(check).or_insert((shard, threshold));
            if threshold != first_threshold {
                return Err(MergeError::Thresholds {
                    first_shard: first.info.provenance.name.clone(),
                    first_threshold,
                    other_shard: shard.info.provenance.name.clone(),
                    other_threshold: threshold,
                });
            }
        }
    }
    Ok(())
}

fn merge_run_info(shards: &[Run]) -> RunInfo {
    let Some((first, others)) = shards.split_first() else {
        return RunInfo::default();
    };
    let mut merged = first.info.clone();
    for Run { info, .. } in others {
        merged.headline = None;
        merged.omits_trials |= info.omits_trials;
        merged.omitted_trials_digest = None;
        merged.time = merged.time.max(info.time.clone());
        merged.unfinished = merged
            .unfinished
            .into_iter()
            .chain(info.unfinished.clone())
            .min();
        if merged.selector != info.selector {
            merged.selector = None;
        }
        merged
            .unstable_tag_keys
            .extend(info.unstable_tag_keys.iter().cloned());
        merged
            .provenance
            .sources
            .extend(info.provenance.sources.iter().cloned());
        merged
            .provenance
            .warnings
            .extend(info.provenance.warnings.iter().cloned());
    }
    if !others.is_empty() {
        let id_digests: Option<Vec<Digest>> = shards
            .iter()
            .map(|shard| shard.info.id.as_ref().map(Digest::from_content))
            .collect();
        merged.id = id_digests.map(|digests| Digest::from_unordered(digests).to_string());
    }
    merged.provenance.warnings.sort();
    merged.provenance.warnings.dedup();

    merged.settings = merge_settings(shards.iter().flat_map(|shard| &shard.info.settings), ", ");
    merged.setting_texts = merge_settings(
        shards.iter().flat_map(|shard| &shard.info.setting_texts),
        "\n\n",
    );
    merged
}

/// Joins the distinct values of each name with `separator`.
fn merge_settings<'a>(
    settings: impl Iterator<Item = (&'a String, &'a String)>,
    separator: &str,
) -> BTreeMap<String, String> {
    let mut values_by_name: BTreeMap<&str, BTreeSet<&str>> = BTreeMap::new();
    for (name, value) in settings {
        values_by_name.entry(name).or_default().insert(value);
    }
    let entries = values_by_name.into_iter();
    entries
        .map(|(name, values)| (name.to_owned(), Vec::from_iter(values).join(separator)))
        .collect()
}

#[cfg(test)]
mod tests {
    use std::assert_matches;

    use super::*;

    fn build_shard(format: &str, threshold: f64) -> Run {
        let mut run = Run::builder().pass("greet", "exact").finish();
        run.info.format = format.to_owned();
        run.apply_grading(threshold, None);
        run
    }

    #[test]
    fn shards_need_one_format_and_one_threshold() {
        let merge_with = |other| Run::merge_shards(vec![build_shard("inspect", 0.5), other]);
        assert_matches!(
            merge_with(build_shard("junit", 0.5)),
            Err(MergeError::Formats { .. })
        );
        assert_matches!(
            merge_with(build_shard("inspect", 0.8)),
            Err(MergeError::Thresholds { .. })
        );

        let merged = merge_with(build_shard("inspect", 0.5)).unwrap();
        assert_eq!(Vec::from_iter(merged.repeated_case_names), ["greet"]);
        assert_eq!(merged.run.cases()[0].checks()[0].attempts().len(), 2);
    }
}
