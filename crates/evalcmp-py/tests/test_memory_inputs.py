"""A run in memory gives the same result as the file that it would be saved to."""

import dataclasses
import datetime
import decimal
import enum
import uuid
from pathlib import Path
from typing import Any

import numpy
import pandas
import polars
import pytest
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import EqualsExpected
from pydantic_evals.reporting import EvaluationReportAdapter
from support import list_changes, write_lines

import evalcmp

NAN = float("nan")
TIMES = [datetime.datetime(2027, 1, 8, 9, 0, 10), datetime.datetime(2027, 1, 8, 9, 0, 0, 250_000), None]
PANDAS_COLUMNS: dict[str, Any] = {
    "float": [0.7, NAN, float("inf")],
    "float32": pandas.array(numpy.array([0.7, NAN, 0.1], "float32")),
    "nullable_float32": pandas.array([0.7, None, 0.1], "Float32"),
    "arrow_float32": pandas.array([0.7, None, 0.1], "float32[pyarrow]"),
    "nullable_integer": pandas.array([2**60 + 1, None, 0], "Int64"),
    "unsigned": numpy.array([2**64 - 1, 1, 0], "uint64"),
    "boolean": [True, False, True],
    "nullable_boolean": pandas.array([True, None, False], "boolean"),
    "object_boolean": [True, None, False],
    "text": ["pass", None, "0,5"],
    "python_text": pandas.array(["yes", pandas.NA, "é"], "string[python]"),
    "categorical": pandas.Categorical(["pass", None, "fail"]),
    "categorical_integer": pandas.Categorical([1, None, 0]),
    "datetime": pandas.array(TIMES, "datetime64[us]"),
    "zoned_datetime": pandas.Series(TIMES, dtype="datetime64[us]").dt.tz_localize("Asia/Tokyo"),
    "date": [datetime.date(2027, 1, 8), None, datetime.date(2027, 1, 9)],
    "decimal": [decimal.Decimal("0.85"), None, decimal.Decimal("1.00")],
    "uuid": [uuid.UUID(int=1), uuid.UUID(int=2), None],
    "bytes": [b"text", b"\xff\x00", None],
    "list": [["a", "b"], [], None],
    "array": [numpy.array([0.7, 0.1], "float32"), numpy.array([0.2], "float32"), None],
    "dictionary": [{"q": "a", "context": None}, {"q": "b", "context": ["c"]}, None],
}
POLARS_COLUMNS = {
    "float": polars.Series([0.7, NAN, None]),
    "float32": polars.Series([0.7, None, 0.1], dtype=polars.Float32),
    "integer": polars.Series([2**60 + 1, None, 0]),
    "boolean": polars.Series([True, None, False]),
    "text": polars.Series(["pass", None, "0,5"]),
    "categorical": polars.Series(["pass", None, "fail"], dtype=polars.Categorical),
    "enum": polars.Series(["pass", None, "fail"], dtype=polars.Enum(["pass", "fail"])),
    "datetime": polars.Series(TIMES),
    "decimal": polars.Series([decimal.Decimal("0.85"), None, decimal.Decimal("1.00")]),
    "null": polars.Series([None, None, None]),
    "list": polars.Series([[0.7], [], None], dtype=polars.List(polars.Float32)),
    "struct": polars.Series([{"q": "a", "n": 0.1}, {"q": "b", "n": None}, None]),
}
# The column `value` is read as part of the id, as a result, as a question and as a tag.
VALUE_MAPPING: evalcmp.Settings = {
    "case_column": ["id", "value"],
    "check_column": ["correct", "value"],
    "input_column": "value",
    "tag_column": "value",
}


def assert_same_run(run: evalcmp.RunLike, path: str | Path, settings: evalcmp.Settings) -> None:
    """Compare the snapshots, which have every name, fingerprint, tag and outcome after their first line."""
    evalcmp.save_snapshot(run, "actual.jsonl", **settings)
    evalcmp.save_snapshot(path, "expected.jsonl", **settings)
    expected_lines = Path("expected.jsonl").read_text().splitlines()[1:]
    assert expected_lines
    assert Path("actual.jsonl").read_text().splitlines()[1:] == expected_lines


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", PANDAS_COLUMNS)
def test_pandas_column_equals_its_parquet_file(name: str) -> None:
    frame = pandas.DataFrame({"id": [1, 2, 3], "correct": [True, True, False], "value": PANDAS_COLUMNS[name]})
    frame.to_parquet("run.parquet")
    assert_same_run(frame, "run.parquet", VALUE_MAPPING)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("name", POLARS_COLUMNS)
def test_polars_column_equals_its_parquet_file(name: str) -> None:
    frame = polars.DataFrame({"id": [1, 2, 3], "correct": [True, True, False], "value": POLARS_COLUMNS[name]})
    frame.write_parquet("run.parquet")
    assert_same_run(frame, "run.parquet", VALUE_MAPPING)
    assert_same_run(frame.lazy(), "run.parquet", VALUE_MAPPING)


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_mixed_object_column_equals_its_csv_file() -> None:
    values = [0.5, "0.25", numpy.float32(0.7), numpy.True_, pandas.NA, pandas.NaT, {"a": (1, None)}, 2**70]
    frame = pandas.DataFrame({"id": range(len(values)), "correct": True, "value": values})
    frame.to_csv("run.csv")
    assert_same_run(frame, "run.csv", {"case_column": "id", "check_column": "correct", "input_column": "value"})


@pytest.mark.parametrize("levels", [["id"], ["id", "topic"]])
@pytest.mark.parametrize("drop", [True, False])
def test_named_index_is_a_column(levels: list[str], drop: bool) -> None:
    frame = pandas.DataFrame({"id": [7, 3, 5], "topic": ["a", "b", "a"], "recall": [0.1, 0.2, 0.3]})
    frame = frame.set_index(levels, drop=drop).iloc[::-1]
    frame.to_parquet("run.parquet")
    assert_same_run(frame, "run.parquet", {"case_column": "id", "check_column": "recall", "tag_column": "topic"})


def test_rows_stay_aligned_across_chunks() -> None:
    row_count = 40_000
    baseline = pandas.DataFrame({"id": [f"q{index}" for index in range(row_count)], "recall": 0.9})
    current = polars.from_pandas(baseline)
    current[16_384, "recall"] = 0.1
    current[row_count - 1, "recall"] = None
    diff = evalcmp.compare(baseline.iloc[::-1], current, case_column="id", check_column="recall")
    assert sorted(list_changes(diff)) == [("score_regression", "q16384", "recall"), ("unassessed", "q39999", "recall")]


def test_known_producer_needs_no_mapping() -> None:
    frame = pandas.DataFrame({"user_input": ["Refund?", "Open?"], "response": "Yes", "faithfulness": [0.9, 0.8]})
    diff = evalcmp.compare(frame, frame.assign(faithfulness=[0.9, NAN]))
    assert list_changes(diff) == [("unassessed", "Open?", "faithfulness")]


def test_unknown_columns_suggest_keywords() -> None:
    frame = pandas.DataFrame({"id": ["a", "b"], "recall": [0.9, 0.8], "correct": [True, False]})
    with pytest.raises(evalcmp.LoadError, match=r'case_column="id", check_column=\["recall","correct"\]'):
        evalcmp.compare(frame, frame)


def test_snapshot_and_loaded_run_supply_the_mapping() -> None:
    frame = pandas.DataFrame({"id": ["a", "b"], "recall": [0.9, 0.8]})
    run = evalcmp.load(frame, case_column="id", check_column="recall")
    evalcmp.save_snapshot(run, "baseline.jsonl")
    for baseline in (run, "baseline.jsonl"):
        diff = evalcmp.compare(baseline, frame.assign(recall=[0.9, 0.1]))
        diff.write_report("report")
        assert list_changes(diff) == [("score_regression", "b", "recall")]
        assert not evalcmp.verify("report").gate_passed


class Unprintable:
    def __str__(self) -> str:
        raise RuntimeError("no text")


def test_failed_conversion_saves_nothing_and_unused_columns_are_not_converted() -> None:
    frame = pandas.DataFrame({"id": ["a"], "recall": [0.9], "question": [Unprintable()]})
    assert evalcmp.load(frame, case_column="id", check_column="recall").case_count == 1
    with pytest.raises(RuntimeError, match="no text"):
        evalcmp.save_snapshot(frame, "baseline.jsonl", case_column="id", check_column="recall", input_column="question")
    assert not Path("baseline.jsonl").exists()


@pytest.mark.filterwarnings("ignore::UserWarning")
def test_records_equal_their_file() -> None:
    records: list[dict[str, Any]] = [
        {"case": 1, "check": "recall", "score": "0.75", "input": {"turns": ("a", "b"), 2: None}},
        {"case": 2.0, "check": "recall", "score": NAN, "unknown": 1},
        {"case": "skipped", "passed": None, "tags": ["slow"]},
        {"case": "é\ud800", "passed": True, "expected": 1e300},
    ]
    assert_same_run(iter(records), write_lines("run.jsonl", records), {})
    assert "`unknown`" in evalcmp.load(records).warnings[0]


def test_records_take_a_mapping() -> None:
    records = [{"id": "a", "recall": 0.5}, {"id": "b", "recall": 0.7}]
    assert_same_run(records, write_lines("run.jsonl", records), {"case_column": "id", "check_column": "recall"})


def test_objects_in_records_become_json_values() -> None:
    class Topic(enum.Enum):
        REFUNDS = "refunds"

    @dataclasses.dataclass
    class Question:
        topic: Topic
        words: set[str]

    record = {"case": numpy.int64(1), "passed": numpy.True_, "input": Question(Topic.REFUNDS, {"b", "a"})}
    expected = {"case": 1, "passed": True, "input": {"topic": "refunds", "words": ["a", "b"]}}
    assert_same_run([record], write_lines("run.jsonl", [expected]), {})


def test_cyclic_record_is_an_error() -> None:
    record: dict[str, Any] = {"case": "a", "passed": True}
    record["input"] = record
    with pytest.raises(evalcmp.LoadError, match="contains itself"):
        evalcmp.load([record])


def test_pydantic_report_equals_its_file() -> None:
    cases = [Case(name=name, inputs=name, expected_output=name.upper()) for name in ("refund", "hours")]
    dataset = Dataset(name="desk", cases=cases, evaluators=[EqualsExpected()])

    def answer_badly(question: str) -> str:
        return {"refund": "no"}[question]

    baseline = dataset.evaluate_sync(str.upper, progress=False)
    current = dataset.evaluate_sync(answer_badly, progress=False)
    Path("baseline.json").write_bytes(EvaluationReportAdapter.dump_json(baseline))
    expected = [("regressed", "refund", "EqualsExpected"), ("unassessed", "hours", "EqualsExpected")]
    assert list_changes(evalcmp.compare(baseline, current)) == expected
    assert list_changes(evalcmp.compare("baseline.json", current)) == expected


def test_check_column_that_a_run_was_not_loaded_with_is_refused() -> None:
    baseline, current = (
        evalcmp.load([{"id": "a", "recall": 0.9, "exact": passed}], case_column="id", check_column="recall")
        for passed in (True, False)
    )
    assert evalcmp.compare(baseline, current, case_column="id", check_column="recall").passed
    with pytest.raises(evalcmp.ArgumentError, match='without the check-column "exact"'):
        evalcmp.compare(baseline, current, case_column="id", check_column="exact")
    rows = [{"id": "a", "recall": 0.9, "exact": False}]
    with pytest.raises(evalcmp.ArgumentError, match='without the check-column "exact"'):
        evalcmp.compare(baseline, rows, case_column="id", check_column=["exact", "recall"])
