#!/usr/bin/env bash
# Runs `evalcmp diff` with the Action's inputs, and sets the Action's outputs.
# shellcheck source-path=SCRIPTDIR
set -euo pipefail
set -o noglob

source "$(dirname "${BASH_SOURCE[0]}")/inputs.sh"
source "$(dirname "${BASH_SOURCE[0]}")/base.sh"

# Every exit before the outputs are written means that there is no result.
trap 'echo "gate-passed=false" >>"$GITHUB_OUTPUT"' EXIT

# Later steps run in the workspace, so the `report` output is relative to it.
report_directory="$INPUT_OUTPUT"
if [[ -n "${INPUT_WORKING_DIRECTORY:-}" ]]; then
  cd -- "$INPUT_WORKING_DIRECTORY" || exit 2
  if [[ "$INPUT_OUTPUT" != /* && "$INPUT_OUTPUT" != ?:* ]]; then
    report_directory="$INPUT_WORKING_DIRECTORY/$INPUT_OUTPUT"
  fi
fi

args=(diff --inputs=snapshot "--output=$INPUT_OUTPUT" "--markdown=$GITHUB_STEP_SUMMARY")

for name in config format threshold score-drop min-overlap gate alpha min-attempts max-error-share \
  held-out leak-min-chars cases max-cost-ratio cost-metric junit; do
  if [[ -n "$(get_input "$name")" ]]; then args+=("--$name=$(get_input "$name")"); fi
done

for name in lower-is-better only exclude ignore-edits pool; do
  while IFS= read -r line; do
    if [[ -n "$line" ]]; then args+=("--$name=$line"); fi
  done <<<"$(get_input "$name")"
done

for path in $(get_input harness); do args+=("--harness=$path"); done

for name in require-power require-generalization require-regression-suite require-f2p transcript-metrics no-text \
  allow-same-run; do
  if is_input_true "$name"; then args+=("--$name"); fi
done
if ! is_input_true fail-on-regression true; then args+=(--report-only); fi

base_flag="$(build_base_flag)"
if [[ -n "$base_flag" ]]; then args+=("$base_flag"); fi

# Eval tools record the commit that is checked out. For a pull request that is the merge commit, not its head.
expected_commit="$(get_input expect-commit)"
if [[ -z "$expected_commit" ]] && has_checkout; then expected_commit="$(git rev-parse HEAD)"; fi
if [[ -n "$expected_commit" && "$expected_commit" != none ]]; then args+=("--expect-commit=$expected_commit"); fi

args+=(-- "$INPUT_BASELINE")
if [[ -n "$(get_input current)" ]]; then args+=("$INPUT_CURRENT"); fi

exit_code=0
"${EVALCMP:-evalcmp}" "${args[@]}" || exit_code=$?
if ((exit_code > 1)); then exit "$exit_code"; fi

{
  jq --raw-output '
    "gate-passed=\(.gate_passed)",
    "blocking-changes=\(.blocking_changes)",
    "statistics-verdict=\(.statistics.verdict // "")",
    "generalization-state=\(.generalization.state // "")",
    "leakage-hits=\(.leakage.total_hits // "")",
    "cost-ratio=\(.cost_gate.ratio // "")",
    "regression-failures=\(if .suites then .suites.regression_failures | length else "" end)"
  ' <"$INPUT_OUTPUT/diff.json"
  delimiter="end-$RANDOM$RANDOM$RANDOM"
  printf 'report<<%s\n%s\n%s\n' "$delimiter" "$report_directory" "$delimiter"
} >>"$GITHUB_OUTPUT"
trap - EXIT
exit "$exit_code"
