"""Compares two saved evaluation runs of an AI system, check by check, and says what got worse and why.

diff = evalcmp.compare("baseline.eval", "current.eval", gate="noise-aware")
diff.assert_passed()
"""

from evalcmp._api import compare, history, load, rank, save_snapshot, verify
from evalcmp._diff import Change, ChangeSide, Diff, Kind, MeanChange, Reason, Slice
from evalcmp._errors import (
    ArgumentError,
    CompareError,
    ConfigError,
    Error,
    FileError,
    InternalError,
    LoadError,
    ReportError,
    SnapshotError,
)
from evalcmp._native import VERSION
from evalcmp._recording import CaseRecorder, RecordCase
from evalcmp._results import CheckHistory, History, Ranking, Run, System, Trend, Verification
from evalcmp._settings import Settings
from evalcmp._sources import RunLike

__version__ = VERSION

__all__ = [
    "ArgumentError",
    "CaseRecorder",
    "Change",
    "ChangeSide",
    "CheckHistory",
    "CompareError",
    "ConfigError",
    "Diff",
    "Error",
    "FileError",
    "History",
    "InternalError",
    "Kind",
    "LoadError",
    "MeanChange",
    "Ranking",
    "Reason",
    "RecordCase",
    "ReportError",
    "Run",
    "RunLike",
    "Settings",
    "Slice",
    "SnapshotError",
    "System",
    "Trend",
    "Verification",
    "compare",
    "history",
    "load",
    "rank",
    "save_snapshot",
    "verify",
]
