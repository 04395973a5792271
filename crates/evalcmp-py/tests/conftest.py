"""Fixtures of the package's tests."""

from pathlib import Path

import pytest


@pytest.fixture(autouse=True)
def enter_empty_directory(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GITHUB_ACTIONS", raising=False)
