"""Times the queries of bench/src/targets/cluster.ts with Modin, on a local Ray cluster."""

import json
import os
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

from sunbear_ray import local

# As in bench/src/measure/timing.ts.
REPEATS = 3
SLOW_MS = 10_000

BART_COLUMNS = ["Date", "Hour", "Origin", "Destination", "Trip Count"]


def measure(query: Callable[[], Any]) -> dict[str, float]:
    """Modin works in the background, so a query has ended only once its result is in pandas."""
    samples: list[float] = []
    while len(samples) <= REPEATS and (not samples or samples[0] <= SLOW_MS):
        start = time.perf_counter()
        result = query().modin.to_pandas()
        samples.append(1000 * (time.perf_counter() - start))
    return {"ms": statistics.median(samples[1:] or samples), "sum": float(result.sum())}


def main(home: Path, bart: str, parquet: str, cores: str) -> None:
    replies = os.fdopen(os.dup(1), "w")
    os.dup2(2, 1)
    local.start(home, int(cores))
    os.environ.update(MODIN_ENGINE="ray", MODIN_CPUS=cores)
    import modin.pandas as pd

    def grouped(keys: list[str]) -> Any:
        return pd.read_parquet(parquet, columns=[*keys, "v3"]).groupby(keys, sort=False)["v3"]

    def trend() -> Any:
        trips = pd.read_csv(bart, names=BART_COLUMNS, usecols=["Date", "Trip Count"])
        return trips.groupby("Date")["Trip Count"].mean().rolling(30).mean()

    queries: dict[str, Callable[[], Any]] = {
        "bart": trend,
        "groupby, unique keys": lambda: grouped(["id4", "id5", "id6"]).sum(),
        "groupby, medians": lambda: grouped(["id4", "id5"]).median(),
    }
    print(json.dumps({name: measure(it) for name, it in queries.items()}), file=replies, flush=True)


with tempfile.TemporaryDirectory(prefix="sb-", ignore_cleanup_errors=True) as folder:
    try:
        main(Path(folder), *sys.argv[1:])
    finally:
        local.stop_descendants()
