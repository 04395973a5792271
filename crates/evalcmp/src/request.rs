//! A comparison as a command line states it, and its resolution into options and paths.

use std::path::{Path, PathBuf};

use crate::comparison::Comparison;
use crate::config::{ConfigSources, Options, record_baseline_edit, redirect_files_to_base};
use crate::error::GitError;
use crate::git::RevisionCheckout;
use crate::output::OutputPlan;
use crate::run_source::{RunSource, to_path_source};
use crate::{Input, Result};

/// The runs to compare and the sources of the settings.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ComparisonRequest {
    /// The baseline. Without `current`, it is a history whose last run is compared with an earlier one,
    /// or the file that holds both systems if the policy names two.
    pub baseline: PathBuf,
    /// The run to compare with the baseline.
    pub current: Option<PathBuf>,
    /// The policy file and its overrides.
    pub config: ConfigSources,
    /// The git revision to read from, in the repository that contains the working directory.
    pub base_revision: Option<BaseRevision>,
    /// With [`BaseRevision::PolicyAndBaseline`], whether a baseline that the revision lacks is read from the working
    /// tree, together with the policy file if the revision lacks that too. Deleting the baseline is then an error.
    pub allow_new_baseline: bool,
}

/// A git reference, and what is read from its commit instead of from the working tree.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum BaseRevision {
    /// The policy file except for `[[accept]]`, and the files of the settings `cases`, `held-out` and `pool`.
    Policy(String),
    /// The same files, and the baseline.
    PolicyAndBaseline(String),
}

/// A [`ComparisonRequest`] whose settings have been read. No run has been loaded yet.
///
/// It owns the temporary copies of the base revision's files, so it must outlive a call to `write_report`.
#[derive(Debug)]
pub struct PreparedComparison {
    /// The resolved settings, which the caller may still change.
    pub options: Options,
    baseline: PathBuf,
    current: Option<PathBuf>,
    input_plan: OutputPlan,
    /// The copy of the baseline from the base revision.
    baseline_copy: Option<PathBuf>,
    uses_new_baseline: bool,
    _checkout: Option<RevisionCheckout>,
}

impl BaseRevision {
    fn get_reference(&self) -> &str {
        match self {
            Self::Policy(reference) | Self::PolicyAndBaseline(reference) => reference,
        }
    }
}

impl ComparisonRequest {
    /// Reads the settings, and extracts the files that come from the base revision.
    pub fn prepare_comparison(&self) -> Result<PreparedComparison> {
        let checkout = match &self.base_revision {
            Some(revision) => Some(RevisionCheckout::open(revision.get_reference())?),
            None => None,
        };
        let mut baseline_copy = None;
        let mut uses_new_baseline = false;
        if let Some(checkout) = &checkout
            && let Some(BaseRevision::PolicyAndBaseline(_)) = self.base_revision
        {
            baseline_copy = self.extract_baseline(checkout)?;
            uses_new_baseline = baseline_copy.is_none();
        }
        let mut options = match &checkout {
            Some(checkout) => self.config.load_base_options(checkout, uses_new_baseline)?,
            None => self.config.load_options()?,
        };
        // The change that adds the first baseline may well hold the run that it was saved from.
        options.policy.allow_same_run |= uses_new_baseline;

        // The plan protects the working tree's files, so it takes the paths before they are redirected.
        let mut input_plan = OutputPlan::default();
        input_plan.add_input(&self.baseline);
        if let Some(current) = &self.current {
            input_plan.add_input(current);
        }
        input_plan.add_option_inputs(&options);

        if let Some(checkout) = &checkout {
            redirect_files_to_base(&mut options, checkout)?;
        }
        // A history, or a file that each run rewrites, differs from the revision in every change.
        let is_rewritten = self
            .current
            .as_ref()
            .is_none_or(|path| *path == self.baseline);
        if (baseline_copy.is_some() || uses_new_baseline) && !is_rewritten {
            record_baseline_edit(&mut options, baseline_copy.as_deref(), &self.baseline);
        }
        Ok(PreparedComparison {
            options,
            baseline: self.baseline.clone(),
            current: self.current.clone(),
            input_plan,
            baseline_copy,
            uses_new_baseline,
            _checkout: checkout,
        })
    }

    /// Returns the copy of the revision's baseline, or `None` if the working tree's is the first one and is allowed.
    fn extract_baseline(&self, checkout: &RevisionCheckout) -> Result<Option<PathBuf>, GitError> {
        let path = self.baseline.clone();
        let repository_path = match checkout.to_repository_path(&path)? {
            Some(repository_path) if path != Path::new("-") => repository_path,
            _ => return Err(GitError::BaselineOutsideRepository { path }),
        };
        let is_in_working_tree = Input::from(&path).path().exists();
        match checkout.extract_run(&repository_path)? {
            Some(_) if self.allow_new_baseline && !is_in_working_tree => {
                Err(GitError::DeletedBaseline { path })
            }
            Some(copy_path) => Ok(Some(copy_path)),
            None if self.allow_new_baseline && is_in_working_tree => Ok(None),
            None => Err(GitError::MissingBaseline {
                reference: checkout.reference().to_owned(),
                path,
            }),
        }
    }
}

impl PreparedComparison {
    /// Whether the baseline is read from the working tree because the base revision has none.
    pub fn uses_new_baseline(&self) -> bool {
        self.uses_new_baseline
    }

    /// Returns a plan whose inputs are the runs and the files that the settings name, except the policy file.
    pub fn create_output_plan(&self) -> OutputPlan {
        self.input_plan.clone()
    }

    /// Compares runs that may be in memory. A baseline from the base revision overrides `baseline`.
    pub fn compare_sources(&self, baseline: &RunSource, current: &RunSource) -> Result<Comparison> {
        let baseline_copy = self.baseline_copy.as_ref().map(to_path_source);
        Comparison::from_sources(
            baseline_copy.as_ref().unwrap_or(baseline),
            current,
            &self.options,
        )
    }

    /// Loads the runs and compares them.
    pub fn compare_runs(&self) -> Result<Comparison> {
        let options = &self.options;
        let systems = &options.policy.systems;
        let names_two_systems =
            systems.iter().all(Option::is_some) && systems.baseline != systems.current;
        let current = self
            .current
            .as_ref()
            .or(names_two_systems.then_some(&self.baseline));
        match (&self.baseline_copy, current) {
            (None, Some(current)) => Comparison::from_files(&self.baseline, current, options),
            (None, None) => Comparison::from_history(&self.baseline, options),
            (Some(baseline_copy), Some(current)) => {
                Comparison::from_files(baseline_copy, current, options)
            }
            (Some(baseline_copy), None) => {
                Comparison::from_histories(baseline_copy, &self.baseline, options)
            }
        }
    }
}
