"""The queries in Python's Polars. They follow src/engines/polars.ts, and use what it lacks."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, Literal

import polars as pl
import polars.selectors as cs
from polars import col

from inputs import TAXI_CHARGES, Inputs, cells

Result = pl.DataFrame | list[dict[str, Any]]
Query = Callable[[], Result | Path]

STAMP_FORMAT = "%Y-%m-%d %H:%M:%S"

# Each query is timed with each of these, and counts with the faster.
SETTINGS = [
    lambda: pl.Config.set_engine_affinity("in-memory"),
    lambda: pl.Config.set_engine_affinity("streaming"),
]


def save(result: Result, path: Path) -> None:
    table = pl.DataFrame(result).with_columns(cs.categorical().cast(pl.String))
    table.write_parquet(path)


def collected(**plans: Callable[[], pl.LazyFrame]) -> dict[str, Query]:
    def query(plan: Callable[[], pl.LazyFrame]) -> Query:
        return lambda: plan().collect()

    return {name: query(plan) for name, plan in plans.items()}


def load(inputs: Inputs, name: str, categories: list[str]) -> pl.LazyFrame:
    """A groupby or join table, with the best types that hold it."""
    narrow = cs.integer() if inputs.friendly else cs.integer() & cs.starts_with("v")
    coded = cs.by_name(categories if inputs.friendly else [], require_all=False)
    table = pl.read_csv(inputs.folder / name)
    return table.cast({narrow: pl.Int32, coded: pl.Categorical}).rechunk().lazy()


def grouped(
    inputs: Inputs, table: pl.LazyFrame, keys: list[str], *aggregates: pl.Expr
) -> pl.LazyFrame:
    groups = table.group_by(keys).agg(*aggregates)
    # pandas leaves out a group whose key is missing.
    return groups if inputs.friendly else groups.drop_nulls(keys)


def matrix(rows: int, columns: int) -> pl.DataFrame:
    return pl.DataFrame(cells(rows, columns), [f"c{j}" for j in range(columns)], orient="row")


def groupby(inputs: Inputs) -> dict[str, Query]:
    x = load(inputs, "groupby.csv", ["id1", "id2", "id3"])
    v1, v2, v3 = col("v1"), col("v2"), col("v3")

    def by(keys: str, *aggregates: pl.Expr) -> pl.LazyFrame:
        return grouped(inputs, x, keys.split(), *aggregates)

    return collected(
        q1=lambda: by("id1", v1.sum()),
        q2=lambda: by("id1 id2", v1.sum()),
        q3=lambda: by("id3", v1.sum(), v3.mean()),
        q4=lambda: by("id4", v1.mean(), v2.mean(), v3.mean()),
        q5=lambda: by("id6", v1.sum(), v2.sum(), v3.sum()),
        q6=lambda: by("id4 id5", v3.median(), v3.std().alias("std")),
        q7=lambda: by("id3", v1.max() - v2.min()),
        q8=lambda: by("id6", v3.top_k(2)).explode("v3"),
        q9=lambda: by("id2 id4", pl.corr(v1, v2) ** 2),
        q10=lambda: by("id1 id2 id3 id4 id5 id6", v3.sum(), pl.len()),
    )


def join(inputs: Inputs) -> dict[str, Query]:
    x, small, medium, big = (
        load(inputs, f"join_{name}.csv", ["id4", "id5"]) for name in ("x", "small", "medium", "big")
    )

    def joined(right: pl.LazyFrame, on: str, how: Literal["inner", "left"]) -> pl.LazyFrame:
        return x.join(right, on=on, how=how)

    return collected(
        q1=lambda: joined(small, "id1", "inner"),
        q2=lambda: joined(medium, "id2", "inner"),
        q3=lambda: joined(medium, "id2", "left"),
        q4=lambda: joined(medium, "id5", "inner"),
        q5=lambda: joined(big, "id3", "inner"),
    )


def frame(inputs: Inputs) -> dict[str, Query]:
    t = pl.read_parquet(inputs.folder / "taxi.parquet").rechunk().lazy()
    tall, square, m = matrix(100_000, 20), matrix(2000, 2000), matrix(1_000_000, 20)
    weights = cells(20, 20)
    total = col("total_amount")

    def filter_arith() -> pl.LazyFrame:
        kept = t.filter((col("trip_distance") > 1) & (col("fare_amount") < 20))
        paid = col("fare_amount") + col("tip_amount") + col("tolls_amount")
        return kept.select(paid / col("trip_distance") * 1.1 - col("extra"))

    def sizes(key: str) -> pl.LazyFrame:
        return t.group_by(key).len().drop_nulls(key)

    def pivot_table() -> pl.DataFrame:
        # Aggregating first is the faster way to pivot.
        means = grouped(inputs, t, ["pu_location", "payment_type"], col("tip_amount").mean())
        long = means.drop_nulls("tip_amount").collect()
        return long.pivot("payment_type", index="pu_location", sort_columns=True)

    def transpose_sum(table: pl.DataFrame) -> Query:
        return lambda: pl.DataFrame({"sum": table.transpose().sum().row(0)})

    return {
        **collected(
            isna=lambda: t.select(pl.all().is_null()),
            groupby_count=lambda: sizes("passenger_count"),
            count=t.count,
            median=lambda: t.select(cs.numeric().median()),
            sort=lambda: t.sort("total_amount", nulls_last=not inputs.friendly),
            filter_arith=filter_arith,
            sum_axis1=lambda: t.select(pl.sum_horizontal(TAXI_CHARGES)),
            shift_sub=lambda: t.select(total - total.shift()),
            rolling_mean=lambda: t.select(total.rolling_mean(30)),
            cumsum=lambda: t.select(total.cum_sum()),
            value_counts=lambda: sizes("payment_type").sort("len", descending=True),
            drop_duplicates=lambda: t.unique(
                ["pu_location", "do_location"], keep="first", maintain_order=True
            ),
        ),
        "pivot_table": pivot_table,
        "transpose_tall": transpose_sum(tall),
        "transpose_square": transpose_sum(square),
        # Polars has no product of matrices, and its users borrow NumPy's.
        "dot": lambda: pl.from_numpy((weights.T @ m.to_numpy().T).T),
    }


def io(inputs: Inputs) -> dict[str, Query]:
    t = pl.read_parquet(inputs.folder / "taxi.parquet")
    t = t.head(t.height // 5).rechunk()

    def write_csv() -> Path:
        path = inputs.scratch / "written.csv"
        t.write_csv(path)
        return path

    def write_parquet() -> Path:
        path = inputs.scratch / "written.parquet"
        t.write_parquet(path, compression="snappy")
        return path

    def bart() -> pl.LazyFrame:
        rides = pl.scan_csv(inputs.folder / "bart.csv", has_header=False)
        days = rides.group_by(date="column_1").agg(trips=col("column_5").mean()).sort("date")
        return days.select(col("date").str.to_date("%Y-%m-%d"), col("trips").rolling_mean(30))

    times = col("pickup_at", "dropoff_at").str.to_datetime(STAMP_FORMAT, cache=False)
    return {
        **collected(
            read_groupby_csv=lambda: pl.scan_csv(inputs.folder / "groupby.csv"),
            read_taxi_csv=lambda: pl.scan_csv(inputs.folder / "taxi.csv").with_columns(times),
            read_taxi_parquet=lambda: pl.scan_parquet(inputs.folder / "taxi.parquet"),
            read_jsonl=lambda: pl.scan_ndjson(inputs.folder / "groupby.jsonl"),
            bart=bart,
        ),
        "write_csv": write_csv,
        "write_parquet": write_parquet,
    }


def timetext(inputs: Inputs) -> dict[str, Query]:
    # Sorting marks the column as sorted, which spares the queries their checks.
    readings, settings = (
        pl.read_parquet(inputs.folder / f"{name}.parquet").sort("time").rechunk().lazy()
        for name in ("readings", "settings")
    )
    messages = pl.read_parquet(inputs.folder / "messages.parquet").lazy()
    instants = readings.select(col("seen").dt.replace_time_zone("UTC")).collect().lazy()
    text, value = col("message").str, col("value")
    found = text.contains("timeout", literal=True)
    return collected(
        to_datetime=lambda: readings.select(
            col("stamp").str.to_datetime(STAMP_FORMAT, cache=False)
        ),
        resample=lambda: readings.group_by_dynamic("time", every="1h").agg(value.mean()),
        zone_hour=lambda: instants.select(
            col("seen").dt.convert_time_zone("America/New_York").dt.hour()
        ),
        rolling_1h=lambda: readings.rolling("time", period="1h").agg(value.mean()),
        rolling_median=lambda: readings.select(value.rolling_median(100, min_samples=1)),
        merge_asof=lambda: readings.select("time", "sensor", "value").join_asof(
            settings, on="time", by="sensor", check_sortedness=False
        ),
        str_contains=lambda: messages.select(found if inputs.friendly else found.fill_null(False)),
        str_split=lambda: messages.select(text.split(" ")),
        str_lower=lambda: messages.select(text.to_lowercase()),
    )


def small(inputs: Inputs) -> dict[str, Query]:
    objects = inputs.records(100_000)
    t = pl.DataFrame(objects[:1000]).lazy()
    return {
        **collected(
            groupby_1k=lambda: grouped(inputs, t, ["key"], col("x").sum()),
            filter_1k=lambda: t.filter(col("x") > 30),
        ),
        "objects_100k": lambda: pl.DataFrame(objects).to_dicts(),
    }


SUITES = {suite.__name__: suite for suite in (groupby, join, frame, io, timetext, small)}
