"""The columns of a pandas or Polars frame, as they would be read from a Parquet file of it."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import pandas
    import polars

# This matches the name of a type, including a nested or a categorical one, in NumPy, pandas, Arrow and Polars.
_NARROW_FLOAT = re.compile(r"[Ff]loat(16|32)|\b(half)?float\b")


@dataclass(frozen=True)
class Column:
    """One column. The extension calls `read_values(start, end)` only for the columns that the mapping uses."""

    name: str
    has_float32: bool
    read_values: Callable[[int, int], list[Any]]


@dataclass(frozen=True)
class Frame:
    """A table that reports call `name`."""

    name: str
    row_count: int
    columns: list[Column]


def convert_pandas_frame(frame: pandas.DataFrame, name: str) -> Frame:
    """Describe `frame`. Each named level of its index is a column, unless a column has that name."""
    columns = [_convert_pandas_column(str(label), series.array) for label, series in frame.items()]
    column_names = {column.name for column in columns}
    for level, label in enumerate(frame.index.names):
        if label is not None and str(label) not in column_names:
            columns.append(_convert_pandas_column(str(label), frame.index.get_level_values(level).array))
    return Frame(name, len(frame), columns)


def _convert_pandas_column(name: str, values: Any) -> Column:
    categories = getattr(values.dtype, "categories", None)
    dtype = values.dtype if categories is None else categories.dtype

    def read_values(start: int, end: int) -> list[Any]:
        chunk = values[start:end]
        # `tolist` of most extension arrays iterates in Python, and that of a NumPy array does not.
        array = chunk.to_numpy() if dtype.kind in "biuf" and not chunk.isna().any() else _to_object_array(chunk)
        result: list[Any] = array.tolist()
        return result

    return Column(name, _has_narrow_float(dtype), read_values)


def _to_object_array(values: Any) -> Any:
    array = values.astype(object).copy()
    array[values.isna()] = None
    return array


def convert_polars_frame(frame: polars.DataFrame, name: str) -> Frame:
    """Describe `frame`."""
    return Frame(name, frame.height, [_convert_polars_column(series) for series in frame.iter_columns()])


def _convert_polars_column(series: polars.Series) -> Column:
    return Column(series.name, _has_narrow_float(series.dtype), lambda start, end: series[start:end].to_list())


def _has_narrow_float(dtype: object) -> bool:
    return _NARROW_FLOAT.search(str(dtype)) is not None
