#!/usr/bin/env bash
# Replaces `gh api` for the comments of pull request 7, which are a JSON array in the file $MOCK_COMMENTS.
# MOCK_LOGIN is the token's user; without it, the token is an app's. MOCK_FAILING_METHOD fails with HTTP 403.
set -euo pipefail

method=GET
is_paginated=false
shift
while (($#)); do
  case "$1" in
    --method) method="$2" && shift ;;
    --input | --jq) shift ;;
    --paginate) is_paginated=true ;;
    *) endpoint="$1" ;;
  esac
  shift
done

if [[ "$method" == "${MOCK_FAILING_METHOD:-}" ]]; then
  echo "gh: Resource not accessible by integration (HTTP 403)" >&2
  exit 1
fi

update_comments() {
  local comments
  comments="$(jq --argjson request "$(cat)" --arg login "${MOCK_LOGIN:-}" "$1" "$MOCK_COMMENTS")"
  echo "$comments" >"$MOCK_COMMENTS"
}

# shellcheck disable=SC2016 # The variables in single quotes are jq's.
case "$method $endpoint" in
  "GET user")
    [[ -n "${MOCK_LOGIN:-}" ]]
    echo "$MOCK_LOGIN"
    ;;
  "GET repos/owner/name/issues/7/comments?per_page=100")
    jq --argjson all "$is_paginated" 'range(0; if $all and length > 0 then length else 1 end; 100) as $start | .[$start:$start + 100]' "$MOCK_COMMENTS"
    ;;
  "POST repos/owner/name/issues/7/comments")
    update_comments '. + [{id: length, body: $request.body, user: {login: $login, type: (if $login == "" then "Bot" else "User" end)}}]'
    ;;
  "PATCH repos/owner/name/issues/comments/"*)
    update_comments ".[${endpoint##*/}].body = \$request.body"
    ;;
  *) exit 1 ;;
esac
