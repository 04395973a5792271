"""Assembles the outcomes of all tests into one run of the evalcmp format."""

import os
from collections import Counter
from pathlib import Path
from typing import Any

import pytest

from evalcmp.pytest_plugin._outcomes import Outcome


class RunBuilder:
    """The outcomes of a test run. The records do not depend on the order in which the tests finish."""

    def __init__(self, config: pytest.Config) -> None:
        self._root_directory = config.rootpath
        # Without a configuration file, pytest's root directory depends on the arguments, and so do its node ids.
        has_fixed_root = config.inipath is not None or config.option.rootdir is not None
        self._name_directory = config.rootpath if has_fixed_root else config.invocation_params.dir
        self._outcomes: dict[str, list[Outcome]] = {}

    def add_outcome(self, node_id: str, outcome: Outcome) -> None:
        self._outcomes.setdefault(node_id, []).append(outcome)

    def count_outcomes(self) -> int:
        return sum(len(outcomes) for outcomes in self._outcomes.values())

    def list_aborted_tests(self) -> list[str]:
        return sorted(
            node_id for node_id, outcomes in self._outcomes.items() if any(each["is_aborted"] for each in outcomes)
        )

    def build_lines(self, is_finished: bool) -> list[dict[str, Any]]:
        """Return the lines of the run. Without its last line, a run is unfinished."""
        records = []
        attempt_counts: Counter[str] = Counter()
        for node_id, outcomes in sorted(self._outcomes.items()):
            test_name = self._format_test_name(node_id)
            for attempt in (attempt for outcome in outcomes for attempt in outcome["attempts"]):
                name = attempt["name"]
                case_name = test_name if name is None else f"{_remove_parameters(test_name)}::{name}"
                position = {"case": case_name, "attempt": attempt_counts[case_name]}
                attempt_counts[case_name] += 1
                records += [position | record for record in attempt["records"]]
        last_lines = [{"run_end": {"record_count": len(records)}}] if is_finished else []
        return [{"run_start": {}}, *records, *last_lines]

    def _format_test_name(self, node_id: str) -> str:
        path, separator, name = node_id.partition("::")
        # `--dist loadgroup` appends `@group` to a node id.
        if name.rfind("@") > name.rfind("]"):
            name = name.rpartition("@")[0]
        relative_path = Path(os.path.relpath(self._root_directory / path, self._name_directory))
        return relative_path.as_posix() + separator + name


def _remove_parameters(test_name: str) -> str:
    path, separator, name = test_name.partition("::")
    return path + separator + name.partition("[")[0]
