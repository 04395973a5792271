//! Temporary input files.

use std::fs;
use std::path::PathBuf;

use evalcmp_load::{Format, LoadError, LoadOptions};
use evalcmp_model::Run;
use tempfile::TempDir;

pub struct TestDirectory(TempDir);

impl TestDirectory {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn join_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.join_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    pub fn load_run(&self, name: &str) -> Result<Run, LoadError> {
        self.load_run_as(name, "auto")
    }

    pub fn load_run_as(&self, name: &str, format_name: &str) -> Result<Run, LoadError> {
        let mut options = LoadOptions::default();
        options.format = Format::named(format_name);
        evalcmp_load::load(&self.join_path(name).into(), &options).map(|loaded| loaded.run)
    }
}

/// Returns one line of the evalcmp format in which `case_name` passes.
pub fn format_passing_line(case_name: &str) -> String {
    format!("{{\"case\": \"{case_name}\", \"passed\": true}}\n")
}

pub fn list_case_names(run: &Run) -> Vec<&str> {
    run.cases().iter().map(|case| case.name()).collect()
}
