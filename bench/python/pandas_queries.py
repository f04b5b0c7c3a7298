"""The queries in pandas, whose meaning every other engine must match."""

from collections.abc import Callable, Hashable
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.csv
from pandas.api.typing import DataFrameGroupBy

from inputs import BART_COLUMNS, TAXI_CHARGES, Inputs, cells

Result = pd.DataFrame | pd.Series | list[dict[Hashable, object]]
Query = Callable[[], Result | Path]

# pandas has one engine.
SETTINGS = [lambda: None]


def save(result: Result, path: Path) -> None:
    table = pd.DataFrame(result)
    # A named index holds the keys of groups. Any other only numbers the rows.
    table = table.reset_index(drop=table.index.name is None)
    table.set_axis([str(j) for j in range(table.shape[1])], axis=1).to_parquet(path, index=False)


def load(inputs: Inputs, name: str) -> pd.DataFrame:
    """A groupby or join table, with the best integers that hold it."""
    options = pyarrow.csv.ConvertOptions(strings_can_be_null=True)
    table = pyarrow.csv.read_csv(inputs.folder / name, convert_options=options)
    integers = [field.name for field in table.schema if field.type == pa.int64()]
    if inputs.friendly:
        frame: pd.DataFrame = table.to_pandas()
        return frame.astype(dict.fromkeys(integers, "int32"))
    # By default a missing value makes a column float, which would round the 64-bit keys.
    frame = table.to_pandas(types_mapper={pa.int64(): pd.Int64Dtype()}.get)
    return frame.astype({column: "Int32" for column in integers if column.startswith("v")})


def matrix(rows: int, columns: int) -> pd.DataFrame:
    return pd.DataFrame(cells(rows, columns), columns=[f"c{j}" for j in range(columns)])


def groupby(inputs: Inputs) -> dict[str, Query]:
    x = load(inputs, "groupby.csv")
    if inputs.friendly:
        x = x.astype(dict.fromkeys(["id1", "id2", "id3"], "category"))

    def by(*keys: str, frame: pd.DataFrame = x) -> "DataFrameGroupBy[Any, Any]":
        return frame.groupby(list(keys), as_index=False, sort=False, observed=True)

    def q7() -> pd.DataFrame:
        ends = by("id3").agg(high=("v1", "max"), low=("v2", "min"))
        return ends[["id3"]].assign(spread=ends.high - ends.low)

    def q8() -> pd.DataFrame:
        return by("id6", frame=x[["id6", "v3"]].sort_values("v3", ascending=False)).head(2)

    def q9() -> pd.DataFrame:
        # From grouped moments, which avoids a Python call for each group.
        terms = x[["id2", "id4", "v1", "v2"]].assign(xy=x.v1 * x.v2, xx=x.v1**2, yy=x.v2**2)
        m = by("id2", "id4", frame=terms).mean()
        r2 = (m.xy - m.v1 * m.v2) ** 2 / ((m.xx - m.v1**2) * (m.yy - m.v2**2))
        return m[["id2", "id4"]].assign(r2=r2)

    return {
        "q1": lambda: by("id1").v1.sum(),
        "q2": lambda: by("id1", "id2").v1.sum(),
        "q3": lambda: by("id3").agg({"v1": "sum", "v3": "mean"}),
        "q4": lambda: by("id4")[["v1", "v2", "v3"]].mean(),
        "q5": lambda: by("id6")[["v1", "v2", "v3"]].sum(),
        "q6": lambda: by("id4", "id5").v3.agg(["median", "std"]),
        "q7": q7,
        "q8": q8,
        "q9": q9,
        "q10": lambda: by("id1", "id2", "id3", "id4", "id5", "id6").v3.agg(["sum", "size"]),
    }


def join(inputs: Inputs) -> dict[str, Query]:
    tables = [load(inputs, f"join_{name}.csv") for name in ("x", "small", "medium", "big")]
    if inputs.friendly:
        # One set of categories for all the tables, so that a join can use the codes.
        for column in ("id4", "id5"):
            owners = [table for table in tables if column in table]
            values = {value for table in owners for value in table[column].unique()}
            for table in owners:
                table[column] = table[column].astype(pd.CategoricalDtype(sorted(values)))
    x, small, medium, big = tables
    return {
        "q1": lambda: x.merge(small, on="id1"),
        "q2": lambda: x.merge(medium, on="id2"),
        "q3": lambda: x.merge(medium, on="id2", how="left"),
        "q4": lambda: x.merge(medium, on="id5"),
        "q5": lambda: x.merge(big, on="id3"),
    }


def frame(inputs: Inputs) -> dict[str, Query]:
    t = pd.read_parquet(inputs.folder / "taxi.parquet")
    tall, square, m = matrix(100_000, 20), matrix(2000, 2000), matrix(1_000_000, 20)
    weights = matrix(20, 20).set_axis(m.columns)

    def filter_arith() -> pd.Series:
        used = t[["fare_amount", "tip_amount", "tolls_amount", "trip_distance", "extra"]]
        kept = used[(t.trip_distance > 1) & (t.fare_amount < 20)]
        paid = kept.fare_amount + kept.tip_amount + kept.tolls_amount
        return paid / kept.trip_distance * 1.1 - kept.extra

    return {
        "isna": t.isna,
        "groupby_count": lambda: t.groupby("passenger_count", as_index=False).size(),
        "count": lambda: t.count().to_frame().T,
        "median": lambda: t.median(numeric_only=True).to_frame().T,
        "sort": lambda: t.sort_values("total_amount"),
        "filter_arith": filter_arith,
        "sum_axis1": lambda: t[TAXI_CHARGES].sum(axis=1),
        "shift_sub": lambda: t.total_amount - t.total_amount.shift(),
        "rolling_mean": lambda: t.total_amount.rolling(30).mean(),
        "cumsum": lambda: t.total_amount.cumsum(),
        "value_counts": lambda: t.payment_type.value_counts(),
        "drop_duplicates": lambda: t.drop_duplicates(["pu_location", "do_location"]),
        "pivot_table": lambda: t.pivot_table("tip_amount", "pu_location", "payment_type"),
        "transpose_tall": lambda: tall.T.sum(),
        "transpose_square": lambda: square.T.sum(),
        "dot": lambda: m.dot(weights),
    }


def io(inputs: Inputs) -> dict[str, Query]:
    t = pd.read_parquet(inputs.folder / "taxi.parquet")
    t = t.head(len(t) // 5).copy()

    def write_csv() -> Path:
        path = inputs.scratch / "written.csv"
        t.to_csv(path, index=False)
        return path

    def write_parquet() -> Path:
        path = inputs.scratch / "written.parquet"
        t.to_parquet(path, index=False, compression="snappy")
        return path

    def bart() -> pd.Series:
        trips = pd.read_csv(
            inputs.folder / "bart.csv",
            header=None,
            names=BART_COLUMNS,
            engine="pyarrow",
            dtype_backend="pyarrow",
        )
        return trips.groupby("Date")["Trip Count"].mean().rolling(30).mean()

    return {
        "read_groupby_csv": lambda: pd.read_csv(inputs.folder / "groupby.csv", engine="pyarrow"),
        "read_taxi_csv": lambda: pd.read_csv(inputs.folder / "taxi.csv", engine="pyarrow"),
        "read_taxi_parquet": lambda: pd.read_parquet(inputs.folder / "taxi.parquet"),
        "read_jsonl": lambda: pd.read_json(
            inputs.folder / "groupby.jsonl", lines=True, engine="pyarrow", dtype_backend="pyarrow"
        ),
        "write_csv": write_csv,
        "write_parquet": write_parquet,
        "bart": bart,
    }


def timetext(inputs: Inputs) -> dict[str, Query]:
    readings = pd.read_parquet(inputs.folder / "readings.parquet")
    settings = pd.read_parquet(inputs.folder / "settings.parquet")
    messages = pd.read_parquet(inputs.folder / "messages.parquet").message
    instants = readings.seen.dt.tz_localize("UTC")
    values = readings.set_index("time").value
    picked = readings[["time", "sensor", "value"]]
    return {
        "to_datetime": lambda: pd.to_datetime(readings.stamp),
        "resample": lambda: values.resample("h").mean(),
        "zone_hour": lambda: instants.dt.tz_convert("America/New_York").dt.hour,
        "rolling_1h": lambda: values.rolling("1h").mean(),
        "rolling_median": lambda: readings.value.rolling(100, min_periods=1).median(),
        "merge_asof": lambda: pd.merge_asof(picked, settings, on="time", by="sensor"),
        "str_contains": lambda: messages.str.contains("timeout", regex=False),
        "str_split": lambda: messages.str.split(" "),
        "str_lower": lambda: messages.str.lower(),
    }


def small(inputs: Inputs) -> dict[str, Query]:
    objects = inputs.records(100_000)
    t = pd.DataFrame(objects[:1000])
    return {
        "groupby_1k": lambda: t.groupby("key").x.sum(),
        "filter_1k": lambda: t[t.x > 30],
        "objects_100k": lambda: pd.DataFrame(objects).to_dict("records"),
    }


SUITES = {suite.__name__: suite for suite in (groupby, join, frame, io, timetext, small)}
