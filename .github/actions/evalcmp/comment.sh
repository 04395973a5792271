#!/usr/bin/env bash
# Creates or updates the Action's comment on the pull request. REPORT_DIRECTORY is empty if there is no result.
set -euo pipefail

# shellcheck source-path=SCRIPTDIR
source "$(dirname "${BASH_SOURCE[0]}")/inputs.sh"

pull_request_number="$(get_event_field .pull_request.number)"
if ! is_input_true comment true || [[ -z "$pull_request_number" ]]; then exit 0; fi

# The marker is the first line of the comment. It differs between workflows, jobs, matrix entries and reports.
comment_key="$(get_input comment-key)"
if [[ -z "$comment_key" ]]; then
  comment_key="${GITHUB_WORKFLOW:-} ${GITHUB_JOB:-} ${MATRIX_JSON:-} $(get_input working-directory) $(get_input output)"
fi
marker="<!-- evalcmp $(cksum <<<"$comment_key" | cut -d ' ' -f 1) -->"

print_comment_body() {
  echo "$marker"
  if [[ -n "${REPORT_DIRECTORY:-}" ]]; then
    cat -- "$REPORT_DIRECTORY/summary.md"
  else
    printf '## ✗ No result\n\nevalcmp could not compare the runs, so the gate did not pass. The log has the error.\n'
  fi
  printf '\n[Workflow run](%s)\n' "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/actions/runs/$GITHUB_RUN_ID"
}

# Prints the id of the newest comment that starts with the marker. Anyone can copy the marker, so the author must be
# the token's user. An app's token, such as the workflow's, has no user, and its comments are a bot's.
find_comment_id() {
  local login
  login="$(gh api user --jq .login 2>/dev/null)" || login=""
  gh api --paginate "repos/$GITHUB_REPOSITORY/issues/$pull_request_number/comments?per_page=100" |
    jq --slurp --raw-output --arg marker "$marker" --arg login "$login" '
      add // []
      | map(select(if $login == "" then .user.type == "Bot" else .user.login == $login end))
      | map(select(.body | startswith($marker)))
      | last.id // empty'
}

write_comment() {
  local comment_id method=POST endpoint="issues/$pull_request_number/comments"
  comment_id="$(find_comment_id)" || return
  if [[ -n "$comment_id" ]]; then
    method=PATCH
    endpoint="issues/comments/$comment_id"
  fi
  print_comment_body | jq --raw-input --slurp '{body: .}' |
    gh api --method "$method" "repos/$GITHUB_REPOSITORY/$endpoint" --input - >/dev/null
}

# The token of a pull request from a fork cannot write comments, which must not change the result of the gate.
if ! write_comment; then
  echo "::warning title=evalcmp::The comment was not written. Grant 'pull-requests: write', or set 'comment: false'."
fi
