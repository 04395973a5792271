//! The library's equivalent of each command. A call returns the text by which the command's result is checked.

use std::fs;

use anyhow::Result;
use evalcmp::history::HistoryFilter;
use evalcmp::overview::Overview;
use evalcmp::policy::AcceptanceRequest;
use evalcmp::render::{self, TextStyle, View};
use evalcmp::table::{TableContainer, write_run_table};
use evalcmp::{Comparison, Gate, Options, Run, TextRetention};

use crate::bench::input_pair::InputPair;

pub type LibraryCall = fn(&InputPair) -> Result<String>;

const REPORT_DIRECTORY: &str = "library-report";

fn compare_pair(pair: &InputPair, options: &Options) -> Result<Comparison> {
    let paths = pair.get_paths();
    Ok(Comparison::from_files(
        paths.baseline,
        paths.current,
        options,
    )?)
}

fn load_baseline(pair: &InputPair, options: &Options) -> Result<Run> {
    Ok(options.load_run(pair.get_paths().baseline)?)
}

fn build_options_with_text() -> Options {
    let mut options = Options::default();
    options.text_retention = TextRetention::Text;
    options
}

fn render_text<'a>(view: impl Into<View<'a>>) -> String {
    render::text(&view.into(), TextStyle::default())
}

pub fn render_summary(pair: &InputPair) -> Result<String> {
    Ok(render_text(compare_pair(pair, &Options::default())?.diff()))
}

pub fn render_json(pair: &InputPair) -> Result<String> {
    Ok(render::json::diff(
        compare_pair(pair, &Options::default())?.diff(),
    ))
}

pub fn compare_with_noise_aware_gate(pair: &InputPair) -> Result<String> {
    let mut options = Options::default();
    options.policy.gate = Gate::NoiseAware;
    Ok(render::json::diff(compare_pair(pair, &options)?.diff()))
}

pub fn write_report(pair: &InputPair) -> Result<String> {
    let comparison = compare_pair(pair, &build_options_with_text())?;
    comparison.write_report(pair.directory.join(REPORT_DIRECTORY))?;
    Ok(render_text(comparison.diff()))
}

pub fn verify_report(pair: &InputPair) -> Result<String> {
    evalcmp::verify(pair.directory.join(REPORT_DIRECTORY))?;
    Ok("Verified".to_owned())
}

pub fn write_snapshot(pair: &InputPair) -> Result<String> {
    let mut bytes = Vec::new();
    evalcmp::write_snapshot(&load_baseline(pair, &Options::default())?, &mut bytes)?;
    Ok(String::from_utf8(bytes)?)
}

pub fn export_table(pair: &InputPair) -> Result<String> {
    let run = load_baseline(pair, &build_options_with_text())?;
    evalcmp::write_atomically(&pair.directory.join("export.parquet"), |file| {
        write_run_table(&run, TableContainer::Parquet, file)
    })?;
    Ok(format!("cases: {}", run.cases().len()))
}

pub fn build_overview(pair: &InputPair) -> Result<String> {
    Ok(render_text(&Overview::new(&load_baseline(
        pair,
        &Options::default(),
    )?)))
}

pub fn load_history(pair: &InputPair) -> Result<String> {
    let paths = pair.get_paths();
    let history = Options::default().load_history(
        &[paths.baseline, paths.current],
        &HistoryFilter::default(),
        2,
    )?;
    Ok(render_text(&history))
}

pub fn rank_systems(pair: &InputPair) -> Result<String> {
    let paths = pair.get_paths();
    Ok(render_text(&evalcmp::rank_files(
        &[paths.baseline, paths.current],
        &Default::default(),
    )?))
}

pub fn record_acceptances(pair: &InputPair) -> Result<String> {
    let mut request = AcceptanceRequest::default();
    request.case_patterns = vec!["*".to_owned()];
    request.reason = "intended".to_owned();
    let acceptances = compare_pair(pair, &Options::default())?.build_acceptances(&request)?;
    let path = pair.directory.join("evalcmp.toml");
    fs::write(&path, "")?;
    evalcmp::record_acceptances(&path, acceptances)?;
    Ok("Recorded in evalcmp.toml".to_owned())
}
