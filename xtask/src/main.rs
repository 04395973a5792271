//! Development tasks. Run them as `cargo xtask <task>`.

mod bench;
mod calibrate;
mod install;
mod virtual_environment;
mod workspace;

use anyhow::Result;
use clap::Parser;

#[derive(Parser)]
enum Task {
    /// Measure the false alarm rate and the power of the noise-aware gate and of a history by seeded simulation
    Calibrate {
        #[command(flatten)]
        gate: calibrate::CalibrateArgs,
        /// The number of histories for each scenario
        #[arg(long, default_value_t = 1000)]
        histories: u64,
    },
    /// Time evalcmp and its peers on generated inputs, and print Markdown tables. Requires GNU time
    Bench(bench::BenchArgs),
    /// Install from git, as a wheel and as a dependency, and compare two runs outside the checkout
    InstallCheck,
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Calibrate { gate, histories } => {
            calibrate::run_history_calibration(histories)?;
            calibrate::run_calibration(&gate)
        }
        Task::Bench(args) => bench::run_benchmarks(&args),
        Task::InstallCheck => install::check_installations(),
    }
}
