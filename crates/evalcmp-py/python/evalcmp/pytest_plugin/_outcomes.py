"""Converts each test into records, in the process that runs it, and attaches them to its teardown report."""

from collections.abc import Generator
from dataclasses import dataclass, field
from typing import Any, TypedDict

import pytest

from evalcmp._recording import RecordCase

# pytest-xdist sends every attribute of a report to the controller.
OUTCOME_ATTRIBUTE = "evalcmp_outcome"
RECORD_CASE_KEY = pytest.StashKey[RecordCase]()


class Attempt(TypedDict):
    """The records of one attempt of the case `name`, or of the test itself if `name` is `None`."""

    name: str | None
    records: list[dict[str, Any]]


class Outcome(TypedDict):
    """The result of one test. `is_aborted` means that an unexpected exception may have prevented further records."""

    attempts: list[Attempt]
    is_aborted: bool


@dataclass
class _Phases:
    """What the setup, the call and the teardown of one test have reported so far."""

    was_called: bool = False
    is_skipped: bool = False
    is_expected_failure: bool = False
    is_assertion_failure: bool = False
    failure: str | None = None
    fixture_error: str | None = None


@dataclass(eq=False)
class OutcomePlugin:
    """The hooks of a process that runs tests."""

    _phases_by_item: dict[pytest.Item, _Phases] = field(default_factory=dict)

    # As the outermost wrapper, it receives the report after `xfail` has been applied.
    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        phases = self._phases_by_item.setdefault(item, _Phases())
        _add_report(phases, report, call)
        if report.when == "teardown":
            record_case = item.stash.get(RECORD_CASE_KEY, None)
            setattr(report, OUTCOME_ATTRIBUTE, _build_outcome(phases, record_case))
            # A plugin that retries the test starts again from its setup.
            del self._phases_by_item[item]
            if record_case is not None:
                del item.stash[RECORD_CASE_KEY]
        return report


def build_error_outcome(message: str) -> Outcome:
    """Return the outcome of a test that has no result."""
    return Outcome(attempts=[_build_test_attempt(error=message)], is_aborted=True)


def _add_report(phases: _Phases, report: pytest.TestReport, call: pytest.CallInfo[None]) -> None:
    """Add one phase. Each subtest is a further call phase."""
    phases.was_called |= report.when == "call"
    is_expected_failure = report.skipped and hasattr(report, "wasxfail")
    message = str(report.longrepr) if call.excinfo is None else call.excinfo.exconly()
    if report.failed and report.when != "call":
        phases.fixture_error = phases.fixture_error or f"{report.when}: {message}"
    elif report.failed or is_expected_failure:
        phases.failure = phases.failure or message
        phases.is_expected_failure = is_expected_failure
        phases.is_assertion_failure = call.excinfo is not None and call.excinfo.errisinstance(AssertionError)
    elif report.skipped:
        phases.is_skipped = True


def _build_outcome(phases: _Phases, record_case: RecordCase | None) -> Outcome:
    recorders = [] if record_case is None else record_case._recorders
    attempts = [Attempt(name=recorder._name, records=recorder._build_records()) for recorder in recorders]
    error = phases.fixture_error
    if error is None and phases.failure is not None and record_case is not None:
        # An assertion that repeats a failed check adds nothing. Any other exception is missing evidence.
        records = (record for attempt in attempts for record in attempt["records"])
        has_failed_check = any(record.get("passed") is False for record in records)
        is_plain_assertion = phases.is_assertion_failure and not attempts
        if not (phases.is_assertion_failure and has_failed_check) and not is_plain_assertion:
            error = phases.failure
    if error is None and phases.failure is None and not phases.was_called and not phases.is_skipped:
        error = "the test function was not called"

    if error is not None:
        attempts.append(_build_test_attempt(error=error))
    elif phases.is_skipped and phases.failure is None:
        attempts.append(_build_test_attempt(passed=None))
    elif not attempts:
        attempts.append(_build_test_attempt(passed=phases.failure is None, evidence=phases.failure))
    is_expected_error = phases.is_expected_failure and phases.fixture_error is None
    return Outcome(attempts=attempts, is_aborted=error is not None and not is_expected_error)


def _build_test_attempt(**fields: object) -> Attempt:
    return Attempt(name=None, records=[fields])
