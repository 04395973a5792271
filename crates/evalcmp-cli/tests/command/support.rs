//! Helpers that run the binary on fixtures.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde_json::Value;
use snapbox::cmd::{Command, OutputAssert};
use snapbox::dir::DirRoot;
use walkdir::WalkDir;

pub const BINARY_PATH: &str = env!("CARGO_BIN_EXE_evalcmp");
/// Compares the two runs of [`TestDirectory::from_support_bot`]. The gate fails.
pub const DIFF_ARGS: &str = "diff baseline.jsonl current.jsonl";

pub fn get_repository_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

pub fn get_fixture_path(relative_path: &str) -> PathBuf {
    get_repository_root().join("fixtures").join(relative_path)
}

/// Builds a command without the environment variables that change what evalcmp prints.
pub fn build_command(program: &str, working_directory: &Path) -> Command {
    Command::new(program)
        .current_dir(working_directory)
        .env_remove("GITHUB_ACTIONS")
        .env_remove("NO_COLOR")
        .env_remove("CLICOLOR_FORCE")
        .env_remove("COLUMNS")
}

/// Lists the files below `directory`, sorted by name.
pub fn list_files(directory: &Path) -> Vec<PathBuf> {
    WalkDir::new(directory)
        .sort_by_file_name()
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

#[track_caller]
pub fn assert_contains(text: &str, expected: &str) {
    assert!(
        text.contains(expected),
        "{expected:?} is missing from: {text}"
    );
}

pub trait OutputExt {
    fn get_stdout(&self) -> &str;
    fn get_stderr(&self) -> &str;
    /// Parses standard output.
    fn parse_json(&self) -> Value;
}

impl OutputExt for OutputAssert {
    fn get_stdout(&self) -> &str {
        str::from_utf8(&self.get_output().stdout).unwrap()
    }

    fn get_stderr(&self) -> &str {
        str::from_utf8(&self.get_output().stderr).unwrap()
    }

    #[track_caller]
    fn parse_json(&self) -> Value {
        serde_json::from_str(self.get_stdout()).unwrap_or_else(|error| {
            panic!(
                "stdout is not JSON ({error}); stderr: {}",
                self.get_stderr()
            )
        })
    }
}

/// A temporary working directory.
pub struct TestDirectory(DirRoot);

impl TestDirectory {
    pub fn new() -> Self {
        Self(DirRoot::mutable_temp().unwrap())
    }

    /// Copies a directory of the fixtures.
    pub fn from_fixture(relative_path: &str) -> Self {
        Self(
            Self::new()
                .0
                .with_template(&get_fixture_path(relative_path))
                .unwrap(),
        )
    }

    pub fn from_support_bot() -> Self {
        Self::from_fixture("evalcmp/support-bot")
    }

    pub fn root(&self) -> &Path {
        self.0.path().unwrap()
    }

    pub fn resolve_path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.root().join(name)
    }

    pub fn has_file(&self, name: &str) -> bool {
        self.resolve_path(name).exists()
    }

    /// Also creates the parent directories.
    pub fn write_file(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) {
        let path = self.resolve_path(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read_file(&self, name: &str) -> String {
        fs::read_to_string(self.resolve_path(name)).unwrap()
    }

    /// Reads every file below the subdirectory `name`. The keys are relative to the root.
    pub fn read_files(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut contents = BTreeMap::new();
        for path in list_files(&self.resolve_path(name)) {
            let relative_path = path.strip_prefix(self.root()).unwrap();
            contents.insert(relative_path.to_owned(), fs::read(&path).unwrap());
        }
        contents
    }

    /// Builds `evalcmp ARGS`. `args` is split at whitespace.
    pub fn build_command(&self, args: &str) -> Command {
        build_command(BINARY_PATH, self.root()).args(args.split_whitespace())
    }

    #[track_caller]
    pub fn run_command(&self, args: &str) -> OutputAssert {
        self.build_command(args).assert()
    }
}
