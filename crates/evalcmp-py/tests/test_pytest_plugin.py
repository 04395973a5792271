"""The plugin, through pytest in a subprocess."""

from pathlib import Path

import pytest
from support import commit_files

import evalcmp

BASELINE = "--evalcmp-baseline=baseline.jsonl"
UPDATE = "--evalcmp-update"
SUITE = """
import os
import pytest

FAULT = os.environ.get("FAULT")

@pytest.fixture
def client():
    if FAULT == "setup":
        raise ConnectionError("no server")
    yield
    if FAULT == "teardown":
        raise ConnectionError("no server")

@pytest.mark.parametrize("repeat", range(2))
def test_refund(record_case, repeat):
    case = record_case("policy", input="Refund?", tags={"topic": "refunds"})
    case.set_output("30 days")
    case.add_check("exact", FAULT != "check", evidence="expected 14 days")
    case.add_score("recall", 0.5 if FAULT == "score" else 0.9)

def test_hours(record_case, client):
    case = record_case(input="When?" if FAULT == "edit" else "Open?")
    if FAULT != "empty":
        case.add_check("exact", True)
    if FAULT == "skip":
        pytest.skip("no key")
    if FAULT == "xfail":
        pytest.xfail("known")
    if FAULT == "exception":
        raise TimeoutError("no answer")
    if FAULT == "assert":
        assert False
    if FAULT == "crash":
        os._exit(1)
    if FAULT == "interrupt":
        raise KeyboardInterrupt
    if FAULT == "exit":
        pytest.exit("done", returncode=0)
    if FAULT != "empty":
        case.add_label("tone", "polite")

@pytest.mark.skipif(FAULT == "skip-plain", reason="no key")
def test_plain():
    assert FAULT != "plain"
"""
# Each of these leaves less evidence than the baseline has.
COVERAGE_FAULTS = [
    ("setup", []),
    ("teardown", []),
    ("exception", []),
    ("exception", ["-x"]),
    ("assert", []),
    ("skip", []),
    ("skip-plain", []),
    ("xfail", []),
    ("empty", []),
    ("interrupt", []),
    ("exit", []),
    ("crash", ["-n", "2"]),
    ("none", ["-k", "not hours"]),
    ("none", ["--deselect", "test_bot.py::test_refund[1]"]),
    ("none", ["--setup-only"]),
]


@pytest.fixture(autouse=True)
def load_only_required_plugins(pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch) -> None:
    """Other installed plugins would take most of the time of each subprocess."""
    monkeypatch.setenv("PYTEST_DISABLE_PLUGIN_AUTOLOAD", "1")
    monkeypatch.setenv("PYTEST_ADDOPTS", "-p evalcmp -p xdist")


@pytest.fixture
def suite(pytester: pytest.Pytester) -> pytest.Pytester:
    """A suite that has its baseline."""
    pytester.makepyfile(test_bot=SUITE)
    assert pytester.runpytest_subprocess(BASELINE, UPDATE).ret == 0
    return pytester


def test_baseline_has_the_recorded_cases_and_the_plain_tests(suite: pytest.Pytester) -> None:
    diff = evalcmp.compare("baseline.jsonl", "baseline.jsonl", list_unchanged=True)
    assert sorted(
        (change.case_id, change.check, change.current and change.current.attempts) for change in diff.changes
    ) == [
        ("test_bot.py::test_hours", "exact", 1),
        ("test_bot.py::test_hours", "tone", 1),
        ("test_bot.py::test_plain", "passed", 1),
        ("test_bot.py::test_refund::policy", "exact", 2),
        ("test_bot.py::test_refund::policy", "recall", 2),
    ]


def test_xdist_gives_the_same_baseline_and_passes(suite: pytest.Pytester) -> None:
    assert suite.runpytest_subprocess("--evalcmp-baseline", "parallel.jsonl", UPDATE, "-n", "2").ret == 0
    assert Path("parallel.jsonl").read_text() == Path("baseline.jsonl").read_text()
    result = suite.runpytest_subprocess(BASELINE, "-n", "2")
    assert result.ret == 0
    result.stdout.fnmatch_lines(["*Gate passed*"])


def test_run_without_a_result_marks_the_earlier_report_as_stale(suite: pytest.Pytester) -> None:
    assert suite.runpytest_subprocess(BASELINE, "--evalcmp-output=report").ret == pytest.ExitCode.OK
    result = suite.runpytest_subprocess(BASELINE, "--evalcmp-output=report", "-k", "nothing")
    assert result.ret != pytest.ExitCode.OK
    result.stdout.fnmatch_lines(["No report was written. Any report in *report is that of an earlier run."])


@pytest.mark.parametrize(
    ("fault", "finding"),
    [
        ("check", "*regressed*test_refund::policy / exact*expected 14 days*"),
        ("score", "*test_refund::policy / recall*"),
        ("edit", "*modified*test_hours*"),
        ("plain", "*regressed*test_plain / passed*"),
    ],
)
def test_change_fails_until_the_update(
    suite: pytest.Pytester, monkeypatch: pytest.MonkeyPatch, fault: str, finding: str
) -> None:
    monkeypatch.setenv("FAULT", fault)
    result = suite.runpytest_subprocess(BASELINE, "--evalcmp-output=report")
    assert result.ret == pytest.ExitCode.TESTS_FAILED
    result.stdout.fnmatch_lines(["*Gate failed*", finding])
    assert "evalcmp: the gate did not pass" in result.outlines[-1]
    assert not evalcmp.verify("report").gate_passed
    assert not evalcmp.compare("baseline.jsonl", "report/current.snapshot.jsonl").passed

    suite.runpytest_subprocess(BASELINE, UPDATE).stdout.fnmatch_lines(["Saved *"])
    result = suite.runpytest_subprocess(BASELINE)
    result.stdout.fnmatch_lines(["*Gate passed*"])
    assert result.ret == (pytest.ExitCode.TESTS_FAILED if fault == "plain" else pytest.ExitCode.OK)


@pytest.mark.parametrize(("fault", "arguments"), COVERAGE_FAULTS)
def test_missing_evidence_fails_and_keeps_the_baseline(
    suite: pytest.Pytester, monkeypatch: pytest.MonkeyPatch, fault: str, arguments: list[str]
) -> None:
    expected_baseline = Path("baseline.jsonl").read_text()
    monkeypatch.setenv("FAULT", fault)
    result = suite.runpytest_subprocess(BASELINE, *arguments)
    assert result.ret != 0
    result.stdout.re_match_lines([r".*Gate failed.*|error: .*no graded check.*"])

    result = suite.runpytest_subprocess(BASELINE, UPDATE, *arguments)
    assert result.ret != 0
    result.stdout.fnmatch_lines(["*was not updated."])
    assert Path("baseline.jsonl").read_text() == expected_baseline


def test_collection_error_makes_the_run_unfinished(suite: pytest.Pytester) -> None:
    suite.makepyfile(test_new="import missing_module")
    for arguments in (["--continue-on-collection-errors"], ["-n", "2"]):
        result = suite.runpytest_subprocess(BASELINE, *arguments)
        result.stdout.fnmatch_lines(["*could not collect test_new.py*", "*Gate failed*"])


def test_removal_needs_its_flag_even_if_the_policy_excludes_the_case(suite: pytest.Pytester) -> None:
    Path("evalcmp.toml").write_text('exclude = ["*hours*"]')
    result = suite.runpytest_subprocess(BASELINE, UPDATE, "-k", "not hours")
    result.stdout.fnmatch_lines(["*--evalcmp-allow-removal*", "*test_hours / exact: 0 of 1 graded attempts remain"])
    assert suite.runpytest_subprocess(BASELINE, UPDATE, "--evalcmp-allow-removal", "-k", "not hours").ret == 0
    assert evalcmp.load("baseline.jsonl").case_count == 2


def test_base_ref_ignores_an_updated_baseline(suite: pytest.Pytester, monkeypatch: pytest.MonkeyPatch) -> None:
    commit_files()
    monkeypatch.setenv("FAULT", "check")
    assert suite.runpytest_subprocess(BASELINE, UPDATE).ret == 0
    assert suite.runpytest_subprocess(BASELINE, "--evalcmp-base-ref=HEAD").ret == pytest.ExitCode.TESTS_FAILED


def test_names_do_not_depend_on_the_location_of_the_baseline_or_on_xdist_groups(pytester: pytest.Pytester) -> None:
    pytester.makepyfile(test_group="import pytest\n@pytest.mark.xdist_group('db')\ndef test_query(): pass")
    baseline_path = pytester.path.with_suffix(".jsonl")
    assert pytester.runpytest_subprocess("--evalcmp-baseline", baseline_path, UPDATE).ret == 0
    assert pytester.runpytest_subprocess(".", "--evalcmp-baseline", baseline_path, "-n1", "--dist=loadgroup").ret == 0


def test_failed_subtest_fails_its_test(pytester: pytest.Pytester, monkeypatch: pytest.MonkeyPatch) -> None:
    pytester.makepyfile(
        """
        import os
        def test_all(subtests):
            for name in "ab":
                with subtests.test(name):
                    assert name != os.environ.get("FAULT")
        """
    )
    assert pytester.runpytest_subprocess(BASELINE, UPDATE).ret == 0
    monkeypatch.setenv("FAULT", "a")
    pytester.runpytest_subprocess(BASELINE).stdout.fnmatch_lines(["*regressed*test_all / passed*"])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [([BASELINE], "*does not exist*--evalcmp-update*"), ([UPDATE], "*requires --evalcmp-baseline*")],
)
def test_missing_baseline_is_refused_before_any_test(
    pytester: pytest.Pytester, arguments: list[str], message: str
) -> None:
    result = pytester.runpytest_subprocess(*arguments)
    assert result.ret == pytest.ExitCode.USAGE_ERROR
    result.stderr.fnmatch_lines([message])


def test_verdict_must_be_a_boolean(record_case: evalcmp.RecordCase) -> None:
    with pytest.raises(evalcmp.ArgumentError, match="must be a bool, not str"):
        record_case().add_check("exact", "no")  # type: ignore[arg-type]


def test_update_keeps_a_file_that_is_not_a_snapshot(pytester: pytest.Pytester) -> None:
    pytester.makepyfile(test_bot=SUITE)
    Path("baseline.jsonl").write_text("notes")
    result = pytester.runpytest_subprocess(BASELINE, UPDATE, "--evalcmp-allow-removal")
    assert result.ret == 1
    result.stdout.fnmatch_lines(["*baseline.jsonl exists and is not a snapshot*"])
    assert Path("baseline.jsonl").read_text() == "notes"


def test_refused_update_masks_a_credential_in_a_test_name(pytester: pytest.Pytester) -> None:
    pytester.makepyfile(
        test_bot="""
        import pytest

        @pytest.mark.parametrize("token", ["ghp_" + "Zq7Lm2Xc9Vb4Nd8Kf3Hs6Wt1"])
        def test_login(record_case, token):
            raise TimeoutError
        """
    )
    result = pytester.runpytest_subprocess(BASELINE, UPDATE)
    assert "  test_bot.py::test_login[***]" in result.stdout.lines
