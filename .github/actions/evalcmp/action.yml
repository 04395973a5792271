name: evalcmp
description: Compares two evaluation runs check by check, and fails if anything got worse

inputs:
  baseline:
    description: "The baseline: a result file, a directory, a snapshot or a history"
    required: true
  current:
    description: The run to compare with the baseline. Omit it to compare the last run of a history
  output:
    description: The report directory. It stores snapshots, not the raw inputs
    default: "evalcmp-diff"
  fail-on-regression:
    description: Whether a failed gate fails the step. Unreadable input always does
    default: "true"
  base-ref:
    description: >-
      The git revision that the policy is read from. The default is the base of the pull request or merge group.
      With `none`, and on other events, the policy is read from the workspace
  baseline-from:
    description: >-
      Where the baseline is read from if there is a base revision: `base`, `workspace`, or `auto`, which is `base` if
      the baseline is committed
    default: "auto"
  expect-commit:
    description: >-
      The commit that the current run must record, if it records one. The default is the commit that is checked out,
      and `none` disables the check
  allow-same-run:
    description: Whether the current run may be the same run as the baseline
    default: "false"
  comment:
    description: Whether to keep the summary in one comment on the pull request
    default: "true"
  comment-key:
    description: Identifies that comment. The default is derived from the workflow, the job, its matrix and `output`
  github-token:
    description: The token that writes the comment
    default: ${{ github.token }}
  working-directory:
    description: The directory that the other paths are relative to, if not the workspace
  config:
    description: The policy file, if not evalcmp.toml
  format:
    description: The format of the inputs, if not detected
  threshold:
    description: The pass threshold for numbers from Inspect or lm-eval
  score-drop:
    description: The smallest worsening of a score that counts as a regression
  lower-is-better:
    description: Checks on which a lower score is better, one pattern per line
  min-overlap:
    description: The minimum fraction of current cases that must have a baseline
  only:
    description: The cases to compare, one pattern per line
  exclude:
    description: Cases to exclude, one pattern per line
  min-attempts:
    description: Allows fewer attempts than the baseline has, if at least this many are graded
  max-error-share:
    description: The maximum fraction of attempts that may have errors
  ignore-edits:
    description: case or grader, one per line
  gate:
    description: strict or noise-aware
  alpha:
    description: The false-alarm rate of the noise-aware gate
  pool:
    description: Earlier runs of the baseline system, one per line
  require-power:
    description: Whether the gate fails if there are too few attempts to detect a check that always fails
    default: "false"
  held-out:
    description: The split into tuning and held-out cases
  harness:
    description: Prompts and code to scan for case text, separated by spaces
  leak-min-chars:
    description: The minimum length of the case text that the scan searches for
  require-generalization:
    description: Whether held-out cases must improve
    default: "false"
  cases:
    description: The case manifest
  require-regression-suite:
    description: Whether every regression case must pass
    default: "false"
  require-f2p:
    description: Whether fail-to-pass cases must be fixed
    default: "false"
  max-cost-ratio:
    description: The maximum usage per attempt, as a multiple of the baseline's
  cost-metric:
    description: auto, cost, tokens, duration, turns or tool_calls
  transcript-metrics:
    description: Whether to count turns and tool calls
    default: "false"
  junit:
    description: A file to write the findings to, as JUnit XML
  no-text:
    description: Whether to omit questions, outputs, evidence and error messages
    default: "false"
  python:
    description: Accepted so that a step written for evalarc works unchanged. evalcmp needs no Python

outputs:
  gate-passed:
    description: true or false, over every gate
    value: ${{ steps.gate.outputs.gate-passed }}
  blocking-changes:
    description: The number of checks that block
    value: ${{ steps.gate.outputs.blocking-changes }}
  report:
    description: The report directory
    value: ${{ steps.gate.outputs.report }}
  statistics-verdict:
    description: fail, pass or inconclusive; empty under the strict gate
    value: ${{ steps.gate.outputs.statistics-verdict }}
  generalization-state:
    description: The state that the held-out split shows; empty without one
    value: ${{ steps.gate.outputs.generalization-state }}
  leakage-hits:
    description: The number of occurrences of case text in the harness; empty without one
    value: ${{ steps.gate.outputs.leakage-hits }}
  cost-ratio:
    description: Usage as a multiple of the baseline's; empty without a limit
    value: ${{ steps.gate.outputs.cost-ratio }}
  regression-failures:
    description: The number of regression cases that do not pass; empty without suites
    value: ${{ steps.gate.outputs.regression-failures }}

runs:
  using: composite
  steps:
    - name: Build evalcmp, unless it is on the path
      shell: bash
      run: |
        if ! command -v evalcmp >/dev/null; then
          cargo install --locked --path "$GITHUB_ACTION_PATH/../../../crates/evalcmp-cli" --root "$RUNNER_TEMP/evalcmp"
          echo "$RUNNER_TEMP/evalcmp/bin" >>"$GITHUB_PATH"
        fi
    - name: Compare
      id: gate
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/run.sh"
      env:
        INPUT_BASELINE: ${{ inputs.baseline }}
        INPUT_CURRENT: ${{ inputs.current }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_FAIL_ON_REGRESSION: ${{ inputs.fail-on-regression }}
        INPUT_BASE_REF: ${{ inputs.base-ref }}
        INPUT_BASELINE_FROM: ${{ inputs.baseline-from }}
        INPUT_EXPECT_COMMIT: ${{ inputs.expect-commit }}
        INPUT_ALLOW_SAME_RUN: ${{ inputs.allow-same-run }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
        INPUT_CONFIG: ${{ inputs.config }}
        INPUT_FORMAT: ${{ inputs.format }}
        INPUT_THRESHOLD: ${{ inputs.threshold }}
        INPUT_SCORE_DROP: ${{ inputs.score-drop }}
        INPUT_LOWER_IS_BETTER: ${{ inputs.lower-is-better }}
        INPUT_MIN_OVERLAP: ${{ inputs.min-overlap }}
        INPUT_ONLY: ${{ inputs.only }}
        INPUT_EXCLUDE: ${{ inputs.exclude }}
        INPUT_MIN_ATTEMPTS: ${{ inputs.min-attempts }}
        INPUT_MAX_ERROR_SHARE: ${{ inputs.max-error-share }}
        INPUT_IGNORE_EDITS: ${{ inputs.ignore-edits }}
        INPUT_GATE: ${{ inputs.gate }}
        INPUT_ALPHA: ${{ inputs.alpha }}
        INPUT_POOL: ${{ inputs.pool }}
        INPUT_REQUIRE_POWER: ${{ inputs.require-power }}
        INPUT_HELD_OUT: ${{ inputs.held-out }}
        INPUT_HARNESS: ${{ inputs.harness }}
        INPUT_LEAK_MIN_CHARS: ${{ inputs.leak-min-chars }}
        INPUT_REQUIRE_GENERALIZATION: ${{ inputs.require-generalization }}
        INPUT_CASES: ${{ inputs.cases }}
        INPUT_REQUIRE_REGRESSION_SUITE: ${{ inputs.require-regression-suite }}
        INPUT_REQUIRE_F2P: ${{ inputs.require-f2p }}
        INPUT_MAX_COST_RATIO: ${{ inputs.max-cost-ratio }}
        INPUT_COST_METRIC: ${{ inputs.cost-metric }}
        INPUT_TRANSCRIPT_METRICS: ${{ inputs.transcript-metrics }}
        INPUT_JUNIT: ${{ inputs.junit }}
        INPUT_NO_TEXT: ${{ inputs.no-text }}
    - name: Comment on the pull request
      if: ${{ !cancelled() }}
      shell: bash
      run: bash "$GITHUB_ACTION_PATH/comment.sh"
      env:
        GH_TOKEN: ${{ inputs.github-token }}
        MATRIX_JSON: ${{ toJSON(matrix) }}
        REPORT_DIRECTORY: ${{ steps.gate.outputs.report }}
        INPUT_COMMENT: ${{ inputs.comment }}
        INPUT_COMMENT_KEY: ${{ inputs.comment-key }}
        INPUT_OUTPUT: ${{ inputs.output }}
        INPUT_WORKING_DIRECTORY: ${{ inputs.working-directory }}
