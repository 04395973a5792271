//! The arguments of `cargo xtask bench`.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use clap::{Args, ValueEnum};

#[derive(Args)]
pub struct BenchArgs {
    /// Which tables to print [default: all]
    pub tables: Vec<Table>,
    /// The evalcmp binary to time [default: a release build of this checkout]
    #[arg(long, value_name = "PATH")]
    pub binary: Option<PathBuf>,
    /// Another evalcmp binary, against which the `regressions` table times it
    #[arg(long, value_name = "PATH", required_if_eq("tables", "regressions"))]
    pub compare_with: Option<PathBuf>,
    /// The factor by which the size of each generated input is multiplied
    #[arg(long, default_value_t = 1.0)]
    pub scale: f64,
    /// How many times to run each command. The median is reported
    #[arg(long, default_value = "3")]
    pub runs: NonZeroUsize,
    /// Print only the rows whose input has this text in its name
    #[arg(
        long,
        value_name = "TEXT",
        default_value = "",
        hide_default_value = true
    )]
    pub only: String,
    /// Use the pairs below this directory for `peers` and `scaling`. A pair is `baseline.EXT` and `current.EXT` beside a
    /// `truth.json` such as {"counts": {"regressed": 20}}
    #[arg(long, value_name = "DIR")]
    pub pairs: Option<PathBuf>,
    /// Keep the generated inputs in this directory, and reuse those of an earlier run [default: a temporary directory]
    #[arg(long, value_name = "DIR")]
    pub input_directory: Option<PathBuf>,
    /// The virtual environment of evalarc, DuckDB and Polars, which python3.14 creates if needed
    /// [default: target/bench-peers]
    #[arg(long, value_name = "DIR")]
    pub peer_environment: Option<PathBuf>,
    /// A Python that has the evalcmp package and the libraries of its benchmark [default: this checkout, installed in
    /// target/bench-python]
    #[arg(long, value_name = "PATH")]
    pub python: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Table {
    /// `diff --json` against evalarc, DuckDB and Polars
    Peers,
    /// One thread against all cores, and `--output` against `--json`
    Scaling,
    /// The peak memory on extreme inputs
    Memory,
    /// How the CPU time grows at ten times the size
    Growth,
    /// Every command through the CLI and the library, and the start-up time
    Commands,
    /// The main commands on every format against the binary of `--compare-with`, if there is one
    Regressions,
    /// The functions of the Python package
    Python,
}
