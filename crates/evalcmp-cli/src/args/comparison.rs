//! The arguments that select the two runs of a comparison and its base revision.

use std::path::PathBuf;

use clap::Args;
use evalcmp::render::CommandLine;
use evalcmp::{BaseRevision, ComparisonRequest, ConfigSources};

#[derive(Args)]
pub(crate) struct ComparisonArgs {
    /// A result file, a directory, a snapshot, HISTORY@REF or `-`. Without CURRENT, a history whose last run is compared
    baseline: PathBuf,
    /// The run to compare with the baseline
    current: Option<PathBuf>,
    /// Read BASELINE and the policy from this git revision. Acceptances and the harness come from the working tree
    #[arg(long, value_name = "REF")]
    base_ref: Option<String>,
    /// Read the policy from this git revision as --base-ref does, but read BASELINE in place
    #[arg(long, value_name = "REF", conflicts_with = "base_ref")]
    policy_ref: Option<String>,
    /// If the revision has no BASELINE, use the working tree's. Refuse a change that deletes BASELINE
    #[arg(long, requires = "base_ref", num_args = 0)]
    allow_new_baseline: bool,
}

impl ComparisonArgs {
    /// Returns the command with these runs and `flags`. A pipe becomes a placeholder.
    pub(crate) fn to_command_line(&self, flags: &[String]) -> CommandLine {
        let paths = std::iter::once(&self.baseline).chain(&self.current);
        let runs = paths
            .zip([CommandLine::BASELINE, CommandLine::CURRENT])
            .map(|(path, placeholder)| {
                let is_pipe = path == "-"
                    || path
                        .metadata()
                        .is_ok_and(|metadata| !metadata.is_file() && !metadata.is_dir());
                if is_pipe {
                    placeholder.to_owned()
                } else {
                    path.to_string_lossy().into_owned()
                }
            });
        CommandLine {
            runs: runs.collect(),
            flags: flags.to_vec(),
        }
    }

    pub(crate) fn to_request(&self, config: ConfigSources) -> ComparisonRequest {
        let mut request = ComparisonRequest::default();
        request.baseline = self.baseline.clone();
        request.current = self.current.clone();
        request.config = config;
        request.allow_new_baseline = self.allow_new_baseline;
        if let Some(reference) = &self.base_ref {
            request.base_revision = Some(BaseRevision::PolicyAndBaseline(reference.clone()));
        } else if let Some(reference) = &self.policy_ref {
            request.base_revision = Some(BaseRevision::Policy(reference.clone()));
        }
        request
    }
}
