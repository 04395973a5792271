"""The options and the fixture."""

from pathlib import Path

import pytest

from evalcmp._recording import RecordCase
from evalcmp.pytest_plugin._gate import GateOptions, GatePlugin
from evalcmp.pytest_plugin._outcomes import RECORD_CASE_KEY, OutcomePlugin


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("evalcmp")
    group.addoption("--evalcmp-baseline", metavar="FILE", help="fail if anything is worse than in this snapshot")
    group.addoption("--evalcmp-update", action="store_true", help="save this run as the baseline")
    group.addoption(
        "--evalcmp-allow-removal",
        action="store_true",
        help="let --evalcmp-update drop checks or graded attempts that the baseline has",
    )
    group.addoption("--evalcmp-config", metavar="FILE", help="the policy file (default: evalcmp.toml, if it exists)")
    group.addoption("--evalcmp-base-ref", metavar="REF", help="read the baseline and the policy from this git revision")
    group.addoption(
        "--evalcmp-allow-new-baseline",
        action="store_true",
        help="if the revision of --evalcmp-base-ref has no baseline, use that of the working tree",
    )
    group.addoption("--evalcmp-output", metavar="DIR", help="write a report directory")


def pytest_configure(config: pytest.Config) -> None:
    options = _parse_options(config)
    if options is None or config.option.collectonly:
        return
    config.pluginmanager.register(OutcomePlugin(), "evalcmp-outcomes")
    is_xdist_worker = hasattr(config, "workerinput")
    if not is_xdist_worker:
        config.pluginmanager.register(GatePlugin(config, options), "evalcmp-gate")


@pytest.fixture
def record_case(request: pytest.FixtureRequest) -> RecordCase:
    """Record cases with their checks, scores and tags, which `--evalcmp-baseline` compares with the baseline."""
    recorder = RecordCase()
    request.node.stash[RECORD_CASE_KEY] = recorder
    return recorder


def _parse_options(config: pytest.Config) -> GateOptions | None:
    def is_given(name: str) -> bool:
        return config.getoption(f"--evalcmp-{name}") not in (None, False)

    def resolve_path(name: str) -> Path | None:
        path: str | None = config.getoption(f"--evalcmp-{name}")
        return None if path is None else config.invocation_params.dir / path

    baseline_path = resolve_path("baseline")
    if baseline_path is None:
        for name in ("update", "allow-removal", "config", "base-ref", "allow-new-baseline", "output"):
            if is_given(name):
                raise pytest.UsageError(f"--evalcmp-{name} requires --evalcmp-baseline")
        return None
    if not config.getoption("--evalcmp-baseline"):
        raise pytest.UsageError("--evalcmp-baseline is empty")
    if is_given("update"):
        for name in ("base-ref", "output"):
            if is_given(name):
                raise pytest.UsageError(f"--evalcmp-{name} cannot be used with --evalcmp-update")
    elif is_given("allow-removal"):
        raise pytest.UsageError("--evalcmp-allow-removal requires --evalcmp-update")
    elif not is_given("base-ref") and not baseline_path.exists():
        raise pytest.UsageError(f"the baseline {baseline_path} does not exist. Create it with --evalcmp-update")
    return GateOptions(
        baseline_path=baseline_path,
        is_update=is_given("update"),
        allows_removal=is_given("allow-removal"),
        policy_path=resolve_path("config"),
        base_ref=config.getoption("--evalcmp-base-ref"),
        allows_new_baseline=is_given("allow-new-baseline"),
        output_directory=resolve_path("output"),
    )
