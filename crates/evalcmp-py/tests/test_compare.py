"""`compare` and its result."""

import html
import json
import typing
from pathlib import Path
from typing import Any

import pytest
from support import BASELINE_LOG, CURRENT_LOG, build_records, commit_files, list_changes, run_command, write_lines

import evalcmp
from evalcmp import _native

SECRET = "sk-proj-" + "Ab3dE6gH9jK2mN5pQ8sT1vW4" * 2


def test_diff_equals_that_of_the_command() -> None:
    diff = evalcmp.compare(BASELINE_LOG, str(CURRENT_LOG), gate="noise-aware", alpha=0.1)
    flags = ["--gate", "noise-aware", "--alpha", "0.1", "--json"]
    assert diff.to_json() == run_command("diff", BASELINE_LOG, CURRENT_LOG, *flags).stdout


def test_changes_are_typed() -> None:
    diff = evalcmp.compare(BASELINE_LOG, CURRENT_LOG)
    assert not diff.passed
    assert [reason.code for reason in diff.reasons] == ["blocking_changes"]
    assert diff.blockers == diff.changes[:2]
    assert diff.blockers[0] == evalcmp.Change(
        kind="regressed",
        case_id="refund",
        check="includes",
        blocking=True,
        score_delta=-1.0,
        within_sampling_noise=False,
        baseline=evalcmp.ChangeSide(passed=2, assessed=2, attempts=2, mean=1.0, labels=None, evidence=None),
        current=evalcmp.ChangeSide(passed=0, assessed=2, attempts=2, mean=0.0, labels=None, evidence="30 days"),
    )
    assert diff.counts["improved"] == 3
    assert set(diff.counts) == set(typing.get_args(evalcmp.Kind))


def test_slices_have_pass_rates_and_scores() -> None:
    def build_run(broken_topic: str | None) -> list[dict[str, Any]]:
        topics = ["refunds", "hours"] * 20
        return [
            {"case": index, "passed": topic != broken_topic, "score": 0.5, "tags": {"topic": topic}}
            for index, topic in enumerate(topics)
        ]

    worst = evalcmp.compare(build_run(None), build_run("hours"), by="topic").slices[0]
    assert (worst.dimension, worst.key, worst.value, worst.case_count) == ("tag", "topic", "hours", 20)
    assert worst.pass_rate is not None
    assert worst.pass_rate.delta == -1
    assert worst.scores["passed"].current == 0.5


def test_failed_gate_cannot_pass_an_assertion() -> None:
    diff = evalcmp.compare(BASELINE_LOG, CURRENT_LOG)
    with pytest.raises(AssertionError, match=r"(?s)Gate failed.*regressed +refund / includes"):
        diff.assert_passed()
    with pytest.raises(evalcmp.ArgumentError, match=r"diff\.passed"):
        bool(diff)
    evalcmp.compare(BASELINE_LOG, BASELINE_LOG).assert_passed()


@pytest.mark.parametrize("current", [build_records(kept=True), build_records(kept=True, lost=True)])
def test_frames_of_changes_have_fixed_types(current: list[dict[str, Any]]) -> None:
    diff = evalcmp.compare(build_records(kept=True, lost=True), current)
    pandas_frame = diff.to_pandas()
    polars_frame = diff.to_polars()
    assert list(pandas_frame.columns) == polars_frame.columns
    assert pandas_frame["case_id"].tolist() == polars_frame["case_id"].to_list() == [c.case_id for c in diff.changes]
    assert str(pandas_frame["current_passed"].dtype) == str(polars_frame["current_passed"].dtype) == "Int64"
    assert (
        pandas_frame["current_passed"].isna().sum() == polars_frame["current_passed"].null_count() == 2 - len(current)
    )


def test_notebook_output_is_one_escaped_frame() -> None:
    name = '"></iframe><script>alert(1)</script>'
    output = evalcmp.compare(build_records(**{name: True}), build_records(**{name: False}))._repr_html_()
    assert output.count("<") == 2
    assert '<base href="about:srcdoc">' in html.unescape(output)
    assert "Gate failed" in output


def test_report_of_runs_in_memory_verifies_and_holds_no_credential() -> None:
    current = [{"case": "refund", "passed": False, "input": "Refund?", "output": f"The key is {SECRET}"}]
    evalcmp.compare([{"case": "refund", "passed": True, "input": "Refund?"}], current).write_report("report")
    assert not evalcmp.verify("report").gate_passed
    assert "The key is" in Path("report/index.html").read_text()
    assert not any(SECRET in path.read_text() for path in Path("report").iterdir())


def test_edited_report_fails_verification() -> None:
    evalcmp.compare(BASELINE_LOG, CURRENT_LOG).write_report(Path("report"))
    assert "baseline.eval" in evalcmp.verify("report").files
    Path("report/summary.md").write_text("passed")
    with pytest.raises(evalcmp.ReportError, match=r"summary\.md"):
        evalcmp.verify("report")


def test_loaded_run_outlives_its_file() -> None:
    path = write_lines("results.jsonl", build_records(refund=True))
    baseline = evalcmp.load(path)
    write_lines("results.jsonl", [{"case": "refund", "check": "exact", "passed": False, "evidence": "private"}])
    diff = evalcmp.compare(baseline, evalcmp.load(path), no_text=True)
    diff.write_report("report")
    assert list_changes(diff) == [("regressed", "refund", "exact")]
    assert not evalcmp.verify("report").gate_passed
    assert not any("private" in path.read_text() for path in Path("report").iterdir())


def test_stale_result_fails_unless_it_is_one_object() -> None:
    run = evalcmp.load(BASELINE_LOG)
    assert (run.format, run.case_count, run.check_names, run.pass_rate) == ("inspect", 5, ("includes",), 0.5)
    assert evalcmp.compare(run, run).passed
    assert [reason.code for reason in evalcmp.compare(run, BASELINE_LOG).reasons] == ["same_run"]


def test_keywords_override_the_policy_file() -> None:
    baseline = [{"case": "refund", "check": "recall", "score": 0.9}]
    current = [{"case": "refund", "check": "recall", "score": 0.7}]
    Path("evalcmp.toml").write_text("score-drop = 0.3")
    assert evalcmp.compare(baseline, current).passed
    assert evalcmp.compare(baseline, current, score_drop=None).passed
    assert not evalcmp.compare(baseline, current, score_drop=0.1).passed
    assert not evalcmp.compare(baseline, current, check={"match": "recall", "min_score": 0.8}).passed
    assert not evalcmp.compare(current, baseline, score_drop=0.1, lower_is_better="recall").passed


def test_base_ref_reads_the_baseline_and_the_policy_from_git() -> None:
    evalcmp.save_snapshot(build_records(refund=True, hours=True), "baseline.jsonl")
    commit_files()
    current = build_records(refund=False, hours=True)
    evalcmp.save_snapshot(current, "baseline.jsonl")
    Path("evalcmp.toml").write_text('exclude = ["refund"]')
    assert evalcmp.compare("baseline.jsonl", current).passed
    diff = evalcmp.compare("baseline.jsonl", current, base_ref="HEAD")
    diff.write_report("report")
    assert list_changes(diff) == [("regressed", "refund", "exact")]
    assert not evalcmp.compare(build_records(refund=True, hours=True), current, policy_ref="HEAD").passed


def test_first_baseline_is_reported_as_a_pending_change() -> None:
    Path("README.md").touch()
    commit_files()
    records = build_records(refund=True)
    evalcmp.save_snapshot(records, "baseline.jsonl")
    with pytest.raises(evalcmp.FileError, match=r"baseline\.jsonl"):
        evalcmp.compare("baseline.jsonl", records, base_ref="HEAD")
    diff = evalcmp.compare("baseline.jsonl", records, base_ref="HEAD", allow_new_baseline=True)
    assert diff.passed
    assert "baseline" in diff.to_dict()["policy"]["pending_changes"][0]["setting"]


def test_rename_rule_applies_to_runs_in_memory() -> None:
    baseline = evalcmp.load(build_records(**{"Foo@6e57": True}))
    diff = evalcmp.compare(baseline, build_records(**{"Foo@1b2c": False}), rename={"regex": "@.*", "replace": ""})
    assert list_changes(diff) == [("regressed", "Foo", "exact")]


def test_snapshot_keeps_usage_if_the_policy_gates_cost() -> None:
    evalcmp.save_snapshot([{"case": "a", "passed": True, "tokens": 10}], "baseline.jsonl", max_cost_ratio=2)
    assert evalcmp.compare("baseline.jsonl", [{"case": "a", "passed": True, "tokens": 15}], max_cost_ratio=2).passed
    assert not evalcmp.compare("baseline.jsonl", [{"case": "a", "passed": True, "tokens": 25}], max_cost_ratio=2).passed


def test_suggested_command_repeats_the_settings() -> None:
    write_lines("baseline.jsonl", build_records(refund=True))
    write_lines("current.jsonl", build_records(refund=False))
    report = str(evalcmp.compare("baseline.jsonl", "current.jsonl", score_drop=0.2, no_text=True))
    assert "evalcmp accept baseline.jsonl current.jsonl --score-drop 0.2" in report
    assert "--no-text" not in report


def test_typed_settings_are_the_policy_keys() -> None:
    assert sorted(evalcmp.Settings.__annotations__) == sorted(_native.list_setting_names())


@pytest.mark.parametrize(
    ("arguments", "error_class", "message"),
    [
        ({"treshold": 0.5}, evalcmp.ArgumentError, "unknown setting `treshold`. Did you mean `threshold`"),
        ({"gate": "noisy"}, evalcmp.ConfigError, "`gate`.*noise-aware"),
        ({"threshold": "high"}, evalcmp.ConfigError, "`threshold`"),
        ({"threshold": float("nan")}, evalcmp.ConfigError, "`threshold`"),
        ({"only": object()}, evalcmp.ConfigError, "`only`.*object"),
        ({"check": [{"match": "*", "floor": 1}]}, evalcmp.ConfigError, "`check`.*floor"),
        ({"alpha": 7}, evalcmp.Error, "alpha"),
        ({"config": "missing.toml"}, evalcmp.FileError, r"missing\.toml"),
        ({"current": "missing.eval"}, evalcmp.LoadError, r"missing\.eval"),
        ({"current": build_records(refund=True)}, evalcmp.CompareError, "different formats"),
        ({"current": {"case": "refund"}}, evalcmp.ArgumentError, "current: expected a path.*not dict"),
        ({"current": ["a.eval"]}, evalcmp.ArgumentError, "current: a record must be a dictionary, not str"),
        ({"current": []}, evalcmp.LoadError, "current: there are no records"),
        ({"current": [{"case": "a", "passed": True}, {"case": "b"}]}, evalcmp.LoadError, "current, line 2"),
        ({"baseline": build_records(refund=True), "base_ref": "HEAD"}, evalcmp.ArgumentError, "to be a path"),
    ],
)
def test_bad_argument_is_named(arguments: dict[str, Any], error_class: type[evalcmp.Error], message: str) -> None:
    arguments = {"baseline": BASELINE_LOG, "current": CURRENT_LOG, **arguments}
    with pytest.raises(error_class, match=message):
        evalcmp.compare(**arguments)


def test_snapshot_equals_that_of_the_command() -> None:
    evalcmp.save_snapshot(BASELINE_LOG, "from_path.jsonl")
    evalcmp.save_snapshot(evalcmp.load(BASELINE_LOG), "from_run.jsonl")
    expected = run_command("snapshot", BASELINE_LOG).stdout
    assert Path("from_path.jsonl").read_text() == Path("from_run.jsonl").read_text() == expected


def test_snapshot_refuses_an_unfinished_run_and_its_own_input() -> None:
    with pytest.raises(evalcmp.SnapshotError, match="unfinished"):
        evalcmp.save_snapshot([{"run_start": {}}, *build_records(refund=True)], "baseline.jsonl")
    path = write_lines("results.jsonl", build_records(refund=True))
    with pytest.raises(evalcmp.FileError):
        evalcmp.save_snapshot(evalcmp.load(path), path)
    assert json.loads(path.read_text())["case"] == "refund"
    assert not Path("baseline.jsonl").exists()


def test_ranking_names_the_runs_of_a_mapping() -> None:
    runs = {
        name: [{"case": index, "passed": index < pass_count} for index in range(40)]
        for name, pass_count in [("gpt-4.1", 10), ("org/large", 38)]
    }
    ranking = evalcmp.rank(runs, checks="passed", metric="pass-rate")
    assert ranking.leaders == ("org/large",)
    assert [(system.name, system.value) for system in ranking.systems] == [("org/large", 0.95), ("gpt-4.1", 0.25)]


def test_ranking_and_history_of_files_equal_those_of_the_command() -> None:
    paths = [BASELINE_LOG, CURRENT_LOG]
    assert evalcmp.rank(paths).to_json() == run_command("rank", *paths, "--json").stdout
    assert evalcmp.history(paths).to_json() == run_command("history", *paths, "--json").stdout


def test_history_in_memory_keeps_the_given_order() -> None:
    runs = [build_records(refund=passed, hours=True) for passed in [False, True, True, True, False, False]]
    history = evalcmp.history(runs, tail=5)
    assert history.run_count == 5
    assert history.checks[0] == evalcmp.CheckHistory("refund", "exact", (evalcmp.Trend("broke", 5),))
