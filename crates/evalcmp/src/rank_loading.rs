//! Loading the runs of several systems and ranking them.

use std::path::Path;

use evalcmp_diff::Policy;
use evalcmp_diff::ranking::{RankOptions, Ranking, rank};
use evalcmp_load::Loaded;
use rayon::prelude::*;

use crate::config::Options;
use crate::result_columns::validate_result_columns;
use crate::run_source::{RunSource, to_path_source};
use crate::{Error, Result, credentials};

/// Loads files or directories, and ranks the systems in them by every gating check.
pub fn rank_files(paths: &[impl AsRef<Path>], policy: &Policy) -> Result<Ranking> {
    Options::from(policy.clone()).load_ranking(paths, &RankOptions::default())
}

impl Options {
    /// Loads `paths` in parallel and ranks the systems in them. Each is a file, a directory or `PATH@REF`.
    pub fn load_ranking(
        &self,
        paths: &[impl AsRef<Path>],
        rank_options: &RankOptions,
    ) -> Result<Ranking> {
        self.rank_sources(
            &Vec::from_iter(paths.iter().map(to_path_source)),
            rank_options,
        )
    }

    /// As [`load_ranking`](Self::load_ranking), for runs that may be in memory.
    pub fn rank_sources(
        &self,
        sources: &[RunSource],
        rank_options: &RankOptions,
    ) -> Result<Ranking> {
        self.policy.validate()?;
        if sources.iter().filter(|source| source.is_stdin()).count() > 1 {
            return Err(Error::StdinUsedTwice);
        }
        let options = self.with_recorded_mapping(sources);
        // Collecting every result first makes the reported error independent of thread timing.
        let results: Vec<Result<Vec<Loaded>>> = sources
            .par_iter()
            .map(|source| options.load_systems(source, sources))
            .collect();
        let mut loaded_runs = Vec::new();
        for result in results {
            loaded_runs.extend(result?);
        }
        let has_v1_snapshot = loaded_runs.iter().any(credentials::is_v1_snapshot);
        credentials::align_run_redactions(&mut loaded_runs, has_v1_snapshot);
        let runs: Vec<_> = loaded_runs.iter().map(|loaded| &loaded.run).collect();
        validate_result_columns(&self.table, &runs)?;
        Ok(rank(&runs, &self.policy, rank_options)?)
    }

    fn load_systems(&self, source: &RunSource, all_sources: &[RunSource]) -> Result<Vec<Loaded>> {
        let RunSource::Path(input) = source else {
            return Ok(vec![self.load_graded_source(source, self.text_retention)?]);
        };
        let load_options = self.to_load_options(self.text_retention);
        let mut loaded_runs = evalcmp_load::load_by_system(input, &load_options)?;
        let prefix = find_distinguishing_prefix(input.path(), all_sources);
        for loaded in &mut loaded_runs {
            self.policy.grade(&mut loaded.run);
            loaded.run.info_mut().provenance.name.insert_str(0, &prefix);
        }
        Ok(loaded_runs)
    }
}

/// Returns the fewest parent directories, as `a/b/`, that distinguish `path` from other inputs of its file name.
fn find_distinguishing_prefix(path: &Path, all_sources: &[RunSource]) -> String {
    let mut shared_count = 0;
    for other in all_sources.iter().filter_map(RunSource::path) {
        if other != path {
            let components = path.iter().rev().zip(other.iter().rev());
            let count = components.take_while(|(own, other)| own == other).count();
            shared_count = shared_count.max(count);
        }
    }
    let mut prefix = String::new();
    for directory in path.iter().rev().skip(1).take(shared_count) {
        prefix.insert_str(0, &format!("{}/", directory.display()));
    }
    prefix
}
