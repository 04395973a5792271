"""Conversion of the objects that the extension does not convert itself."""

import dataclasses
import datetime
import decimal
import enum
import sys
from collections.abc import Callable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from typing import Any


def convert_to_builtin(value: Any, convert_unknown: Callable[[object], object] = str) -> object:
    """Return the built-in scalar or container that `value` becomes in a Parquet or JSON file.

    The items of a container are not converted. Any other object goes to `convert_unknown`; a CSV file holds its `str`.
    """
    pandas = sys.modules.get("pandas")
    if pandas is not None and (value is pandas.NA or value is pandas.NaT):
        return None
    if isinstance(value, enum.Enum):
        return value.value
    if isinstance(value, datetime.datetime):
        return _format_datetime(value)
    if isinstance(value, decimal.Decimal):
        return int(value) if value.as_tuple().exponent == 0 else float(value)
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, AbstractSet):
        # The iteration order of a set differs between processes.
        return sorted(value, key=repr)
    if isinstance(value, bytearray | memoryview):
        return bytes(value)
    if isinstance(value, Sequence) and not isinstance(value, bytes):
        return list(value)
    if isinstance(value, type):
        return convert_unknown(value)
    if dataclasses.is_dataclass(value):
        return {field.name: getattr(value, field.name) for field in dataclasses.fields(value)}
    if hasattr(value, "model_dump"):
        return value.model_dump()
    if hasattr(value, "tolist"):
        return _convert_array(value)
    return convert_unknown(value)


def _format_datetime(value: datetime.datetime) -> str:
    if value.tzinfo is not None:
        value = value.astimezone(datetime.UTC)
    return value.strftime("%Y-%m-%d %H:%M:%S.%f").rstrip("0").rstrip(".")


def _convert_array(value: Any) -> object:
    """Convert a NumPy scalar or an array-like object."""
    numpy = sys.modules.get("numpy")
    if numpy is not None and isinstance(value, numpy.generic | numpy.ndarray):
        if value.dtype.kind == "f":
            # Through its shortest decimal form, the 32-bit 0.7 equals the 64-bit 0.7.
            value = value.astype(str).astype(float)
        elif value.dtype.kind == "M" and value.dtype != "datetime64[D]":
            value = value.astype("datetime64[us]")
    return value.tolist()
