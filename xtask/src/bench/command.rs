//! `cargo xtask bench`.

use anyhow::Result;
use clap::ValueEnum;

use super::args::{BenchArgs, Table};
use super::session::Session;
use super::tables;

pub fn run_benchmarks(args: &BenchArgs) -> Result<()> {
    let session = Session::new(args)?;
    let selected_tables = if args.tables.is_empty() {
        Table::value_variants()
    } else {
        &args.tables
    };
    for table in selected_tables {
        match table {
            Table::Peers => tables::print_peer_table(&session)?,
            Table::Scaling => tables::print_scaling_table(&session)?,
            Table::Memory => tables::print_memory_table(&session)?,
            Table::Growth => tables::print_growth_tables(&session)?,
            Table::Commands => tables::print_command_table(&session)?,
            Table::Regressions => tables::print_regression_table(&session)?,
            Table::Python => tables::print_python_table(&session)?,
        }
    }
    Ok(())
}
