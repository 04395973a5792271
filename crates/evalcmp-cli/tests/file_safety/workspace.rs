//! A temporary directory in which shell commands run the binary.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use tempfile::TempDir;
use walkdir::WalkDir;

pub struct Workspace(TempDir);

impl Workspace {
    /// Creates `pass.jsonl` and `fail.jsonl`, each with the cases `c1` to `c{case_count}`.
    pub fn new(case_count: usize) -> Self {
        let workspace = Self(TempDir::new().unwrap());
        for (name, passed) in [("pass.jsonl", true), ("fail.jsonl", false)] {
            let lines = (1..=case_count)
                .map(|number| format!("{{\"case\":\"c{number}\",\"passed\":{passed}}}\n"));
            workspace.write_file(name, &String::from_iter(lines));
        }
        workspace
    }

    pub fn get_path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write_file(&self, name: &str, text: &str) {
        let path = self.get_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.get_path(name)).unwrap()
    }

    /// Returns the content of every file below `directory`, by its path relative to `directory`.
    pub fn read_all_files(&self, directory: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let root = self.get_path(directory);
        let mut files = BTreeMap::new();
        for entry in WalkDir::new(&root).into_iter().flatten() {
            if entry.file_type().is_file() {
                let name = entry.path().strip_prefix(&root).unwrap();
                files.insert(name.to_owned(), fs::read(entry.path()).unwrap());
            }
        }
        files
    }

    /// Runs `script` with the binary on the `PATH` and the fixtures at `$FIXTURES`.
    pub fn run_script(&self, script: &str) -> Output {
        let binary_directory = Path::new(env!("CARGO_BIN_EXE_evalcmp")).parent().unwrap();
        let search_path = format!(
            "{}:{}",
            binary_directory.display(),
            std::env::var("PATH").unwrap()
        );
        Command::new("bash")
            .args(["-c", script])
            .current_dir(self.0.path())
            .env("PATH", search_path)
            .env(
                "FIXTURES",
                concat!(env!("CARGO_MANIFEST_DIR"), "/../../fixtures"),
            )
            .env_remove("GITHUB_ACTIONS")
            .output()
            .unwrap()
    }

    /// Runs `script`, checks its exit code, and returns its standard output and standard error.
    #[track_caller]
    pub fn assert_exit(&self, script: &str, expected: i32) -> String {
        let output = self.run_script(script);
        let text = String::from_utf8_lossy_owned([output.stdout, output.stderr].concat());
        assert_eq!(output.status.code(), Some(expected), "{script}\n{text}");
        text
    }
}
