"""Typed views of a run, a ranking, a history and a verification. Their fields come from the JSON outputs."""

import dataclasses
import html
import json
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Generic, Literal, TypeVar

from evalcmp import _native

_Handle = TypeVar("_Handle", _native.Comparison, _native.Run, _native.Ranking, _native.History)
_Record = TypeVar("_Record")


class Result(Generic[_Handle]):
    """A result that can be rendered. `str` gives the text that the command prints."""

    def __init__(self, handle: _Handle) -> None:
        self._handle: _Handle = handle

    def __str__(self) -> str:
        return self._handle.render_as("text")

    def to_markdown(self) -> str:
        """Return the Markdown summary."""
        return self._handle.render_as("markdown")

    def to_html(self) -> str:
        """Return a whole HTML page, which needs no other file."""
        return self._handle.render_as("html")

    def to_json(self) -> str:
        """Return the output of the command's `--json`."""
        return self._handle.render_as("json")

    def to_dict(self) -> dict[str, Any]:
        """Return the parsed output of `to_json`."""
        document: dict[str, Any] = json.loads(self.to_json())
        return document

    def _repr_html_(self) -> str:
        # The frame isolates the page's styles and script from the notebook. The base keeps `#` links inside the frame.
        page = self.to_html().replace("<head>", '<head><base href="about:srcdoc">', 1)
        return (
            '<iframe title="evalcmp" sandbox="allow-scripts" style="width:100%;height:40em;border:0" '
            f'srcdoc="{html.escape(page)}"></iframe>'
        )

    @cached_property
    def _document(self) -> dict[str, Any]:
        return self.to_dict()

    @property
    def warnings(self) -> tuple[str, ...]:
        """The warnings about the evidence or the policy."""
        return tuple(self._document["warnings"])


def parse_record(record_class: type[_Record], values: dict[str, Any]) -> _Record:
    """Build the dataclass `record_class` from the keys of its field names. A list becomes a tuple."""
    assert dataclasses.is_dataclass(record_class)
    arguments = {}
    for field in dataclasses.fields(record_class):
        value = values[field.name]
        arguments[field.name] = tuple(value) if isinstance(value, list) else value
    return record_class(**arguments)


class Run(Result[_native.Run]):
    """A loaded run, which can be compared many times. `str` gives the output of `evalcmp show`."""

    def __repr__(self) -> str:
        return f"<evalcmp.Run format={self.format!r} case_count={self.case_count}>"

    @property
    def format(self) -> str:
        """The format that the run was read from."""
        return str(self._document["format"])

    @property
    def case_count(self) -> int:
        """The number of cases."""
        return int(self._document["cases"])

    @property
    def check_names(self) -> tuple[str, ...]:
        """The names of the checks, those with the most cases first."""
        return tuple(summary["check"] for summary in self._document["by_check"])

    @property
    def pass_rate(self) -> float | None:
        """The fraction of the judged attempts that passed, or `None` if there is no verdict."""
        pass_rate: float | None = self._document["check_pass_rate"]["value"]
        return pass_rate

    @property
    def incomplete(self) -> bool:
        """Whether the run did not finish."""
        return bool(self._document["incomplete"])


@dataclass(frozen=True, slots=True)
class System:
    """One model, provider or prompt of a ranking. Its true rank is between `best_rank` and `worst_rank`."""

    name: str
    value: float
    interval_95: tuple[float, float]
    best_rank: int
    worst_rank: int
    attempts: int
    errors: int
    absent: int
    incomplete: bool


class Ranking(Result[_native.Ranking]):
    """Several systems, compared on the cases that all of them share."""

    def __repr__(self) -> str:
        return f"<evalcmp.Ranking leaders={self.leaders!r}>"

    @cached_property
    def systems(self) -> tuple[System, ...]:
        """The systems, best first."""
        return tuple(parse_record(System, system) for system in self._document["systems"])

    @property
    def leaders(self) -> tuple[str, ...]:
        """The names of the finished systems that no other is significantly better than."""
        return tuple(self._document["leaders"])


@dataclass(frozen=True, slots=True)
class Trend:
    """A pattern across runs. `run` is the number of the run at which it starts, and is `None` for `flaky`."""

    kind: Literal["broke", "missing", "dropped", "drifting", "unconfirmed", "flaky", "fixed"]
    run: int | None


@dataclass(frozen=True, slots=True)
class CheckHistory:
    """The trends of one check of one case."""

    case_id: str
    check: str
    trends: tuple[Trend, ...]


class History(Result[_native.History]):
    """The results of successive runs."""

    def __repr__(self) -> str:
        return f"<evalcmp.History run_count={self.run_count}>"

    @property
    def run_count(self) -> int:
        """The number of runs that are included."""
        return len(self._document["runs"])

    @property
    def trends(self) -> tuple[Trend, ...]:
        """The trends of the pass rate and the mean scores of the whole suite."""
        return _parse_trends(self._document["suite"]["trends"])

    @cached_property
    def checks(self) -> tuple[CheckHistory, ...]:
        """The history of each check."""
        return tuple(
            CheckHistory(check["case_id"], check["check"], _parse_trends(check["trends"]))
            for check in self._document["checks"]
        )


def _parse_trends(trends: list[dict[str, Any]]) -> tuple[Trend, ...]:
    return tuple(Trend(trend["trend"], trend.get("at", trend.get("since"))) for trend in trends)


@dataclass(frozen=True, slots=True)
class Verification:
    """A report directory that is consistent. Its gate may still have failed."""

    gate_passed: bool
    stored_gate_passed: bool
    findings_differ: bool
    files: tuple[str, ...]
    other_version: str | None
    refusal: str | None
