"""The keyword arguments that override the policy file. The library validates them; this module only types them."""

import json
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypeAlias, TypedDict

from evalcmp._errors import ConfigError
from evalcmp._paths import StrPath, convert_path
from evalcmp._values import convert_to_builtin

Names: TypeAlias = str | Sequence[str]
Paths: TypeAlias = StrPath | Sequence[StrPath]
Entries: TypeAlias = Mapping[str, Any] | Sequence[Mapping[str, Any]]
EditScope: TypeAlias = Literal["case", "grader"]

# These settings affect only the output, so `evalcmp accept` has no flag for them.
_OUTPUT_SETTINGS = ("inputs", "no_text")


class Settings(TypedDict, total=False):
    """The keys of `evalcmp.toml` and of its `[table]`, with `_` in place of `-`. `None` leaves a key unset."""

    format: str | None
    threshold: float | None
    lower_is_better: Names | None
    transcript_metrics: bool | None
    score_drop: float | None
    min_overlap: float | None
    only: Names | None
    exclude: Names | None
    where: Names | None
    by: Names | None
    min_attempts: int | None
    max_error_share: float | None
    errors_as_failures: bool | None
    block_new_failures: bool | None
    ignore_edits: EditScope | Sequence[EditScope] | None
    allow_same_run: bool | None
    expect_commit: str | None
    baseline_system: str | None
    current_system: str | None
    gate: Literal["strict", "noise-aware"] | None
    alpha: float | None
    pool: Paths | None
    require_power: bool | None
    require_improvement: bool | None
    max_cost_ratio: float | None
    cost_metric: str | None
    cases: StrPath | None
    require_regression_suite: bool | None
    require_f2p: bool | None
    held_out: StrPath | None
    harness: Paths | None
    leak_min_chars: int | None
    require_generalization: bool | None
    inputs: Literal["copy", "snapshot"] | None
    no_text: bool | None
    check: Entries | None
    rename: Entries | None
    accept: Entries | None
    case_column: Names | None
    check_column: Names | None
    metric_column: str | None
    value_column: str | None
    input_column: Names | None
    expected_column: Names | None
    output_column: str | None
    group_column: str | None
    tag_column: Names | None
    attempt_column: str | None
    error_column: str | None
    encoding: str | None


@dataclass(frozen=True)
class Config:
    """The policy file and its overrides, as the extension takes them."""

    policy_path: str | None
    settings_json: str

    def list_flags(self) -> list[str]:
        """Return the flags with the same effect. Entries such as `check` have no flag."""
        flags = [] if self.policy_path is None else ["--config", self.policy_path]
        for name, setting in json.loads(self.settings_json).items():
            flag = "--" + name.replace("_", "-")
            for value in setting if isinstance(setting, list) else [setting]:
                if name in _OUTPUT_SETTINGS or value is None or value is False or isinstance(value, dict):
                    continue
                if value is True:
                    flags.append(flag)
                elif str(value).startswith("-"):
                    flags.append(f"{flag}={value}")
                else:
                    flags += [flag, str(value)]
        return flags


def build_config(policy_path: StrPath | None, settings: Settings) -> Config:
    """Serialize the arguments `config` and `**settings` of a public function."""
    values = {}
    for name, value in settings.items():
        try:
            values[name] = json.loads(json.dumps(value, default=_convert_setting, allow_nan=False))
        except (TypeError, ValueError) as error:
            raise ConfigError(f"invalid setting `{name}`: {error}") from None
    return Config(None if policy_path is None else convert_path(policy_path, "config"), json.dumps(values))


def _convert_setting(value: object) -> object:
    if isinstance(value, os.PathLike):
        return os.fsdecode(value)
    return convert_to_builtin(value, convert_unknown=_reject_value)


def _reject_value(value: object) -> object:
    raise TypeError(f"a value of type {type(value).__name__} is not supported")
