"""The result of a comparison."""

from __future__ import annotations

import dataclasses
import json
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NoReturn, TypeAlias

from evalcmp import _native
from evalcmp._errors import ArgumentError
from evalcmp._paths import StrPath, convert_path
from evalcmp._results import Result, parse_record

if TYPE_CHECKING:
    import pandas
    import polars

Kind: TypeAlias = Literal[
    "regressed",
    "less_reliable",
    "score_regression",
    "label_changed",
    "unassessed",
    "less_covered",
    "modified",
    "removed",
    "noted",
    "newly_assessed",
    "improved",
    "score_improvement",
    "added",
    "unchanged",
]

_PANDAS_TYPES = {"str": "string", "int": "Int64", "float": "float64", "bool": "bool"}
_POLARS_TYPES = {"str": str, "int": int, "float": float, "bool": bool}


@dataclass(frozen=True, slots=True)
class ChangeSide:
    """The attempts of a check in one run. `assessed` counts those that passed or failed."""

    passed: int
    assessed: int
    attempts: int
    mean: float | None
    labels: str | None
    evidence: str | None


@dataclass(frozen=True, slots=True)
class Change:
    """What happened to one check of one case. A side is `None` if that run lacks the check."""

    kind: Kind
    case_id: str
    check: str
    blocking: bool
    score_delta: float | None
    within_sampling_noise: bool
    baseline: ChangeSide | None
    current: ChangeSide | None


@dataclass(frozen=True, slots=True)
class Reason:
    """One cause of a failed gate."""

    code: str
    message: str


@dataclass(frozen=True, slots=True)
class MeanChange:
    """A mean over the paired cases in both runs."""

    baseline: float
    current: float
    delta: float
    interval_95: tuple[float, float] | None
    cases: int


@dataclass(frozen=True, slots=True)
class Slice:
    """The cases with one tag value, group or check name. `significant` marks a cause of the failure."""

    dimension: Literal["tag", "group", "check"]
    key: str
    value: str
    case_count: int
    pass_rate: MeanChange | None
    scores: dict[str, MeanChange]
    significant: bool
    adjusted_p: float | None


class Diff(Result[_native.Comparison]):
    """The result of `compare`."""

    def __repr__(self) -> str:
        return f"<evalcmp.Diff passed={self.passed} blocker_count={self._handle.count_blockers()}>"

    def __bool__(self) -> NoReturn:
        # By default, `assert diff` would hold for a failed gate.
        raise ArgumentError("a Diff has no truth value. Use `diff.passed` or `diff.assert_passed()`")

    @property
    def passed(self) -> bool:
        """Whether every gate passed. The gate can fail without `blockers`, for example on an unfinished run."""
        return self._handle.is_passed()

    @property
    def reasons(self) -> tuple[Reason, ...]:
        """Each cause of failure."""
        return tuple(parse_record(Reason, reason) for reason in self._document["reasons"])

    @cached_property
    def changes(self) -> tuple[Change, ...]:
        """The checks that changed, the blocking ones first."""
        return _parse_changes(self._handle.build_change_columns(only_blockers=False))

    @cached_property
    def blockers(self) -> tuple[Change, ...]:
        """The changes that fail the gate."""
        return _parse_changes(self._handle.build_change_columns(only_blockers=True))

    @property
    def counts(self) -> dict[Kind, int]:
        """The number of checks of each kind."""
        return dict(self._document["counts"])

    @cached_property
    def slices(self) -> tuple[Slice, ...]:
        """Each group, tag value and check name: the causes of a failure first, and then worst first."""
        return tuple(_parse_slice(values) for values in self._document["slices"])

    def assert_passed(self) -> None:
        """Raise an `AssertionError` with the text report if the gate failed."""
        __tracebackhide__ = True
        if not self.passed:
            raise AssertionError(str(self))

    def write_report(self, directory: StrPath) -> None:
        """Write `diff.json`, `summary.md`, `index.html` and the inputs to `directory`, as `diff --output` does."""
        self._handle.write_report(convert_path(directory, "directory"))

    def to_junit(self) -> str:
        """Return the findings as JUnit XML."""
        return self._handle.render_junit()

    def to_pandas(self) -> pandas.DataFrame:
        """Return one row for each of `changes`, with the columns of `diff --csv`."""
        import pandas

        columns = self._handle.build_change_columns(only_blockers=False)
        typed_columns = zip(columns.items(), _native.Comparison.list_change_column_types(), strict=True)
        return pandas.DataFrame(
            {name: pandas.Series(values, dtype=_PANDAS_TYPES[type_name]) for (name, values), type_name in typed_columns}
        )

    def to_polars(self) -> polars.DataFrame:
        """Return one row for each of `changes`, with the columns of `diff --csv`."""
        import polars

        columns = self._handle.build_change_columns(only_blockers=False)
        types = [_POLARS_TYPES[type_name] for type_name in _native.Comparison.list_change_column_types()]
        return polars.DataFrame(columns, schema=dict(zip(columns, types, strict=True)))

    @cached_property
    def _document(self) -> dict[str, Any]:
        document: dict[str, Any] = json.loads(self._handle.render_json_summary())
        return document


def _parse_changes(columns: dict[str, list[Any]]) -> tuple[Change, ...]:
    for side in ("baseline", "current"):
        side_columns = [columns[f"{side}_{field.name}"] for field in dataclasses.fields(ChangeSide)]
        columns[side] = [None if row[0] is None else ChangeSide(*row) for row in zip(*side_columns, strict=True)]
    return tuple(map(Change, *(columns[field.name] for field in dataclasses.fields(Change))))


def _parse_slice(values: dict[str, Any]) -> Slice:
    pass_rate = None if values["pass_rate"] is None else parse_record(MeanChange, values["pass_rate"])
    scores = {score["check"]: parse_record(MeanChange, score) for score in values["scores"]}
    return parse_record(Slice, values | {"pass_rate": pass_rate, "scores": scores})
