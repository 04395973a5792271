//! The programs that the benchmark compares evalcmp with.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::input_pair::InputPair;
use super::job::Job;
use crate::virtual_environment::install_packages;
use crate::workspace::get_workspace_root;

/// On an older Python, evalarc cannot read an `.eval` archive.
const PYTHON: &str = "python3.14";
const PACKAGES: [&str; 3] = ["evalarc==0.22.0", "duckdb", "polars"];

pub struct Peer {
    pub name: &'static str,
    pub program: PathBuf,
    pub job: Job,
}

impl Peer {
    /// Chooses the peer by the extension of the runs. `environment` is the virtual environment of the peers.
    pub fn from_pair(pair: &InputPair, environment: &Path) -> Self {
        let runs = pair.format_runs();
        let name = match pair.run_names.baseline.rsplit('.').next() {
            Some("jsonl" | "csv") => "DuckDB",
            Some("parquet") => "Polars",
            _ => "evalarc",
        };
        let (program, job) = if name == "evalarc" {
            ("bin/evalarc", Job::new(&format!("diff {runs} --json")))
        } else {
            let script = get_workspace_root().join("xtask/src/bench/table_diff.py");
            let mut job = Job::new(&format!("{name} {runs}"));
            job.args.insert(0, script.display().to_string());
            ("bin/python", job)
        };
        Self {
            name,
            program: environment.join(program),
            job: job.with_count("regressed", pair.get_regressed_count()),
        }
    }
}

/// Creates the virtual environment at `path`, unless it already has the peers.
pub fn install_peers(path: &Path) -> Result<()> {
    if path.join("bin/evalarc").exists() {
        return Ok(());
    }
    install_packages(PYTHON, path, &PACKAGES)
}
