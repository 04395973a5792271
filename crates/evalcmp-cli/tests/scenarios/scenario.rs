//! A fixture directory and its `expect.json`. `fixtures/README.md` describes the keys.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use serde::Deserialize;
use snapbox::cmd::Command;

use crate::support::{BINARY_PATH, build_command, get_fixture_path, list_files};

#[derive(Clone)]
pub struct Scenario {
    /// The path of `directory` relative to `fixtures/`.
    pub name: String,
    pub directory: PathBuf,
    pub expected: Expectation,
}

#[derive(Clone, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Expectation {
    pub story: String,
    pub args: Vec<String>,
    pub exit: i32,
    #[serde(default)]
    pub changes: Vec<ExpectedChange>,
    #[serde(default)]
    pub counts: BTreeMap<String, u64>,
    #[serde(default)]
    pub reasons: Vec<String>,
    #[serde(default)]
    pub stderr: Vec<String>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ExpectedChange {
    pub kind: String,
    #[serde(default)]
    pub case: String,
    #[serde(default)]
    pub check: String,
    pub baseline: Option<[u64; 2]>,
    pub current: Option<[u64; 2]>,
}

pub fn list_scenarios() -> Vec<Scenario> {
    list_files(&get_fixture_path(""))
        .iter()
        .filter(|path| path.ends_with("expect.json"))
        .map(|path| Scenario::from_expectation_file(path))
        .collect()
}

impl Scenario {
    fn from_expectation_file(path: &Path) -> Self {
        let directory = path.parent().unwrap();
        let relative_path = directory.strip_prefix(get_fixture_path("")).unwrap();
        let expected = serde_json::from_slice(&fs::read(path).unwrap())
            .unwrap_or_else(|error| panic!("cannot parse {}: {error}", path.display()));
        Self {
            name: relative_path.to_str().unwrap().replace('\\', "/"),
            directory: directory.to_owned(),
            expected,
        }
    }

    pub fn is_refused(&self) -> bool {
        self.expected.exit == 2
    }

    /// Whether `args` start with a baseline and a current run, as opposed to one history file.
    pub fn has_two_inputs(&self) -> bool {
        self.expected
            .args
            .get(1)
            .is_some_and(|argument| !argument.starts_with("--"))
    }

    /// Builds `evalcmp SUBCOMMAND`, to run in the scenario's directory.
    pub fn build_command(&self, subcommand: &str) -> Command {
        build_command(BINARY_PATH, &self.directory).arg(subcommand)
    }

    /// Builds `evalcmp diff` with the scenario's arguments.
    pub fn build_diff_command(&self) -> Command {
        self.build_command("diff").args(&self.expected.args)
    }
}
