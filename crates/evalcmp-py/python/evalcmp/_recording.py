"""The objects with which a test records its cases."""

import json
from collections.abc import Mapping
from typing import Any

from evalcmp import _native
from evalcmp._errors import ArgumentError
from evalcmp._values import convert_to_builtin


class CaseRecorder:
    """One attempt of one case. A failed check does not fail the test; the comparison with the baseline decides."""

    def __init__(self, name: str | None, input: object, expected: object, tags: Mapping[str, object]) -> None:
        self._name = name
        self._shared_fields = _copy_as_json({"input": input, "expected": expected, "tags": tags})
        self._results: list[dict[str, Any]] = []

    def add_check(
        self, name: str, passed: bool, *, score: float | None = None, evidence: object = None, grader: object = None
    ) -> None:
        """Record a verdict. `evidence` is the grader's reason, and an edit to `grader` makes the check `modified`."""
        verdict = passed if isinstance(passed, bool) else convert_to_builtin(passed, convert_unknown=repr)
        if not isinstance(verdict, bool):
            raise ArgumentError(f"`passed` of the check {name!r} must be a bool, not {type(passed).__name__}")
        self._add_result(check=name, passed=verdict, score=score, evidence=evidence, grader=grader)

    def add_score(self, name: str, score: float | None, *, evidence: object = None, grader: object = None) -> None:
        """Record a number that has no verdict. `None` and NaN are errors of the check."""
        self._add_result(check=name, score=score, evidence=evidence, grader=grader)

    def add_label(self, name: str, label: str, *, evidence: object = None, grader: object = None) -> None:
        """Record an outcome that has no order."""
        self._add_result(check=name, label=label, evidence=evidence, grader=grader)

    def add_error(self, message: object, *, check: str | None = None) -> None:
        """Record that `check` has no result, or without `check`, that the whole attempt has none."""
        self._add_result(check=check, error=str(message) or "error")

    def set_output(self, output: object) -> None:
        """Record what the system answered, which reports show."""
        self._shared_fields |= _copy_as_json({"output": output})

    def set_tag(self, key: str, value: object) -> None:
        """Tag the case, for slices and for `where`."""
        self._shared_fields["tags"] |= _copy_as_json({key: value})

    def set_usage(
        self, *, tokens: float | None = None, cost: float | None = None, seconds: float | None = None
    ) -> None:
        """Record the usage of the whole attempt."""
        usage = _copy_as_json({"tokens": tokens, "cost": cost, "seconds": seconds})
        self._shared_fields |= {key: amount for key, amount in usage.items() if amount is not None}

    def _add_result(self, **fields: object) -> None:
        self._results.append(_copy_as_json(fields))

    def _build_records(self) -> list[dict[str, Any]]:
        """Return lines of the evalcmp format, without `case` and `attempt`."""
        results = self._results or [{"error": "the case has no check, score or label"}]
        return [self._shared_fields | result for result in results]


class RecordCase:
    """The type of the pytest fixture `record_case`."""

    def __init__(self) -> None:
        self._recorders: list[CaseRecorder] = []

    def __call__(
        self,
        name: str | int | None = None,
        *,
        input: object = None,
        expected: object = None,
        tags: Mapping[str, object] | None = None,
    ) -> CaseRecorder:
        """Start an attempt of the case `name` of this test function. Without `name`, the case is the test itself.

        An edit to `input` or `expected` makes the case `modified`.
        """
        if tags is not None and not isinstance(tags, Mapping):
            raise ArgumentError(f"`tags` must be a mapping, not {type(tags).__name__}")
        recorder = CaseRecorder(None if name is None else str(name), input, expected, tags or {})
        self._recorders.append(recorder)
        return recorder


def _copy_as_json(fields: dict[str, object]) -> dict[str, Any]:
    """Copy `fields`, so that the test can still mutate its objects, and a worker process can send them."""
    copy: dict[str, Any] = json.loads(_native.encode_records([fields]))
    return copy
