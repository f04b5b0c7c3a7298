"""What the queries of every Python library start from. The twin of src/data."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

BART_COLUMNS = ["Date", "Hour", "Origin", "Destination", "Trip Count"]
SHARED_PREFIX = "warehouse/europe-west/customers/accounts/active/"
TAXI_CHARGES = [
    "fare_amount",
    "extra",
    "mta_tax",
    "tip_amount",
    "tolls_amount",
    "congestion_surcharge",
]


@dataclass(frozen=True)
class Inputs:
    folder: Path
    scratch: Path
    friendly: bool

    def records(self, length: int) -> list[dict[str, object]]:
        patchy = not self.friendly
        prefix = SHARED_PREFIX if patchy else ""
        return [
            {
                "id": i,
                "key": None if patchy and i % 31 == 30 else f"{prefix}k{i % 10}",
                "x": None if patchy and i % 37 == 36 else i * 31 % 1009 / 16 + 0.01,
                "flag": i % 3 == 0,
            }
            for i in range(length)
        ]


def cells(rows: int, columns: int) -> NDArray[np.float64]:
    return (np.arange(rows)[:, None] * 31 + np.arange(columns) * 17) % 1009 / 16
