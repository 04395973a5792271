evalcmp:
  # Any image will do that has git, the tools of the evaluation, and either evalcmp or Rust.
  image: rust:{rust_version}
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - |
      if ! command -v evalcmp; then
        cargo install --locked --git "${{EVALCMP_GIT_URL:?set this CI variable}}" evalcmp-cli
      fi
    # Many tools exit with an error if any case fails. evalcmp fails on a missing or unfinished result.
    - |
      (
{evaluation}
      ) || true
    # The baseline and the policy come from the target branch, unless this merge request adds the first ones.
    - |
      base="${{CI_MERGE_REQUEST_TARGET_BRANCH_SHA:-$CI_MERGE_REQUEST_DIFF_BASE_SHA}}"
      git cat-file -e "$base" || git fetch --depth 1 origin "$base"
{gate} \
        --inputs snapshot --output "$CI_PROJECT_DIR/evalcmp-report" --junit "$CI_PROJECT_DIR/evalcmp-findings.xml"
  artifacts:
    when: always
    paths: [evalcmp-report]
    reports:
      junit: evalcmp-findings.xml
