//! The CI configuration that gates each pull request.

use std::path::{Path, PathBuf};

use clap::ValueEnum;

use crate::error::CliError;

const GITLAB_MAIN_FILE: &str = ".gitlab-ci.yml";
const GITLAB_INCLUDED_FILE: &str = ".gitlab/evalcmp.yml";
const RUST_VERSION: &str = env!("CARGO_PKG_RUST_VERSION");

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub(crate) enum CiProvider {
    /// GitHub Actions
    Github,
    /// GitLab CI
    Gitlab,
}

/// The inputs of a CI job. Paths are relative to the working directory.
pub(crate) struct Workflow<'a> {
    provider: CiProvider,
    /// The root of the git repository, which is the working directory if there is none.
    root: PathBuf,
    /// The working directory, relative to `root`.
    subdirectory: PathBuf,
    working_directory: PathBuf,
    /// The shell command that writes the results.
    command: Option<&'a str>,
}

impl<'a> Workflow<'a> {
    pub(crate) fn new(provider: CiProvider, command: Option<&'a str>) -> Result<Self, CliError> {
        if command.is_some_and(|command| evalcmp::redact_credentials(command) != command) {
            return Err(CliError::CredentialInCommand);
        }
        let working_directory = std::env::current_dir().map_err(CliError::WorkingDirectory)?;
        let mut ancestors = working_directory.ancestors();
        let depth = ancestors.position(|directory| directory.join(".git").exists());
        let depth = depth.unwrap_or_default();
        let names = Vec::from_iter(&working_directory);
        Ok(Self {
            provider,
            root: std::iter::repeat_n("..", depth).collect(),
            subdirectory: names[names.len() - depth..].iter().collect(),
            working_directory,
            command,
        })
    }

    /// Returns the path of the configuration. A project's own `.gitlab-ci.yml` has to include it.
    pub(crate) fn resolve_path(&self) -> PathBuf {
        self.root.join(match self.provider {
            CiProvider::Github => ".github/workflows/evalcmp.yml",
            CiProvider::Gitlab if self.needs_include() => GITLAB_INCLUDED_FILE,
            CiProvider::Gitlab => GITLAB_MAIN_FILE,
        })
    }

    fn needs_include(&self) -> bool {
        let path = self.root.join(GITLAB_MAIN_FILE);
        let has_job = |text: String| text.lines().any(|line| line == "evalcmp:");
        self.provider == CiProvider::Gitlab
            && path.symlink_metadata().is_ok()
            && !std::fs::read_to_string(&path).is_ok_and(has_job)
    }

    /// Lists what the user has to do before the job can run. Call it before the file is created.
    pub(crate) fn list_manual_steps(&self) -> Vec<String> {
        let mut steps = Vec::new();
        if self.command.is_none() {
            let path = self.resolve_path();
            steps.push(format!(
                "Replace the TODO in {} with the command that runs the evaluation.",
                path.display()
            ));
        }
        if self.needs_include() {
            steps.push(format!(
                "Add `- local: {GITLAB_INCLUDED_FILE}` to `include:` in {GITLAB_MAIN_FILE}."
            ));
        }
        steps.push("Set the CI variable EVALCMP_GIT_URL to the git URL of evalcmp, unless the runner has evalcmp.".to_owned());
        steps
    }

    /// Returns the YAML text. `policy_path` is `None` for the default policy file.
    pub(crate) fn format_yaml(
        &self,
        results_path: &Path,
        baseline_path: &Path,
        policy_path: Option<&Path>,
    ) -> Result<String, CliError> {
        let results = self.quote_path(results_path)?;
        let mut preamble = String::new();
        if self.subdirectory != Path::new("") {
            let directory = self.quote_path(&self.subdirectory)?;
            preamble = format!("cd {directory}\n");
        }
        let mut evaluation = String::new();
        if results_path.is_file() {
            // A committed result must not be compared if the job fails to write a new one.
            evaluation = format!("rm -f {results}\n");
        }
        match self.command {
            Some(command) => evaluation += command,
            None => {
                evaluation += &format!(
                    "# TODO: run the evaluation, and write its results to {results}\necho 'The evaluation command is missing.'\nexit 2"
                );
            }
        }
        let mut gate = format!("evalcmp diff {} {results}", self.quote_path(baseline_path)?);
        if let Some(path) = policy_path {
            gate += &format!(" --config {}", self.quote_path(path)?);
        }
        gate += " \\\n  --base-ref \"$base\" --allow-new-baseline --expect-commit \"$(git rev-parse HEAD)\"";
        Ok(match self.provider {
            CiProvider::Github => format!(
                include_str!("github.yml"),
                rust_version = RUST_VERSION,
                evaluation = indent_lines(&format!("{preamble}{evaluation}"), 10),
                gate = indent_lines(&format!("{preamble}{gate}"), 10),
            ),
            CiProvider::Gitlab => format!(
                include_str!("gitlab.yml"),
                rust_version = RUST_VERSION,
                evaluation = indent_lines(&format!("{preamble}{evaluation}"), 8),
                gate = indent_lines(&format!("{preamble}{gate}"), 6),
            ),
        })
    }

    /// Returns `path` as one shell word that is neither a flag nor an expression of the CI system.
    fn quote_path(&self, path: &Path) -> Result<String, CliError> {
        let relative_path = match path.strip_prefix(&self.working_directory) {
            Ok(relative_path) if relative_path == Path::new("") => Path::new("."),
            Ok(relative_path) => relative_path,
            Err(_) => path,
        };
        let is_yaml_text = |text: &&str| {
            !text.contains(|c: char| {
                c.is_control() || "\u{2028}\u{2029}\u{feff}\u{fffe}\u{ffff}".contains(c)
            })
        };
        let Some(text) = relative_path.to_str().filter(is_yaml_text) else {
            return Err(CliError::UnsupportedWorkflowPath {
                path: path.to_owned(),
            });
        };
        let text = text.replace(std::path::MAIN_SEPARATOR, "/");
        let prefix = if text.starts_with(['-', '~']) {
            "./"
        } else {
            ""
        };
        if text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./".contains(c))
        {
            return Ok(format!("{prefix}{text}"));
        }
        let mut word = format!("\"{prefix}");
        for character in text.chars() {
            match character {
                // The empty string separates `$` from `{{` and `[[`, which CI systems expand even in quotes.
                '$' => word += "\\$\"\"",
                '"' | '`' | '\\' => word.extend(['\\', character]),
                // ShellCheck takes a typographic quote for a mistake, unless it is in quotes of the other kind.
                '“' | '”' => word += &format!("\"'{character}'\""),
                _ => word.push(character),
            }
        }
        Ok(word + "\"")
    }
}

fn indent_lines(text: &str, width: usize) -> String {
    let indent = " ".repeat(width);
    let lines = text.trim().lines().map(|line| format!("{indent}{line}"));
    Vec::from_iter(lines).join("\n")
}
