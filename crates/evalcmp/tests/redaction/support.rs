//! A temporary directory with inputs and a report.

use std::fs;
use std::path::{Path, PathBuf};

use evalcmp::{Comparison, Options, TextRetention};
use tempfile::TempDir;
use walkdir::WalkDir;

/// The made-up secret. Prefixes are added at run time, so that secret scanners do not report the tests.
pub const SECRET: &str = "Zq7Lm2Xc9Vb4Nd8Kf3Hs6Wt1";

pub fn get_fixture_path(relative_path: &str) -> PathBuf {
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../fixtures");
    fixtures.join(relative_path)
}

pub fn list_files(root: &Path) -> Vec<PathBuf> {
    let entries = WalkDir::new(root).sort_by_file_name().into_iter();
    let paths = entries.map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.is_file()).collect()
}

/// The options of `evalcmp diff --all --output`.
pub fn create_report_options() -> Options {
    let mut options = Options::default();
    options.text_retention = TextRetention::Text;
    options.list_unchanged = true;
    options
}

pub struct Workspace(TempDir);

impl Workspace {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    pub fn get_path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.get_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(&path, content).unwrap();
        path
    }

    /// Writes and verifies the report of `comparison`, and returns the text of all its files.
    pub fn write_report(&self, comparison: &Comparison) -> String {
        let directory = self.get_path("report");
        comparison.write_report(&directory).unwrap();
        evalcmp::verify(&directory).unwrap();
        let contents = list_files(&directory)
            .into_iter()
            .map(|path| String::from_utf8_lossy_owned(fs::read(path).unwrap()));
        contents.collect()
    }
}
