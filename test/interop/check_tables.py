"""Checks Delta tables against deltalake, and partitioned folders against pyarrow, both ways."""

import json
import math
import subprocess
import tempfile
import unittest
from datetime import UTC, date, datetime
from decimal import Decimal
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.dataset as ds
import pyarrow.parquet as pq
from deltalake import DeltaTable, write_deltalake

ODD = ["..", "../../x", "/", "\\", " ", None, "a=b", "%41", "_a", "é+\n", "."]
MOMENT = datetime.fromisoformat("2024-01-02 03:04:05.000006")

TYPED = pa.table(
    {
        "n": pa.array([0, 1, 2], pa.int32()),
        "byte": pa.array([-128, None, 1], pa.int8()),
        "long": [2**62 + 1, None, -1],
        "single": pa.array([0.1, None, 2], pa.float32()),
        "double": [0.1, None, 1e30],
        "flag": [True, None, False],
        "text": ["../a b%20", None, "é"],
        "day": [date(2024, 2, 29), None, date(1900, 1, 1)],
        "naive": [MOMENT, None, MOMENT.replace(year=1950)],
        "zoned": [MOMENT.replace(tzinfo=UTC), None, datetime(1950, 1, 1, tzinfo=UTC)],
        "price": pa.array([Decimal("1.25"), None, Decimal("0.10")], pa.decimal128(6, 2)),
        "exact": pa.array([Decimal("1.50"), None, Decimal(10**20)], pa.decimal128(30, 2)),
    }
)


def rows(table: pa.Table) -> list[dict[str, Any]]:
    return sorted(table.to_pylist(), key=lambda row: row["n"])


class Tables(unittest.TestCase):
    def folder(self) -> Path:
        return Path(self.enterContext(tempfile.TemporaryDirectory()))

    def copy(self, reader: str, source: Path, writer: str, to: Path, **options: object) -> Path:
        script = Path(__file__).with_name("tables.js")
        command = ["node", str(script), reader, str(source), writer, str(to), json.dumps(options)]
        subprocess.run(command, check=True)
        return to

    def read(self, reader: str, source: Path) -> pa.Table:
        return pq.read_table(self.copy(reader, source, "parquet", self.folder() / "read"))

    def file(self, table: pa.Table) -> Path:
        path = self.folder() / "source"
        pq.write_table(table, path)
        return path

    def test_their_tables_are_read_and_appended_to(self) -> None:
        for keys in [[], TYPED.column_names[1:]]:
            with self.subTest(keys=keys):
                root = self.folder()
                write_deltalake(root, TYPED, partition_by=keys)
                self.copy("delta", root, "delta", root, mode="append")
                twice = pa.concat_tables([TYPED, TYPED])
                self.assertEqual(rows(DeltaTable(root).to_pyarrow_table()), rows(twice))

    def test_deletes_checkpoints_and_new_columns_are_replayed(self) -> None:
        root = self.folder()
        nested = pa.table({"n": [0, 1], "k": ["a", None], "s": [{"x": [1]}, None]})
        write_deltalake(root, nested, partition_by=["k"])
        DeltaTable(root).delete("n = 1")
        DeltaTable(root).create_checkpoint()
        more = pa.table({"n": [2], "k": ["b"], "b": [b"\0"]})
        write_deltalake(root, more, mode="append", schema_mode="merge")
        (root / "_delta_log" / f"{0:020}.json").unlink()
        self.assertEqual(rows(self.read("delta", root)), rows(DeltaTable(root).to_pyarrow_table()))

    def test_our_tables_are_read_and_their_statistics_lose_no_row(self) -> None:
        ours = TYPED.drop_columns(["day", "price"])
        for keys in [[], ["n"], ours.column_names[1:]]:
            with self.subTest(keys=keys):
                root = self.copy(
                    "parquet", self.file(ours), "delta", self.folder(), partitionCols=keys
                )
                table = DeltaTable(root)
                self.assertEqual(rows(table.to_pyarrow_table()), rows(ours))
                for name in ours.column_names:
                    for cell in ours[name].drop_null():
                        found = table.to_pyarrow_dataset().to_table(filter=pc.field(name) == cell)
                        self.assertEqual(found.num_rows, 1, f"{name} = {cell}")

    def test_statistics_hold_for_values_that_they_cannot_spell(self) -> None:
        root = self.folder()
        for n, (text, x) in enumerate([("a", 1.0), ("é" * 100, math.inf), ("b", -math.inf)]):
            row = pa.table({"n": [n], "text": [text], "x": [x]})
            self.copy("parquet", self.file(row), "delta", root, mode="append")
        dataset = DeltaTable(root).to_pyarrow_dataset()
        for test in [pc.field("text") == "é" * 100, pc.field("x") > 2, pc.field("x") < 0]:
            self.assertEqual(dataset.to_table(filter=test).num_rows, 1, test)

    def test_an_overwrite_replaces_rows_and_columns(self) -> None:
        root = self.folder()
        write_deltalake(root, pa.table({"n": [9], "k": ["a"]}), partition_by=["k"])
        new = pa.table({"n": range(len(ODD)), "k": ODD, "at": [MOMENT] * len(ODD)})
        self.copy("parquet", self.file(new), "delta", root, mode="overwrite")
        self.assertEqual(rows(DeltaTable(root).to_pyarrow_table()), rows(new))
        self.assertEqual(DeltaTable(root, version=0).to_pyarrow_table().num_rows, 1)

    def test_partition_values_survive_both_ways(self) -> None:
        table = pa.table({"n": range(len(ODD) + 1), "_a k": [*ODD, ""]})
        ours = self.copy(
            "parquet", self.file(table), "parquet", self.folder(), partitionCols=["_a k"]
        )
        self.assertEqual(rows(ds.dataset(ours, partitioning="hive").to_table()), rows(table))
        theirs, plain = self.folder(), table.rename_columns(["n", "a k"])
        pq.write_to_dataset(plain, theirs, partition_cols=["a k"])
        self.assertEqual(rows(self.read("parquet", theirs)), rows(plain))


if __name__ == "__main__":
    unittest.main()
