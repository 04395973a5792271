//! `evalcmp._native`, the extension module behind the Python package. `python/evalcmp/_native.pyi` is its stub.

#![cfg(feature = "extension")]

#[cfg(panic = "abort")]
compile_error!(
    "the extension needs `panic = \"unwind\"`, because an abort would end the interpreter"
);

mod arguments;
mod diff;
mod error;
mod frame;
mod functions;
mod rendering;
mod results;
mod value;
mod worker;

#[pyo3::pymodule(name = "_native")]
mod native {
    #[pymodule_export]
    use crate::diff::Comparison;
    #[pymodule_export]
    use crate::functions::{
        compare_runs, encode_records, list_setting_names, load_history, load_run, rank_runs,
        redact_credentials, run_command, trigger_panic, verify_report,
    };
    #[pymodule_export]
    use crate::results::{History, Ranking, Run};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
