//! The functions of the Python package, which the package's own script times.

use std::process::Command;

use anyhow::Result;

use crate::bench::session::Session;
use crate::virtual_environment::install_packages;
use crate::workspace::{get_workspace_root, run_command};

const PACKAGES: [&str; 5] = [
    "./crates/evalcmp-py",
    "pandas",
    "polars",
    "pyarrow",
    "pydantic-evals",
];
const ROW_COUNT: usize = 1_000_000;

pub fn print_python_table(session: &Session) -> Result<()> {
    let python = if let Some(path) = &session.args.python {
        path.clone()
    } else {
        let environment = get_workspace_root().join("target/bench-python");
        install_packages("python3", &environment, &PACKAGES)?;
        environment.join("bin/python")
    };
    println!();
    run_command(
        Command::new(python)
            .arg(get_workspace_root().join("crates/evalcmp-py/benchmarks/interfaces.py"))
            .arg(format!("--rows={}", session.scale_size(ROW_COUNT)))
            .arg(format!("--repeats={}", session.args.runs)),
    )
}
