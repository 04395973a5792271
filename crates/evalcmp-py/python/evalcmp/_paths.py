"""Path arguments."""

import os
from typing import TypeAlias

from evalcmp._errors import ArgumentError

StrPath: TypeAlias = str | os.PathLike[str]


def convert_path(path: StrPath, parameter: str) -> str:
    """Return `path` as text. `parameter` names the argument in an error."""
    if not isinstance(path, str | os.PathLike):
        raise ArgumentError(f"`{parameter}` must be a path, not {type(path).__name__}")
    return os.fsdecode(path)
