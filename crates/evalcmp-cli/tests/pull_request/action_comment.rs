//! The Action's comment, written through a mock `gh`.

use serde_json::{Value, json};

use crate::repository::{CommandOutput, PASSING_RUN, REGRESSED_RUN, Repository, get_project_path};

/// A pull request whose comments are stored in a file. A comment's id is its index.
struct PullRequest {
    repository: Repository,
}

impl PullRequest {
    fn with_comments(comments: &[Value]) -> Self {
        let repository = Repository::with_base_files(&[("baseline.jsonl", PASSING_RUN)]);
        let mock_path = get_project_path("crates/evalcmp-cli/tests/pull_request/mock-gh.sh");
        repository.create_symlink("../tmp/gh", mock_path.to_str().unwrap());
        let pull_request = Self { repository };
        pull_request.write_comments(comments);
        pull_request
    }

    fn write_comments(&self, comments: &[Value]) {
        let mut comments = comments.to_vec();
        for (index, comment) in comments.iter_mut().enumerate() {
            comment["id"] = index.into();
        }
        self.repository
            .write_file("../comments.json", json!(comments).to_string());
    }

    fn read_comments(&self) -> Vec<Value> {
        serde_json::from_str(&self.repository.read_file("../comments.json")).unwrap()
    }

    fn read_body(&self, index: usize) -> String {
        self.read_comments()[index]["body"]
            .as_str()
            .unwrap()
            .to_owned()
    }

    /// Runs the Action's two steps with `current_run`, and returns the output of the comment step.
    fn run_action(&self, current_run: &str, extra_variables: &[(&str, &str)]) -> CommandOutput {
        let repository = &self.repository;
        let event = json!({"pull_request": {"number": 7, "base": {"sha": repository.run_git("rev-parse main")}}});
        repository.write_file("current.jsonl", current_run);
        repository.run_action_script("run.sh", &event, &[]);
        let outputs = repository.read_file("../outputs");
        let mut output_lines = outputs
            .lines()
            .skip_while(|line| !line.starts_with("report<<"));
        let search_path = format!(
            "{}:{}",
            repository.get_path("../tmp").display(),
            std::env::var("PATH").unwrap()
        );
        let variables = [
            ("PATH", search_path.as_str()),
            ("MOCK_COMMENTS", "../comments.json"),
            ("REPORT_DIRECTORY", output_lines.nth(1).unwrap_or_default()),
            ("GITHUB_SERVER_URL", "https://example.com"),
            ("GITHUB_REPOSITORY", "owner/name"),
            ("GITHUB_RUN_ID", "1"),
        ];
        let output = repository.run_action_script(
            "comment.sh",
            &event,
            &[&variables, extra_variables].concat(),
        );
        output.assert_exit_code(0)
    }
}

fn create_bot_comment() -> Value {
    json!({"body": "Coverage is 90%.", "user": {"login": "github-actions[bot]", "type": "Bot"}})
}

#[test]
fn own_comment_is_updated_on_later_page() {
    let pull_request = PullRequest::with_comments(&vec![create_bot_comment(); 150]);
    pull_request.run_action(PASSING_RUN, &[]);
    assert!(pull_request.read_body(150).contains("Gate passed"));
    pull_request.write_comments(
        &[
            pull_request.read_comments(),
            vec![create_bot_comment(); 100],
        ]
        .concat(),
    );

    let mut expected = pull_request.read_comments();
    pull_request.run_action(REGRESSED_RUN, &[]);
    assert!(pull_request.read_body(150).contains("Gate failed"));
    expected[150]["body"] = pull_request.read_body(150).into();
    assert_eq!(pull_request.read_comments(), expected);
}

#[test]
fn exit_2_replaces_passing_comment() {
    let pull_request = PullRequest::with_comments(&[]);
    pull_request.run_action(PASSING_RUN, &[]);
    pull_request.run_action("{\"case\": ", &[]);
    assert_eq!(pull_request.read_comments().len(), 1);
    assert!(pull_request.read_body(0).contains("No result"));
    assert!(!pull_request.read_body(0).contains("Gate passed"));
}

#[test]
fn each_job_and_matrix_entry_has_own_comment() {
    let pull_request = PullRequest::with_comments(&[]);
    for _ in 0..2 {
        pull_request.run_action(PASSING_RUN, &[("GITHUB_JOB", "rag")]);
        pull_request.run_action(PASSING_RUN, &[("GITHUB_JOB", "agent")]);
        pull_request.run_action(
            PASSING_RUN,
            &[("GITHUB_JOB", "agent"), ("MATRIX_JSON", "{\"model\": 2}")],
        );
    }
    assert_eq!(pull_request.read_comments().len(), 3);
}

#[test]
fn marker_copied_by_another_user_is_ignored() {
    for login in ["", "token-owner"] {
        let pull_request = PullRequest::with_comments(&[]);
        pull_request.run_action(PASSING_RUN, &[("MOCK_LOGIN", login)]);
        let mut comments = pull_request.read_comments();
        comments.push(
            json!({"body": comments[0]["body"], "user": {"login": "contributor", "type": "User"}}),
        );
        pull_request.write_comments(&comments);

        pull_request.run_action(REGRESSED_RUN, &[("MOCK_LOGIN", login)]);
        assert_eq!(pull_request.read_comments().len(), 2);
        assert!(pull_request.read_body(0).contains("Gate failed"));
        assert!(pull_request.read_body(1).contains("Gate passed"));
    }
}

#[test]
fn api_failure_is_warning_and_writes_no_comment() {
    let pull_request = PullRequest::with_comments(&[]);
    for method in ["GET", "POST"] {
        let output = pull_request.run_action(PASSING_RUN, &[("MOCK_FAILING_METHOD", method)]);
        assert!(output.stdout.starts_with("::warning"), "{output:?}");
    }
    assert!(pull_request.read_comments().is_empty());
}

#[test]
fn comment_can_be_disabled() {
    let pull_request = PullRequest::with_comments(&[]);
    pull_request.run_action(PASSING_RUN, &[("INPUT_COMMENT", "false")]);
    assert!(pull_request.read_comments().is_empty());
}
