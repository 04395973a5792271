name: evalcmp
on: pull_request
permissions:
  contents: read
jobs:
  evalcmp:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # The checkout is a merge commit, whose first parent is the target branch.
          fetch-depth: 2
      - name: Install evalcmp
        env:
          EVALCMP_GIT_URL: ${{{{ vars.EVALCMP_GIT_URL }}}}
        run: |
          if ! command -v evalcmp; then
            rustup toolchain install {rust_version} --profile minimal
            cargo +{rust_version} install --locked --git "${{EVALCMP_GIT_URL:?set this repository variable}}" evalcmp-cli
          fi
      # Many tools exit with an error if any case fails. evalcmp fails on a missing or unfinished result.
      - name: Run the evaluation
        continue-on-error: true
        run: |
{evaluation}
      # The baseline and the policy come from the target branch, unless this pull request adds the first ones.
      - name: Compare with the baseline
        run: |
          base="$(git rev-parse HEAD^1)"
{gate} \
            --inputs snapshot --output "$RUNNER_TEMP/evalcmp-report" --markdown "$GITHUB_STEP_SUMMARY"
      - if: ${{{{ !cancelled() }}}}
        uses: actions/upload-artifact@v7
        with:
          name: evalcmp-report
          path: ${{{{ runner.temp }}}}/evalcmp-report
