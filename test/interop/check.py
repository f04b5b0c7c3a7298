"""Has sunbear write files, and checks that pandas and pyarrow read what was meant."""

import subprocess
import tempfile
import unittest
from collections.abc import Callable
from decimal import Decimal
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq

INTEGERS = [f"{kind}{bits}" for kind in ("int", "uint") for bits in (8, 16, 32, 64)]
UNITS = ["s", "ms", "us", "ns"]
TIMES = ["1969-07-20 20:17:40", None, "2024-10-27 00:30:00"]


def by_type(dtypes: list[str], values: Callable[[str], list[Any]]) -> pd.DataFrame:
    return pd.DataFrame({dtype: pd.Series(values(dtype), dtype=dtype) for dtype in dtypes})


def nullable() -> pd.DataFrame:
    masked = {name: name.replace("u", "U").replace("i", "I") for name in INTEGERS}
    frame = pd.DataFrame({name: [1, None, 3] for name in INTEGERS}).astype(masked)
    return frame.assign(flag=pd.Series([True, None, False], dtype="boolean"))


def times() -> pd.DataFrame:
    instants = by_type([f"datetime64[{unit}]" for unit in UNITS], lambda _: TIMES)
    durations = by_type([f"timedelta64[{unit}]" for unit in UNITS], lambda _: ["-2s", None, "36h"])
    return instants.join(durations)


def zones() -> pd.DataFrame:
    utc = pd.Series(TIMES, dtype="datetime64[us]").dt.tz_localize("UTC")
    return pd.DataFrame({tz: utc.dt.tz_convert(tz) for tz in ["UTC", "Europe/Paris", "+05:30"]})


def large() -> pd.DataFrame:
    i = np.arange(300_000)
    noise = i * 7919 % 300_007
    return pd.DataFrame(
        {
            "distinct": noise,
            "few": noise % 1000 / 4 + 0.125,
            "runs": i // 1000,
            "gaps": np.where((noise % 7 == 0) | (i < 70_000), np.nan, noise + 0.5),
            "flag": noise % 3 == 0,
            "word": [None if n % 11 == 0 else f"w{n % 50}" for n in noise],
            "text": [f"é{n}" * int(n % 9) for n in noise],
            "code": pd.Categorical([f"c{n % 70_001}" for n in noise]),
        }
    )


FRAMES = {
    "integers": by_type(INTEGERS, lambda name: [np.iinfo(name).min, np.iinfo(name).max]),
    "nullable": nullable(),
    "floats": by_type(["float32", "float64"], lambda _: [-np.inf, None, 0.5, -0.0]),
    "text": pd.DataFrame({"s": ["", None, "żółć 😀", "a\0b", "x" * 5000]}),
    "decimals": pd.DataFrame({"d": [Decimal("-12345678901234567890.25"), None, Decimal("0.01")]}),
    "times": times(),
    "zones": zones(),
    "categories": pd.DataFrame(
        {
            "size": pd.Categorical(["L", None, "S", "L"], ["S", "M", "L", "XL"], ordered=True),
            "found": pd.Categorical(["b", "a", "b", None]),
        }
    ),
    "intervals": pd.DataFrame(
        {
            "bin": pd.IntervalIndex.from_tuples([(0, 0.5), (1, 2)], "left"),
            "gap": pd.IntervalIndex.from_arrays([0, np.nan], [1, np.nan]),
        }
    ),
    "named_index": pd.DataFrame({"k": ["x", "y"], "v": [1, 2]}).set_index("k"),
    "filtered": pd.DataFrame({"v": [1, 3]}, index=[0, 2]),
    "range_index": pd.DataFrame({"v": [1, 2, 3]}).iloc[1:],
    "multi_index": pd.DataFrame(
        {"k": ["x", "x"], "t": pd.Series(TIMES[::2], dtype="datetime64[us]"), "v": [1, 2]}
    ).set_index(["k", "t"]),
    "number_labels": pd.DataFrame([[1, 2]], columns=[10, 20]),
    "multi_columns": pd.DataFrame({"k": ["x", "x"], "v": [1, 2]})
    .groupby("k")
    .agg({"v": ["min", "max"]}),
    "periods": pd.DataFrame({"p": pd.period_range("2024-01", periods=2, freq="Q")}),
    "bins": pd.DataFrame({"b": pd.Categorical(["(0, 2]"], ["(0, 2]", "(2, 4]"], ordered=True)}),
    "no_rows": pd.DataFrame({"v": [1], "s": ["a"], "b": [True]}).head(0),
    "large": large(),
}

NESTED = pa.table(
    {
        "list": [[1, None, 3], [], None, [4]],
        "lists": [[["a"], [], None], [[None, "b"]], [], None],
        "struct": [{"x": 1.5, "y": {"z": [True]}}, {"x": None, "y": None}, None, {"y": {"z": []}}],
        "map": pa.array(
            [[("b", 1), ("a", None)], [], None, [("c", 3)]], pa.map_(pa.string(), pa.int64())
        ),
        "bytes": [b"\0\xff", b"", None, b"\7"],
        "times": pa.array(
            [[pd.Timestamp("2024-01-02 03:04:05.000000006")], [], None, [None]],
            pa.list_(pa.timestamp("ns")),
        ),
        "nothing": pa.nulls(4),
    }
)


class WrittenFiles(unittest.TestCase):
    folder: ClassVar[Path]

    @classmethod
    def setUpClass(cls) -> None:
        cls.folder = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        subprocess.run(["node", Path(__file__).with_name("write.js"), cls.folder], check=True)

    def files(self, pattern: str) -> list[Path]:
        found = sorted(self.folder.glob(pattern))
        self.assertTrue(found, f"nothing was written for {pattern}")
        return found

    def test_pandas_reads_equal_values_types_and_index(self) -> None:
        for name, frame in FRAMES.items():
            for path in self.files(f"{name}.*"):
                with self.subTest(path.name):
                    is_parquet = path.suffix == ".parquet"
                    found = pd.read_parquet(path) if is_parquet else pd.read_feather(path)
                    expected = frame
                    if is_parquet and name == "times":
                        # Parquet has no seconds, so pandas' own files come back this way too.
                        expected = frame.astype({"datetime64[s]": "datetime64[ms]"})
                    pd.testing.assert_frame_equal(found, expected, check_exact=True)

    def test_pyarrow_reads_nested_cells(self) -> None:
        for path in self.files("nested.*"):
            with self.subTest(path.name):
                is_parquet = path.suffix == ".parquet"
                found = pq.read_table(path) if is_parquet else pa.ipc.open_file(path).read_all()
                found.validate(full=True)
                self.assertEqual(found.schema.types, NESTED.schema.types)
                self.assertEqual(found.to_pylist(), NESTED.to_pylist())

    def test_statistics_are_those_of_each_row_group(self) -> None:
        for name in FRAMES.keys() - {"text", "intervals", "periods"}:
            file = pq.ParquetFile(self.folder / f"{name}.snappy.parquet")
            for g in range(file.num_row_groups):
                for j, column in enumerate(file.read_row_group(g).columns):
                    with self.subTest(name, group=g, column=j):
                        self.check_statistics(file.metadata.row_group(g).column(j), column)

    def check_statistics(self, chunk: Any, column: Any) -> None:
        if pa.types.is_dictionary(column.type):
            column = column.cast(column.type.value_type)
        if pa.types.is_duration(column.type) or isinstance(column.type, pa.ExtensionType):
            column = column.cast(pa.int64())
        if pa.types.is_timestamp(column.type) and column.type.tz:
            column = column.cast(pa.timestamp(column.type.unit, "UTC"))
        found, extremes = chunk.statistics, pc.min_max(column).as_py()
        self.assertEqual(found.null_count, column.null_count)
        self.assertEqual((found.min, found.max), (extremes["min"], extremes["max"]))


if __name__ == "__main__":
    unittest.main()
