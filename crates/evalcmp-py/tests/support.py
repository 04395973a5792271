"""Inputs and helpers that several test modules use."""

import json
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import evalcmp

FIXTURES = Path(__file__).parents[3] / "fixtures"
BASELINE_LOG = FIXTURES / "inspect/headline-up-check-down/baseline.eval"
CURRENT_LOG = FIXTURES / "inspect/headline-up-check-down/current.eval"
COMMAND = Path(sys.executable).with_name("evalcmp")
TIMEOUT_SECONDS = 120


def run_command(*arguments: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run([COMMAND, *arguments], capture_output=True, text=True, timeout=TIMEOUT_SECONDS, check=False)


def commit_files() -> None:
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid", "-c", "commit.gpgsign=false"]
    for arguments in (["init", "--quiet"], ["add", "."], [*identity, "commit", "--quiet", "--message", "base"]):
        subprocess.run(["git", *arguments], check=True)


def write_lines(name: str, records: Iterable[object]) -> Path:
    path = Path(name)
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def build_records(**verdicts: bool) -> list[dict[str, Any]]:
    return [{"case": name, "check": "exact", "passed": passed} for name, passed in verdicts.items()]


def list_changes(diff: evalcmp.Diff) -> list[tuple[str, str, str]]:
    return [(change.kind, change.case_id, change.check) for change in diff.changes]
