//! What is known of a run without loading its cases.

use evalcmp_model::{Run, RunInfo};
use jiff::Timestamp;

/// What is known of a run in a [`Series`](crate::Series) without loading its cases.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct RunMetadata {
    /// The producer's id for the run.
    pub id: Option<String>,
    /// When the run was made.
    pub time: Option<String>,
    /// The commit that the run was made at.
    pub commit: Option<String>,
    /// Each task or suite, with the model that it ran on.
    pub suites: Vec<(String, Option<String>)>,
}

impl RunMetadata {
    pub(crate) fn from_run(run: &Run) -> Self {
        let info = run.info();
        let suites = run
            .groups()
            .iter()
            .map(|group| (group.task.clone(), run.get_model(group).map(str::to_owned)));
        Self {
            id: info.id.clone(),
            time: info.time.clone(),
            commit: info.commit.clone(),
            suites: suites.collect(),
        }
    }

    pub(crate) fn parse_time(&self) -> Option<Timestamp> {
        RunInfo::parse_time(self.time.as_deref()?)
    }
}

/// The metadata of a file that holds one run.
#[derive(Clone, Debug, Default)]
pub(crate) struct RunSummary {
    pub(crate) metadata: RunMetadata,
    /// See `LoadContext::job_id`.
    pub(crate) job_id: Option<String>,
    pub(crate) is_unfinished: bool,
}
