"""Compares two tables of results with a DataFrame library, as a user without evalcmp would.

Usage: table_diff.py DuckDB|Polars BASELINE CURRENT

Each library is imported only by the function that uses it, because the import is part of the measured time.
"""

import json
import sys

KEY_COLUMNS = ["group", "case", "check"]


def compare_with_duckdb(baseline_path: str, current_path: str) -> tuple[int, ...]:
    """Returns the number of checks whose pass rate fell, and the number whose question was edited."""
    import duckdb

    keys = ", ".join(f'"{column}"' for column in KEY_COLUMNS)
    baseline, current = (
        f"(SELECT {keys}, mean(passed::TINYINT) AS pass_rate, any_value(hash(input)) AS question_hash"
        f" FROM '{path}' GROUP BY {keys})"
        for path in (baseline_path, current_path)
    )
    query = (
        "SELECT count_if(c.pass_rate < b.pass_rate), count_if(c.question_hash != b.question_hash)"
        f" FROM {baseline} AS b FULL OUTER JOIN {current} AS c USING ({keys})"
    )
    return duckdb.execute(query).fetchall()[0]


def compare_with_polars(baseline_path: str, current_path: str) -> tuple[int, ...]:
    """Returns the same counts as `compare_with_duckdb`, for Parquet files."""
    import polars as pl

    def summarize_checks(path: str, side: str) -> pl.LazyFrame:
        pass_rate = pl.mean("passed").alias(f"{side}_pass_rate")
        question_hash = pl.col("input").hash().first().alias(f"{side}_hash")
        return pl.scan_parquet(path).group_by(KEY_COLUMNS).agg(pass_rate, question_hash)

    baseline = summarize_checks(baseline_path, "baseline")
    current = summarize_checks(current_path, "current")
    counts = baseline.join(current, on=KEY_COLUMNS, how="full").select(
        regressed=pl.col("current_pass_rate").lt(pl.col("baseline_pass_rate")).sum(),
        modified=pl.col("current_hash").ne(pl.col("baseline_hash")).sum(),
    )
    return counts.collect().row(0)


if __name__ == "__main__":
    library_name, *paths = sys.argv[1:]
    compare_tables = {"DuckDB": compare_with_duckdb, "Polars": compare_with_polars}[library_name]
    regressed_count, modified_count = compare_tables(*paths)
    print(json.dumps({"regressed": regressed_count, "modified": modified_count}))
