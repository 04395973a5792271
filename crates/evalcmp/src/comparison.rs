//! Loading two runs and comparing them.

use std::path::Path;

use evalcmp_diff::gates::{LeakScan, Manifest, Split};
use evalcmp_diff::{AcceptanceRequest, AcceptanceSet, Diff, Extras, Policy, compare_with};
use evalcmp_load::{Input, Loaded, Series, TextRetention};
use evalcmp_model::Paired;

use crate::config::{InputStorage, Options};
use crate::credentials::{self, UncopyableRun};
use crate::gate_file::GateFile;
use crate::parallel::try_join;
use crate::result_columns::validate_result_columns;
use crate::run_source::{RunSource, remove_text, to_path_source};
use crate::{Error, Result, leak_scan};

/// Loads two files or directories and compares them.
pub fn compare_files(
    baseline: impl Into<Input>,
    current: impl Into<Input>,
    policy: &Policy,
) -> Result<Diff> {
    Comparison::from_files(baseline, current, &policy.clone().into()).map(Comparison::into_diff)
}

/// A [`Diff`] together with the inputs that it was computed from, which a report directory stores.
#[derive(Clone, Debug)]
pub struct Comparison {
    diff: Diff,
    pub(crate) inputs: ComparisonInputs,
}

/// Everything that the result of a comparison depends on.
#[derive(Clone, Debug)]
pub(crate) struct ComparisonInputs {
    pub(crate) options: Options,
    pub(crate) runs: Paired<Loaded>,
    pub(crate) pooled_runs: Vec<Loaded>,
    pub(crate) reruns: Option<Paired<Loaded>>,
    pub(crate) split: Option<GateFile<Split>>,
    pub(crate) manifest: Option<GateFile<Manifest>>,
    pub(crate) leaks: Option<LeakScan>,
    /// Whether the files that a report would copy have been searched for credentials.
    pub(crate) are_originals_searched: bool,
}

impl Comparison {
    /// Loads both runs in parallel and compares them.
    ///
    /// Giving one path for both implies [`Policy::allow_same_run`], unless [`Policy::systems`] names two systems.
    pub fn from_files(
        baseline: impl Into<Input>,
        current: impl Into<Input>,
        options: &Options,
    ) -> Result<Self> {
        Self::from_sources(&to_path_source(baseline), &to_path_source(current), options)
    }

    /// As [`from_files`](Self::from_files), for runs that may be in memory.
    pub fn from_sources(
        baseline: &RunSource,
        current: &RunSource,
        options: &Options,
    ) -> Result<Self> {
        if baseline.is_stdin() && current.is_stdin() {
            return Err(Error::StdinUsedTwice);
        }
        let options = &options.with_recorded_mapping([baseline, current]);
        let mut inputs = ComparisonInputs::load(options, |retention| {
            let (baseline_run, current_run) = try_join(
                || options.load_graded_source(baseline, retention),
                || options.load_graded_source(current, retention),
            )?;
            Ok(Paired::new(baseline_run, current_run))
        })?;
        let policy = &mut inputs.options.policy;
        if policy.systems.baseline == policy.systems.current {
            policy.allow_same_run |= baseline.is_same_source(current);
        }
        inputs.into_comparison()
    }

    /// Compares the last run of `history` with the latest earlier run that shares a suite with it.
    pub fn from_history(history: impl AsRef<Path>, options: &Options) -> Result<Self> {
        let inputs = ComparisonInputs::load(options, |retention| {
            let series = Series::open(&[history], &options.to_load_options(retention))?;
            Ok(grade_runs(series.load_last_pair()?, &options.policy))
        })?;
        inputs.into_comparison()
    }

    /// Compares the last run of `current_history` with the latest run of `baseline_history` that shares a suite with it.
    pub fn from_histories(
        baseline_history: impl AsRef<Path>,
        current_history: impl AsRef<Path>,
        options: &Options,
    ) -> Result<Self> {
        let inputs = ComparisonInputs::load(options, |retention| {
            let load_options = options.to_load_options(retention);
            let baseline_series = Series::open(&[baseline_history], &load_options)?;
            let current_series = Series::open(&[current_history], &load_options)?;
            let runs = current_series.load_last_pair_with(baseline_series)?;
            Ok(grade_runs(runs, &options.policy))
        })?;
        inputs.into_comparison()
    }

    /// Returns the result.
    pub fn diff(&self) -> &Diff {
        &self.diff
    }

    /// Builds the entries that accept the losses that `request` selects.
    pub fn build_acceptances(&self, request: &AcceptanceRequest) -> Result<AcceptanceSet> {
        let runs = self.inputs.runs.as_ref().map(|loaded| &loaded.run);
        let manifest = self.inputs.manifest.as_ref().map(|file| &file.content);
        Ok(self.diff.build_acceptance_set(request, runs, manifest)?)
    }

    /// Returns the result and drops the inputs.
    pub fn into_diff(self) -> Diff {
        self.diff
    }
}

impl ComparisonInputs {
    /// Reads every input that `options` names. `load_runs` loads the two graded runs with the given text retention.
    fn load(
        options: &Options,
        load_runs: impl FnOnce(TextRetention) -> Result<Paired<Loaded>>,
    ) -> Result<Self> {
        // Loading the runs can take long, so the settings and the small files are validated first.
        options.policy.validate()?;
        leak_scan::validate_options(options)?;
        let split = options
            .held_out
            .as_deref()
            .map(GateFile::read)
            .transpose()?;
        let manifest = options.cases.as_deref().map(GateFile::read).transpose()?;

        // The leak scan needs the case text, even if none is to be kept.
        let has_harness = !options.harness.is_empty();
        let retention = if has_harness {
            TextRetention::Text
        } else {
            options.text_retention
        };
        let mut inputs = Self {
            options: options.clone(),
            runs: load_runs(retention)?,
            pooled_runs: Vec::new(),
            reruns: None,
            split,
            manifest,
            leaks: None,
            are_originals_searched: false,
        };
        let Paired { baseline, current } = &inputs.runs;
        validate_result_columns(&options.table, &[&baseline.run, &current.run])?;
        if has_harness {
            inputs.scan_harness()?;
        }
        for path in &options.pool {
            let pooled_run = options.load_graded(&path.into(), TextRetention::Nothing)?;
            inputs.pooled_runs.push(pooled_run);
        }
        inputs.add_credential_warnings();
        // Text is kept for a report. Searching now puts the result into every output, not only that report.
        if options.text_retention == TextRetention::Text {
            inputs.mark_uncopyable_runs(inputs.find_uncopyable_runs()?);
        }
        Ok(inputs)
    }

    fn scan_harness(&mut self) -> Result<()> {
        let Paired { baseline, current } = &mut self.runs;
        // A match refers to a case by its index in the run that is compared.
        let runs = Paired::new(&baseline.run, &current.run);
        let runs = self.options.policy.select_systems(runs)?;
        self.leaks = Some(leak_scan::scan_harness(
            &runs.baseline,
            &runs.current,
            &self.options,
        ));
        if self.options.text_retention == TextRetention::Nothing {
            remove_text(&mut baseline.run);
            remove_text(&mut current.run);
        } else {
            // Verification must load the runs with the retention that they really have.
            self.options.text_retention = TextRetention::Text;
        }
        Ok(())
    }

    fn add_credential_warnings(&mut self) {
        let compared_runs = [&mut self.runs.baseline, &mut self.runs.current];
        for loaded in compared_runs.into_iter().chain(&mut self.pooled_runs) {
            credentials::add_credential_warning(loaded);
        }
    }

    /// Whether a report stores the runs as copies of their files, where that is safe.
    pub(crate) fn copies_originals(&self) -> bool {
        self.options.input_storage == InputStorage::Copy
            && self.options.text_retention != TextRetention::Nothing
    }

    /// Searches the files that a report would copy, unless that is done already.
    pub(crate) fn find_uncopyable_runs(&self) -> Result<Vec<UncopyableRun>> {
        if self.are_originals_searched || !self.copies_originals() {
            return Ok(Vec::new());
        }
        credentials::find_uncopyable_runs(&self.runs, &self.pooled_runs)
    }

    pub(crate) fn mark_uncopyable_runs(&mut self, uncopyable_runs: Vec<UncopyableRun>) {
        credentials::mark_uncopyable_runs(&mut self.runs, &mut self.pooled_runs, uncopyable_runs);
        self.are_originals_searched = true;
    }

    pub(crate) fn into_comparison(mut self) -> Result<Comparison> {
        let reruns = self
            .reruns
            .iter_mut()
            .flat_map(|reruns| [&mut reruns.baseline, &mut reruns.current]);
        credentials::align_redactions(&mut self.runs, self.pooled_runs.iter_mut().chain(reruns));
        let pool: Vec<_> = self.pooled_runs.iter().map(|loaded| &loaded.run).collect();
        let mut extras = Extras::default();
        extras.pool = &pool;
        extras.reruns = self
            .reruns
            .as_ref()
            .map(|reruns| reruns.as_ref().map(|loaded| &loaded.run));
        extras.split = self.split.as_ref().map(|file| &file.content);
        extras.manifest = self.manifest.as_ref().map(|file| &file.content);
        extras.leaks = self.leaks.as_ref();
        extras.policy_source = self.options.policy_source.as_ref();
        extras.base_policy = self.options.base_policy.as_ref();
        extras.list_unchanged = self.options.list_unchanged;
        let Paired { baseline, current } = &self.runs;
        let diff = compare_with(&baseline.run, &current.run, &self.options.policy, extras)?;
        Ok(Comparison { diff, inputs: self })
    }
}

fn grade_runs(runs: Paired<Loaded>, policy: &Policy) -> Paired<Loaded> {
    runs.map(|mut loaded| {
        policy.grade(&mut loaded.run);
        loaded
    })
}
