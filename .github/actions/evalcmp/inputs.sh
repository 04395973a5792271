# shellcheck shell=bash
# Functions that read the Action's inputs and the event. Each input arrives as an INPUT_* environment variable, so
# that its value is never part of a script.

exit_with_error() {
  echo "error: $1" >&2
  exit 2
}

get_input() {
  local variable
  variable="INPUT_$(tr 'a-z-' 'A-Z_' <<<"$1")"
  printf '%s' "${!variable:-}"
}

# Tests the boolean input $1, whose default is $2. A misspelled value is an error, so that it cannot disable a gate.
is_input_true() {
  local value
  value="$(get_input "$1")"
  case "${value:-${2:-false}}" in
    true | True | TRUE) return 0 ;;
    false | False | FALSE) return 1 ;;
  esac
  exit_with_error "the input '$1' must be true or false"
}

# Prints the value of the jq expression $1 in the event that started the workflow, or nothing if it is null.
get_event_field() {
  if [[ -n "${GITHUB_EVENT_PATH:-}" ]]; then
    jq --raw-output "$1 // empty" "$GITHUB_EVENT_PATH"
  fi
}
