"""The public functions. In each, `config` is the policy file, which defaults to `evalcmp.toml` if that exists."""

import json
import os
import warnings
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, Unpack

from evalcmp import _native
from evalcmp._diff import Diff
from evalcmp._errors import ArgumentError
from evalcmp._paths import StrPath, convert_path
from evalcmp._results import History, Ranking, Run, Verification, parse_record
from evalcmp._settings import Config, Names, Settings, build_config
from evalcmp._sources import RunLike, Source, convert_run


@dataclass(frozen=True)
class CompareArguments:
    """The arguments of `compare`, as the extension takes them."""

    baseline: Source
    current: Source
    config: Config
    base_ref: str | None
    policy_ref: str | None
    allow_new_baseline: bool
    list_unchanged: bool
    flags: list[str]


def compare(
    baseline: RunLike,
    current: RunLike,
    *,
    config: StrPath | None = None,
    base_ref: str | None = None,
    policy_ref: str | None = None,
    allow_new_baseline: bool = False,
    list_unchanged: bool = False,
    **settings: Unpack[Settings],
) -> Diff:
    """Compare `current` with `baseline`, as `evalcmp diff` does. `settings` override the policy file `config`.

    `base_ref` reads the baseline and the policy from a git revision, and `policy_ref` reads only the policy from it.
    With `allow_new_baseline`, a baseline that `base_ref` lacks is read from the working tree.
    With `list_unchanged`, `Diff.changes` also has the checks that did not change.
    """
    native_config = build_config(config, settings)
    flags = native_config.list_flags()
    for flag, reference in (("--base-ref", base_ref), ("--policy-ref", policy_ref)):
        if reference is not None:
            flags += [flag, reference]
    if allow_new_baseline and base_ref is not None:
        flags.append("--allow-new-baseline")
    arguments = CompareArguments(
        baseline=convert_run(baseline, "baseline"),
        current=convert_run(current, "current"),
        config=native_config,
        base_ref=base_ref,
        policy_ref=policy_ref,
        allow_new_baseline=allow_new_baseline,
        list_unchanged=list_unchanged,
        flags=flags,
    )
    return Diff(_native.compare_runs(arguments))


def load(run: RunLike, *, config: StrPath | None = None, **settings: Unpack[Settings]) -> Run:
    """Read one run. Like a snapshot, the result keeps the threshold and the columns that it was read with."""
    return Run(_native.load_run(convert_run(run, "run"), build_config(config, settings), retain_text=True))


def save_snapshot(
    run: RunLike,
    path: StrPath,
    *,
    with_usage: bool = False,
    with_timing: bool = False,
    config: StrPath | None = None,
    **settings: Unpack[Settings],
) -> None:
    """Save `run` as a baseline at `path`, as `evalcmp snapshot` does. Each warning of the loader is issued."""
    output_path = convert_path(path, "path")
    handle = _native.load_run(convert_run(run, "run"), build_config(config, settings), retain_text=False)
    for message in handle.get_warnings():
        warnings.warn(message, stacklevel=2)
    handle.save_snapshot(output_path, with_usage, with_timing)


def rank(
    runs: StrPath | Run | Sequence[RunLike] | Mapping[str, RunLike],
    *,
    checks: Names = (),
    metric: Literal["pass-rate", "score"] | None = None,
    config: StrPath | None = None,
    **settings: Unpack[Settings],
) -> Ranking:
    """Rank the systems in `runs` by `checks`, as `evalcmp rank` does.

    The keys of a mapping name the runs that record no model, provider or prompt.
    """
    native_config = build_config(config, settings)
    sources: list[Source] = []
    if isinstance(runs, Mapping):
        for name, run in runs.items():
            handle = _native.load_run(convert_run(run, str(name)), native_config, retain_text=True)
            sources.append(handle.with_name(str(name)))
    else:
        sources = _convert_runs(runs)
    patterns = [checks] if isinstance(checks, str) else list(checks)
    return Ranking(_native.rank_runs(sources, native_config, patterns, metric))


def history(
    runs: StrPath | Sequence[RunLike],
    *,
    tail: int = 30,
    suite: str | None = None,
    model: str | None = None,
    case: str | None = None,
    config: StrPath | None = None,
    **settings: Unpack[Settings],
) -> History:
    """Find the trends in the newest `tail` of `runs`, as `evalcmp history` does.

    Paths are ordered by their recorded time or their name. If any run is in memory, all are in the given order.
    """
    if not isinstance(tail, int) or tail < 1:
        raise ArgumentError(f"`tail` must be an integer of at least 1, not {tail!r}")
    return History(_native.load_history(_convert_runs(runs), build_config(config, settings), tail, suite, model, case))


def verify(directory: StrPath) -> Verification:
    """Check that the report in `directory` is unedited and follows from its inputs, or raise an `Error`."""
    return parse_record(Verification, json.loads(_native.verify_report(convert_path(directory, "directory"))))


def _convert_runs(runs: object) -> list[Source]:
    if isinstance(runs, str | os.PathLike | Run):
        runs = [runs]
    if not isinstance(runs, Sequence):
        raise ArgumentError(f"`runs` must be a path or a list of runs, not {type(runs).__name__}")
    if not runs:
        raise ArgumentError("`runs` is empty")
    return [convert_run(run, f"run {number}") for number, run in enumerate(runs, start=1)]
