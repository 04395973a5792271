//! A temporary git repository in which commands run.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;
use tempfile::TempDir;

pub const BINARY_PATH: &str = env!("CARGO_BIN_EXE_evalcmp");

pub const PASSING_RUN: &str = r#"{"case": "refund", "passed": true}
{"case": "hours", "passed": true}
"#;
pub const REGRESSED_RUN: &str = r#"{"case": "refund", "passed": false}
{"case": "hours", "passed": true}
"#;

pub fn get_project_path(relative_path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR"))
        .join("../..")
        .join(relative_path)
}

/// Returns one line of a protest history, whose only case has the result `passed`.
pub fn format_history_line(day: u8, commit: &str, suite: &str, passed: bool) -> String {
    let run = serde_json::json!({
        "run_id": format!("run-{day}"),
        "timestamp": format!("2026-01-{day:02}T00:00:00"),
        "git": {"commit": commit},
        "suites": {suite: {"cases": {"refund": {"passed": passed}}}},
    });
    format!("{run}\n")
}

#[derive(Debug)]
pub struct CommandOutput {
    pub exit_code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl CommandOutput {
    pub fn from_command(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            exit_code: output.status.code().unwrap(),
            stdout: String::from_utf8(output.stdout).unwrap(),
            stderr: String::from_utf8(output.stderr).unwrap(),
        }
    }

    #[track_caller]
    pub fn assert_exit_code(self, expected: i32) -> Self {
        assert_eq!(self.exit_code, expected, "{self:#?}");
        self
    }

    /// Asserts exit code 2, and that standard error contains `expected`.
    #[track_caller]
    pub fn assert_error(self, expected: &str) -> Self {
        assert!(self.stderr.contains(expected), "{self:#?}");
        self.assert_exit_code(2)
    }

    #[track_caller]
    pub fn parse_json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("no JSON in {self:#?}"))
    }
}

/// The working tree is `work` in a temporary directory, so `../NAME` is a path outside the repository.
pub struct Repository {
    directory: TempDir,
}

impl Repository {
    /// Commits `files` on the branch `main`, and switches to the branch `change`.
    pub fn with_base_files(files: &[(&str, &str)]) -> Self {
        let repository = Self {
            directory: TempDir::new().unwrap(),
        };
        fs::create_dir(repository.get_path("")).unwrap();
        fs::create_dir(repository.get_path("../tmp")).unwrap();
        repository.run_git("init --initial-branch main");
        repository.commit_files(files);
        repository.run_git("switch --create change");
        repository
    }

    pub fn get_path(&self, relative_path: &str) -> PathBuf {
        self.directory.path().join("work").join(relative_path)
    }

    pub fn write_file(&self, relative_path: &str, content: impl AsRef<[u8]>) {
        let path = self.get_path(relative_path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn read_file(&self, relative_path: &str) -> String {
        fs::read_to_string(self.get_path(relative_path)).unwrap()
    }

    pub fn create_symlink(&self, relative_path: &str, target: &str) {
        std::os::unix::fs::symlink(target, self.get_path(relative_path)).unwrap();
    }

    /// Writes `files`, commits the whole working tree and returns the commit hash.
    pub fn commit_files(&self, files: &[(&str, &str)]) -> String {
        for (relative_path, content) in files {
            self.write_file(relative_path, content);
        }
        self.run_git("add --all");
        self.run_git("commit --allow-empty --message change");
        self.run_git("rev-parse HEAD")
    }

    /// Returns a command that inherits neither the user's git configuration nor the variables of a CI job.
    pub fn create_command(&self, program: &str) -> Command {
        let mut command = Command::new(program);
        command
            .current_dir(self.get_path(""))
            .env_clear()
            .env("PATH", std::env::var_os("PATH").unwrap())
            .env("TMPDIR", self.directory.path().join("tmp"))
            .env("GIT_CONFIG_NOSYSTEM", "1")
            .env("GIT_CEILING_DIRECTORIES", self.directory.path());
        command
    }

    pub fn run_git(&self, args: &str) -> String {
        let mut command = self.create_command("git");
        command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let output = CommandOutput::from_command(command.args(args.split_whitespace()));
        output.assert_exit_code(0).stdout.trim().to_owned()
    }

    pub fn run_evalcmp(&self, args: &str) -> CommandOutput {
        self.run_evalcmp_in("", args)
    }

    pub fn run_evalcmp_in(&self, directory: &str, args: &str) -> CommandOutput {
        let mut command = self.create_command(BINARY_PATH);
        command.current_dir(self.get_path(directory));
        CommandOutput::from_command(command.args(args.split_whitespace()))
    }

    /// Runs a script of the Action with the runner's variables, the default inputs, the `event` and `variables`.
    pub fn run_action_script(
        &self,
        script_name: &str,
        event: &Value,
        variables: &[(&str, &str)],
    ) -> CommandOutput {
        self.write_file("../event.json", event.to_string());
        self.write_file("../outputs", "");
        let mut command = self.create_command("bash");
        command
            .arg(get_project_path(".github/actions/evalcmp").join(script_name))
            .env("EVALCMP", BINARY_PATH)
            .env("GITHUB_EVENT_PATH", self.get_path("../event.json"))
            .env("GITHUB_OUTPUT", self.get_path("../outputs"))
            .env("GITHUB_STEP_SUMMARY", self.get_path("../summary.md"))
            .env("INPUT_BASELINE", "baseline.jsonl")
            .env("INPUT_CURRENT", "current.jsonl")
            .env("INPUT_OUTPUT", "report")
            .envs(variables.iter().copied());
        CommandOutput::from_command(&mut command)
    }
}
