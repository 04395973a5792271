//! The CI jobs that `evalcmp init` writes, whose scripts run here as they would for a pull request.

use std::path::Path;

use crate::repository::{BINARY_PATH, CommandOutput, PASSING_RUN, REGRESSED_RUN, Repository};

const BASELINE_PATH: &str = "evals/baseline.jsonl";
const PROVIDERS: [(&str, &str); 2] = [
    ("github", ".github/workflows/evalcmp.yml"),
    ("gitlab", ".gitlab-ci.yml"),
];

/// A project whose evaluation copies `system.jsonl` to its result file, and then exits with an error.
struct Project {
    repository: Repository,
    workflow_path: &'static str,
}

impl Project {
    /// Runs `init` in `directory`, on a branch whose base has neither a baseline nor a policy.
    fn new(
        (provider, workflow_path): (&str, &'static str),
        directory: &str,
        results_name: &str,
    ) -> Self {
        let system_path = format!("./{directory}/system.jsonl");
        let repository = Repository::with_base_files(&[(&system_path, PASSING_RUN)]);
        repository.write_file(&format!("./{directory}/{results_name}"), PASSING_RUN);
        repository.write_file(&format!("./{directory}/results-name"), results_name);
        let mut command = repository.create_command(BINARY_PATH);
        command
            .current_dir(repository.get_path(directory))
            .args(["init", "--ci", provider, "--command"])
            .args([
                "cp system.jsonl \"./$(cat results-name)\"\nexit 1",
                "--",
                results_name,
            ]);
        CommandOutput::from_command(&mut command).assert_exit_code(0);
        Self {
            repository,
            workflow_path,
        }
    }

    /// Merges the first pull request, and starts another.
    fn from_merged_setup(provider: (&str, &'static str)) -> Self {
        let project = Self::new(provider, "", "results.jsonl");
        project.repository.commit_files(&[]);
        project.repository.run_git("branch --force main");
        project
    }

    /// Commits `files`, and runs each script of the job on a merge commit. Returns the output of the last one.
    fn run_job(&self, files: &[(&str, &str)]) -> CommandOutput {
        let repository = &self.repository;
        repository.commit_files(files);
        repository.run_git("switch --detach main");
        repository.run_git("merge --no-ff --message merge change");
        let binary_directory = Path::new(BINARY_PATH).parent().unwrap().display();
        let search_path = format!("{binary_directory}:{}", std::env::var("PATH").unwrap());
        let mut outputs = Vec::new();
        for script in extract_scripts(&repository.read_file(self.workflow_path)) {
            assert!(
                !script.contains("${{") && !script.contains("$[["),
                "{script}"
            );
            let mut command = repository.create_command("bash");
            command
                .args(["-e", "-c", &script])
                .env("PATH", &search_path)
                .env("RUNNER_TEMP", repository.get_path("../tmp"))
                .env("CI_PROJECT_DIR", repository.get_path("../tmp"))
                .env("GITHUB_STEP_SUMMARY", repository.get_path("../summary.md"))
                .env(
                    "CI_MERGE_REQUEST_DIFF_BASE_SHA",
                    repository.run_git("rev-parse main"),
                );
            outputs.push(CommandOutput::from_command(&mut command));
        }
        repository.run_git("switch --force change");
        assert_eq!(outputs.len(), 3);
        outputs.pop().unwrap()
    }
}

/// Returns the text of each literal block scalar of `yaml`.
fn extract_scripts(yaml: &str) -> Vec<String> {
    let measure_indent = |line: &str| line.len() - line.trim_start().len();
    let mut scripts = Vec::new();
    let mut lines = yaml.lines().peekable();
    while let Some(line) = lines.next() {
        if line.ends_with(" |") {
            let mut script = String::new();
            while let Some(next) = lines.next_if(|next| measure_indent(next) > measure_indent(line))
            {
                script += next;
                script.push('\n');
            }
            scripts.push(script);
        }
    }
    scripts
}

#[test]
fn first_pull_request_is_gated_by_its_own_baseline_and_policy() {
    for provider in PROVIDERS {
        let project = Project::new(provider, "", "results.jsonl");
        let output = project.run_job(&[]).assert_exit_code(0);
        assert!(output.stderr.contains("has no baseline"), "{output:#?}");
        project
            .run_job(&[("system.jsonl", REGRESSED_RUN)])
            .assert_exit_code(1);
        project
            .run_job(&[("evalcmp.toml", "exclude = ['refund']")])
            .assert_exit_code(0);
    }
}

#[test]
fn later_pull_request_cannot_relax_the_gate() {
    for provider in PROVIDERS {
        let project = Project::from_merged_setup(provider);
        let output = project.run_job(&[]).assert_exit_code(0);
        assert!(!output.stdout.contains("after the merge"), "{output:#?}");
        let files = [
            ("system.jsonl", REGRESSED_RUN),
            (BASELINE_PATH, REGRESSED_RUN),
            ("evalcmp.toml", "exclude = ['refund']"),
        ];
        project.run_job(&files).assert_exit_code(1);
    }
}

#[test]
fn edit_of_the_baseline_is_reported_and_its_deletion_is_refused() {
    for provider in PROVIDERS {
        let project = Project::from_merged_setup(provider);
        let output = project
            .run_job(&[(BASELINE_PATH, REGRESSED_RUN)])
            .assert_exit_code(0);
        assert!(
            output.stdout.contains("baseline file baseline.jsonl"),
            "{output:#?}"
        );
        project.repository.run_git(&format!("rm {BASELINE_PATH}"));
        project.run_job(&[]).assert_error("deletes the baseline");
    }
}

#[test]
fn crashed_evaluation_does_not_pass_on_a_committed_result() {
    for provider in PROVIDERS {
        let project = Project::from_merged_setup(provider);
        project.repository.run_git("rm system.jsonl");
        project.run_job(&[]).assert_error("results.jsonl");
    }
}

#[test]
fn new_rename_rule_applies_only_after_the_merge() {
    let project = Project::from_merged_setup(PROVIDERS[0]);
    let files = [
        ("system.jsonl", &*PASSING_RUN.replace("refund", "easier")),
        (
            "evalcmp.toml",
            "[[rename]]\nregex = 'easier'\nreplace = 'refund'",
        ),
    ];
    let output = project.run_job(&files).assert_exit_code(1);
    assert!(output.stdout.contains("rename"), "{output:#?}");
    project.repository.run_git("branch --force main");
    project.run_job(&[]).assert_exit_code(0);
}

#[test]
fn paths_stay_text() {
    let names = [
        "my results: #1 'a' \"b\" \\n “é”.jsonl",
        "-$(touch injected)`touch injected`; touch injected",
        "${{ github.token }} $[[ inputs.a ]] $HOME *.jsonl",
        "~",
    ];
    for provider in PROVIDERS {
        for name in names {
            let project = Project::new(provider, name, name);
            project.run_job(&[]).assert_exit_code(0);
            let status = project
                .repository
                .run_git("status --porcelain --untracked-files=all");
            assert_eq!(status, "", "{name}");
        }
    }
}

#[test]
fn policy_of_the_base_applies_to_a_first_baseline() {
    let repository = Repository::with_base_files(&[("evalcmp.toml", "")]);
    repository.commit_files(&[
        ("baseline.jsonl", PASSING_RUN),
        ("current.jsonl", REGRESSED_RUN),
        ("evalcmp.toml", "exclude = ['refund']"),
    ]);
    repository
        .run_evalcmp("diff baseline.jsonl current.jsonl --base-ref main --allow-new-baseline")
        .assert_exit_code(1);
}
