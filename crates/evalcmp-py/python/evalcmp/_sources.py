"""Conversion of each kind of run argument into one that the extension takes."""

from __future__ import annotations

import itertools
import os
import sys
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from evalcmp import _native
from evalcmp._errors import ArgumentError, LoadError
from evalcmp._frames import Frame, convert_pandas_frame, convert_polars_frame
from evalcmp._paths import StrPath
from evalcmp._results import Run
from evalcmp._values import convert_to_builtin

# Between two batches, other threads can run and a signal can interrupt.
_BATCH_RECORD_COUNT = 4096


class DataFrame(Protocol):
    """A pandas or Polars frame. A protocol keeps the annotation precise where either is not installed."""

    @property
    def columns(self) -> Any: ...


class EvaluationReport(Protocol):
    """A `pydantic_evals.reporting.EvaluationReport`."""

    @property
    def cases(self) -> Any: ...
    @property
    def failures(self) -> Any: ...


RunLike: TypeAlias = StrPath | Run | Iterable[Mapping[str, Any]] | DataFrame | EvaluationReport


@dataclass(frozen=True)
class Content:
    """The bytes of a result file that reports call `name`."""

    name: str
    content: bytes


Source: TypeAlias = str | _native.Run | Content | Frame


def convert_run(run: Any, name: str) -> Source:
    """Convert a `RunLike`. `name` identifies a run that is in memory, in errors and reports."""
    if isinstance(run, str | os.PathLike):
        return os.fsdecode(run)
    if isinstance(run, Run):
        return run._handle
    if _is_instance(run, "pandas", "DataFrame"):
        return convert_pandas_frame(run, name)
    if _is_instance(run, "polars", "DataFrame"):
        return convert_polars_frame(run, name)
    if _is_instance(run, "polars", "LazyFrame"):
        return convert_polars_frame(run.collect(), name)
    if _is_instance(run, "pydantic_evals.reporting", "EvaluationReport"):
        return Content(name, _encode_pydantic_report(run, name))
    if isinstance(run, Iterable) and not isinstance(run, Mapping | bytes | bytearray):
        return Content(name, _encode_records(run, name))
    raise ArgumentError(
        f"{name}: expected a path, a Run, a list of records, a pandas or Polars frame, "
        f"or a pydantic-evals report, not {type(run).__name__}"
    )


def _is_instance(value: object, module_name: str, class_name: str) -> bool:
    """Test the class without importing its optional module: if that is not imported, no instance exists."""
    module = sys.modules.get(module_name)
    return module is not None and isinstance(value, getattr(module, class_name))


def _encode_pydantic_report(report: Any, name: str) -> bytes:
    from pydantic_evals.reporting import EvaluationReportAdapter

    try:
        return EvaluationReportAdapter.dump_json(report)
    except ValueError as error:
        raise LoadError(f"{name}: pydantic cannot serialize the report: {error}") from error


def _encode_records(records: Iterable[Any], name: str) -> bytes:
    iterator = iter(records)
    batches: list[bytes] = []
    while batch := list(itertools.islice(iterator, _BATCH_RECORD_COUNT)):
        first_record = batch[0]
        if not batches and not isinstance(convert_to_builtin(first_record), dict):
            raise ArgumentError(f"{name}: a record must be a dictionary, not {type(first_record).__name__}")
        batches.append(_native.encode_records(batch))
    if not batches:
        raise LoadError(f"{name}: there are no records")
    return b"".join(batches)
