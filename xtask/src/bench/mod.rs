//! Benchmarks. They print Markdown tables, check the result of every timed run, and assert nothing about time.

mod args;
mod command;
mod generate;
mod input_pair;
mod job;
mod peers;
mod session;
mod tables;
mod timer;

pub use self::args::BenchArgs;
pub use self::command::run_benchmarks;
