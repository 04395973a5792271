//! One module for each table of results.

mod commands;
mod growth;
mod library;
mod memory;
mod peer;
mod python;
mod regression;
mod scaling;

pub use self::commands::print_command_table;
pub use self::growth::print_growth_tables;
pub use self::memory::print_memory_table;
pub use self::peer::print_peer_table;
pub use self::python::print_python_table;
pub use self::regression::print_regression_table;
pub use self::scaling::print_scaling_table;
