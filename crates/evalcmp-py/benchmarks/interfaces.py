"""Times each function of the module on small and large inputs, and prints a Markdown table.

It needs a release build of the package, pandas, Polars and pydantic-evals.
"""

import argparse
import contextlib
import functools
import statistics
import tempfile
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy
import pandas
import polars
from pydantic_evals import Case, Dataset
from pydantic_evals.evaluators import EqualsExpected

import evalcmp

SMALL_ROW_COUNT = 100
REPORT_CASE_COUNT = 1000
REGRESSED_FRACTION = 0.01
MAPPING: evalcmp.Settings = {"case_column": "id", "check_column": "recall"}


@dataclass(frozen=True)
class Benchmark:
    """`prepare` is not timed. It returns the call that is."""

    name: str
    prepare: Callable[[], Callable[[], object]]


def build_frames(row_count: int) -> list[pandas.DataFrame]:
    """Return a baseline and a current run with one score for each case, of which some regress."""
    generator = numpy.random.default_rng(0)
    scores = generator.uniform(0.5, 1.0, row_count)
    baseline = pandas.DataFrame({"id": [f"question-{index}" for index in range(row_count)], "recall": scores})
    decreases = 0.4 * (generator.random(row_count) < REGRESSED_FRACTION)
    return [baseline, baseline.assign(recall=scores - decreases)]


def list_benchmarks(row_count: int) -> Iterator[Benchmark]:
    frames = build_frames(row_count)
    paths = ["baseline.parquet", "current.parquet"]
    for frame, path in zip(frames, paths, strict=True):
        frame.to_parquet(path)
    runs = [evalcmp.load(frame, **MAPPING) for frame in frames]
    evalcmp.compare(runs[0], runs[1]).write_report("report")

    def time_comparison(name: str, convert: Callable[[pandas.DataFrame], evalcmp.RunLike]) -> Benchmark:
        return Benchmark(
            f"`compare`, {name}", lambda: functools.partial(evalcmp.compare, *map(convert, frames), **MAPPING)
        )

    def time_call(name: str, call: Callable[[], object]) -> Benchmark:
        return Benchmark(name, lambda: call)

    # A result caches its properties, so each repeat gets a new one.
    def time_method(name: str, call: Callable[[evalcmp.Diff], object]) -> Benchmark:
        return Benchmark(f"`Diff.{name}`", lambda: functools.partial(call, evalcmp.compare(runs[0], runs[1])))

    def prepare_records() -> Callable[[], object]:
        records = [
            [{"case": name, "check": "recall", "score": score} for name, score in frame.itertuples(index=False)]
            for frame in frames
        ]
        return functools.partial(evalcmp.compare, *records)

    yield time_comparison("pandas", lambda frame: frame)
    yield time_comparison("Polars", polars.DataFrame)
    yield Benchmark("`compare`, records", prepare_records)
    yield time_call("`compare`, Parquet files", lambda: evalcmp.compare(paths[0], paths[1], **MAPPING))
    yield time_call("`compare`, loaded runs", lambda: evalcmp.compare(runs[0], runs[1]))
    yield time_call("`load`, pandas", lambda: evalcmp.load(frames[0], **MAPPING))
    yield time_call("`save_snapshot`", lambda: evalcmp.save_snapshot(runs[0], "baseline.jsonl"))
    yield time_call("`rank`", lambda: evalcmp.rank(paths, **MAPPING))
    yield time_call("`history`", lambda: evalcmp.history(paths, **MAPPING))
    yield time_call("`verify`", lambda: evalcmp.verify("report"))
    yield time_method("changes", lambda diff: diff.changes)
    yield time_method("to_pandas", evalcmp.Diff.to_pandas)
    yield time_method("to_polars", evalcmp.Diff.to_polars)
    yield time_method("to_dict", evalcmp.Diff.to_dict)
    yield time_method("to_html", evalcmp.Diff.to_html)
    yield time_method("write_report", lambda diff: diff.write_report("report"))


def build_pydantic_benchmark(case_count: int) -> Benchmark:
    cases = [Case(name=str(index), inputs=f"q{index}", expected_output=f"Q{index}") for index in range(case_count)]
    dataset = Dataset(name="benchmark", cases=cases, evaluators=[EqualsExpected()])
    reports = [dataset.evaluate_sync(str.upper, progress=False) for _ in range(2)]
    return Benchmark("`compare`, pydantic-evals reports", lambda: functools.partial(evalcmp.compare, *reports))


def print_timing(benchmark: Benchmark, row_count: int, repeat_count: int) -> None:
    durations = []
    for _ in range(repeat_count):
        call = benchmark.prepare()
        start = time.perf_counter()
        result = call()
        durations.append(time.perf_counter() - start)
        del result
    print(f"| {benchmark.name} | {row_count:,} | {1000 * statistics.median(durations):,.1f} ms |", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rows", type=int, default=1_000_000, help="the rows of each large run")
    parser.add_argument("--repeats", type=int, default=3, help="the number of timings, of which the median is printed")
    arguments = parser.parse_args()
    print("| Python call | Rows in each run | Median time |\n|---|--:|--:|")
    with tempfile.TemporaryDirectory() as directory, contextlib.chdir(directory):
        for row_count in (SMALL_ROW_COUNT, arguments.rows):
            for benchmark in list_benchmarks(row_count):
                print_timing(benchmark, row_count, arguments.repeats)
        for case_count in (SMALL_ROW_COUNT, REPORT_CASE_COUNT):
            print_timing(build_pydantic_benchmark(case_count), case_count, arguments.repeats)


if __name__ == "__main__":
    main()
