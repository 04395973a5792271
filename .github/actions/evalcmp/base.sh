# shellcheck shell=bash
# Functions that choose the base revision, and what evalcmp reads from it.

has_checkout() {
  git rev-parse --verify --quiet HEAD >/dev/null 2>&1
}

# Prints the base commit of the pull request or merge group. For other events it prints nothing.
find_event_base() {
  local head_sha parents
  head_sha="$(get_event_field .pull_request.head.sha)"
  # `git cat-file` shows the parents in a shallow clone too.
  parents="$(git cat-file commit HEAD 2>/dev/null | sed -n '1,/^$/s/^parent //p' | tr '\n' ' ')" || true
  # A pull request checks out a merge commit, whose first parent can be newer than the base in the event.
  if [[ -n "$head_sha" && "$parents" == *" $head_sha " ]]; then
    echo "${parents%% *}"
  else
    get_event_field '.pull_request.base.sha // .merge_group.base_sha'
  fi
}

# Prints the hash of the commit $1, after fetching it if the checkout lacks it.
fetch_commit() {
  if ! git rev-parse --verify --quiet --end-of-options "$1^{commit}"; then
    git fetch --quiet --no-tags --depth=1 --end-of-options origin "$1" ||
      exit_with_error "cannot fetch the base revision; check out with 'fetch-depth: 0', or set the input 'base-ref'"
    git rev-parse --verify 'FETCH_HEAD^{commit}'
  fi
}

# Tests whether the path $2 is committed, at the base commit $1 or in the checkout. A directory that has only hidden
# files, such as .gitkeep, is not.
is_path_committed() {
  local tracked_paths
  tracked_paths="$(git --literal-pathspecs -c core.quotePath=false ls-files --with-tree="$1" -- "$2" 2>/dev/null)" || return
  [[ -n "$tracked_paths" ]] || return
  [[ ! -d "$2" ]] || grep --quiet --invert-match --extended-regexp '(^|/)\.[^/]*$' <<<"$tracked_paths"
}

# Tests whether the baseline, or the HISTORY of a baseline HISTORY@REF, is committed. $1 is the base commit.
is_baseline_committed() {
  is_path_committed "$1" "$INPUT_BASELINE" ||
    { [[ "$INPUT_BASELINE" =~ ^(.+)@[^/]+$ ]] && is_path_committed "$1" "${BASH_REMATCH[1]}"; }
}

# A job that only downloads results has no checkout. That is safe only if it has no file of the pull request either.
require_no_repository_files() {
  local policy_path="${INPUT_CONFIG:-evalcmp.toml}"
  if [[ -n "$(get_input base-ref)" || "$(get_input baseline-from)" == base || -e .git ]] ||
    [[ "$policy_path" != /* && -e "$policy_path" ]] || ! command -v git >/dev/null; then
    exit_with_error "git finds no checkout to read the base revision from; set 'working-directory', or 'base-ref: none'"
  fi
  echo "::warning title=evalcmp::The working directory is not a git checkout, so nothing is read from the base revision." >&2
}

# Prints --base-ref=COMMIT or --policy-ref=COMMIT. It prints nothing if there is no base revision.
build_base_flag() {
  local reference commit baseline_source
  baseline_source="$(get_input baseline-from)"
  [[ "${baseline_source:=auto}" =~ ^(auto|base|workspace)$ ]] ||
    exit_with_error "the input 'baseline-from' must be auto, base or workspace"

  reference="$(get_input base-ref)"
  if [[ -z "$reference" ]]; then
    reference="$(find_event_base)" || exit
  fi
  if [[ -z "$reference" || "$reference" == none ]]; then
    return
  fi
  if ! has_checkout; then
    require_no_repository_files
    return
  fi

  commit="$(fetch_commit "$reference")" || exit
  if [[ "$baseline_source" == base ]] || { [[ "$baseline_source" == auto ]] && is_baseline_committed "$commit"; }; then
    echo "--base-ref=$commit"
  else
    echo "--policy-ref=$commit"
  fi
}
