//! The functions of the module. Each converts its arguments and calls the library on a [`Worker`].

use std::ffi::OsString;
use std::panic::catch_unwind;
use std::path::PathBuf;
use std::sync::{Arc, mpsc};

use evalcmp::history::HistoryFilter;
use evalcmp::policy::Pattern;
use evalcmp::ranking::{RankMetric, RankOptions};
use evalcmp::render::{CommandLine, json};
use evalcmp::{BaseRevision, ComparisonRequest, OutputPlan, PartialOptions, TextRetention};
use pyo3::prelude::*;

use crate::arguments::{Config, Source, convert_sources};
use crate::diff::{Comparison, ComparisonState};
use crate::error::ArgumentError;
use crate::rendering::collect_json;
use crate::results::{History, Ranking, Run};
use crate::value::{FloatWidth, convert_to_value};
use crate::worker::Worker;

/// The exit code of a Rust program that panics.
const PANIC_EXIT_CODE: u8 = 101;

/// `evalcmp._api.CompareArguments`.
#[derive(FromPyObject)]
pub(crate) struct CompareArguments {
    baseline: Source,
    current: Source,
    config: Config,
    base_ref: Option<String>,
    policy_ref: Option<String>,
    allow_new_baseline: bool,
    list_unchanged: bool,
    /// The equivalent flags, for the commands that a report suggests.
    flags: Vec<String>,
}

impl CompareArguments {
    fn build_base_revision(&self) -> PyResult<Option<BaseRevision>> {
        match (&self.base_ref, &self.policy_ref) {
            (None, None) => Ok(None),
            (None, Some(reference)) => Ok(Some(BaseRevision::Policy(reference.clone()))),
            (Some(reference), None) if self.baseline.to_path().is_some() => {
                Ok(Some(BaseRevision::PolicyAndBaseline(reference.clone())))
            }
            (Some(_), None) => Err(ArgumentError::new_err(
                "`base_ref` requires `baseline` to be a path. Pass `policy_ref` to read only the policy from git",
            )),
            (Some(_), Some(_)) => Err(ArgumentError::new_err(
                "`base_ref` and `policy_ref` cannot both be given",
            )),
        }
    }

    fn build_command_line(&self) -> CommandLine {
        let mut command_line = CommandLine::default();
        for (word, source) in command_line
            .runs
            .iter_mut()
            .zip([&self.baseline, &self.current])
        {
            if let Some(path) = source.to_path() {
                *word = path.to_string_lossy().into_owned();
            }
        }
        command_line.flags.clone_from(&self.flags);
        command_line.to_portable(&std::env::current_dir().unwrap_or_default())
    }
}

#[pyfunction]
pub(crate) fn compare_runs(py: Python<'_>, arguments: CompareArguments) -> PyResult<Comparison> {
    let command_line = arguments.build_command_line();
    let mut request = ComparisonRequest::default();
    request.base_revision = arguments.build_base_revision()?;
    // A run in memory has the empty path, which is no file.
    request.baseline = arguments.baseline.to_path().unwrap_or_default();
    request.current = Some(arguments.current.to_path().unwrap_or_default());
    request.allow_new_baseline = arguments.allow_new_baseline;
    request.config = arguments.config.into_sources()?;
    let worker = Worker::new();
    let baseline = arguments.baseline.into_run_source(&worker);
    let current = arguments.current.into_run_source(&worker);
    let list_unchanged = arguments.list_unchanged;
    worker.run_task(py, move || {
        let mut prepared = request.prepare_comparison()?;
        // Any result may later be shown as a page.
        prepared.options.retain_full_text();
        prepared.options.list_unchanged = list_unchanged;
        prepared.options.command_line = command_line;
        let mut input_plan = prepared.create_output_plan();
        input_plan.add_input(request.config.get_policy_path());
        Ok(Comparison(Arc::new(ComparisonState {
            comparison: prepared.compare_sources(&baseline, &current)?,
            prepared,
            input_plan,
        })))
    })
}

#[pyfunction]
pub(crate) fn load_run(
    py: Python<'_>,
    source: Source,
    config: Config,
    retain_text: bool,
) -> PyResult<Run> {
    let config = config.into_sources()?;
    let mut input_plan = match &source {
        Source::Loaded(run) => run.get().input_plan.clone(),
        _ => OutputPlan::default(),
    };
    if let Some(path) = source.to_path() {
        input_plan.add_input(path);
    }
    let worker = Worker::new();
    let source = source.into_run_source(&worker);
    worker.run_task(py, move || {
        let mut options = config.load_options()?;
        options.retain_full_text();
        if !retain_text {
            options.text_retention = TextRetention::Nothing;
        }
        input_plan.add_input(config.get_policy_path());
        input_plan.add_option_inputs(&options);
        let loaded = options.load_source(&source)?;
        Ok(Run {
            loaded,
            input_plan,
            snapshot_options: (&options).into(),
        })
    })
}

#[pyfunction]
pub(crate) fn rank_runs(
    py: Python<'_>,
    sources: Vec<Source>,
    config: Config,
    checks: Vec<String>,
    metric: Option<&str>,
) -> PyResult<Ranking> {
    let config = config.into_sources()?;
    let mut rank_options = RankOptions::default();
    rank_options.checks = checks;
    rank_options.metric = match metric {
        None => None,
        Some("pass-rate") => Some(RankMetric::PassRate),
        Some("score") => Some(RankMetric::MeanScore),
        Some(other) => {
            return Err(ArgumentError::new_err(format!(
                "`metric` must be `pass-rate` or `score`, not `{other}`"
            )));
        }
    };
    let worker = Worker::new();
    let sources = convert_sources(sources, &worker);
    worker.run_task(py, move || {
        let mut options = config.load_options()?;
        options.retain_full_text();
        Ok(Ranking(Arc::new(
            options.rank_sources(&sources, &rank_options)?,
        )))
    })
}

#[pyfunction]
pub(crate) fn load_history(
    py: Python<'_>,
    sources: Vec<Source>,
    config: Config,
    tail: usize,
    suite: Option<String>,
    model: Option<String>,
    case: Option<&str>,
) -> PyResult<History> {
    let config = config.into_sources()?;
    let mut filter = HistoryFilter::default();
    filter.suite = suite;
    filter.model = model;
    filter.case = case.map(Pattern::new);
    let paths: Option<Vec<PathBuf>> = sources.iter().map(Source::to_path).collect();
    let worker = Worker::new();
    let sources = convert_sources(sources, &worker);
    worker.run_task(py, move || {
        let options = config.load_options()?;
        let history = match paths {
            Some(paths) => options.load_history(&paths, &filter, tail)?,
            None => options.build_history(&sources, &filter, tail)?,
        };
        Ok(History(Arc::new(history)))
    })
}

/// Returns the JSON of `evalcmp verify`.
#[pyfunction]
pub(crate) fn verify_report(py: Python<'_>, directory: PathBuf) -> PyResult<String> {
    Worker::new().run_task(py, move || {
        let verified = evalcmp::verify(directory)?;
        Ok(collect_json(|output| {
            json::write_verification(&verified.to_verification(), output)
        }))
    })
}

/// Returns `records` as JSON Lines.
#[pyfunction]
pub(crate) fn encode_records(records: Vec<Bound<'_, PyAny>>) -> PyResult<Vec<u8>> {
    let mut lines = Vec::new();
    for record in records {
        let value = convert_to_value(&record, FloatWidth::Double)?;
        serde_json::to_writer(&mut lines, &value).expect("writing to memory does not fail");
        lines.push(b'\n');
    }
    Ok(lines)
}

#[pyfunction]
pub(crate) fn redact_credentials(text: &str) -> String {
    evalcmp::redact_credentials(text).into_owned()
}

#[pyfunction]
pub(crate) fn list_setting_names() -> Vec<String> {
    PartialOptions::list_setting_names()
}

/// Runs the `evalcmp` command and returns its exit code.
#[pyfunction]
pub(crate) fn run_command(py: Python<'_>, arguments: Vec<OsString>) -> u8 {
    py.detach(|| catch_unwind(|| evalcmp_cli::run_cli(arguments)).unwrap_or(PANIC_EXIT_CODE))
}

/// Panics in a spawned job and then in the task that awaits it, as a bug in a loader would. Only tests call it.
#[pyfunction]
pub(crate) fn trigger_panic(py: Python<'_>) -> PyResult<()> {
    Worker::new().run_task(py, || {
        let (sender, receiver) = mpsc::channel::<()>();
        rayon::spawn(move || {
            let _sender = sender;
            panic!("a job failed");
        });
        receiver.recv().expect("the job sent no result");
        Ok(())
    })
}
