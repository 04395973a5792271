"""Compares the test run with the baseline or saves it as the baseline, in the process that receives every report."""

import contextlib
from collections.abc import Generator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pytest

import evalcmp
from evalcmp._native import redact_credentials
from evalcmp.pytest_plugin._outcomes import OUTCOME_ATTRIBUTE, build_error_outcome
from evalcmp.pytest_plugin._run_builder import RunBuilder

_MAX_LISTED_NAMES = 10
_HEADER_SEARCH_BYTES = 4096
_NEXT_STEP_HELP = (
    "Under pytest, --evalcmp-update saves this run as the baseline. "
    "A flag such as --gate is a key in evalcmp.toml. "
    "For a command that needs CURRENT, --evalcmp-output DIR writes DIR/current.snapshot.jsonl."
)


@dataclass(frozen=True)
class GateOptions:
    """The `--evalcmp-*` options, with absolute paths."""

    baseline_path: Path
    is_update: bool
    allows_removal: bool
    policy_path: Path | None
    base_ref: str | None
    allows_new_baseline: bool
    output_directory: Path | None


class GatePlugin:
    """It can fail a run that pytest passes, and never passes a run that pytest fails."""

    def __init__(self, config: pytest.Config, options: GateOptions) -> None:
        self._options = options
        self._run = RunBuilder(config)
        self._collection_errors: set[str] = set()
        self._messages: list[str] = []
        self._is_failed = False

    def pytest_collectreport(self, report: pytest.CollectReport) -> None:
        if report.failed:
            self._collection_errors.add(report.nodeid)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if report.when == "teardown" and hasattr(report, OUTCOME_ATTRIBUTE):
            self._run.add_outcome(report.nodeid, getattr(report, OUTCOME_ATTRIBUTE))
        elif report.failed and report.when not in ("setup", "call", "teardown"):
            # pytest-xdist reports a crashed worker in this way.
            self._run.add_outcome(report.nodeid, build_error_outcome(str(report.longrepr)))

    # As the innermost wrapper, it runs after the other plugins have finished and before the terminal summary.
    @pytest.hookimpl(wrapper=True, trylast=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None, None, None]:
        yield
        try:
            # A test may have changed the working directory, in which the policy file and the repository are found.
            with contextlib.chdir(session.config.invocation_params.dir):
                exit_code = self._finish_run(session)
        except evalcmp.Error as error:
            self._messages.append(f"error: {error}")
            directory = self._options.output_directory
            if directory is not None and directory.exists():
                self._messages.append(f"No report was written. Any report in {directory} is that of an earlier run.")
            exit_code = pytest.ExitCode.USAGE_ERROR
        self._is_failed = exit_code != pytest.ExitCode.OK
        if session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = exit_code

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.section("evalcmp")
        for message in self._messages:
            terminalreporter.line(message.rstrip("\n"))

    def pytest_unconfigure(self, config: pytest.Config) -> None:
        # pytest's own last line is green if every test passed.
        reporter = config.pluginmanager.get_plugin("terminalreporter")
        if self._is_failed and reporter is not None:
            title = "the baseline was not updated" if self._options.is_update else "the gate did not pass"
            reporter.write_sep("=", f"evalcmp: {title}", red=True, bold=True)

    def _finish_run(self, session: pytest.Session) -> pytest.ExitCode:
        interruption = self._find_interruption(session)
        lines = self._run.build_lines(is_finished=interruption is None)
        if interruption is not None:
            self._messages.append(f"The test run is unfinished: {interruption}.")
        if not self._options.is_update:
            is_success = self._compare_run(lines)
        elif interruption is None and self._check_update(lines):
            self._save_baseline(lines)
            is_success = True
        else:
            self._messages.append(f"The baseline {self._options.baseline_path} was not updated.")
            is_success = False
        return pytest.ExitCode.OK if is_success else pytest.ExitCode.TESTS_FAILED

    def _find_interruption(self, session: pytest.Session) -> str | None:
        """Return the reason that some selected test has no outcome."""
        finished_count = self._run.count_outcomes()
        if self._collection_errors:
            return f"pytest could not collect {', '.join(sorted(self._collection_errors))}"
        if finished_count == 0 or finished_count < session.testscollected:
            return f"{finished_count} of {session.testscollected} tests finished"
        if session.exitstatus not in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED):
            return f"pytest ended with the exit code {int(session.exitstatus)}"
        return None

    def _compare_run(self, lines: list[dict[str, Any]]) -> bool:
        options = self._options
        diff = evalcmp.compare(
            options.baseline_path,
            lines,
            config=options.policy_path,
            base_ref=options.base_ref,
            allow_new_baseline=options.allows_new_baseline,
        )
        self._messages += [str(diff), _NEXT_STEP_HELP]
        if options.output_directory is not None:
            diff.write_report(options.output_directory)
            self._messages.append(f"Report: {options.output_directory / 'index.html'}")
        return diff.passed

    def _check_update(self, lines: list[dict[str, Any]]) -> bool:
        """Return whether the run may replace the baseline, and add a message if it may not."""
        if aborted_tests := self._run.list_aborted_tests():
            self._messages.append(_format_list("These tests ended with an error:", aborted_tests))
            return False
        baseline_path = self._options.baseline_path
        if not baseline_path.exists():
            return True
        if not _is_snapshot(baseline_path):
            self._messages.append(f"{baseline_path} exists and is not a snapshot. Delete it, or name another file.")
            return False
        if self._options.allows_removal:
            return True
        if lost_checks := self._list_lost_checks(lines):
            heading = "The baseline would lose these results. If that is intended, add --evalcmp-allow-removal."
            self._messages.append(_format_list(heading, lost_checks))
            return False
        return True

    def _list_lost_checks(self, lines: list[dict[str, Any]]) -> list[str]:
        """List the checks that lose a graded attempt, whatever the policy excludes or waives."""
        diff = evalcmp.compare(
            self._options.baseline_path,
            lines,
            config=self._options.policy_path,
            only=[],
            exclude=[],
            where=[],
            errors_as_failures=False,
            list_unchanged=True,
        )
        lost_checks = []
        for change in diff.to_dict()["changes"]:
            baseline_count = _count_graded_attempts(change["baseline_detail"])
            current_count = _count_graded_attempts(change["current_detail"])
            if current_count < baseline_count:
                name = f"{change['case_id']} / {change['check']}"
                lost_checks.append(f"{name}: {current_count} of {baseline_count} graded attempts remain")
        return lost_checks

    def _save_baseline(self, lines: list[dict[str, Any]]) -> None:
        evalcmp.save_snapshot(lines, self._options.baseline_path, config=self._options.policy_path)
        self._messages.append(f"Saved {self._options.baseline_path}.")


def _is_snapshot(path: Path) -> bool:
    """Return whether `path` has the header of a snapshot. It may be damaged otherwise, as by a merge conflict."""
    if not path.is_file():
        return False
    with path.open("rb") as file:
        return b'"evalcmp_snapshot"' in file.read(_HEADER_SEARCH_BYTES)


def _count_graded_attempts(attempts: list[dict[str, Any]] | None) -> int:
    return sum("ungraded" not in attempt for attempt in attempts or [])


def _format_list(heading: str, names: list[str]) -> str:
    # A name can hold control characters, which `repr` escapes.
    lines = [heading, *(f"  {repr(redact_credentials(name))[1:-1]}" for name in names[:_MAX_LISTED_NAMES])]
    if len(names) > _MAX_LISTED_NAMES:
        lines.append(f"  and {len(names) - _MAX_LISTED_NAMES} more")
    return "\n".join(lines)
